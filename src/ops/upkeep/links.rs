//! Finds the module that a load would take for each need, in the branch of the module that has it.

use foldhash::HashMap;

use super::graph::{Graph, Link, reach};
use crate::catalog::Catalog;
use crate::diagnostic::Result;
use crate::index::{Depth, Index};
use crate::modulefile::Need;
use crate::ops::context::Context;
use crate::ops::search::fresh::with_index;

/// Asks about the site as a shell with no module loaded sees it.
pub fn with_graph<T>(cx: &Context, ask: impl FnOnce(&Index, &Graph) -> T) -> Result<T> {
    let env = cx.env_without_modules()?;
    cx.catalog().set_modulepath(env.get("MODULEPATH").cloned());
    Ok(with_index(cx, Depth::Everything, |index| {
        let graph = read_graph(cx.catalog(), index);
        ask(index, &graph)
    }))
}

/// Checks the index against every file, and resolves every need.
pub fn read_graph(catalog: &Catalog, index: &mut Index) -> Graph {
    let mut graph = Graph::unlinked(index);
    graph.links = resolve(catalog, index, &graph);
    graph
}

/// The links of every module of a graph that has none yet.
fn resolve(catalog: &Catalog, index: &Index, graph: &Graph) -> Vec<Vec<Link>> {
    let mut by_name = HashMap::default();
    for (module, entry) in graph.entries.iter().enumerate() {
        let key = (entry.tree_index(), entry.full());
        by_name.entry(key).or_insert(module);
    }
    let resolver = Resolver {
        catalog,
        graph,
        by_name,
    };
    let mut links = Vec::new();
    for (number, tree) in graph.trees.iter().enumerate() {
        let in_reach = graph.trees_in_reach(number);
        let link = |need: Need| Link {
            targets: resolver.targets(&need, &in_reach),
            need,
        };
        resolver.with_trees(&in_reach, || {
            for entry in &graph.entries[tree.modules.clone()] {
                let needs = index.relations(entry).needs;
                links.push(needs.into_iter().map(&link).collect());
            }
        });
    }
    if graph.trees.iter().any(|tree| !tree.openers.is_empty()) {
        while resolver.look_behind_dependencies(&mut links) {}
    }
    links
}

struct Resolver<'a> {
    catalog: &'a Catalog,
    graph: &'a Graph,
    /// Each module by its tree and its full name.
    by_name: HashMap<(usize, &'a str), usize>,
}

impl Resolver<'_> {
    fn with_trees<T>(&self, trees: &[usize], ask: impl FnOnce() -> T) -> T {
        let modulepath = self.graph.modulepath(trees);
        self.catalog.with_modulepath(modulepath.as_path(), ask)
    }

    /// The catalog's MODULEPATH has to hold `trees`.
    fn targets(&self, need: &Need, trees: &[usize]) -> Vec<usize> {
        let target = |text: &String| {
            // Nearly every need is for a full name, and the index alone can answer that.
            self.nearest(text, trees).or_else(|| {
                let meaning = self.catalog.meaning_anywhere(&text.parse().ok()?).ok()?;
                self.nearest(meaning.best()?.id.full(), trees)
            })
        };
        need.any_of.iter().filter_map(target).collect()
    }

    fn nearest(&self, full_name: &str, trees: &[usize]) -> Option<usize> {
        let build_in = |&tree: &usize| self.by_name.get(&(tree, full_name)).copied();
        trees.iter().find_map(build_in)
    }

    /// One dependency may open the tree of the next. Returns whether this met any further need.
    fn look_behind_dependencies(&self, links: &mut [Vec<Link>]) -> bool {
        let mut has_found = false;
        for module in 0..links.len() {
            if links[module].iter().all(|link| !link.targets.is_empty()) {
                continue;
            }
            let mut trees = self.trees_opened_with(module, links);
            trees.extend(
                self.graph
                    .trees_in_reach(self.graph.entries[module].tree_index()),
            );
            self.with_trees(&trees, || {
                for link in &mut links[module] {
                    if link.targets.is_empty() {
                        link.targets = self.targets(&link.need, &trees);
                        has_found |= !link.targets.is_empty();
                    }
                }
            });
        }
        has_found
    }

    /// The trees that a module opens, or that anything opens which is loaded with it.
    fn trees_opened_with(&self, module: usize, links: &[Vec<Link>]) -> Vec<usize> {
        let loaded = reach(vec![module], |module| {
            let targets = links[module].iter().flat_map(|link| &link.targets);
            targets.chain(&self.graph.tree_of(module).openers).copied()
        });
        let is_opened = |&tree: &usize| {
            let mut openers = self.graph.trees[tree].openers.iter();
            openers.any(|opener| loaded.contains(opener))
        };
        let deepest_first = (0..self.graph.trees.len()).rev();
        deepest_first.filter(is_opened).collect()
    }
}
