//! Finds out which of the listed modules are defaults, and which are loaded.

use std::collections::HashMap;
use std::rc::Rc;

use super::report::AvailableModule;
use crate::diagnostic::Result;
use crate::index::{Entry, Hidden, Index};
use crate::modulefile::Properties;
use crate::ops::context::Context;
use crate::ops::names::path_text;
use crate::ops::search::fresh::by_name;
use crate::state::Loaded;

/// Works out for each entry whether it is the default, and whether it is loaded.
pub(super) fn mark(cx: &Context, index: &Index, found: Vec<Entry>) -> Result<Vec<AvailableModule>> {
    let loaded = cx.state()?.active;
    let visible = index.find(Hidden::Omit, |_, _| true);
    let mut versions_of: HashMap<&str, Vec<&Entry>> = HashMap::new();
    for entry in &visible {
        versions_of.entry(entry.name()).or_default().push(entry);
    }

    // A name comes up once for each tree that has it.
    let mut default_files = HashMap::new();
    let mut modules = Vec::with_capacity(found.len());
    for same_name in by_name(&found) {
        let name = same_name[0].name();
        let versions = versions_of.get(name).map_or(&[][..], Vec::as_slice);
        for entry in same_name {
            let file = index.path(entry);
            let default = is_default_by_order(cx, entry, versions).unwrap_or_else(|| {
                let known = default_files.entry(name);
                let default = known.or_insert_with(|| cx.catalog().default_file(name));
                default.as_ref().is_some_and(|default| default.path == file)
            });
            let is_this =
                |module: &Rc<Loaded>| module.id.full() == entry.full() && module.file == file;
            modules.push(AvailableModule {
                entry: entry.clone(),
                tree: path_text(index.tree(entry)),
                default,
                loaded: loaded.iter().any(is_this),
                has_other_versions: versions.len() > 1,
                properties: Properties::default(),
                file: path_text(&file),
            });
        }
    }
    Ok(modules)
}

/// Whether the entry is the default, where the order of its name's visible versions is enough to
/// tell. With rules, or with versions in several trees, only the catalog can say.
fn is_default_by_order(cx: &Context, entry: &Entry, versions: &[&Entry]) -> Option<bool> {
    let Some(highest) = versions.last() else {
        return Some(false);
    };
    if entry.version().is_none() {
        let first = versions
            .iter()
            .find(|other| other.full() == highest.full())?;
        return Some(first.full() == entry.full() && first.tree_index() == entry.tree_index());
    }
    // The versions come tree by tree.
    let is_in_one_tree = [versions[0], highest]
        .iter()
        .all(|other| other.tree_index() == entry.tree_index());
    let order_decides =
        is_in_one_tree && !entry.has_rules() && cx.settings().dialect.implicit_defaults;
    order_decides.then(|| highest.full() == entry.full())
}
