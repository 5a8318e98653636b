//! Ends a step: unloads the dependencies that are left over, and loads the dependents again.

use std::rc::Rc;

use foldhash::HashSet;

use super::error::Error;
use super::links::{Links, Places};
use crate::diagnostic::{Category, Result};
use crate::engine::Session;
use crate::engine::error::Warning;
use crate::engine::modules::Topic;
use crate::engine::progress::Reason;
use crate::name::ModuleId;
use crate::state::{Edge, Loaded};

/// What is still to be done because modules have been taken out.
#[derive(Clone, Default)]
pub struct Aftermath {
    /// The modules to load again, in this order.
    pub(super) to_reload: Vec<Rc<Loaded>>,
    /// What the modules that were taken out had needed.
    pub(super) freed: HashSet<ModuleId>,
    /// What those that are to be loaded again had needed.
    pub(super) spared: HashSet<ModuleId>,
}

/// What it means for the command if a dependent's file fails as it is loaded again.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Failure {
    Stops,
    IsWarnedOf,
}

impl Session<'_> {
    /// Ends a step of the user's. What a file has taken out waits for this.
    pub(in crate::engine) fn deal_with_aftermath(&mut self) -> Result<()> {
        if self.transaction.aftermath.freed.is_empty() || !self.progress.frames.is_empty() {
            return Ok(());
        }
        let done = self.end_step(Failure::Stops)?;
        if done.to_reload.iter().all(|one| self.is_active(&one.id)) {
            return Ok(());
        }
        // Only a switch leaves behind what a dependent that did not return had pulled in.
        let places = self.active.places_with([Topic::Companions]).into_iter();
        let companions = places.flat_map(|place| &self.active[place].ties.companions);
        self.transaction.aftermath = Rc::new(Aftermath {
            to_reload: Vec::new(),
            freed: done.freed.clone(),
            spared: companions.map(|name| ModuleId::from_full(name)).collect(),
        });
        self.end_step(Failure::Stops).map(drop)
    }

    /// Does what is to be done, and gives the record of it.
    pub(super) fn end_step(&mut self, failure: Failure) -> Result<Rc<Aftermath>> {
        self.unload_left_overs();
        let aftermath = std::mem::take(&mut self.transaction.aftermath);
        for dependent in &aftermath.to_reload {
            self.bring_back(dependent, failure)?;
        }
        self.forget_lost_options();
        Ok(aftermath)
    }

    /// Unloads the modules that were pulled in for those that have gone, unless others need them.
    pub(super) fn unload_left_overs(&mut self) {
        let trees = self.trees_with_openers();
        let links = Links::new(self, trees);
        let Aftermath { freed, spared, .. } = &*self.transaction.aftermath;
        let unspared = freed
            .difference(spared)
            .filter(|id| !self.loading_needs(id));
        let places = unspared.filter_map(|id| self.active.place(id));
        let loose: Places = places
            .filter(|it| self.may_go_unasked(&self.active[*it]))
            .collect();

        let holders = loose
            .iter()
            .flat_map(|place| links.possible_holders(*place));
        let staying: Places = holders.filter(|place| !loose.contains(place)).collect();
        let needed = links.needed_by(staying, |place| loose.contains(&place));
        let going = loose.difference(&needed).copied().collect();
        let withdrawal = self.plan_withdrawal(&links, &going, &Places::new(), None);
        self.withdraw_together(withdrawal);
    }

    fn bring_back(&mut self, dependent: &Loaded, failure: Failure) -> Result<()> {
        let module = dependent.id.to_string();
        let must_return = self.holds_on(dependent);
        if !must_return && !self.is_active(&dependent.id) && !self.could_return(dependent) {
            self.warn(Warning::DependentUnloaded { module });
            return Ok(());
        }
        let reload = |session: &mut Self| session.reload(dependent, dependent.exactly());
        let Err(error) = self.with_reason(Reason::BringingBack, reload) else {
            return self.tag(&dependent.id, &dependent.ties.tags);
        };
        let reason = error.message.clone();
        if !must_return && (failure == Failure::IsWarnedOf || self.is_forced()) {
            self.warn(Warning::DependentNotReloaded { module, reason });
            return Ok(());
        }
        if error.category == Category::Fault {
            return Err(error);
        }
        Err(Error::DependentFails { module, reason }.into())
    }

    /// Whether the module is still to be had, and the loaded ones meet all that it asked for.
    fn could_return(&self, module: &Loaded) -> bool {
        let is_met = |edge: &Edge| {
            let directories = module.ties.directories_for(&edge.requirement);
            module.ties.is_optional(&edge.requirement)
                || edge.target.as_ref() == Some(&module.id)
                || self.loaded_under(&edge.requirement, directories).is_some()
        };
        module.edges.iter().all(is_met)
            && self.rivals_of(module).next().is_none()
            && self.best_file(&module.exactly()).is_some()
    }

    /// An optional requirement that is no longer met is not a broken one, so its edge goes.
    pub(super) fn forget_lost_options(&mut self) {
        let holders = self.active.places_with([Topic::OpenRequirement]);
        for lost in self.active.edges_where(holders, |edge| self.dangles(edge)) {
            if lost.holder.ties.is_optional(&lost.edge().requirement) {
                let forget = |holder: &mut Loaded| holder.edges.retain(|edge| edge != lost.edge());
                self.active.change(&lost.holder.id, forget);
            }
        }
    }
}
