//! `avail` and `is-avail`: the modules that can be loaded now.
//!
//! No modulefile is evaluated for these.

use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;

use serde::Serialize;

use super::context::Context;
use super::names::{parse_requests, path_text};
use super::search::found::serialize_names;
use super::search::fresh::{by_name, with_index};
use super::search::patterns::Patterns;
use crate::diagnostic::Result;
use crate::index::{Depth, Entry, Hidden, Index};
use crate::state::Loaded;

/// Which of the modules on MODULEPATH to list.
pub struct AvailRequest {
    pub patterns: Patterns,
    pub hidden: Hidden,
    pub versions: Versions,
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
}

/// A MODULEPATH entry, and what the site calls it.
pub struct TreeName {
    pub root: PathBuf,
    pub label: Option<String>,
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
pub fn avail(cx: &Context, request: &AvailRequest) -> Result<AvailReport> {
    with_index(cx, Depth::Names, |index| {
        let found = find(index, &request.patterns, request.hidden);
        let mut modules = mark(cx, index, found)?;
        if request.versions == Versions::DefaultOnly {
            modules.retain(|module| module.default);
        }
        Ok(report(cx, index, request, modules))
    })
}

/// Lists only the modules' names, which on a large site is much quicker than [`avail`].
pub fn avail_names(cx: &Context, request: &AvailRequest) -> Result<AvailReport<Entry>> {
    with_index(cx, Depth::Names, |index| {
        let mut found = find(index, &request.patterns, request.hidden);
        if request.versions == Versions::DefaultOnly {
            let defaults = mark(cx, index, found)?
                .into_iter()
                .filter(|module| module.default);
            found = defaults.map(|module| module.entry).collect();
        }
        Ok(report(cx, index, request, found))
    })
}

/// The matching modules, tree by tree. Before the answer is "nothing", every file is checked.
pub(super) fn find(index: &mut Index, patterns: &Patterns, hidden: Hidden) -> Vec<Entry> {
    let is_wanted = |full_name: &str, _: &str| patterns.matches_module(full_name);
    let found = index.find(hidden, is_wanted);
    if !found.is_empty() {
        return found;
    }
    index.refresh_all();
    index.find(hidden, is_wanted)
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
    }
}

/// Works out for each entry whether it is the default, and whether it is loaded.
fn mark(cx: &Context, index: &Index, found: Vec<Entry>) -> Result<Vec<AvailableModule>> {
    let loaded = cx.state()?.active;
    let visible = index.find(Hidden::Omit, |_, _| true);
    let mut versions_of: HashMap<&str, Vec<&Entry>> = HashMap::new();
    for entry in &visible {
        versions_of.entry(entry.name()).or_default().push(entry);
    }

    let mut modules = Vec::with_capacity(found.len());
    for same_name in by_name(&found) {
        let name = same_name[0].name();
        let versions = versions_of.get(name).map_or(&[][..], Vec::as_slice);
        let default_file = std::cell::LazyCell::new(|| cx.catalog().default_file(name));
        for entry in same_name {
            let file = index.path(entry);
            let default = is_default_by_order(entry, versions).unwrap_or_else(|| {
                default_file
                    .as_ref()
                    .is_some_and(|default| default.path == file)
            });
            let is_this =
                |module: &Rc<Loaded>| module.id.full() == entry.full() && module.file == file;
            modules.push(AvailableModule {
                entry: entry.clone(),
                tree: path_text(index.tree(entry)),
                default,
                loaded: loaded.iter().any(is_this),
                has_other_versions: versions.len() > 1,
                file: path_text(&file),
            });
        }
    }
    Ok(modules)
}

/// Whether the entry is the default, where the order of its name's visible versions is enough to
/// tell. With rules, or with versions in several trees, only the catalog can say.
fn is_default_by_order(entry: &Entry, versions: &[&Entry]) -> Option<bool> {
    let Some(highest) = versions.last() else {
        return Some(false);
    };
    let is_in_one_tree = versions
        .iter()
        .all(|other| other.tree_index() == entry.tree_index());
    let order_decides = entry.version().is_none() || (is_in_one_tree && !entry.has_rules());
    order_decides.then(|| highest.full() == entry.full())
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
