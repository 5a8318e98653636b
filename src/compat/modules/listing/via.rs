//! Finds the modules through which a tree is reached.

use std::path::Path;

use crate::catalog::Catalog;
use crate::env::{Entries, Step, Value};
use crate::index::{Entry, Index};
use crate::name::ModuleId;
use crate::state::{Loaded, State};

/// The modules that would put an entry's tree on MODULEPATH, in the order in which to load them.
pub fn possible_route(index: &Index, entry: &Entry) -> Vec<String> {
    let first = index.routes(entry).into_iter().next().unwrap_or_default();
    first.iter().map(ModuleId::to_string).collect()
}

/// The loaded module that has put a tree on MODULEPATH, after the one that opened its own tree.
pub fn loaded_route(catalog: &Catalog, state: &State, root: &Path) -> Vec<String> {
    let mut route = Vec::new();
    let mut next = opener(state, root);
    while let Some(module) = next.filter(|it| !route.contains(&it.id.to_string())) {
        route.insert(0, module.id.to_string());
        let own_tree = catalog.tree_holding(&module.file);
        next = own_tree.and_then(|root| opener(state, &root));
    }
    route
}

fn opener<'a>(state: &'a State, root: &Path) -> Option<&'a Loaded> {
    let mut histories = state.histories.iter();
    let (_, steps) = histories.find(|(key, _)| key.is_variable("MODULEPATH"))?;
    steps.iter().filter_map(Step::op).find_map(|(owner, op)| {
        let mut entries = op.entries().into_iter().flat_map(Entries::iter);
        let module = state.active.iter().find(|module| module.owner == owner)?;
        let opens_it = entries.any(|entry| Value::from(entry).as_path() == root);
        opens_it.then_some(&**module)
    })
}
