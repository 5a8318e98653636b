//! After MODULEPATH or a dependency has changed, makes the loaded modules follow it or go inactive.

use std::rc::Rc;

use foldhash::HashMap;

use super::Session;
use super::error::Error;
use super::modules::Topic;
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

/// The names of the modules whose variables may have changed, because they were replaced or loaded
/// again. Modules with a lower owner than the one given were loaded before the latest change.
type Changes = HashMap<String, Owner>;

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
            let modules = [self.active(), &self.inactive].concat();
            for module in &modules {
                self.follow(module, rounds)?;
            }
            rounds.old_paths.pop();
            self.sort_inactive(&modules);
        }
        Ok(())
    }

    /// Gives the inactive modules the order that their names had on a list.
    fn sort_inactive(&mut self, order: &[Rc<Loaded>]) {
        if self.inactive.len() < 2 {
            return;
        }
        let mut places = HashMap::default();
        for (place, module) in order.iter().enumerate() {
            places.entry(module.id.name()).or_insert(place);
        }
        let mut inactive = self.inactive.to_vec();
        inactive.sort_by_cached_key(|module| places.get(module.id.name()));
        self.inactive.replace_all(inactive);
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
        let place = self.inactive.places_of_versions(&module.id).next()?;
        Some(self.inactive.remove(place))
    }

    /// A module does not come back if one of its name has, or if the user has just chosen another
    /// of its family.
    fn is_to_come_back(&self, module: &Loaded) -> bool {
        let families = module.families.iter();
        let mut rivals = families.flat_map(|family| self.active.members_of(family));
        self.is_worth_keeping(module)
            && self.active.versions(&module.id).next().is_none()
            && !rivals.any(|rival| self.transaction.named.contains(&rival.id))
    }

    /// Loads a module from the present MODULEPATH, or else keeps it as inactive.
    fn reactivate(&mut self, module: Rc<Loaded>) -> Result<()> {
        let request = self.request_to_repeat(&module);
        if self.finds_nothing(&request) {
            self.inactive.push(module);
            return Ok(());
        }
        let reason = Reason::FollowingModulepath;
        match self.with_reason(reason, |session| session.reload(&module, request)) {
            Ok(()) => self.relink_changes(),
            Err(error) if error.category == Category::Fault => return Err(error),
            Err(error) => {
                self.warn(error);
                self.inactive.push(module);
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
        let undotted = old.undotted && old.id == id;
        let differs = |new: &Rc<Loaded>| new.asked != old.asked || new.undotted != undotted;
        if self.active.with_id(&id).is_some_and(differs) {
            self.active.change(&id, |new| {
                new.asked = old.asked.clone();
                new.undotted = undotted;
            });
        }
        Ok(())
    }

    /// Loads again each module whose values were made from the variables of one that was replaced.
    fn follow_replacements(&mut self) -> Result<()> {
        if self.transaction.replacements.len() == 0 {
            return Ok(());
        }
        self.relink_changes();
        let places = self.active.places_with([Topic::Reads]).into_iter();
        let readers: Vec<_> = places.map(|place| self.active[place].clone()).collect();
        if readers.is_empty() {
            return Ok(());
        }
        let mut changes = Changes::default();
        for replacement in self.transaction.replacements.newest_first() {
            note_change(&mut changes, replacement.old.name(), replacement.when);
        }
        for module in readers {
            if !self.needs_reloading(&module, &changes) {
                continue;
            }
            note_change(&mut changes, module.id.name(), self.transaction.next_owner);
            self.withdraw(&module.id, Dependencies::MayStay);
            self.plan.clear();
            self.reload(&module, module.exactly())?;
        }
        Ok(())
    }

    fn needs_reloading(&self, module: &Loaded, changes: &Changes) -> bool {
        let mut times = module.reads.iter().filter_map(|name| changes.get(name));
        if !times.any(|when| module.owner.0 < when.0) {
            return false;
        }
        // A module with a broken requirement would load the old version again.
        let now = self.owned_by(module.owner);
        now.is_some_and(|now| !now.edges.iter().any(|edge| self.dangles(edge)))
    }
}

fn note_change(changes: &mut Changes, name: &str, when: Owner) {
    let latest = changes.entry(name.to_owned()).or_insert(when);
    latest.0 = latest.0.max(when.0);
}
