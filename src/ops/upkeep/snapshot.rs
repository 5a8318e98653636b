//! All that `site diff` needs to know of one of its two sides.

use std::collections::BTreeMap;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use super::effects::{self, Effects};
use super::graph::{Build, Graph};
use super::links::read_graph;
use crate::catalog::Catalog;
use crate::env::Environment;
use crate::index::{Depth, Index};
use crate::ops::context::Context;
use crate::ops::search::fresh::{by_name, with_index};

/// Names, each under every route to its tree, and what each stands for.
pub type Meanings = BTreeMap<Build, String>;

/// One state of a site.
pub struct Snapshot {
    pub graph: Graph,
    /// What each of the graph's modules does.
    pub effects: Vec<Effects>,
    /// The modules that a user can reach, under every route to each.
    pub builds: BTreeMap<Build, usize>,
    pub defaults: Meanings,
    pub aliases: Meanings,
}

impl Snapshot {
    /// Reads the site whose MODULEPATH is `roots`. `bare` is a shell with no module loaded.
    pub fn take(cx: &Context, roots: &[PathBuf], bare: &Environment) -> Self {
        let roots = roots.iter().map(|root| root.as_os_str().as_bytes());
        let catalog = cx.catalog();
        catalog.set_modulepath(Some(bstr::join(":", roots).into()));
        with_index(cx, Depth::Everything, |index| {
            let graph = read_graph(catalog, index);
            let mut snapshot = Snapshot {
                effects: effects::of_all(cx, index, &graph, bare),
                graph,
                builds: BTreeMap::new(),
                defaults: Meanings::new(),
                aliases: Meanings::new(),
            };
            for tree in 0..snapshot.graph.trees.len() {
                snapshot.add_names(catalog, index, tree);
            }
            snapshot
        })
    }

    /// As on MODULEPATH, the first tree that has a name keeps it.
    fn add_names(&mut self, catalog: &Catalog, index: &Index, number: usize) {
        let graph = &self.graph;
        let tree = &graph.trees[number];
        let modulepath = graph.modulepath(&graph.trees_in_reach(number));
        let defaults: Vec<_> = catalog.with_modulepath(modulepath.as_path(), || {
            let names = by_name(&graph.entries[tree.modules.clone()]).map(|run| run[0].name());
            let with_default = |name| Some((name, default_of(catalog, name)?));
            names.filter_map(with_default).collect()
        });
        for route in &tree.routes {
            let build = |name: &str| Build {
                module: name.to_owned(),
                route: route.clone(),
            };
            for module in tree.modules.clone() {
                let build = build(graph.entries[module].full());
                self.builds.entry(build).or_insert(module);
            }
            for (name, default) in &defaults {
                self.defaults.insert(build(name), default.clone());
            }
            for (alias, target) in index.aliases(number) {
                let target = target.to_string();
                self.aliases.entry(build(&alias)).or_insert(target);
            }
        }
    }
}

fn default_of(catalog: &Catalog, name: &str) -> Option<String> {
    Some(catalog.available(&name.parse().ok()?)?.to_string())
}
