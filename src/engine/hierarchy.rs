//! After MODULEPATH or a dependency has changed, makes the loaded modules follow it or go inactive.

use std::rc::Rc;

use super::Session;
use super::error::Error;
use super::progress::{Reason, Requester};
use super::unload::Dependencies;
use crate::diagnostic::{Category, Result};
use crate::env::{Owner, Value};
use crate::name::{Fit, Request};
use crate::solve::Universe;
use crate::state::Loaded;

/// A round looks at every module, and each module that moves with a tree of its own starts two more.
const ROUND_LIMIT: usize = 200;

/// How far the modules have got in following MODULEPATH.
#[derive(Default)]
struct Rounds {
    count: usize,
    /// What MODULEPATH was before each of the rounds that are in progress, one inside another.
    old_paths: Vec<Option<Value>>,
}

/// A module whose variables may have changed, because it was replaced or loaded again.
struct Changed {
    name: String,
    /// Modules with a lower owner were loaded before the change.
    when: Owner,
}

impl Session<'_> {
    /// Brings the loaded modules into agreement with MODULEPATH and with each other.
    pub(super) fn settle(&mut self) -> Result<()> {
        self.deal_with_aftermath()?;
        self.run_unload_hooks()?;
        self.follow_modulepath()?;
        self.follow_replacements()?;
        self.follow_modulepath()
    }

    pub(super) fn is_settled(&self) -> bool {
        !self.transaction.has_deactivated && self.transaction.settled_path == self.modulepath()
    }

    /// Notes that the modules agree with MODULEPATH, and gives the value that they last agreed with.
    pub(super) fn mark_settled(&mut self) -> Option<Value> {
        let path = self.modulepath();
        self.transaction.has_deactivated = false;
        std::mem::replace(&mut self.transaction.settled_path, path)
    }

    pub(super) fn follow_modulepath(&mut self) -> Result<()> {
        self.follow_in_rounds(&mut Rounds::default())
    }

    fn follow_in_rounds(&mut self, rounds: &mut Rounds) -> Result<()> {
        while !self.is_settled() {
            rounds.count += 1;
            if rounds.count > ROUND_LIMIT {
                let rounds = ROUND_LIMIT;
                return Err(Error::ModulepathUnsettled { rounds }.into());
            }
            rounds.old_paths.push(self.mark_settled());
            let modules = [self.active(), &self.transaction.inactive].concat();
            for module in &modules {
                self.follow(module, rounds)?;
            }
            rounds.old_paths.pop();

            let place = |id| modules.iter().position(|module| module.id.same_name(&id));
            let inactive = &mut self.transaction.inactive;
            inactive.sort_by_key(|module| place(module.id.clone()));
        }
        Ok(())
    }

    /// Loads a module again if it is stale, or if it is inactive and still has a reason to be loaded.
    fn follow(&mut self, module: &Rc<Loaded>, rounds: &mut Rounds) -> Result<()> {
        let module = if self.owned_by(module.owner).is_some() {
            let mut old_paths = rounds.old_paths.iter();
            if !old_paths.any(|path| self.is_stale(module, path.as_ref())) {
                return Ok(());
            }
            // Lmod looks at the others again even if MODULEPATH comes out as it was.
            self.transaction.has_deactivated |= !module.declared && self.edits_modulepath(module);
            self.remove(&module.id);
            self.follow_script(module, rounds)?;
            module.clone()
        } else {
            match self.take_inactive(module) {
                Some(inactive) if self.is_to_come_back(&inactive) => inactive,
                _ => return Ok(()),
            }
        };
        self.reactivate(module.clone())?;
        self.follow_script(&module, rounds)
    }

    /// Lmod has all the others follow as soon as one module has changed MODULEPATH, and that decides
    /// the order in which they come back.
    fn follow_script(&mut self, module: &Loaded, rounds: &mut Rounds) -> Result<()> {
        if module.declared {
            return Ok(());
        }
        self.follow_in_rounds(rounds)
    }

    fn edits_modulepath(&self, module: &Loaded) -> bool {
        let mut steps = self.ledger.ops(&self.context.modulepath_key);
        steps.any(|(owner, _)| owner == module.owner)
    }

    fn take_inactive(&mut self, module: &Loaded) -> Option<Rc<Loaded>> {
        let inactive = &mut self.transaction.inactive;
        let mut modules = inactive.iter();
        let place = modules.position(|other| other.id.same_name(&module.id))?;
        Some(inactive.remove(place))
    }

    /// A module does not come back if one of its name has, or if the user has just chosen another
    /// of its family.
    fn is_to_come_back(&self, module: &Loaded) -> bool {
        let takes_its_place = |other: &Rc<Loaded>| {
            let mut families = other.families.iter();
            let is_rival = families.any(|family| module.families.contains(family));
            other.id.same_name(&module.id)
                || (is_rival && self.transaction.named.contains(&other.id))
        };
        self.is_worth_keeping(module) && !self.active().iter().any(takes_its_place)
    }

    /// Loads a module from the present MODULEPATH, or else keeps it as inactive.
    fn reactivate(&mut self, module: Rc<Loaded>) -> Result<()> {
        let request = self.request_to_repeat(&module);
        if self.finds_nothing(&request) {
            self.transaction.inactive.push(module);
            return Ok(());
        }
        let reason = Reason::FollowingModulepath;
        match self.with_reason(reason, |session| session.reload(&module, request)) {
            Ok(()) => self.relink(),
            Err(error) if error.category == Category::Fault => return Err(error),
            Err(error) => {
                self.warn(error);
                self.transaction.inactive.push(module);
            }
        }
        Ok(())
    }

    fn request_to_repeat(&self, module: &Loaded) -> Request {
        // The solver's choice of a version holds while that file can be had.
        let keeps_version = module.declared && self.is_found_by_full_name(module);
        // An alias that a tree gave may have gone with that tree.
        let was_alias = module.asked.fit(&module.id, self.dialect().order) == Fit::No;
        if keeps_version
            || self.is_pinned(module)
            || (was_alias && self.finds_nothing(&module.asked))
        {
            module.exactly()
        } else {
            module.asked.clone()
        }
    }

    fn finds_nothing(&self, request: &Request) -> bool {
        let meaning = self.catalog().meaning(request);
        meaning.is_ok_and(|meaning| meaning.best().is_none())
    }

    /// Loads `request` in place of a module that has gone, and keeps what the user had asked for.
    pub(super) fn reload(&mut self, old: &Loaded, request: Request) -> Result<()> {
        let automatic = old.automatic;
        let id = self.require(&request.into(), Requester::Reload { automatic })?;
        if let Some(new) = self.transaction.module_mut(&id) {
            new.asked = old.asked.clone();
            new.undotted = old.undotted && old.id == id;
        }
        Ok(())
    }

    /// Loads again each module whose values were made from the variables of one that was replaced.
    fn follow_replacements(&mut self) -> Result<()> {
        let replacements = self.transaction.replacements.newest_first();
        let mut changes: Vec<_> = replacements
            .map(|replacement| Changed {
                name: replacement.old.name().to_owned(),
                when: replacement.when,
            })
            .collect();
        if changes.is_empty() {
            return Ok(());
        }
        self.relink();
        for module in self.transaction.active.clone() {
            if !self.needs_reloading(&module, &changes) {
                continue;
            }
            changes.push(Changed {
                name: module.id.name().to_owned(),
                when: self.transaction.next_owner,
            });
            self.withdraw(&module.id, Dependencies::MayStay);
            self.plan.clear();
            self.reload(&module, module.exactly())?;
        }
        Ok(())
    }

    fn needs_reloading(&self, module: &Loaded, changes: &[Changed]) -> bool {
        let outdates_it = |change: &Changed| {
            module.owner.0 < change.when.0 && module.reads.contains(&change.name)
        };
        if !changes.iter().any(outdates_it) || self.owned_by(module.owner).is_none() {
            return false;
        }
        // A module with a broken requirement would load the old version again.
        let dangling = self.dangling_edges();
        dangling.iter().all(|edge| edge.holder.id != module.id)
    }
}
