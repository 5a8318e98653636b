//! Lmod's `mgrload`, with which a file puts back, one by one, the modules that it has unloaded.
//!
//! A site's module for a processor does this, so that the others come back from another tree.

use super::Session;
use super::depend::Met;
use super::progress::Requester;
use crate::diagnostic::Result;
use crate::modulefile::{Bond, Requirement};

impl Session<'_> {
    /// Loads a module without the modules that its file loads, and as automatic as it was before.
    pub(super) fn put_back(&mut self, requirement: &Requirement) -> Result<Met> {
        let was_putting_back = std::mem::replace(&mut self.progress.is_putting_back, true);
        let outcome = self.require(requirement, Requester::File(Bond::Alone));
        self.progress.is_putting_back = was_putting_back;

        let id = outcome?;
        let was_automatic = self.before.active.versions(&id).any(|old| old.automatic);
        self.active.set_automatic(&id, was_automatic);
        Ok(Met::Skipped)
    }

    /// What meets a requirement of a module that is being put back, if it is to load nothing.
    pub(super) fn meet_without_loading(
        &self,
        requirement: &Requirement,
        bond: Bond,
    ) -> Option<Met> {
        if !self.progress.is_putting_back || matches!(bond, Bond::Firm | Bond::Prereq) {
            return None;
        }
        Some(match self.loaded_meeting(requirement) {
            Some(id) => Met::By(id),
            None => Met::Broken,
        })
    }
}
