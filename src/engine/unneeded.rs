//! Unloads the modules that were pulled in, once nothing needs them.

use foldhash::{HashMap, HashSet};

use super::Session;
use super::graph::targets;
use super::unload::{Dependencies, UnloadPass};
use crate::modulefile::Mode;
use crate::name::ModuleId;
use crate::state::Loaded;

impl Session<'_> {
    /// The dependencies of a module that has just gone, as far as they could go with it.
    ///
    /// One that still has a holder stays, with all below it, unless a cycle is what holds it.
    pub(super) fn released_by(&self, gone: &Loaded) -> HashSet<ModuleId> {
        let mut found = HashSet::default();
        let mut lost_holders: HashMap<&ModuleId, usize> = HashMap::default();
        let mut to_visit: Vec<_> = targets(gone).collect();
        while let Some(id) = to_visit.pop() {
            let Some(module) = self.active.with_id(id).filter(|one| may_go(one)) else {
                continue;
            };
            let lost = lost_holders.get(id).copied().unwrap_or(0);
            let stays = self.active.edges_to(id).len() > lost && !self.active.may_have_cycle();
            if stays || !found.insert(id.clone()) {
                continue;
            }
            for target in targets(module) {
                *lost_holders.entry(target).or_default() += 1;
                to_visit.push(target);
            }
        }
        found
    }

    /// Unloads those of the candidates that were pulled in, and that nothing needs any more.
    pub(super) fn remove_unneeded(&mut self, candidates: HashSet<ModuleId>) {
        self.relink_changes();
        let mut going = self.unneeded_among(candidates);
        let mut order: Vec<_> = going.iter().cloned().collect();
        order.sort_by_cached_key(|id| self.active.place(id));
        for id in order.iter().rev() {
            let before = self.active.now();
            if !going.remove(id) || self.withdraw(id, Dependencies::MayStay) != UnloadPass::Ran {
                continue;
            }
            // The file may have loaded a module, or have said that a dependency stays.
            for place in self.active.places_new_since(before) {
                let module = &self.active[place];
                if !may_go(module) || !going.contains(&module.id) {
                    going.remove(&module.id);
                    self.spare(targets(module).collect(), &mut going);
                }
            }
        }
    }

    fn unneeded_among(&self, mut going: HashSet<ModuleId>) -> HashSet<ModuleId> {
        going.retain(|id| self.active.with_id(id).is_some_and(|one| may_go(one)));
        if going.is_empty() {
            return going;
        }
        let is_held = |id: &&ModuleId| {
            let mut holders = self.active.places_holding(id);
            holders.any(|place| !going.contains(&self.active[place].id))
        };
        let held: Vec<_> = going.iter().filter(is_held).cloned().collect();
        let frames = self.progress.frames.iter();
        let loading = frames.filter(|frame| frame.mode == Mode::Load);
        let awaited = loading.flat_map(|frame| targets(&frame.module));
        self.spare(held.iter().chain(awaited).collect(), &mut going);
        going
    }

    /// Takes some modules, and all that they need, off those that are going.
    fn spare<'m>(&'m self, mut needed: Vec<&'m ModuleId>, going: &mut HashSet<ModuleId>) {
        while let Some(id) = needed.pop() {
            if going.remove(id)
                && let Some(module) = self.active.with_id(id)
            {
                needed.extend(targets(module));
            }
        }
    }
}

fn may_go(module: &Loaded) -> bool {
    module.automatic && !module.sticky
}
