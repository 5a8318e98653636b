//! Unloads a module that was named, with the scripts that need it where the dialect has it so.
//!
//! Environment Modules unloads such dependents too, and then loads again those that it can.

use std::rc::Rc;

use foldhash::HashSet;

use super::Session;
use super::error::Warning;
use super::graph::targets;
use super::progress::Requester;
use super::unload::Dependencies;
use crate::config::Dependent;
use crate::diagnostic::{Category, Result};
use crate::name::ModuleId;
use crate::state::{Edge, Loaded};

/// What is still to be dealt with after a module and its dependents have been withdrawn.
pub struct Withdrawal {
    /// The modules that left with it, in their order.
    dependents: Vec<Rc<Loaded>>,
    needed_by_module: HashSet<ModuleId>,
    needed_by_dependents: HashSet<ModuleId>,
}

/// Which dependents are loaded again.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reload {
    /// Those whose requirements other loaded modules meet.
    IfMet,
    /// All that will load, as after a swap.
    All,
}

impl Withdrawal {
    /// What the module needed, apart from what a dependent names itself.
    pub fn needed_by_module_alone(&self) -> HashSet<ModuleId> {
        let mut needed = self.needed_by_module.clone();
        for target in self.dependents.iter().flat_map(|module| targets(module)) {
            needed.remove(target);
        }
        needed
    }
}

impl Session<'_> {
    /// Unloads a module that the user or a file has named.
    pub(super) fn unload_with_dependents(&mut self, id: &ModuleId) -> Result<()> {
        let withdrawal = self.withdraw_with_dependents(id);
        self.reload_dependents(withdrawal, Reload::IfMet)
    }

    /// Withdraws a module and its dependents, but none of their dependencies yet.
    pub(super) fn withdraw_with_dependents(&mut self, id: &ModuleId) -> Withdrawal {
        let dependents = self.dependents_that_follow(id);
        let withdrawal = Withdrawal {
            needed_by_module: self.needed_by([id]),
            needed_by_dependents: self.needed_by(dependents.iter().map(|module| &module.id)),
            dependents,
        };
        self.transaction.inactive.retain(|module| module.id != *id);
        for dependent in withdrawal.dependents.iter().rev() {
            self.withdraw(&dependent.id, Dependencies::MayStay);
        }
        self.withdraw(id, Dependencies::MayStay);
        withdrawal
    }

    /// The scripts that are unloaded with a module, in their order.
    fn dependents_that_follow(&self, id: &ModuleId) -> Vec<Rc<Loaded>> {
        let mut dependents: Vec<Rc<Loaded>> = Vec::new();
        if self.dialect().dependent != Dependent::Follows || self.catalog().settings().strict {
            return dependents;
        }
        for module in self.active() {
            if module.declared || module.sticky || module.id == *id {
                continue;
            }
            let is_going = |target: &ModuleId| {
                target == id || dependents.iter().any(|gone| gone.id == *target)
            };
            if targets(module).any(is_going) {
                dependents.push(module.clone());
            }
        }
        dependents
    }

    /// Loads the dependents again, and then unloads the dependencies that are left over.
    pub(super) fn reload_dependents(
        &mut self,
        withdrawal: Withdrawal,
        which: Reload,
    ) -> Result<()> {
        for dependent in &withdrawal.dependents {
            self.reload_dependent(dependent, which)?;
        }
        let mut candidates = withdrawal.needed_by_module;
        candidates.extend(withdrawal.needed_by_dependents);
        self.remove_unneeded(&candidates);
        Ok(())
    }

    fn reload_dependent(&mut self, dependent: &Loaded, which: Reload) -> Result<()> {
        let module = dependent.id.to_string();
        let is_met =
            |edge: &Edge| edge.target.is_none() || self.loaded_meeting(&edge.requirement).is_some();
        if which == Reload::IfMet && !dependent.edges.iter().all(is_met) {
            self.warn(Warning::DependentUnloaded { module });
            return Ok(());
        }
        let automatic = dependent.automatic;
        match self.require(&dependent.exactly().into(), Requester::Reload { automatic }) {
            Ok(_) => {}
            Err(error) if error.category == Category::Fault => return Err(error),
            Err(error) => {
                let reason = error.message.clone();
                self.warn(Warning::DependentNotReloaded { module, reason });
            }
        }
        Ok(())
    }
}
