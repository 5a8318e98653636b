//! Takes modules out. `unneeded` finds the dependencies that go with them.

use std::rc::Rc;

use foldhash::HashSet;

use super::error::Warning;
use super::evaluate::Finished;
use super::handling::Departure;
use super::progress::Frame;
use super::{Force, Session};
use crate::config::Dependent;
use crate::diagnostic::Result;
use crate::env::{Entries, Value};
use crate::modulefile::{Bond, Mode};
use crate::name::{ModuleId, Request};
use crate::state::Loaded;

/// What is known of a module's dependencies when it is withdrawn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dependencies {
    MayStay,
    /// All modules are being unloaded, so there is no need to ask the file which ones it leaves.
    GoToo,
}

/// Whether a module's file was run as the module was withdrawn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum UnloadPass {
    Ran,
    Skipped,
}

impl Session<'_> {
    /// Unloads an active module or forgets an inactive one, whatever needs it.
    pub(super) fn remove(&mut self, id: &ModuleId) {
        let has_automatic = self.active.has_automatic();
        let module = self.active.with_id(id).cloned();
        self.inactive.remove_versions(id, |other| other.id == *id);
        self.withdraw(id, Dependencies::MayStay);
        if has_automatic {
            let released = module.map(|module| self.released_by(&module));
            self.remove_unneeded(released.unwrap_or_default());
        }
    }

    /// Unloads a module because the file that is being evaluated says so.
    pub(super) fn unload_for_file(&mut self, request: &Request) -> Result<()> {
        let Some(module) = self.loaded(request) else {
            return Ok(());
        };
        // A list is what was left after its files had unloaded what they wanted to.
        if self.replayed_list().is_some_and(|list| list.has(module)) {
            return Ok(());
        }
        let (id, module) = (module.id.clone(), module.clone());
        self.transaction.named_mut().retain(|named| *named != id);
        if self.is_in_progress(&id) {
            return Ok(());
        }
        if self.handling().is_none() {
            self.remove(&id);
            return Ok(());
        }
        if self.unloads_conflicts() {
            return self.unload_rival(&module);
        }
        self.refuse_if_sticky(&module)?;
        self.take_out(&id, Departure::Alone)
    }

    /// Unloads all modules because the file that is being evaluated says so.
    pub(super) fn purge_for_file(&mut self, force: Force) {
        if self.replayed_list().is_none() {
            self.remove_all(force);
        }
    }

    fn newest_first_except(&self, kept: &HashSet<ModuleId>) -> Vec<ModuleId> {
        let ids = self.active().iter().rev().map(|module| &module.id);
        ids.filter(|id| !kept.contains(id)).cloned().collect()
    }

    /// Unloads all modules. Without force, the sticky ones stay, with all that they need.
    pub(super) fn remove_all(&mut self, force: Force) {
        let keeps_sticky = force == Force::Off;
        self.inactive.retain(|module| module.sticky && keeps_sticky);
        self.transaction.named_mut().clear();
        let kept = if keeps_sticky {
            self.kept_by_sticky()
        } else {
            let modules = self.active().iter();
            let super_sticky = modules.filter(|module| module.ties.is_super_sticky);
            self.active.needed_by(super_sticky.map(|module| &module.id))
        };
        for id in self.newest_first_except(&kept) {
            self.withdraw(&id, Dependencies::GoToo);
        }
    }

    /// The sticky modules, their dependencies, and the modules without which those go inactive.
    fn kept_by_sticky(&self) -> HashSet<ModuleId> {
        let sticky = self.active().iter().filter(|module| module.sticky);
        let needed = self.active.needed_by(sticky.map(|module| &module.id));
        if needed.is_empty() {
            return needed;
        }
        let is_root = |module: &&Rc<Loaded>| module.sticky || self.opens_tree_of(module, &needed);
        let roots = self.active().iter().filter(is_root);
        self.active.needed_by(roots.map(|module| &module.id))
    }

    /// Whether `opener` has put on MODULEPATH a tree that one of the modules lies in.
    fn opens_tree_of(&self, opener: &Loaded, modules: &HashSet<ModuleId>) -> bool {
        let steps = self.ledger.ops(&self.context.modulepath_key);
        let own_steps = steps.filter(|(owner, _)| *owner == opener.owner);
        let mut entries = own_steps
            .filter_map(|(_, op)| op.entries())
            .flat_map(Entries::iter);
        entries.any(|entry| {
            let tree = self.catalog().tree(Value::from(entry).as_path());
            let mut active = self.active().iter();
            active
                .any(|module| modules.contains(&module.id) && tree.holds(&module.id, &module.file))
        })
    }

    /// Takes one module and its steps out, and touches no other module.
    pub(super) fn withdraw(&mut self, id: &ModuleId, dependencies: Dependencies) -> UnloadPass {
        let newest = self.active.versions(id).rfind(|module| module.id == *id);
        let Some(module) = newest.cloned() else {
            return UnloadPass::Skipped;
        };
        self.trace("Unloading", &module);
        let is_its_own = |frame: &Frame| frame.module.owner == module.owner;
        let is_leaving_already = self
            .progress
            .frames
            .related(id.first_part())
            .any(is_its_own);
        let pass = if is_leaving_already {
            UnloadPass::Skipped
        } else {
            self.unload_pass(&module, dependencies)
        };
        self.active
            .remove_versions(id, |other| other.owner == module.owner);
        self.ledger.withdraw(module.owner);
        self.sync_modulepath();
        if !is_leaving_already {
            self.note_departure(module);
        }
        pass
    }

    /// Runs the module's file if that has something to do: unload code of its own, or a say
    /// in which of its dependencies stay.
    fn unload_pass(&mut self, module: &Loaded, dependencies: Dependencies) -> UnloadPass {
        let decides_what_stays = dependencies == Dependencies::MayStay
            && self.dialect().dependent != Dependent::Follows
            && module.edges.iter().any(|edge| edge.bond == Bond::Load);
        let runs_file = module.has_unload_code || (module.guarded && decides_what_stays);
        if !runs_file && dependencies == Dependencies::MayStay {
            self.look_for_shared_trees(module);
        }
        if !runs_file {
            return UnloadPass::Skipped;
        }

        let frame = Frame::new(Mode::Unload, module.clone());
        let Finished { frame, outcome } = self.evaluate(frame, &module.modulefile());
        match outcome {
            Ok(()) if decides_what_stays => self.keep_skipped_loads(module, &frame),
            Ok(()) => {}
            Err(error) => {
                let module = module.id.to_string();
                self.warn(error.also(Warning::UnloadCodeFailed { module }));
            }
        }
        UnloadPass::Ran
    }

    /// Keeps the modules whose `load` line the file skipped at unload.
    ///
    /// EasyBuild writes `if not isloaded(x) then load(x) end` so that `x` stays.
    fn keep_skipped_loads(&mut self, module: &Loaded, frame: &Frame) {
        let reached: HashSet<_> = frame.reached.iter().map(|line| &line.any_of).collect();
        for edge in module.edges.iter().filter(|edge| edge.bond == Bond::Load) {
            if !reached.contains(&edge.requirement.any_of)
                && let Some(target) = &edge.target
            {
                self.active.set_automatic(target, false);
            }
        }
    }
}
