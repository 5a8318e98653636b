//! Every module of a site, through all branches of a hierarchy, and the modules that each needs.

use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use foldhash::{HashMap, HashSet};
use serde::Serialize;

use crate::env::Value;
use crate::index::{Entry, Hidden, Index};
use crate::modulefile::Need;
use crate::name::ModuleId;

/// One build of a module. A hierarchy may have several with the same full name.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Build {
    pub module: String,
    /// The modules that have to be loaded first, to open its tree.
    pub route: Vec<String>,
}

/// Modules and trees, which refer to each other by their numbers here.
pub struct Graph {
    /// Tree by tree, then by name, and then by version.
    pub entries: Vec<Entry>,
    /// What each module needs.
    pub links: Vec<Vec<Link>>,
    pub trees: Vec<SiteTree>,
    /// The trees that have modules, and that no module opens.
    login_trees: Vec<usize>,
}

/// A need, and the module that a load would take for each of its alternatives.
pub struct Link {
    pub need: Need,
    pub targets: Vec<usize>,
}

/// A tree, and the ways to it.
#[derive(Default)]
pub struct SiteTree {
    pub root: PathBuf,
    pub modules: std::ops::Range<usize>,
    /// The modules that put it on MODULEPATH. There are none if it is there from the start.
    pub openers: Vec<usize>,
    pub routes: Vec<Vec<String>>,
}

impl Graph {
    /// Checks the index against every file, and lists its modules. They have no links yet.
    pub fn unlinked(index: &mut Index) -> Self {
        index.refresh_all();
        let entries = index.find(Hidden::Include, |_, _| true);
        let trees = trees_of(index, &entries);
        let is_there_at_login =
            |&tree: &usize| trees[tree].openers.is_empty() && !trees[tree].modules.is_empty();
        Graph {
            login_trees: (0..trees.len()).filter(is_there_at_login).collect(),
            entries,
            links: Vec::new(),
            trees,
        }
    }

    /// The tree that a module lies in.
    pub fn tree_of(&self, module: usize) -> &SiteTree {
        &self.trees[self.entries[module].tree_index()]
    }

    /// A module's name, with the first route to it.
    pub fn build(&self, module: usize) -> Build {
        let route = self.tree_of(module).routes.first();
        Build {
            module: self.entries[module].full().to_owned(),
            route: route.cloned().unwrap_or_default(),
        }
    }

    /// The modules that one needs directly, with those that open its tree.
    pub fn needed_by(&self, module: usize) -> impl Iterator<Item = usize> {
        let targets = self.links[module].iter().flat_map(|link| &link.targets);
        targets.chain(&self.tree_of(module).openers).copied()
    }

    /// For each module, those that need it directly.
    pub fn dependents(&self) -> Vec<Vec<usize>> {
        let mut dependents = vec![Vec::new(); self.entries.len()];
        for module in 0..self.entries.len() {
            for needed in self.needed_by(module) {
                dependents[needed].push(module);
            }
        }
        dependents
    }

    /// The trees that are on MODULEPATH once a tree has been opened, from the nearest on.
    pub fn trees_in_reach(&self, tree: usize) -> Vec<usize> {
        let mut opened = vec![tree];
        let mut next = 0;
        while let Some(&known) = opened.get(next) {
            for &opener in &self.trees[known].openers {
                let above = self.entries[opener].tree_index();
                if !opened.contains(&above) {
                    opened.push(above);
                }
            }
            next += 1;
        }
        opened.retain(|&tree| !self.trees[tree].openers.is_empty());
        opened.extend(&self.login_trees);
        opened
    }

    /// The MODULEPATH that holds these trees.
    pub fn modulepath(&self, trees: &[usize]) -> Value {
        let root = |tree: &usize| self.trees[*tree].root.as_os_str().as_bytes();
        bstr::join(":", trees.iter().map(root)).into()
    }
}

/// The modules that `next` leads to in any number of steps, and those that it starts from.
pub fn reach<I: IntoIterator<Item = usize>>(
    start: Vec<usize>,
    next: impl Fn(usize) -> I,
) -> HashSet<usize> {
    let mut seen: HashSet<usize> = start.iter().copied().collect();
    let mut waiting = start;
    while let Some(module) = waiting.pop() {
        waiting.extend(next(module).into_iter().filter(|other| seen.insert(*other)));
    }
    seen
}

fn trees_of(index: &Index, entries: &[Entry]) -> Vec<SiteTree> {
    let mut numbers = HashMap::default();
    let mut trees = Vec::new();
    let mut start = 0;
    for run in entries.chunk_by(|one, next| one.tree_index() == next.tree_index()) {
        let first = &run[0];
        let mut openers = Vec::new();
        if !index.is_on_modulepath(first) {
            if numbers.is_empty() {
                let keys = entries.iter().map(|one| (one.tree_index(), one.full()));
                numbers.extend(keys.zip(0_usize..));
            }
            for opener in index.openers(first) {
                let key = (opener.tree_index(), opener.full());
                openers.extend(numbers.get(&key).copied());
            }
        }
        let as_text = |route: &Vec<ModuleId>| route.iter().map(ModuleId::to_string).collect();
        trees.resize_with(first.tree_index(), SiteTree::default);
        trees.push(SiteTree {
            root: index.tree(first).to_owned(),
            modules: start..start + run.len(),
            openers,
            routes: index.routes(first).iter().map(as_text).collect(),
        });
        start += run.len();
    }
    trees
}
