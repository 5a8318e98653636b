//! Puts one module in another's place, for the user or for a file.

use std::rc::Rc;

use super::aftermath::Failure;
use super::departure::Departure;
use crate::config::Handling;
use crate::diagnostic::{Category, Result};
use crate::engine::Session;
use crate::engine::progress::Requester;
use crate::name::{ModuleId, Request};
use crate::solve::Universe;
use crate::state::Loaded;

impl Session<'_> {
    /// Loads `new` in place of `old`, or of the module that is most like it. None need be loaded.
    pub(in crate::engine) fn switch(
        &mut self,
        old: Option<&Request>,
        new: &Request,
        site: &Handling,
    ) -> Result<()> {
        let old = self.switched_off(old, new);
        if let Some(old) = &old {
            self.transaction.unloaded.push(old.id.clone());
            self.take_out_for(old, new)?;
            self.make_way_for_successor(&old.id);
        }
        let when = self.transaction.next_owner;
        let id = self.switch_on(new)?;
        if let Some(old) = &old {
            let replacement = self.replacement(&old.id, &id, when);
            self.transaction.replacements.push(replacement);
        }
        self.transaction.named_mut().push(id);
        self.end_step(if site.switch_needs_dependents {
            Failure::Stops
        } else {
            Failure::IsWarnedOf
        })?;
        self.settle()
    }

    /// The first half of a file's switch. The file then requires the new module.
    pub(in crate::engine) fn switch_off_for_file(
        &mut self,
        old: Option<&Request>,
        new: &Request,
    ) -> Result<()> {
        let Some(old) = self.switched_off(old, new) else {
            return Ok(());
        };
        if self.replayed_list().is_some_and(|list| list.has(&old)) {
            return Ok(());
        }
        self.transaction.named_mut().retain(|id| *id != old.id);
        self.take_out_for(&old, new)
    }

    fn switched_off(&self, old: Option<&Request>, new: &Request) -> Option<Rc<Loaded>> {
        if let Some(old) = old {
            return self.active_or_inactive(old);
        }
        self.closest_loaded(new).or_else(|| {
            let file = self.best_file(new)?;
            let mut modules = self.active().iter();
            modules.rfind(|one| one.id.same_name(&file.id)).cloned()
        })
    }

    fn take_out_for(&mut self, old: &Loaded, new: &Request) -> Result<()> {
        if old.ties.is_super_sticky || !self.joins_family_of(old, new) {
            self.refuse_unless_heir(old, new)?;
        }
        self.take_out(&old.id, Departure::Replaced)?;
        if old.declared || !self.is_automatic() {
            self.unload_left_overs();
        }
        Ok(())
    }

    /// A YAML module also gives way to a member of its family.
    fn joins_family_of(&self, old: &Loaded, new: &Request) -> bool {
        let file = self.best_file(new).filter(|_| old.declared);
        let manifest = file.and_then(|file| self.catalog().manifest(&file));
        manifest.is_some_and(|new| new.families.iter().any(|one| old.families.contains(one)))
    }

    /// The old module's dependencies wait, since the new one may need them too. If they stand in
    /// its way instead, they go first.
    fn switch_on(&mut self, new: &Request) -> Result<ModuleId> {
        let requirement = new.clone().into();
        let failure = match self.require(&requirement, Requester::User) {
            Err(failure) if failure.category == Category::Refused => failure,
            outcome => return outcome,
        };
        let count = self.active().len();
        self.unload_left_overs();
        if self.active().len() == count {
            return Err(failure);
        }
        self.require(&requirement, Requester::User)
    }
}
