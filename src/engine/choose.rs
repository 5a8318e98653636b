//! Picks the module that is to meet a requirement.

use std::rc::Rc;

use super::Session;
use super::progress::Requester;
use crate::diagnostic::Result;
use crate::modulefile::{Bond, ModuleFile, Requirement};
use crate::name::ModuleId;
use crate::solve::Universe;

/// How a requirement is to be met.
pub enum Choice {
    /// A module that is loaded, or is being loaded, will do.
    Present(ModuleId),
    Load(Candidate),
}

/// A file that meets a requirement.
pub struct Candidate {
    pub file: Rc<ModuleFile>,
    /// The index of the request that it answers, among the requirement's alternatives.
    pub alternative: usize,
}

impl Session<'_> {
    pub(super) fn choose(
        &mut self,
        requirement: &Requirement,
        requester: Requester,
    ) -> Result<Choice> {
        if let Some(id) = self.in_progress_meeting(requirement) {
            return Ok(Choice::Present(id));
        }
        if let Some(choice) = self.choose_pinned(requirement, requester)? {
            return Ok(choice);
        }
        if let Some(choice) = self.choose_without_solver(requirement, requester) {
            return Ok(choice);
        }

        let mut planned = self.planned(requirement);
        if planned.is_none() {
            if requester.is_file()
                && let Some(id) = self.loaded_meeting(requirement)
            {
                return Ok(Choice::Present(id));
            }
            self.plan = self.make_plan(requirement, requester)?.into();
            planned = self.planned(requirement);
        }
        let Some(candidate) = planned else {
            return Err(self.catalog().missing(&requirement.any_of[0]));
        };
        let id = &candidate.file.id;
        let asked = &requirement.any_of[candidate.alternative];
        if requester != Requester::User && self.is_active(id) && !self.has_other_variants(id, asked)
        {
            return Ok(Choice::Present(id.clone()));
        }
        if requester == Requester::User {
            self.plan_for_needs_of(id);
        }
        Ok(Choice::Load(candidate))
    }

    /// The choice that the older tools would make, where no manifest can have a say in it.
    fn choose_without_solver(
        &self,
        requirement: &Requirement,
        requester: Requester,
    ) -> Option<Choice> {
        let accepts_loaded = match requester {
            Requester::File(Bond::Firm) => return None,
            Requester::File(Bond::Depends | Bond::Prereq) => true,
            Requester::File(Bond::Load | Bond::Always | Bond::Lasting | Bond::Alone) => {
                !self.dialect().loads_again
            }
            Requester::User => requirement.any_of.len() > 1,
            Requester::Reload { .. } => false,
        };
        if accepts_loaded && let Some(id) = self.loaded_meeting(requirement) {
            return Some(Choice::Present(id));
        }

        // A script is a leaf, so there is nothing to solve, unless a later request has a manifest
        // that may want another version of it.
        let best = self.best_candidate(requirement)?;
        if self.catalog().manifest(&best.file).is_some() {
            return None;
        }
        if requester == Requester::User && self.has_later_goals() {
            return None;
        }
        Some(Choice::Load(best))
    }

    /// The best file of the first alternative that has any.
    pub(super) fn best_candidate(&self, requirement: &Requirement) -> Option<Candidate> {
        let mut alternatives = requirement.any_of.iter().enumerate();
        alternatives.find_map(|(alternative, request)| {
            self.catalog().prepare_load(request, self, self.active());
            let file = self.best_file(request)?;
            Some(Candidate { file, alternative })
        })
    }

    /// The plan's earliest file among the alternatives, so that one that is loaded already wins.
    fn planned(&self, requirement: &Requirement) -> Option<Candidate> {
        let alternatives = requirement.any_of.iter().enumerate();
        let candidates = alternatives.filter_map(|(alternative, request)| {
            let file = self.find(request, &self.plan.files)?.clone();
            Some(Candidate { file, alternative })
        });
        let position = |candidate: &Candidate| {
            let files = &self.plan.files;
            let mut places = files.places(candidate.file.id.first_part()).iter().copied();
            places.find(|&place| Rc::ptr_eq(&files[place], &candidate.file))
        };
        // `min_by` compares nothing if there is one candidate, as there nearly always is.
        candidates.min_by(|one, other| position(one).cmp(&position(other)))
    }
}
