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
        self.inactive.remove_versions(id, |other| other.id == *id);
        let Some(place) = self.active.place(id) else {
            return Ok(());
        };
        self.refuse_if_loading_needs(id)?;
        let trees = self.trees_with_openers();
        let links = Links::new(self, trees);
        let alone = Places::from([place]);
        if why == Departure::Alone || !self.is_automatic() {
            let withdrawal = self.plan_withdrawal(&links, &alone, &Places::new(), None);
            // The user may unload the others later on the line, so that waits for the command's end.
            let objects = self.dialect().dependent == Dependent::Objects;
            if (why == Departure::Alone || (objects && why == Departure::Replaced))
                && let Some(refusal) = refusal_if_needed(&links, place)
            {
                self.refuse_unless_forced(refusal)?;
            }
            self.withdraw_together(withdrawal);
            return Ok(());
        }

        let breaks = |one, going: &Places| links.breaks_without(one, going);
        let broken = links.grow(alone.clone(), &Places::new(), breaks);
        let mut returning = self.adapted_to(&links, &broken);
        if why == Departure::Replaced {
            returning.extend(broken.difference(&alone));
            let withdrawal = self.plan_withdrawal(&links, &alone, &returning, None);
            self.withdraw_together(withdrawal);
            return Ok(());
        }
        let withdrawal = self.plan_withdrawal(&links, &broken, &returning, None);
        for dependent in broken.difference(&alone) {
            self.let_dependent_go(&self.active[*dependent].clone(), id)?;
        }
        self.withdraw_together(withdrawal);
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
        let mut concerned = Places::new();
        for &gone in going {
            let holders = links.possible_holders(gone).into_iter();
            let staying = holders.filter(|place| !going.contains(place));
            concerned.extend(staying.filter(|place| links.has_seen(*place, going)));
            concerned.extend(self.rivals_of(&links.modules[gone]));
        }
        self.with_dependents(links, &concerned, going)
    }

    /// Those of some scripts, and of all that need them, that could be loaded again.
    pub(super) fn with_dependents(&self, links: &Links, first: &Places, going: &Places) -> Places {
        links.grow(Places::new(), first, |place, set| {
            let is_concerned = first.contains(&place) || links.is_linked(place, set);
            is_concerned && !going.contains(&place) && self.is_sound(links, place, going)
        })
    }

    /// A module that was forced past a requirement or a conflict could not be loaded again.
    fn is_sound(&self, links: &Links, place: usize, going: &Places) -> bool {
        let mut rivals = self.rivals_of(&links.modules[place]);
        links.is_whole(place) && rivals.all(|rival| going.contains(&rival))
    }

    /// The places of the active modules that conflict with this one.
    pub(super) fn rivals_of(&self, module: &Loaded) -> impl Iterator<Item = usize> {
        let places = self.places_of_possible_rivals(module).into_iter();
        places.filter(|place| self.are_rivals(module, &self.active[*place]))
    }

    pub(super) fn are_rivals(&self, one: &Loaded, other: &Loaded) -> bool {
        let objects = |holder: &Loaded, other: &Loaded| {
            let mut conflicts = holder.conflicts.iter();
            conflicts.any(|conflict| self.is_against(holder, conflict, other))
        };
        one.id != other.id && (objects(one, other) || objects(other, one))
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

/// The refusal to take a module away from a script that needs it, if there is one.
fn refusal_if_needed(links: &Links, place: usize) -> Option<Diagnostic> {
    let going = Places::from([place]);
    let holders = links.possible_holders(place).into_iter();
    let mut scripts = holders.filter(|one| !links.modules[*one].declared);
    let holder = scripts.find(|one| *one != place && links.breaks_without(*one, &going))?;
    Some(still_needed(
        &links.modules[place].id,
        &links.modules[holder].id,
    ))
}

pub(super) fn still_needed(needed: &ModuleId, holder: &ModuleId) -> Diagnostic {
    Diagnostic::from(error::Error::StillNeeded {
        needed: needed.to_string(),
        holder: holder.to_string(),
        names: [holder.name().to_owned(), needed.name().to_owned()],
    })
}
