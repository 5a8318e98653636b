//! Meets a requirement by loading a file. The file may call back in for its own requirements.

use std::cell::LazyCell;
use std::rc::Rc;

use foldhash::HashSet;

use super::choose::Choice;
use super::error::{Error, Evidence};
use super::progress::{Frame, Requester, Stage};
use super::variants::check_declared;
use super::{Notice, Session};
use crate::diagnostic::{Category, Diagnostic, Result};
use crate::modulefile::{ModuleFile, Requirement};
use crate::name::{ModuleId, Request};
use crate::solve::Universe;
use crate::state::Loaded;

/// One load of one file.
pub struct Load {
    pub file: Rc<ModuleFile>,
    /// The request that led to the file.
    pub asked: Request,
    pub requester: Requester,
    /// The module is to be unloaded once nothing needs it.
    pub automatic: bool,
}

impl Load {
    pub fn new(file: Rc<ModuleFile>, asked: Request, requester: Requester) -> Self {
        Load {
            file,
            asked,
            requester,
            automatic: requester.makes_automatic(),
        }
    }
}

impl Session<'_> {
    /// Meets a requirement. If an alternative declines or does not fit, the next one is tried.
    pub(super) fn require(
        &mut self,
        requirement: &Requirement,
        requester: Requester,
    ) -> Result<ModuleId> {
        let candidate = match self.choose(requirement, requester)? {
            Choice::Present(id) => return Ok(id),
            Choice::Load(candidate) => candidate,
        };
        let asked = requirement.any_of[candidate.alternative].clone();
        let failure = match self.load_file(Load::new(candidate.file, asked, requester)) {
            Ok(id) => return Ok(id),
            Err(failure) => failure,
        };
        let is_fatal = failure.category == Category::Fault && self.handling().is_none();
        if requirement.any_of.len() == 1 || is_fatal {
            return Err(failure);
        }

        let mut others = requirement.any_of.to_vec();
        others.remove(candidate.alternative);
        let others = Requirement {
            any_of: others.into(),
            line: requirement.line,
        };
        match self.require(&others, requester) {
            Ok(id) => {
                self.report_passed_over(failure, requester);
                Ok(id)
            }
            Err(second) => Err(both_failures(failure, second)),
        }
    }

    /// Environment Modules goes on to the next alternative, but counts the user's as an error.
    fn report_passed_over(&mut self, failure: Diagnostic, requester: Requester) {
        if self.handling().is_none() {
            return;
        }
        if requester == Requester::User {
            self.notify(Notice::Error(failure));
        } else if failure.category == Category::Fault {
            self.warn(failure);
        }
    }

    /// Runs an optional load. A missing module is passed over, and one that declines is a warning.
    pub(super) fn try_loading(&mut self, load: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let was_trying = std::mem::replace(&mut self.progress.is_trying, true);
        let outcome = load(self);
        self.progress.is_trying = was_trying;
        match outcome {
            Err(error) if error.category == Category::Declined => self.warn(error),
            Err(error) if error.category == Category::Missing => {}
            other => return other,
        }
        Ok(())
    }

    /// Loads a file, or else changes nothing, since a script may catch the failure and go on.
    pub(super) fn load_file(&mut self, load: Load) -> Result<ModuleId> {
        let savepoint = self.savepoint();
        let outcome = self.activate(load);
        if outcome.is_err() {
            self.roll_back_failure(savepoint);
            self.plan.clear();
        }
        outcome
    }

    fn activate(&mut self, mut load: Load) -> Result<ModuleId> {
        self.prepare_for(&load)?;
        self.check_no_other_variants(&load.file.id, &load.asked)?;
        if let Some(old) = self.predecessor(&load.file)? {
            // To Environment Modules a dependency stays one, even if the user then asks for it.
            let stays_dependency =
                self.handling().is_some() && !old.declared && self.pinning.is_none();
            load.automatic |=
                stays_dependency && old.id == load.file.id && load.requester == Requester::User;
            load.automatic &= old.automatic;
            if old.id == load.file.id {
                if load.requester == Requester::User {
                    self.reassert(&old.id);
                }
                if !self.dialect().loads_again {
                    self.active.set_automatic(&old.id, load.automatic);
                    return Ok(old.id.clone());
                }
                // The bare name found the loaded version, so it says nothing new of what is wanted.
                if old.declared && !old.automatic && load.asked.text() == old.id.name() {
                    load.asked = old.asked.clone();
                }
            }
            self.displace(&old.id, &load.file.id, load.requester)?;
            load.file = self.find_again(&load)?;
        }
        self.admit(&load)?;

        let Frame {
            mut module, stage, ..
        } = self.evaluate_load(&load)?;
        check_declared(&module)?;
        self.check_conflicts_against(&module)?;
        if !module.variants.is_empty() {
            // Only now can the rules that name variants be judged.
            load.file = Rc::new(module.modulefile());
            self.catalog().admit(&load.file)?;
        }
        self.apply_rules(&load.file, &mut module);
        module.undotted = self.dialect().undotted_versions && module.asked.undots(&module.id);
        self.inactive.remove_versions(&module.id, |_| true);
        let id = self.register(module);
        if let Stage::Hook { first_owner } = stage {
            self.put_hooks_modules_last(first_owner);
        }
        Ok(id)
    }

    /// Looks a file up again, since it may have been reached through a module that has just gone.
    fn find_again(&self, load: &Load) -> Result<Rc<ModuleFile>> {
        if load.asked.is_path() {
            return Ok(load.file.clone());
        }
        let same_version = self.catalog().meaning(&Request::exactly(&load.file.id))?;
        match same_version.best() {
            Some(file) => Ok(file.clone()),
            None => self.catalog().best(&load.asked),
        }
    }

    /// Refuses a file that the rules forbid, or that would undo the user's own unload.
    fn admit(&self, load: &Load) -> Result<()> {
        self.catalog().admit(&load.file)?;
        if self.is_following_modulepath()
            && load.requester.is_file()
            && self.transaction.unloaded.contains(&load.file.id)
        {
            let module = load.file.id.to_string();
            return Err(Error::JustUnloaded { module }.into());
        }
        Ok(())
    }

    /// Applies the tags and the warnings that rules files have for a module.
    fn apply_rules(&mut self, file: &ModuleFile, module: &mut Loaded) {
        module.standing = self.catalog().standing(file);
        for tag in self.catalog().tags(file) {
            self.heed_tag(module, &tag);
        }
        for warning in self.catalog().load_warnings(file) {
            self.warn(warning);
        }
    }

    /// Puts back the lost effects of a loaded module, and of all that it depends on.
    fn reassert(&mut self, id: &ModuleId) {
        // Most shells have lost nothing, and then the ledger never asks.
        let owners = LazyCell::new(|| -> HashSet<_> {
            let needed = self.active.needed_by([id]);
            let modules = needed.iter().filter_map(|id| self.active.with_id(id));
            modules.map(|module| module.owner).collect()
        });
        self.ledger.reassert(|owner| owners.contains(&owner));
        self.transaction.redefines_all = true;
        self.sync_modulepath();
    }
}

/// The failure to report when one alternative has failed, and then the others too.
fn both_failures(first: Diagnostic, second: Diagnostic) -> Diagnostic {
    if second.category == Category::Missing {
        return first;
    }
    second.chain([Evidence::TriedBefore(&first.message).to_string()])
}
