//! Restores a collection on a site that is no longer as it was at the save.
//!
//! The saved MODULEPATH is of no use then. The modules are loaded one by one, from the site's trees
//! of today and the user's own, and each opens whichever trees it opens on this node.

use std::rc::Rc;

use super::error::Shortfall;
use super::list::{List, Member};
use super::order::Order;
use crate::collection::Overlay;
use crate::diagnostic::{Category, Diagnostic, Result};
use crate::engine::Session;
use crate::engine::progress::Reason;
use crate::name::ModuleId;

/// What a restore does if some module cannot be loaded.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Completeness {
    AllOrNothing,
    /// It loads the others. One that was asked for without a version may get another version.
    WhatLoads,
}

/// One restore of this kind.
pub struct Adapting<'r> {
    pub list: Rc<List>,
    pub order: &'r Order,
    pub overlay: &'r Overlay,
    pub completeness: Completeness,
}

/// A member's index, and why it could not be loaded.
type Failure = (usize, Diagnostic);

impl Session<'_> {
    /// Loads the list into a session that has no modules. Gives a warning for each member that has
    /// not come back as it was saved.
    pub(super) fn restore_adapting(&mut self, adapting: &Adapting) -> Result<Vec<Diagnostic>> {
        let list = &adapting.list;
        self.lay_over(adapting.overlay);
        let reason = Reason::Replaying(list.clone());
        let failures = self.with_reason(reason, |session| session.load_in_rounds(adapting));
        if adapting.completeness == Completeness::AllOrNothing
            && let Some((_, failure)) = failures.first()
        {
            return Err(failure.clone());
        }

        self.finish_replay(list, adapting.order);
        for (index, _) in &failures {
            self.drop_dependencies_of(list, *index);
        }
        // A tree that a module opens is to go with that module.
        self.forget_uses_of(&self.opened_trees());
        self.forget_what_has_gone();
        self.mark_settled();
        Ok(self.shortfalls(list, failures))
    }

    /// A member may be listed before the one that opens its tree, so a missing one is tried again.
    fn load_in_rounds(&mut self, adapting: &Adapting) -> Vec<Failure> {
        let mut failures = Vec::new();
        let mut waiting = holders_first(&adapting.list, &adapting.order.starts);
        loop {
            let mut missing = Vec::new();
            for &index in &waiting {
                match self.load_saved_or_asked(&adapting.list.members()[index], adapting) {
                    Ok(_) => self.keep_over(adapting.overlay),
                    Err(error) if error.category == Category::Missing => {
                        missing.push((index, error))
                    }
                    Err(error) => failures.push((index, error)),
                }
            }
            if missing.is_empty() || missing.len() == waiting.len() {
                failures.extend(missing);
                failures.sort_by_key(|(index, _)| *index);
                return failures;
            }
            waiting = missing.into_iter().map(|(index, _)| index).collect();
        }
    }

    fn load_saved_or_asked(&mut self, member: &Member, adapting: &Adapting) -> Result<ModuleId> {
        let missing = match self.load_member(member) {
            Err(error) if error.category == Category::Missing => error,
            outcome => return outcome,
        };
        if adapting.completeness == Completeness::AllOrNothing {
            return Err(missing);
        }
        // A dependency's version is for the modules that need it to choose.
        if member.automatic || member.asked == member.request {
            return Err(missing);
        }
        let by_name = Member::new(member.asked.clone(), member.asked.clone(), member.automatic);
        self.load_member(&by_name)
    }

    /// Unloads what a member that is left out had pulled in, unless another module needs it.
    /// Those are the automatic members that are listed just before it.
    fn drop_dependencies_of(&mut self, list: &List, index: usize) {
        if list.members()[index].automatic {
            return;
        }
        let earlier = list.members()[..index].iter().rev();
        let pulled_in = earlier.take_while(|member| member.automatic);
        let loaded = pulled_in.filter_map(|member| self.present_as(member));
        self.remove_unneeded(loaded.collect());
    }

    fn shortfalls(&self, list: &List, failures: Vec<Failure>) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        for (index, member) in list.members().iter().enumerate() {
            let saved = member.request.to_string();
            let place = failures.binary_search_by_key(&index, |(failed, _)| *failed);
            let failure = place.ok().map(|place| &failures[place]);
            match (self.successor_of(member), failure) {
                (Some(id), _) if self.present_as(member).is_none() && !member.automatic => {
                    let instead = id.to_string();
                    warnings.push(Shortfall::OtherVersion { saved, instead }.into());
                }
                (None, Some((_, failure))) => warnings.push(left_out(saved, failure.clone())),
                _ => {}
            }
        }
        warnings
    }

    /// The module that stands for a member, also if that is another version.
    pub(super) fn successor_of(&self, member: &Member) -> Option<ModuleId> {
        let as_asked = || Some(self.loaded(&member.asked)?.id.clone());
        self.present_as(member).or_else(as_asked)
    }

    /// Does what `reset` does, but goes on past a default module that cannot be loaded.
    pub fn reset_as_far_as_possible(&mut self) -> Result<Vec<Diagnostic>> {
        self.clear_for_defaults()?;
        Ok(self.load_what_defaults_load())
    }

    /// Loads those of the site's default modules that can be loaded, with a warning for each other.
    pub(super) fn load_what_defaults_load(&mut self) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        for request in &self.catalog().settings().default_modules {
            let savepoint = self.savepoint();
            if let Err(failure) = self.load(std::slice::from_ref(request)) {
                self.roll_back_failure(savepoint);
                warnings.push(left_out(request.to_string(), failure));
            }
        }
        warnings
    }
}

/// Moves each chosen module ahead of the automatic ones that precede it. Its file then loads those,
/// from the trees that it has opened by that line.
fn holders_first(list: &List, starts: &[usize]) -> Vec<usize> {
    let is_chosen = |index: &usize| !list.members()[*index].automatic;
    let mut order = starts.to_vec();
    for group in order.split_inclusive_mut(is_chosen) {
        if group.last().is_some_and(is_chosen) {
            group.rotate_right(1);
        }
    }
    order
}

fn left_out(module: String, failure: Diagnostic) -> Diagnostic {
    let reason = failure.message.clone();
    failure.wrap(Shortfall::LeftOut { module, reason })
}
