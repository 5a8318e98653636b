//! Loads the modules on a command line one after another, and decides when the others follow
//! MODULEPATH.
//!
//! Lmod loads all the named modules first. So after `load gcc boost`, a module that moves to the
//! new compiler's tree comes after both, in the list and on PATH.

use std::rc::Rc;

use super::Session;
use super::progress::Requester;
use crate::diagnostic::{Category, Diagnostic, Result};
use crate::modulefile::Requirement;
use crate::name::{ModuleId, Request};
use crate::solve::Universe;

/// A module that was not on MODULEPATH when its turn came.
struct Absent {
    request: Request,
    error: Diagnostic,
    /// Lmod looks again for any but the first on the line, if others have followed MODULEPATH.
    is_tried_again: bool,
}

impl Session<'_> {
    /// Loads the requests that are pending.
    ///
    /// As in Lmod, one that is missing is no failure yet, because a later module may load it.
    pub(super) fn load_pending(&mut self) -> Result<()> {
        let mut absent: Vec<Absent> = Vec::new();
        let mut is_first = true;
        while let Some(request) = self.progress.pending.pop() {
            match self.load_in_turn(request.clone()) {
                Ok(()) => {}
                Err(error) if error.category == Category::Missing && self.may_wait() => {
                    absent.push(Absent {
                        request,
                        error,
                        is_tried_again: !is_first,
                    });
                }
                Err(error) => {
                    return Err(absent.into_iter().next().map_or(error, |first| first.error));
                }
            }
            is_first = false;
        }
        let has_moved_modules = self.settle_and_tell()?;
        for mut one in absent {
            one.is_tried_again &= has_moved_modules;
            self.make_up_for(one)?;
        }
        Ok(())
    }

    /// Fails for a module that was missing, unless it has been loaded since or can be now.
    fn make_up_for(&mut self, absent: Absent) -> Result<()> {
        let loaded = self.loaded(&absent.request);
        if loaded.is_some_and(|module| !module.declared) {
            return Ok(());
        }
        if !absent.is_tried_again || !self.leads_to_script(&absent.request) {
            return Err(absent.error);
        }
        self.load_any(&[absent.request])
    }

    /// Brings the modules into agreement with MODULEPATH, and says whether that has changed any.
    fn settle_and_tell(&mut self) -> Result<bool> {
        let unsettled = self.active.to_vec();
        self.settle()?;
        let pointers = unsettled.iter().map(Rc::as_ptr);
        Ok(!pointers.eq(self.active().iter().map(Rc::as_ptr)))
    }

    /// Loads a module that the user has named, when those before it on the line have been loaded.
    fn load_in_turn(&mut self, request: Request) -> Result<()> {
        if !self.is_settled() && !self.leads_to_script(&request) {
            self.settle()?;
        }
        let earlier = self.active.now();
        let id = self.require_or_settle_first(&request.into())?;

        // A new version of a loaded module is followed at once.
        let was_loaded = self.active.had_version_at(earlier, &id);
        self.transaction.named_mut().push(id);
        if was_loaded || !self.follows_lmods_order() {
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
        if outcome.is_ok() || self.is_settled() || !self.settle_and_tell()? {
            return outcome;
        }
        self.require(requirement, Requester::User)
    }

    /// Whether a missing module can wait for the rest of the line.
    fn may_wait(&self) -> bool {
        !self.progress.pending.is_empty() && self.follows_lmods_order()
    }

    /// The solver plans for a shell that is settled, so a manifest rules out any delay.
    fn follows_lmods_order(&self) -> bool {
        self.dialect().follows_modulepath && !self.has_manifests()
    }
}
