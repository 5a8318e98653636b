//! `avail` and `is-avail`: the modules that can be loaded now.
//!
//! No modulefile is evaluated for these, unless properties or packages are asked for.

mod defaults;
mod narrow;
mod report;
mod request;
mod search;

use std::collections::BTreeSet;

use super::context::Context;
use super::names::{parse_requests, path_text, specs};
use super::search::fresh::with_index;
use crate::diagnostic::Result;
use crate::index::{Depth, Entry, Index};
use defaults::mark;
pub use report::{Alias, AvailReport, AvailableModule, LeftOut, TreeName};
pub use request::{AvailRequest, Company, Labels, Versions};
pub use search::find;
use search::matching_packages;

/// Lists the modules, and says which are defaults and which are loaded.
pub fn avail(cx: &Context, request: &AvailRequest, labels: Labels) -> Result<AvailReport> {
    let depth = match labels {
        Labels::None => Depth::Names,
        Labels::Properties | Labels::PropertiesAndPackages => Depth::Labels,
    };
    with_index(cx, depth, |index| {
        let found = find(cx, index, request)?;
        let mut modules = mark(cx, index, found)?;
        if request.versions == Versions::DefaultOnly {
            modules.retain(|module| module.default);
        }
        if labels != Labels::None {
            for module in &mut modules {
                module.properties = index.properties(&module.entry);
            }
        }
        let mut report = report(cx, index, request, modules);
        if labels == Labels::PropertiesAndPackages {
            report.packages = matching_packages(index, request);
        }
        Ok(report)
    })
}

/// Lists only the modules' names, which on a large site is much quicker than [`avail`].
pub fn avail_names(cx: &Context, request: &AvailRequest) -> Result<AvailReport<Entry>> {
    with_index(cx, Depth::Names, |index| {
        let found = find(cx, index, request)?;
        let found = keep_versions(cx, index, found, request.versions)?;
        Ok(report(cx, index, request, found))
    })
}

/// Leaves only the versions that are asked for.
pub fn keep_versions(
    cx: &Context,
    index: &Index,
    found: Vec<Entry>,
    versions: Versions,
) -> Result<Vec<Entry>> {
    if versions == Versions::All {
        return Ok(found);
    }
    let marked = mark(cx, index, found)?;
    let defaults = marked.into_iter().filter(|module| module.default);
    Ok(defaults.map(|module| module.entry).collect())
}

fn report<M>(
    cx: &Context,
    index: &Index,
    request: &AvailRequest,
    modules: Vec<M>,
) -> AvailReport<M> {
    let mut trees = Vec::new();
    let mut aliases = Vec::new();
    for (tree_index, tree) in cx.catalog().trees().iter().enumerate() {
        trees.push(TreeName {
            root: tree.root.clone(),
            label: cx.settings().labels.get(&tree.root).cloned(),
            group: tree_index,
        });
        for (alias, target) in index.aliases(tree_index) {
            if request.versions == Versions::All
                && request.company == Company::Any
                && request.patterns.matches_module(&alias)
            {
                aliases.push(Alias {
                    alias,
                    target: target.to_string(),
                    tree: path_text(&tree.root),
                    tree_index,
                });
            }
        }
    }
    AvailReport {
        modules,
        aliases,
        trees,
        has_a_tree: index.has_a_tree(),
        packages: BTreeSet::new(),
        left_out: None,
    }
}

/// Whether the modules are on MODULEPATH, and not forbidden to this user.
pub fn is_avail(cx: &Context, modules: &[String]) -> Result<bool> {
    let catalog = cx.catalog();
    let mut answers = Vec::new();
    for request in parse_requests(&specs(cx.catalog(), modules))? {
        let meaning = catalog.meaning_anywhere(&request)?;
        answers.push(
            meaning
                .best()
                .is_some_and(|file| catalog.forbidden(file).is_none()),
        );
    }
    Ok(cx.combine_answers(&answers))
}
