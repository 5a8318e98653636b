//! The settling loop: after MODULEPATH or a dependency has changed, modules follow it or go inactive.

use std::rc::Rc;

use super::load::Asker;
use super::{Errand, Session};
use crate::diagnostic::{Category, Diagnostic, Result};
use crate::env::Owner;
use crate::name::{Fit, Request};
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

    fn follow_modulepath(&mut self) -> Result<()> {
        for _ in 0..ROUND_LIMIT {
            let now = Some(self.ledger.get(&self.modulepath_key));
            if now == std::mem::replace(&mut self.settled, now.clone()) {
                return Ok(());
            }
            for module in [self.active.clone(), std::mem::take(&mut self.inactive)].concat() {
                match self
                    .active
                    .iter()
                    .find(|other| other.id.same_name(&module.id))
                {
                    Some(other) if other.owner != module.owner || !self.is_stale(&module) => {
                        continue;
                    }
                    Some(_) => self.remove(&module.id),
                    None if module.automatic && !module.sticky && !self.is_wanted(&module) => {
                        continue;
                    }
                    None => {}
                }
                self.revive(module)?;
            }
        }
        let hint = "look for modules that take each other's trees off MODULEPATH".to_owned();
        Err(Diagnostic::fault(format!(
            "MODULEPATH is still changing after {ROUND_LIMIT} rounds of reloading"
        ))
        .hint(hint))
    }

    /// Between a module's unload and its successor's load, what lay behind it waits as inactive. It does not
    /// fall back on another tree yet: the successor will most likely open a better one.
    pub(super) fn park_unreachable(&mut self) {
        if self.settled.as_ref() == Some(&self.ledger.get(&self.modulepath_key)) {
            return;
        }
        self.settled = None;
        let waiting = std::mem::take(&mut self.inactive);
        for module in self.active.clone() {
            if self.active.iter().any(|other| other.owner == module.owner) && self.is_stale(&module)
            {
                self.remove(&module.id);
                self.inactive.push(module);
            }
        }
        self.inactive.extend(waiting);
    }

    /// Whether its name now leads to another file, or to none.
    fn is_stale(&self, module: &Loaded) -> bool {
        if module.asked.path().starts_with('/')
            || !module.declared && !self.dialect().follows_modulepath
        {
            return false;
        }
        // The solver chose a declared module's version, so the request is not made again while that is there.
        let request = if module.declared {
            module.exactly()
        } else {
            module.asked.clone()
        };
        match self
            .catalog
            .meaning(&request)
            .as_ref()
            .map(|meaning| meaning.best())
        {
            Ok(Some(file)) if !module.declared || file.id == module.id => file.path != module.file,
            // A file that was deleted under a tree that is still there changes nothing.
            Ok(_) => !self
                .catalog
                .trees()
                .iter()
                .any(|tree| tree.holds(&module.id, &module.file)),
            Err(_) => false,
        }
    }

    /// Whether an active module still has an edge to it.
    pub(super) fn is_wanted(&self, module: &Loaded) -> bool {
        self.active
            .iter()
            .flat_map(|other| &other.edges)
            .any(|edge| edge.target.as_ref() == Some(&module.id))
    }

    fn revive(&mut self, module: Rc<Loaded>) -> Result<()> {
        let finds = |request: &Request| {
            self.catalog
                .meaning(request)
                .map(|meaning| meaning.best().cloned())
        };
        let finds_none = |request: &Request| finds(request).is_ok_and(|file| file.is_none());
        let has_own_file = module.declared
            && finds(&module.exactly())
                .is_ok_and(|file| file.is_some_and(|file| file.path == module.file));
        // An alias that was given in a tree may have gone with it.
        let was_alias = module.asked.fit(&module.id, self.catalog.order()) == Fit::No
            && finds_none(&module.asked);
        let request = if has_own_file || was_alias {
            module.exactly()
        } else {
            module.asked.clone()
        };
        if finds_none(&request) {
            self.inactive.push(module);
            return Ok(());
        }
        let outer = (
            std::mem::take(&mut self.agenda),
            std::mem::replace(&mut self.errand, Errand::Following),
        );
        self.advice.clear();
        let outcome = self.require(
            &request.into(),
            Asker::Again {
                automatic: module.automatic,
            },
        );
        (self.agenda, self.errand) = outer;
        self.advice.clear();
        match outcome {
            Ok(id) => {
                self.edit(&id, |again| again.asked = module.asked.clone());
                self.relink();
            }
            Err(error) if error.category == Category::Fault => return Err(error),
            Err(error) => {
                self.warn(error);
                self.inactive.push(module);
            }
        }
        Ok(())
    }

    /// A module whose values were made from another's variables is loaded again when that one is replaced.
    fn follow_replacements(&mut self) -> Result<()> {
        let mut changed: Vec<_> = self
            .replacements
            .iter()
            .map(|gone| (gone.old.name().to_owned(), gone.when))
            .collect();
        if changed.is_empty() {
            return Ok(());
        }
        self.relink();
        for module in self.active.clone() {
            let is_outdated = |(name, when): &(String, Owner)| {
                module.owner.0 < when.0 && module.reads.contains(name)
            };
            let is_active = || self.active.iter().any(|other| other.owner == module.owner);
            let is_broken = || {
                self.dangling()
                    .iter()
                    .any(|(broken, _)| broken.id == module.id)
            };
            if changed.iter().any(is_outdated) && is_active() && !is_broken() {
                changed.push((module.id.name().to_owned(), Owner(self.next_owner)));
                self.reload_alone(&module)?;
            }
        }
        Ok(())
    }

    /// Its dependencies stay where they are.
    fn reload_alone(&mut self, module: &Loaded) -> Result<()> {
        self.withdraw(&module.id, true);
        self.advice.clear();
        let id = self.require(
            &module.exactly().into(),
            Asker::Again {
                automatic: module.automatic,
            },
        )?;
        self.edit(&id, |again| again.asked = module.asked.clone());
        Ok(())
    }
}
