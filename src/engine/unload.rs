//! Takes modules out, and with them the dependencies that nothing else needs.

use std::rc::Rc;

use foldhash::HashSet;

use super::error::Warning;
use super::evaluate::Finished;
use super::graph::targets;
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
        // Only a module that was pulled in can go with it, and finding those takes the whole graph.
        let has_automatic = self.active().iter().any(|module| module.automatic);
        let dependencies = has_automatic.then(|| self.needed_by([id]));
        self.transaction.inactive.retain(|module| module.id != *id);
        self.withdraw(id, Dependencies::MayStay);
        if let Some(dependencies) = dependencies {
            self.remove_unneeded(&dependencies);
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
        if self.in_progress().any(|module| module.id == id) {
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

    /// Unloads those of the candidates that were pulled in, and that nothing needs any more.
    pub(super) fn remove_unneeded(&mut self, candidates: &HashSet<ModuleId>) {
        self.relink();
        // A file that runs may change what is needed, so that is then worked out again.
        'again: loop {
            let needed = self.still_needed(candidates);
            for id in self.newest_first_except(&needed) {
                if self.withdraw(&id, Dependencies::MayStay) == UnloadPass::Ran {
                    continue 'again;
                }
            }
            return;
        }
    }

    /// The modules that stay if each candidate goes unless something needs it.
    fn still_needed(&self, candidates: &HashSet<ModuleId>) -> HashSet<ModuleId> {
        let stays = |module: &&Rc<Loaded>| {
            !module.automatic || module.sticky || !candidates.contains(&module.id)
        };
        let staying = self.active().iter().filter(stays).map(|module| &module.id);
        let loading = self
            .progress
            .frames
            .iter()
            .filter(|frame| frame.mode == Mode::Load);
        let needed_by_loading = loading.flat_map(|frame| targets(&frame.module));
        self.needed_by(staying.chain(needed_by_loading))
    }

    fn newest_first_except(&self, kept: &HashSet<ModuleId>) -> Vec<ModuleId> {
        let ids = self.active().iter().rev().map(|module| &module.id);
        ids.filter(|id| !kept.contains(id)).cloned().collect()
    }

    /// Unloads all modules. Without force, the sticky ones stay, with all that they need.
    pub(super) fn remove_all(&mut self, force: Force) {
        let keeps_sticky = force == Force::Off;
        let transaction = &mut self.transaction;
        transaction
            .inactive
            .retain(|module| module.sticky && keeps_sticky);
        transaction.named_mut().clear();
        let kept = if keeps_sticky {
            self.kept_by_sticky()
        } else {
            let modules = self.active().iter();
            let super_sticky = modules.filter(|module| module.ties.is_super_sticky);
            self.needed_by(super_sticky.map(|module| &module.id))
        };
        for id in self.newest_first_except(&kept) {
            self.withdraw(&id, Dependencies::GoToo);
        }
    }

    /// The sticky modules, their dependencies, and the modules without which those go inactive.
    fn kept_by_sticky(&self) -> HashSet<ModuleId> {
        let sticky = self.active().iter().filter(|module| module.sticky);
        let needed = self.needed_by(sticky.map(|module| &module.id));
        if needed.is_empty() {
            return needed;
        }
        let is_root = |module: &&Rc<Loaded>| module.sticky || self.opens_tree_of(module, &needed);
        let roots = self.active().iter().filter(is_root);
        self.needed_by(roots.map(|module| &module.id))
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
        let Some(module) = self
            .active()
            .iter()
            .rfind(|module| module.id == *id)
            .cloned()
        else {
            return UnloadPass::Skipped;
        };
        self.trace("Unloading", &module);
        let is_leaving_already = self.in_progress().any(|other| other.owner == module.owner);
        let pass = if is_leaving_already {
            UnloadPass::Skipped
        } else {
            self.unload_pass(&module, dependencies)
        };
        self.transaction
            .active
            .retain(|other| other.owner != module.owner);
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
        for edge in module.edges.iter().filter(|edge| edge.bond == Bond::Load) {
            let mut reached = frame.reached.iter();
            let was_reached = reached.any(|line| line.any_of == edge.requirement.any_of);
            if !was_reached
                && let Some(target) = &edge.target
                && let Some(kept) = self.transaction.module_mut(target)
            {
                kept.automatic = false;
            }
        }
    }
}
