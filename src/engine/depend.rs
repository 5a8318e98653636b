//! Meets the requirements of the file that is being loaded, and records what met them.

use super::error::{Error, Evidence};
use super::progress::Requester;
use super::{Notice, Session};
use crate::diagnostic::{Category, Diagnostic, Result};
use crate::modulefile::{Bond, Requirement};
use crate::name::{ModuleId, below};
use crate::state::Edge;

/// What came of a requirement that did not fail.
pub enum Met {
    By(ModuleId),
    /// The module goes without it, and is linked to it if it is loaded later.
    Broken,
    /// It is optional, and leaves no trace.
    Skipped,
}

impl Session<'_> {
    pub(super) fn depend(&mut self, requirement: Requirement, bond: Bond) -> Result<()> {
        self.frame_mut().waiting_for = Some(requirement.clone());
        let met = self.meet(&requirement, bond);
        self.frame_mut().waiting_for = None;

        let target = match met {
            Ok(Met::By(target)) => Some(target),
            Ok(Met::Broken) => None,
            Ok(Met::Skipped) => return Ok(()),
            Err(error) => return self.fail_to_meet(&requirement, bond, error),
        };
        if !matches!(bond, Bond::Lasting | Bond::Alone) {
            self.frame_mut().module.edges.push(Edge {
                requirement,
                bond,
                target,
            });
        }
        Ok(())
    }

    fn meet(&mut self, requirement: &Requirement, bond: Bond) -> Result<Met> {
        if let Some(list) = self.replayed_list()
            && let Some(met) = self.meet_from_list(&list, requirement, bond)?
        {
            return Ok(met);
        }
        if bond == Bond::Alone {
            return self.put_back(requirement);
        }
        if let Some(met) = self.meet_without_loading(requirement, bond) {
            return Ok(met);
        }
        if let Some(met) = self.meet_under(requirement, bond)? {
            return Ok(met);
        }
        if self.only_checks(bond) {
            return self.check_prerequisite(requirement).map(Met::By);
        }
        self.require(requirement, Requester::File(bond))
            .map(Met::By)
    }

    /// Finds a module that the user has to load, since the dialect does not.
    fn check_prerequisite(&mut self, requirement: &Requirement) -> Result<ModuleId> {
        let loaded = self.loaded_meeting(requirement);
        if let Some(id) = loaded.or_else(|| self.in_progress_meeting(requirement)) {
            return Ok(id);
        }
        let first = &requirement.any_of[0];
        let refusal = Error::PrerequisiteNotLoaded {
            requirement: requirement.to_string(),
            first: first.to_string(),
            asked: self.progress.frames[0].module.asked.to_string(),
        };
        self.refuse_unless_forced(refusal)?;
        Ok(ModuleId::from_full(first.path()))
    }

    fn fail_to_meet(
        &mut self,
        requirement: &Requirement,
        bond: Bond,
        error: Diagnostic,
    ) -> Result<()> {
        let module = &self.frame().module;
        // Lmod is content with any module of the name, and the one that is being loaded is one.
        let is_lenient = bond != Bond::Firm && self.dialect().tcl_like_lmod;
        let is_own_name = below(requirement.any_of[0].path(), module.id.name()).is_some();
        if error.category == Category::Missing && is_lenient && is_own_name {
            let warning = error.at(&module.file, requirement.line);
            self.warn(warning);
            return Ok(());
        }
        let link = Evidence::needs(module, requirement).to_string();
        let error = error.reached_through(link);
        let is_required = !self.progress.is_trying && bond != Bond::Firm;
        if !(is_required && self.is_forced() && self.handling().is_some()) {
            return Err(error);
        }
        // Environment Modules loads a forced module without it, and still gives a failing status.
        self.notify(Notice::Error(error));
        self.frame_mut().module.edges.push(Edge {
            requirement: requirement.clone(),
            bond,
            target: None,
        });
        Ok(())
    }
}
