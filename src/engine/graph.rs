//! The edges from each loaded module to the modules that met its requirements.

use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::Session;
use super::modules::{EdgeOf, ModuleList};
use crate::modulefile::Bond;
use crate::name::ModuleId;
use crate::state::{Edge, Loaded};

/// The modules that meet a module's requirements.
pub fn targets(module: &Loaded) -> impl Iterator<Item = &ModuleId> {
    module.edges.iter().filter_map(|edge| edge.target.as_ref())
}

/// The roots, and all that they depend on among the modules.
pub fn closure<'m>(
    modules: impl IntoIterator<Item = &'m Rc<Loaded>>,
    roots: impl IntoIterator<Item = &'m ModuleId>,
) -> HashSet<ModuleId> {
    let modules = modules.into_iter().map(|module| (&module.id, module));
    let by_id: HashMap<_, _> = modules.collect();
    reached_from(roots, |id| by_id.get(id).copied())
}

/// It follows edges and keeps no counts, so a cycle that nothing else needs is left out whole.
fn reached_from<'m>(
    roots: impl IntoIterator<Item = &'m ModuleId>,
    find: impl Fn(&ModuleId) -> Option<&'m Rc<Loaded>>,
) -> HashSet<ModuleId> {
    let mut needed = HashSet::default();
    let mut to_visit: Vec<_> = roots.into_iter().collect();
    while let Some(id) = to_visit.pop() {
        if needed.insert(id.clone())
            && let Some(module) = find(id)
        {
            to_visit.extend(targets(module));
        }
    }
    needed
}

impl ModuleList {
    /// The roots, and all the modules on the list that they depend on.
    pub fn needed_by<'m>(
        &'m self,
        roots: impl IntoIterator<Item = &'m ModuleId>,
    ) -> HashSet<ModuleId> {
        reached_from(roots, |id| self.with_id(id))
    }
}

impl Session<'_> {
    /// The active modules that need this one directly, in order. One may come up twice.
    pub fn dependents(&self, id: &ModuleId) -> impl DoubleEndedIterator<Item = &Rc<Loaded>> {
        let places = self.active.places_holding(id);
        places.map(|place| &self.active[place])
    }

    /// Whether an inactive module is to come back: the user chose it, or an active module needs it.
    pub(super) fn is_worth_keeping(&self, module: &Loaded) -> bool {
        !module.automatic || module.sticky || !self.active.edges_to(&module.id).is_empty()
    }

    /// Makes each module that an `always_load` has loaded stay when its holder goes. An older tool's
    /// records do not tell such a module from one that a plain `load` has pulled in.
    pub(super) fn keep_always_loaded(&mut self) {
        let is_always = |edge: &Edge| edge.bond == Bond::Always;
        for found in self.active.edges_where(0..self.active.len(), is_always) {
            if let Some(target) = &found.edge().target {
                self.active.set_automatic(target, false);
            }
        }
    }

    /// The edges whose targets have gone, and that the user has not been told about.
    pub(super) fn dangling_edges(&self) -> Vec<EdgeOf> {
        let places = self.active.unproven_places();
        self.active.edges_where(places, |edge| self.dangles(edge))
    }

    pub(super) fn dangles(&self, edge: &Edge) -> bool {
        let has_gone = |id| !self.is_active(id) && !self.is_in_progress(id);
        edge.target.as_ref().is_some_and(has_gone)
    }

    /// The dangling edges, and those whose targets are still being loaded.
    pub(super) fn edges_off_the_list(&self) -> Vec<EdgeOf> {
        let is_off = |edge: &Edge| edge.target.as_ref().is_some_and(|id| !self.is_active(id));
        self.active
            .edges_where(self.active.unproven_places(), is_off)
    }

    /// The edges that have no target.
    pub(super) fn broken_edges(&self) -> Vec<EdgeOf> {
        let is_broken = |edge: &Edge| edge.target.is_none();
        self.active.edges_where(0..self.active.len(), is_broken)
    }

    /// Gives some edges new targets. A holder's record is copied once for all its edges in a row.
    pub(super) fn set_targets(&mut self, changes: Vec<(EdgeOf, Option<ModuleId>)>) {
        for run in changes.chunk_by(|(one, _), (next, _)| Rc::ptr_eq(&one.holder, &next.holder)) {
            self.active.change(&run[0].0.holder.id, |holder| {
                for (edge, target) in run {
                    holder.edges[edge.at.1].target.clone_from(target);
                }
            });
        }
    }
}
