//! The ways through a hierarchy to a module, and the best of them.

use std::cmp::Reverse;

use super::{Entry, Index};
use crate::name::{Fit, ModuleId, Request};
use crate::solve::Universe;

/// More routes than this to one tree are of no use to a reader.
const ROUTE_LIMIT: usize = 256;

/// The modules that, loaded in order, put a tree on MODULEPATH.
pub type Route = Vec<ModuleId>;

impl Index<'_> {
    /// An empty route means that the module is within reach now.
    pub fn routes(&self, entry: &Entry) -> Vec<Route> {
        let mut routes = self.routes_to_tree(entry.shelf, &mut Vec::new());
        // As in Lmod, a route through a hidden module is given only if there is no other.
        routes.sort_by_key(|(is_hidden, _)| *is_hidden);
        let least = routes.first().map(|(is_hidden, _)| *is_hidden);
        routes
            .into_iter()
            .filter(|(is_hidden, _)| Some(*is_hidden) == least)
            .map(|(_, route)| route)
            .collect()
    }

    pub fn is_on_modulepath(&self, entry: &Entry) -> bool {
        entry.shelf < self.catalog.trees().len()
    }

    fn routes_to_tree(&self, shelf: usize, visiting: &mut Vec<usize>) -> Vec<(bool, Route)> {
        if shelf < self.catalog.trees().len() {
            return vec![(false, Vec::new())];
        }
        visiting.push(shelf);
        let mut routes = Vec::new();
        for &(from, slot) in &self.openers[shelf] {
            if !visiting.contains(&from) && routes.len() < ROUTE_LIMIT {
                let opener = self.modulefile(&self.entry_at(from, slot));
                let is_hidden = self.catalog.with_tree_first(&self.shelves[from].tree, || {
                    self.catalog.hiding(&opener).is_some()
                });
                let onward = |(was_hidden, route): (bool, Route)| {
                    (
                        was_hidden || is_hidden,
                        [route, vec![opener.id.clone()]].concat(),
                    )
                };
                routes.extend(self.routes_to_tree(from, visiting).into_iter().map(onward));
            }
        }
        visiting.pop();
        routes.dedup();
        routes
    }

    /// The routes to whatever answers a request: first those that replace the fewest of the modules that
    /// the user `has`, then those that use the most of them, then the shortest, then those through defaults.
    pub fn routes_to(&self, request: &Request, has: &[ModuleId]) -> Vec<Route> {
        let order = self.catalog.order();
        let first_part = request.path().split('/').next().unwrap_or_default();
        let mut found = self.find(super::Hidden::Include, |full, _| {
            full.starts_with(first_part)
        });
        let is_exact = found.iter().any(|entry| entry.full() == request.path());
        found.retain(|entry| match request.fit(&entry.id(), order) {
            Fit::Sure => !entry.hidden || entry.full() == request.path(),
            Fit::Leading => !entry.hidden && !is_exact,
            _ => false,
        });
        let mut ways: Vec<_> = found
            .iter()
            .flat_map(|entry| self.routes(entry))
            .filter(|route| !route.is_empty())
            .collect();
        ways.sort_by_cached_key(|route| {
            let count =
                |test: &dyn Fn(&ModuleId) -> bool| route.iter().filter(|id| test(id)).count();
            let replaced = count(&|id| has.iter().any(|other| other.same_name(id) && other != id));
            let is_default = |id: &ModuleId| {
                id.name()
                    .parse()
                    .is_ok_and(|name| self.catalog.available(&name).as_ref() == Some(id))
            };
            let versions: Vec<_> = route
                .iter()
                .map(|id| {
                    (
                        id.name().to_owned(),
                        Reverse(id.version().map(|version| order.key(version))),
                    )
                })
                .collect();
            (
                replaced,
                Reverse(count(&|id| has.contains(id))),
                route.len(),
                Reverse(count(&is_default)),
                versions,
            )
        });
        ways.dedup();
        ways
    }
}
