//! The settling loop: after MODULEPATH or a dependency has changed, modules follow it or go inactive.

use std::rc::Rc;

use super::Session;
use super::load::Asker;
use crate::diagnostic::{Cause, Diagnostic, Result};
use crate::env::Owner;
use crate::name::Request;
use crate::solve::Universe;
use crate::state::Loaded;

/// A round deals with a whole hierarchy. More are needed only when modules came in an unusual order.
const ROUND_LIMIT: usize = 16;

impl Session<'_> {
    pub(super) fn settle(&mut self) -> Result<()> {
        self.follow_modulepath()?;
        self.follow_replacements()?;
        self.follow_modulepath()
    }

    pub(super) fn follow_modulepath(&mut self) -> Result<()> {
        for _ in 0..ROUND_LIMIT {
            let now = self.ledger.get(&self.modulepath_key);
            if now == std::mem::replace(&mut self.settled, now.clone()) {
                return Ok(());
            }
            for module in [self.active.clone(), std::mem::take(&mut self.inactive)].concat() {
                match self.active.iter().find(|other| other.id.same_name(&module.id)) {
                    Some(other) if other.owner != module.owner || !self.is_stale(&module) => continue,
                    Some(_) => self.remove(&module.id),
                    None if module.automatic && !self.is_wanted(&module) => continue,
                    None => {}
                }
                self.revive(module)?;
            }
        }
        let hint = "look for modules that take each other's trees off MODULEPATH".to_owned();
        Err(Diagnostic::fault(format!("MODULEPATH is still changing after {ROUND_LIMIT} rounds of reloading"))
            .hint(hint))
    }

    /// Whether its name now leads to another file, or to none.
    fn is_stale(&self, module: &Loaded) -> bool {
        // The solver chose a declared module's version, so the request is not made again while that is there.
        let request = if module.declared { Request::exactly(&module.id) } else { module.asked.clone() };
        match self.catalog.meaning(&request).as_ref().map(|meaning| meaning.best()) {
            Ok(Some(file)) if !module.declared || file.id == module.id => file.path != module.file,
            // A file that was deleted under a tree that is still there changes nothing.
            Ok(_) => !self.catalog.trees().iter().any(|tree| tree.holds(&module.id, &module.file)),
            Err(_) => false,
        }
    }

    /// Whether an active module still has an edge to it.
    pub(super) fn is_wanted(&self, module: &Loaded) -> bool {
        self.active.iter().flat_map(|other| &other.edges).any(|edge| edge.target.as_ref() == Some(&module.id))
    }

    fn revive(&mut self, module: Rc<Loaded>) -> Result<()> {
        let savepoint = self.savepoint();
        let agenda = std::mem::take(&mut self.agenda);
        let outcome = match self.catalog.meaning(&module.asked).map(|meaning| meaning.best().is_some()) {
            Ok(false) => Err(Diagnostic::new(Cause::Missing, "")),
            _ => self.require(&module.asked.clone().into(), Asker::Hierarchy { automatic: module.automatic }),
        };
        self.agenda = agenda;
        self.advice.clear();
        match outcome {
            Ok(_) => self.relink(),
            Err(error) if error.cause == Cause::Fault => return Err(error),
            Err(error) => {
                self.roll_back(savepoint);
                if error.cause != Cause::Missing {
                    self.warn(error);
                }
                self.inactive.push(module);
            }
        }
        Ok(())
    }

    /// A module whose values were made from another's variables is loaded again when that one is replaced.
    fn follow_replacements(&mut self) -> Result<()> {
        let mut changed: Vec<_> =
            self.replacements.iter().map(|gone| (gone.old.name().to_owned(), gone.when)).collect();
        if changed.is_empty() {
            return Ok(());
        }
        self.relink();
        for module in self.active.clone() {
            let is_outdated = |(name, when): &(String, Owner)| module.owner.0 < when.0 && module.reads.contains(name);
            let is_active = || self.active.iter().any(|other| other.owner == module.owner);
            let is_broken = || self.dangling().iter().any(|(broken, _)| broken.id == module.id);
            if changed.iter().any(is_outdated) && is_active() && !is_broken() {
                changed.push((module.id.name().to_owned(), Owner(self.next_owner)));
                self.reload_alone(&module)?;
            }
        }
        Ok(())
    }

    /// Its dependencies stay where they are.
    fn reload_alone(&mut self, module: &Loaded) -> Result<()> {
        self.active.retain(|other| other.owner != module.owner);
        self.ledger.withdraw(module.owner);
        self.sync_modulepath();
        self.advice.clear();
        let id =
            self.require(&Request::exactly(&module.id).into(), Asker::Hierarchy { automatic: module.automatic })?;
        self.edit(&id, |again| again.asked = module.asked.clone());
        Ok(())
    }
}
