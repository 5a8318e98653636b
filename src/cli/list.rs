//! `list` and `is-loaded`.

use serde_json::json;

use super::Context;
use super::args::requests;
use super::layout::{FAINT, HEADING, PLAIN, STRONG};
use super::search::Patterns;
use crate::diagnostic::Result;
use crate::state::Loaded;

pub fn run(cx: &Context, patterns: &[String]) -> Result<bool> {
    let state = cx.state()?.0;
    let patterns = Patterns::new(cx, patterns)?;
    let [active, inactive] = [&state.active, &state.inactive].map(|modules| {
        modules
            .iter()
            .map(|module| &**module)
            .filter(|module| patterns.matches_module(module.id.full()))
            .collect::<Vec<_>>()
    });
    if cx.options.json {
        let described = |modules: &[&Loaded]| {
            modules
                .iter()
                .map(|module| describe(module))
                .collect::<Vec<_>>()
        };
        return cx
            .console
            .json(&json!({ "loaded": described(&active), "inactive": described(&inactive) }));
    }
    let mut page = cx.console.page();
    let nothing = if state.active.is_empty() {
        "No modules loaded"
    } else {
        "No loaded module matches"
    };
    if cx.options.terse {
        if active.is_empty() {
            cx.console.say(&format!("{nothing}\n"));
        }
        active
            .iter()
            .for_each(|module| _ = page.line(PLAIN, module.id.full()));
        return cx.console.show(page);
    }
    if active.is_empty() {
        page.line(PLAIN, nothing);
    }
    for (title, modules) in [
        ("Currently Loaded Modules:", &active),
        ("Inactive Modules:", &inactive),
    ] {
        let digits = modules.len().to_string().len();
        let cell = |(module, number): (&&Loaded, usize)| {
            let mark = if module.sticky { " (S)" } else { "" };
            (
                if module.automatic { PLAIN } else { STRONG },
                format!("{number:>digits$}) {}{mark}", module.id),
            )
        };
        if !modules.is_empty() {
            page.gap()
                .line(HEADING, title)
                .columns(&modules.iter().zip(1..).map(cell).collect::<Vec<_>>());
        }
    }
    if page.has_width() && active.iter().any(|module| module.sticky) {
        page.gap()
            .line(FAINT, "S: sticky, so only --force unloads it");
    }
    cx.show_listing("list", page)
}

fn describe(module: &Loaded) -> serde_json::Value {
    let depends = module
        .edges
        .iter()
        .filter_map(|edge| Some(edge.target.as_ref()?.full()));
    json!({
        "module": module.id.full(),
        "name": module.id.name(),
        "version": module.id.version(),
        "file": module.file.to_string_lossy(),
        "automatic": module.automatic,
        "sticky": module.sticky,
        "depends": depends.collect::<Vec<_>>(),
    })
}

pub fn is_loaded(cx: &Context, modules: &[String]) -> Result<bool> {
    let session = cx.session()?;
    let answers: Vec<_> = requests(modules)?
        .iter()
        .map(|request| session.loaded_by_any_name(request).is_some())
        .collect();
    Ok(if modules.is_empty() {
        !session.active().is_empty()
    } else {
        !answers.is_empty() && cx.verdict(&answers)
    })
}
