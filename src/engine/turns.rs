//! Loads one of the modules on a command line, and decides when the others follow MODULEPATH.
//!
//! Lmod loads all the named modules first. So after `load gcc boost`, a module that moves to the
//! new compiler's tree comes after both, in the list and on PATH.

use std::rc::Rc;

use super::Session;
use super::progress::Requester;
use crate::diagnostic::Result;
use crate::modulefile::Requirement;
use crate::name::{ModuleId, Request};
use crate::solve::Universe;

impl Session<'_> {
    /// Loads a module that the user has named, when those before it on the line have been loaded.
    pub(super) fn load_in_turn(&mut self, request: Request) -> Result<()> {
        if !self.is_settled() && !self.leads_to_script(&request) {
            self.settle()?;
        }
        let earlier = self.transaction.active.clone();
        let id = self.require_or_settle_first(&request.into())?;

        // A new version of a loaded module is followed at once.
        let was_loaded = earlier.iter().any(|module| module.id.same_name(&id));
        self.transaction.named_mut().push(id);
        if was_loaded || !self.may_settle_later() {
            self.settle()?;
        }
        Ok(())
    }

    fn leads_to_script(&self, request: &Request) -> bool {
        let file = self.best_file(request);
        file.is_some_and(|file| self.catalog().manifest(&file).is_none())
    }

    /// A load may fail only because it needs a module that has yet to follow MODULEPATH.
    fn require_or_settle_first(&mut self, requirement: &Requirement) -> Result<ModuleId> {
        let outcome = self.require(requirement, Requester::User);
        if outcome.is_ok() || self.is_settled() {
            return outcome;
        }
        let unsettled = self.transaction.active.clone();
        self.settle()?;
        let pointers = unsettled.iter().map(Rc::as_ptr);
        if pointers.eq(self.active().iter().map(Rc::as_ptr)) {
            return outcome;
        }
        self.require(requirement, Requester::User)
    }

    /// The solver plans for a shell that is settled, so a manifest rules out any delay.
    fn may_settle_later(&self) -> bool {
        self.dialect().follows_modulepath
            && !self.progress.pending.is_empty()
            && !self.has_manifests()
    }
}
