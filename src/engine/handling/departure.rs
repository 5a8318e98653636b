//! Takes a module out, and before it the scripts that need it or have adapted to it.

use super::error::Error;
use super::links::{Links, Places};
use crate::config::Dependent;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::Session;
use crate::engine::error::{self, Warning};
use crate::engine::graph::targets;
use crate::name::ModuleId;
use crate::state::Loaded;

/// Why a module leaves, which decides what becomes of those that need it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Departure {
    /// The user unloads it, and they go too.
    ForGood,
    /// Another module takes its place. They are loaded again if that one will do.
    Replaced,
    /// A file unloads it, which it may do only if there are none.
    Alone,
}

impl Session<'_> {
    /// Takes out a module, whose own stickiness the caller has seen to.
    pub(in crate::engine) fn take_out(&mut self, id: &ModuleId, why: Departure) -> Result<()> {
        self.transaction.inactive.retain(|module| module.id != *id);
        let links = self.links();
        let Some(place) = links.place(id) else {
            return Ok(());
        };
        self.refuse_if_loading_needs(id)?;
        let alone = Places::from([place]);
        if why == Departure::Alone || !self.is_automatic() {
            // The user may unload the others later on the line, so that waits for the command's end.
            let objects = self.dialect().dependent == Dependent::Objects;
            if why == Departure::Alone || (objects && why == Departure::Replaced) {
                self.refuse_if_needed(&links, place)?;
            }
            self.withdraw_together(&links, &alone, &Places::new());
            return Ok(());
        }

        let broken = links.grow(alone.clone(), |one, going| links.breaks_without(one, going));
        let mut returning = self.adapted_to(&links, &broken);
        if why == Departure::Replaced {
            returning.extend(broken.difference(&alone));
            self.withdraw_together(&links, &alone, &returning);
            return Ok(());
        }
        for dependent in broken.difference(&alone) {
            self.let_dependent_go(&links.modules[*dependent], id)?;
        }
        self.withdraw_together(&links, &broken, &returning);
        Ok(())
    }

    fn let_dependent_go(&mut self, dependent: &Loaded, needed: &ModuleId) -> Result<()> {
        let module = dependent.id.to_string();
        if let Err(refusal) = self.refuse_if_sticky(dependent) {
            let needed = needed.to_string();
            return Err(refusal.chain([Error::DependentStays { module, needed }.to_string()]));
        }
        self.warn(Warning::DependentUnloaded { module });
        Ok(())
    }

    /// The scripts that can do without some modules, but may then come out differently.
    pub(super) fn adapted_to(&self, links: &Links, going: &Places) -> Places {
        let is_concerned = |place: &usize| {
            let mut others = going.iter().map(|other| &links.modules[*other]);
            links.has_seen(*place, going)
                || others.any(|other| self.are_rivals(&links.modules[*place], other))
        };
        let staying = links.places().filter(|place| !going.contains(place));
        self.with_dependents(links, staying.filter(is_concerned), going)
    }

    /// Those of some scripts, and of all that need them, that could be loaded again.
    pub(super) fn with_dependents(
        &self,
        links: &Links,
        first: impl Iterator<Item = usize>,
        going: &Places,
    ) -> Places {
        let first: Places = first.collect();
        links.grow(Places::new(), |place, set| {
            let is_concerned = first.contains(&place) || links.is_linked(place, set);
            is_concerned && !going.contains(&place) && self.is_sound(links, place, going)
        })
    }

    /// A module that was forced past a requirement or a conflict could not be loaded again.
    fn is_sound(&self, links: &Links, place: usize, going: &Places) -> bool {
        let mut staying = links.places().filter(|other| !going.contains(other));
        let is_rival = |other: usize| self.are_rivals(&links.modules[place], &links.modules[other]);
        links.is_whole(place) && !staying.any(is_rival)
    }

    pub(super) fn are_rivals(&self, one: &Loaded, other: &Loaded) -> bool {
        let objects = |holder: &Loaded, other: &Loaded| {
            let mut conflicts = holder.conflicts.iter();
            conflicts.any(|conflict| self.is_against(holder, conflict, other))
        };
        one.id != other.id && (objects(one, other) || objects(other, one))
    }

    fn refuse_if_needed(&mut self, links: &Links, place: usize) -> Result<()> {
        let going = Places::from([place]);
        let mut scripts = links.places().filter(|one| !links.modules[*one].declared);
        match scripts.find(|one| *one != place && links.breaks_without(*one, &going)) {
            Some(holder) => {
                let refusal = still_needed(&links.modules[place].id, &links.modules[holder].id);
                self.refuse_unless_forced(refusal)
            }
            None => Ok(()),
        }
    }

    fn refuse_if_loading_needs(&mut self, id: &ModuleId) -> Result<()> {
        let holder = self.in_progress().find(|module| {
            let mut edges = module.edges.iter();
            edges.any(|edge| {
                edge.target.as_ref() == Some(id) && !module.ties.is_optional(&edge.requirement)
            })
        });
        match holder.map(|holder| still_needed(id, &holder.id)) {
            Some(refusal) => self.refuse_unless_forced(refusal),
            None => Ok(()),
        }
    }

    /// Whether a file that is being evaluated has required the module.
    pub(super) fn loading_needs(&self, id: &ModuleId) -> bool {
        self.in_progress().flat_map(targets).any(|one| one == id)
    }
}

pub(super) fn still_needed(needed: &ModuleId, holder: &ModuleId) -> Diagnostic {
    Diagnostic::from(error::Error::StillNeeded {
        needed: needed.to_string(),
        holder: holder.to_string(),
        names: [holder.name().to_owned(), needed.name().to_owned()],
    })
}
