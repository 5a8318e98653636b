//! Makes room for a module that is about to be loaded.

use std::rc::Rc;

use super::departure::Departure;
use super::links::{Links, Places};
use super::matching::lies_under;
use crate::diagnostic::Result;
use crate::engine::Session;
use crate::engine::load::Load;
use crate::engine::modules::Topic;
use crate::engine::progress::{Frame, Reason};
use crate::modulefile::{Mode, Requirement};
use crate::name::Request;
use crate::state::Loaded;

impl Session<'_> {
    /// Takes out the modules that the new one replaces, and those that have been waiting for it.
    pub(in crate::engine) fn prepare_for(&mut self, load: &Load) -> Result<()> {
        if !self.may_move_others() {
            return Ok(());
        }
        let (id, file) = (load.file.id.clone(), load.file.path.clone());
        let mut new = Loaded::new(id, file, load.asked.clone(), self.transaction.next_owner);
        new.variants = load.asked.variants().clone();
        if self.unloads_conflicts() {
            let has_other_variants = self.has_other_variants(&new.id, &load.asked);
            let mut places = Places::from_iter(self.places_of_possible_rivals(&new));
            places.extend(self.active.place(&new.id));
            for holder in &self.newest_first(places) {
                if self.are_rivals(holder, &new) || (has_other_variants && holder.id == new.id) {
                    self.unload_rival(holder)?;
                }
            }
        }
        if self.is_active(&new.id) {
            return Ok(());
        }
        let awaits_it = |place: &usize| self.awaits(*place, &new);
        let open = self.active.places_with([Topic::OpenRequirement]);
        let waiting: Places = open.into_iter().filter(awaits_it).collect();
        if waiting.is_empty() {
            return Ok(());
        }
        // The new module counts as loaded, so that those that lack only it are found to be whole.
        let (before, place) = (self.active.now(), self.active.len());
        self.active.push(Rc::new(new));
        let trees = self.trees_with_openers();
        let links = Links::new(self, trees);
        let returning = self.with_dependents(&links, &waiting, &Places::new());
        let withdrawal = self.plan_withdrawal(&links, &Places::new(), &returning, Some(place));
        self.active.roll_back(before);
        self.withdraw_together(withdrawal);
        Ok(())
    }

    fn newest_first(&self, places: Places) -> Vec<Rc<Loaded>> {
        let places = places.into_iter().rev();
        places.map(|place| self.active[place].clone()).collect()
    }

    /// Nothing moves while a list is replayed, or while dependents are being brought back.
    fn may_move_others(&self) -> bool {
        self.handling().is_some()
            && self.is_automatic()
            && matches!(self.progress.reason, Reason::Requested)
    }

    /// Whether a module that stands in the way of a load is unloaded.
    pub(in crate::engine) fn unloads_conflicts(&self) -> bool {
        self.may_move_others() && self.handling().is_some_and(|site| site.unloads_conflicts)
    }

    /// Unloads the modules that the running script has named in a conflict, if the site wants that.
    pub(in crate::engine) fn unload_rivals(&mut self, conflict: &Requirement) -> Result<()> {
        if !self.unloads_conflicts() || self.frame().module.declared {
            return Ok(());
        }
        let places = self.places_opposed_by(&self.frame().module, conflict);
        for other in &self.newest_first(Places::from_iter(places)) {
            if self.is_against(&self.frame().module, conflict, other) {
                self.unload_rival(other)?;
            }
        }
        Ok(())
    }

    /// The module that a script's conflict names, among those that are waiting for that script.
    pub(in crate::engine) fn loading_rival(&self, conflict: &Requirement) -> Option<&Loaded> {
        let own = &self.frame().module;
        let mut requests = conflict.any_of.iter();
        if self.handling().is_none()
            || own.declared
            || self.replayed_list().is_some()
            || requests.all(|request| self.goes_by(own, request))
        {
            return None;
        }
        let mut others = self
            .in_progress()
            .filter(|other| !other.id.same_name(&own.id));
        others.find(|other| self.is_against(own, conflict, other))
    }

    /// Unloads a module that conflicts with the one that is being loaded.
    pub(in crate::engine) fn unload_rival(&mut self, rival: &Loaded) -> Result<()> {
        if !self.is_active(&rival.id) {
            return Ok(());
        }
        self.refuse_if_sticky(rival)?;
        self.transaction.named_mut().retain(|id| *id != rival.id);
        self.take_out(&rival.id, Departure::Replaced)
    }

    /// Whether the script at a place has named the new module, and has had to do without it.
    fn awaits(&self, place: usize, new: &Loaded) -> bool {
        let holder = &self.active()[place];
        let is_for_new = |requirement: &Requirement| {
            let is_unmet = |request: &Request| {
                let related = self.active.places_named(request.first_part());
                let mut earlier = related.take_while(|other| *other < place);
                !earlier.any(|other| self.goes_by(&self.active[other], request))
            };
            let names_new = |request| self.goes_by(new, request) || self.leads_to(request, &new.id);
            let mut requests = requirement.any_of.iter();
            lies_under(&new.file, holder.ties.directories_for(requirement))
                && requests.any(|request| is_unmet(request) && names_new(request))
        };
        let edges = holder.edges.iter();
        let mut open =
            edges.filter(|edge| edge.target.is_none() || edge.requirement.any_of.len() > 1);
        !holder.declared
            && (open.any(|edge| is_for_new(&edge.requirement))
                || holder.ties.optional().any(|wish| is_for_new(&wish)))
    }

    /// Gives the script that is starting a conflict with its own name, if the site wants that.
    pub(in crate::engine) fn keep_name_unique(&mut self) -> Result<()> {
        let Frame { module, mode, .. } = self.frame();
        let is_wanted = self.handling().is_some_and(|site| site.has_unique_names);
        if !is_wanted || module.declared || *mode != Mode::Load {
            return Ok(());
        }
        let first_part = |name: &str| name.split('/').next()?.parse::<Request>().ok();
        let names = [module.id.full(), module.asked.path()];
        let mut roots: Vec<_> = names.into_iter().filter_map(first_part).collect();
        roots.dedup();
        self.declare_conflict(Requirement {
            any_of: roots.into(),
            line: None,
        })
    }
}
