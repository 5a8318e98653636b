//! `avail` and `is-avail`: the modules that can be loaded now.
//!
//! No modulefile is evaluated for these, unless properties or packages are asked for.

mod defaults;
mod search;

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde::Serialize;

use super::context::Context;
use super::names::{parse_requests, path_text};
use super::search::found::serialize_names;
use super::search::fresh::with_index;
use super::search::patterns::Patterns;
use crate::diagnostic::Result;
use crate::index::{Depth, Entry, Hidden, Index};
use crate::modulefile::Properties;
use defaults::mark;
pub use search::find;
use search::matching_packages;

/// Which of the modules on MODULEPATH to list.
pub struct AvailRequest {
    pub patterns: Patterns,
    pub hidden: Hidden,
    pub versions: Versions,
    /// The numbers of the MODULEPATH entries that are listed whole, whatever the patterns are.
    pub whole_trees: Vec<usize>,
}

/// What a listing shows that only evaluating the modulefiles can tell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Labels {
    None,
    Properties,
    PropertiesAndPackages,
}

/// Which versions of each name to list.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Versions {
    All,
    DefaultOnly,
}

/// The modules on MODULEPATH, tree by tree. `M` is what the report says of each.
#[derive(Serialize)]
pub struct AvailReport<M = AvailableModule> {
    pub modules: Vec<M>,
    pub aliases: Vec<Alias>,
    /// The MODULEPATH entries, in order. [`Entry::tree_index`] counts in this list.
    #[serde(skip)]
    pub trees: Vec<TreeName>,
    /// Whether any of those entries is a directory.
    #[serde(skip)]
    pub has_a_tree: bool,
    /// The names of the matching packages that modules on MODULEPATH provide.
    #[serde(skip)]
    pub packages: BTreeSet<String>,
}

/// A MODULEPATH entry, and what the site calls it.
pub struct TreeName {
    pub root: PathBuf,
    pub label: Option<String>,
    /// The number of the first tree of those that are listed together with this one.
    pub group: usize,
}

/// A module with its file, and its standing among its name's versions.
#[derive(Serialize)]
pub struct AvailableModule {
    #[serde(flatten, serialize_with = "serialize_names")]
    pub entry: Entry,
    pub file: String,
    pub tree: String,
    /// The name alone loads this file.
    pub default: bool,
    pub loaded: bool,
    #[serde(skip)]
    pub has_other_versions: bool,
    #[serde(skip)]
    pub properties: Properties,
}

/// A name that a rule has given to a module.
#[derive(Serialize)]
pub struct Alias {
    pub alias: String,
    pub target: String,
    pub tree: String,
    #[serde(skip)]
    pub tree_index: usize,
}

/// Lists the modules, and says which are defaults and which are loaded.
pub fn avail(cx: &Context, request: &AvailRequest, labels: Labels) -> Result<AvailReport> {
    let depth = match labels {
        Labels::None => Depth::Names,
        Labels::Properties | Labels::PropertiesAndPackages => Depth::Labels,
    };
    with_index(cx, depth, |index| {
        let found = find(index, request)?;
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
        let found = find(index, request)?;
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
            if request.versions == Versions::All && request.patterns.matches_module(&alias) {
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
    }
}

/// Whether the modules are on MODULEPATH, and not forbidden to this user.
pub fn is_avail(cx: &Context, modules: &[String]) -> Result<bool> {
    let catalog = cx.catalog();
    let mut answers = Vec::new();
    for request in parse_requests(modules)? {
        let meaning = catalog.meaning_anywhere(&request)?;
        answers.push(
            meaning
                .best()
                .is_some_and(|file| catalog.forbidden(file).is_none()),
        );
    }
    Ok(cx.combine_answers(&answers))
}
