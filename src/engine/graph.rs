//! The edges from each loaded module to the modules that met its requirements.

use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::Session;
use crate::modulefile::{Bond, Requirement};
use crate::name::ModuleId;
use crate::state::{Edge, Loaded};

/// One edge of an active module.
pub struct EdgeOf {
    pub holder: Rc<Loaded>,
    index: usize,
}

impl EdgeOf {
    pub fn edge(&self) -> &Edge {
        &self.holder.edges[self.index]
    }
}

/// The modules that meet a module's requirements.
pub fn targets(module: &Loaded) -> impl Iterator<Item = &ModuleId> {
    module.edges.iter().filter_map(|edge| edge.target.as_ref())
}

/// The roots, and all that they depend on among the modules.
///
/// It follows edges and keeps no counts, so a cycle that nothing else needs is left out whole.
pub fn closure<'m>(
    modules: impl IntoIterator<Item = &'m Rc<Loaded>>,
    roots: impl IntoIterator<Item = &'m ModuleId>,
) -> HashSet<ModuleId> {
    let by_id: HashMap<_, _> = modules
        .into_iter()
        .map(|module| (&module.id, module))
        .collect();
    let mut needed = HashSet::default();
    let mut to_visit: Vec<_> = roots.into_iter().collect();
    while let Some(id) = to_visit.pop() {
        if needed.insert(id.clone())
            && let Some(module) = by_id.get(id)
        {
            to_visit.extend(targets(module));
        }
    }
    needed
}

impl Session<'_> {
    /// The roots, and all the active modules that they depend on.
    pub(super) fn needed_by<'m>(
        &'m self,
        roots: impl IntoIterator<Item = &'m ModuleId>,
    ) -> HashSet<ModuleId> {
        closure(self.active(), roots)
    }

    /// Whether an inactive module is to come back: the user chose it, or an active module needs it.
    pub(super) fn is_worth_keeping(&self, module: &Loaded) -> bool {
        let mut all_targets = self.active().iter().flat_map(|other| targets(other));
        !module.automatic || module.sticky || all_targets.any(|target| *target == module.id)
    }

    /// Makes each module that an `always_load` has loaded stay when its holder goes. An older tool's
    /// records do not tell such a module from one that a plain `load` has pulled in.
    pub(super) fn keep_always_loaded(&mut self) {
        for found in self.edges_where(|edge| edge.bond == Bond::Always) {
            if let Some(target) = &found.edge().target
                && let Some(module) = self.transaction.module_mut(target)
            {
                module.automatic = false;
            }
        }
    }

    /// The edges whose targets have gone, and that the user has not been told about.
    pub(super) fn dangling_edges(&self) -> Vec<EdgeOf> {
        let modules = self
            .active()
            .iter()
            .map(Rc::as_ref)
            .chain(self.in_progress());
        let present: HashSet<_> = modules.map(|module| &module.id).collect();
        self.edges_where(|edge| edge.target.as_ref().is_some_and(|id| !present.contains(id)))
    }

    /// The edges that have no target.
    pub(super) fn broken_edges(&self) -> Vec<EdgeOf> {
        self.edges_where(|edge| edge.target.is_none())
    }

    fn edges_where(&self, is_wanted: impl Fn(&Edge) -> bool) -> Vec<EdgeOf> {
        let mut found = Vec::new();
        for holder in self.active() {
            for (index, edge) in holder.edges.iter().enumerate() {
                if is_wanted(edge) {
                    let holder = holder.clone();
                    found.push(EdgeOf { holder, index });
                }
            }
        }
        found
    }

    pub(super) fn set_target(&mut self, edge: &EdgeOf, target: Option<ModuleId>) {
        if let Some(holder) = self.transaction.module_mut(&edge.holder.id) {
            holder.edges[edge.index].target = target;
        }
    }

    /// Points each broken or dangling edge at a loaded module that meets its requirement, if any.
    pub(super) fn relink(&mut self) {
        // A broken edge stays for many commands, so it must not make each of them read the trees.
        for broken in self.broken_edges() {
            if let Some(target) = self.meeting_by_name(&broken.edge().requirement) {
                self.set_target(&broken, Some(target));
            }
        }
        for dangling in self.dangling_edges() {
            if let Some(target) = self.loaded_meeting(&dangling.edge().requirement) {
                self.set_target(&dangling, Some(target));
            }
        }
    }

    fn meeting_by_name(&self, requirement: &Requirement) -> Option<ModuleId> {
        let order = self.dialect().order;
        let meets = |module: &&Rc<Loaded>| {
            let mut requests = requirement.any_of.iter();
            requests.any(|request| module.answers(request, order))
        };
        Some(self.active().iter().find(meets)?.id.clone())
    }
}
