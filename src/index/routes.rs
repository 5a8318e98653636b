//! Finds the routes through a hierarchy to a module, and ranks them.

use std::cmp::Reverse;

use super::entry::Origin;
use super::{Entry, FileId, Hidden, Index};
use crate::modulefile::ModuleFile;
use crate::name::{Fit, ModuleId, Request, VersionKey};
use crate::solve::Universe;

/// More routes than this to one tree are of no use to a reader.
const ROUTE_LIMIT: usize = 256;

/// The modules that, loaded in order, put a tree on MODULEPATH.
pub type Route = Vec<ModuleId>;

#[derive(Default, PartialEq)]
struct FoundRoute {
    modules: Route,
    has_hidden_module: bool,
}

/// How well a route suits the user. The fields count in their order, and the lowest is the best.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    replaced_modules: usize,
    reused_modules: Reverse<usize>,
    length: usize,
    default_versions: Reverse<usize>,
    /// Each module's name, and then its version, with the highest first.
    versions: Vec<(String, Reverse<Option<VersionKey>>)>,
}

impl Index<'_> {
    /// The routes to a module. An empty route means that the module can be loaded as things stand.
    pub fn routes(&self, entry: &Entry) -> Vec<Route> {
        let mut routes = self.routes_to_tree(entry.tree, &mut Vec::new());
        // As in Lmod, a route through a hidden module is given only if there is no other.
        if routes.iter().any(|route| !route.has_hidden_module) {
            routes.retain(|route| !route.has_hidden_module);
        }
        routes.into_iter().map(|route| route.modules).collect()
    }

    /// Every route to a module from a tree that no module opens, whatever is on MODULEPATH now. There
    /// is none if the module itself lies in such a tree.
    pub fn whole_routes(&self, entry: &Entry) -> Vec<Route> {
        let mut routes = self.whole_routes_to_tree(entry.tree, &mut Vec::new());
        routes.retain(|route| !route.is_empty());
        routes
    }

    fn whole_routes_to_tree(&self, number: usize, visiting: &mut Vec<usize>) -> Vec<Route> {
        visiting.push(number);
        let mut routes = Vec::new();
        for &opener in &self.trees[number].openers {
            if visiting.contains(&opener.tree) || routes.len() >= ROUTE_LIMIT {
                continue;
            }
            for mut route in self.whole_routes_to_tree(opener.tree, visiting) {
                route.push(self.file_at(opener).id);
                routes.push(route);
            }
        }
        visiting.pop();
        if routes.is_empty() {
            routes.push(Route::new());
        }
        routes
    }

    /// The routes to whatever answers a request in a tree that is not on MODULEPATH. They start
    /// with the one that best suits a user who has these modules `loaded`.
    pub fn routes_to(&self, request: &Request, loaded: &[ModuleId]) -> Vec<Route> {
        let mut routes = Vec::new();
        for entry in self.answers_to(request) {
            routes.append(&mut self.routes(&entry));
        }
        routes.retain(|route| !route.is_empty());
        routes.sort_by_cached_key(|route| self.rank(route, loaded));
        routes.dedup();
        routes
    }

    /// The modules that put an entry's tree on MODULEPATH, with the best route's first.
    pub fn openers(&self, entry: &Entry) -> Vec<Entry> {
        let as_entry = |id: &FileId| {
            let full_name = self.trees[id.tree].file(id.position).full_name.clone();
            self.entry(id.tree, full_name, Origin::InTree(id.position))
        };
        let openers = self.trees[entry.tree].openers.iter();
        let mut openers: Vec<_> = openers.map(as_entry).collect();
        if openers.len() > 1 {
            openers.sort_by_cached_key(|opener| self.rank_by_route(opener));
        }
        openers
    }

    /// Orders modules by the best route to each, and then by their own versions.
    pub fn rank_by_route(&self, entry: &Entry) -> impl Ord + use<> {
        let ranks = self.routes(entry).into_iter().map(|mut route| {
            route.push(entry.id());
            self.rank(&route, &[])
        });
        (entry.is_hidden(), ranks.min())
    }

    /// The modules in any tree that the request could load.
    fn answers_to(&self, request: &Request) -> Vec<Entry> {
        let path = request.path();
        // This only saves work. `fit` decides.
        let start = path.split(['/', '@']).next().unwrap_or_default();
        let mut found = self.find(Hidden::Include, |full_name, _| full_name.starts_with(start));

        let has_exact_match = found.iter().any(|entry| entry.full() == path);
        found.retain(
            |entry| match request.fit(&entry.id(), self.catalog.order()) {
                Fit::Sure => !entry.is_hidden() || entry.full() == path,
                Fit::Leading => !entry.is_hidden() && !has_exact_match,
                Fit::Category | Fit::No => false,
            },
        );
        found
    }

    /// `visiting` holds the trees that the route goes on to, which it must not pass through twice.
    fn routes_to_tree(&self, number: usize, visiting: &mut Vec<usize>) -> Vec<FoundRoute> {
        if number < self.catalog.trees().len() {
            return vec![FoundRoute::default()];
        }
        visiting.push(number);
        let mut routes = Vec::new();
        for &opener in &self.trees[number].openers {
            if visiting.contains(&opener.tree) || routes.len() >= ROUTE_LIMIT {
                continue;
            }
            let file = self.file_at(opener);
            let tree = &self.trees[opener.tree].tree;
            let hiding = self
                .catalog
                .with_tree_first(tree, || self.catalog.hiding(&file));
            for mut route in self.routes_to_tree(opener.tree, visiting) {
                route.modules.push(file.id.clone());
                route.has_hidden_module |= hiding.is_some();
                routes.push(route);
            }
        }
        visiting.pop();
        routes.dedup();
        routes
    }

    fn file_at(&self, id: FileId) -> ModuleFile {
        let full_name = self.trees[id.tree].file(id.position).full_name.clone();
        self.modulefile(&self.entry(id.tree, full_name, Origin::InTree(id.position)))
    }

    fn rank(&self, route: &[ModuleId], loaded: &[ModuleId]) -> Rank {
        let order = self.catalog.order();
        let count = |test: &dyn Fn(&ModuleId) -> bool| route.iter().filter(|id| test(id)).count();
        let replaces = |id: &ModuleId| loaded.iter().any(|old| old.same_name(id) && old != id);
        let name_and_version = |id: &ModuleId| {
            let version = id.version().map(|version| order.key(version));
            (id.name().to_owned(), Reverse(version))
        };
        Rank {
            replaced_modules: count(&replaces),
            reused_modules: Reverse(count(&|id| loaded.contains(id))),
            length: route.len(),
            default_versions: Reverse(count(&|id| self.is_default(id))),
            versions: route.iter().map(name_and_version).collect(),
        }
    }

    fn is_default(&self, id: &ModuleId) -> bool {
        let Ok(name) = id.name().parse() else {
            return false;
        };
        self.catalog.available(&name).as_ref() == Some(id)
    }
}
