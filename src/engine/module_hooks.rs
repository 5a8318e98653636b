//! The site's `load` and `unload` hooks.

use std::rc::Rc;

use foldhash::HashMap;

use super::Session;
use super::graph::targets;
use super::progress::{Frame, Stage};
use crate::diagnostic::Result;
use crate::env::Owner;
use crate::modulefile::Mode;
use crate::name::ModuleId;
use crate::state::Loaded;

/// A long chain of dependencies nests on the call stack, which grows when only so much is left.
const STACK_RESERVE: usize = 1 << 20;
const STACK_SIZE: usize = 8 << 20;

/// The modules that went in one step, and of which the unload hook has not heard yet.
struct Unreported<'a> {
    modules: HashMap<&'a ModuleId, &'a Loaded>,
    /// For each module, how many of these need it.
    dependents: HashMap<&'a ModuleId, usize>,
}

impl<'a> Unreported<'a> {
    fn new(departures: &'a [Rc<Loaded>]) -> Self {
        let mut modules = HashMap::default();
        let mut dependents = HashMap::default();
        for module in departures {
            modules.insert(&module.id, &**module);
            for target in targets(module) {
                *dependents.entry(target).or_default() += 1;
            }
        }
        Unreported {
            modules,
            dependents,
        }
    }

    /// Counts off one dependent of a module. Gives the module if it goes along with that one.
    fn release(&mut self, id: &ModuleId) -> Option<&'a Loaded> {
        let count = self.dependents.get_mut(id)?;
        *count -= 1;
        if *count > 0 || !self.modules.get(id)?.automatic {
            return None;
        }
        self.modules.remove(id)
    }
}

impl Session<'_> {
    /// Calls the load hook, for the innermost file. That file has ended, so its module counts as loaded.
    pub(super) fn run_load_hook(&mut self) -> Result<()> {
        let Some(site) = self.catalog().languages().site_package() else {
            return Ok(());
        };
        self.run_unload_hooks()?;
        self.frame_mut().stage = Stage::Hook {
            first_owner: self.transaction.next_owner,
        };
        let file = self.frame().module.modulefile();
        site.call_module_hook("load", &file, self)
    }

    /// Moves the modules that a load hook has loaded behind the newest one, whose hook it was.
    pub(super) fn put_hooks_modules_last(&mut self, first_owner: Owner) {
        let older = self.active.iter().rev().skip(1);
        let count = older
            .take_while(|module| module.owner.0 >= first_owner.0)
            .count();
        let start = self.active.len() - count - 1;
        for _ in 0..count {
            let module = self.active.remove(start);
            self.active.push(module);
        }
    }

    /// What a file loads as it is unloaded must not see that file's variables, which Lmod has taken
    /// back by then. That is how a site's module brings the others back without its own settings.
    pub(super) fn withdraw_steps_if_leaving(&mut self) {
        if self.frame().mode == Mode::Unload {
            self.ledger.withdraw(self.frame().module.owner);
            self.sync_modulepath();
        }
    }

    /// Keeps a module that has been withdrawn for the unload hook.
    pub(super) fn note_departure(&mut self, module: Rc<Loaded>) {
        if self.catalog().has_hook("unload") {
            self.transaction.departures.push(module);
        }
    }

    /// Calls the unload hook for the modules that have gone since the last call.
    pub(super) fn run_unload_hooks(&mut self) -> Result<()> {
        while !self.transaction.departures.is_empty() {
            let modules = std::mem::take(&mut self.transaction.departures);
            let mut unreported = Unreported::new(&modules);
            for module in &modules {
                if unreported.modules.remove(&module.id).is_some() {
                    self.report_departure(module, &mut unreported)?;
                }
            }
        }
        Ok(())
    }

    /// rmod withdraws a module before its dependencies. Lmod's hook hears of a dependency first, and
    /// from inside the last module that needed it.
    fn report_departure(&mut self, module: &Loaded, unreported: &mut Unreported) -> Result<()> {
        let frame = Frame::new(Mode::Unload, module.clone());
        self.progress.enter(frame);
        let outcome = self.report_in_frame(module, unreported);
        self.progress.frames.pop();
        outcome
    }

    fn report_in_frame(&mut self, module: &Loaded, unreported: &mut Unreported) -> Result<()> {
        for target in targets(module) {
            if let Some(dependency) = unreported.release(target) {
                stacker::maybe_grow(STACK_RESERVE, STACK_SIZE, || {
                    self.report_departure(dependency, unreported)
                })?;
            }
        }
        let Some(site) = self.catalog().languages().site_package() else {
            return Ok(());
        };
        self.frame_mut().stage = Stage::Gone;
        let outcome = site.call_module_hook("unload", &module.modulefile(), self);
        outcome.or_else(|fault| self.refuse_unless_forced(fault))
    }
}
