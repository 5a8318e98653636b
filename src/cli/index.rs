//! `index build`, `status` and `clear`.

use serde_json::json;

use super::Context;
use super::args::IndexAction;
use super::layout::{HEADING, PLAIN};
use super::search::{warn_of_failures, with_survey};
use crate::diagnostic::{Diagnostic, Result};
use crate::index::{self, Effort, Survey};

pub fn run(cx: &Context, action: IndexAction) -> Result<bool> {
    let settings = cx.catalog.settings();
    let shared_folder = || {
        let hint =
            "name a folder as `shared_index` in /etc/rmod/config.yaml, or in RMOD_SHARED_INDEX"
                .to_owned();
        settings
            .shared_index
            .as_ref()
            .ok_or_else(|| Diagnostic::fault("there is no place for a shared index").hint(hint))
    };
    let note = match action {
        IndexAction::Status => return status(cx),
        IndexAction::Clear { shared } => {
            let folder = if shared {
                Some(shared_folder()?)
            } else {
                settings.cache_dir.as_ref()
            };
            format!(
                "indexes removed: {}",
                folder.map_or(Ok(0), |folder| index::clear(folder))?
            )
        }
        IndexAction::Build { shared } => {
            let shared = shared.then(shared_folder).transpose()?;
            with_survey(cx, Effort::Everything, |survey| {
                survey.rebuild();
                let all = survey.entries(true, |_, _| true);
                warn_of_failures(cx, survey, &all);
                shared.map_or_else(|| survey.save(), |folder| survey.publish(folder))?;
                Ok::<_, Diagnostic>(format!(
                    "modules indexed: {}; trees: {}",
                    all.len(),
                    survey.status().len()
                ))
            })?
        }
    };
    if !settings.quiet {
        cx.console.note(&note);
    }
    Ok(true)
}

/// It evaluates nothing and writes nothing.
fn status(cx: &Context) -> Result<bool> {
    let mut survey = Survey::open(cx.catalog, Effort::Names, &|_, _| ());
    survey.add_known_routes();
    let (mut page, mut trees) = (cx.console.page(), Vec::new());
    for index::TreeStatus {
        tree,
        index,
        modules,
        unread,
        failed,
    } in survey.status()
    {
        let (tree, index) = (
            tree.to_string_lossy(),
            index.map(|path| path.to_string_lossy()),
        );
        page.gap().line(HEADING, &format!("{tree}:")).line(
            PLAIN,
            &format!("  index: {}", index.as_deref().unwrap_or("none yet")),
        );
        page.line(
            PLAIN,
            &format!("  modules: {modules}; still to be read: {unread}; failing: {failed}"),
        );
        trees.push(json!({ "tree": tree, "index": index, "modules": modules, "unread": unread, "failed": failed }));
    }
    if cx.options.json {
        cx.console.json(&json!({ "trees": trees }))
    } else {
        cx.console.show(page)
    }
}
