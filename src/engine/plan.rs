//! Asks the solver for a plan: tells it what is loaded, and what is still to be asked for.

use std::rc::Rc;

use foldhash::HashMap;

use super::Session;
use super::progress::Requester;
use crate::diagnostic::Result;
use crate::modulefile::{Bond, Manifest, ModuleFile, Requirement};
use crate::name::ModuleId;
use crate::solve::{self, Goal, Origin, Present, Universe};
use crate::state::Loaded;

impl Session<'_> {
    /// The files to load for a requirement, and for as many later ones as fit beside it.
    pub(super) fn make_plan(
        &self,
        requirement: &Requirement,
        requester: Requester,
    ) -> Result<Vec<Rc<ModuleFile>>> {
        let origin = match requester {
            Requester::User => Origin::User,
            Requester::File(_) | Requester::Reload { .. } => Origin::Loading,
        };
        let goal = Goal::new(requirement.clone(), origin);
        let present = self.present_modules();
        let later = self.later_goals();
        let catalog = self.catalog();

        let mut outcome = solve::solve(catalog, &present, &goal, &later);
        // The missing name may be an alias that another name's directory gives.
        let lacks_a_module = outcome
            .as_ref()
            .is_err_and(|failure| failure.lacks_a_module());
        if lacks_a_module && !self.progress.is_trying && catalog.widen() {
            outcome = solve::solve(catalog, &present, &goal, &later);
        }
        let failure = match outcome {
            Ok(plan) => return Ok(plan),
            Err(failure) => failure,
        };

        // The clash comes up again as the files run, and is forced there.
        if self.is_forced()
            && !failure.lacks_a_module()
            && let Some(best) = self.best_candidate(requirement)
        {
            return Ok(vec![best.file]);
        }
        Err(self.explain_failure(failure, &goal))
    }

    /// What is still to be asked for, up to the first file that may change MODULEPATH.
    pub(super) fn later_goals(&self) -> Vec<Goal> {
        let mut goals = Vec::new();
        for frame in self.progress.frames.iter().rev() {
            let Some(manifest) = &frame.manifest else {
                return goals;
            };
            let is_earlier = |needed: &&Requirement| Some(*needed) != frame.waiting_for.as_ref();
            for needed in manifest.depends.iter().skip_while(is_earlier).skip(1) {
                goals.push(Goal::new(needed.clone(), Origin::Loading));
            }
            if manifest.changes_modulepath {
                return goals;
            }
        }
        for request in self.progress.pending.iter().rev() {
            let file = self.best_file(request);
            if file.is_some_and(|file| self.catalog().manifest(&file).is_some()) {
                goals.push(Goal::new(request.clone().into(), Origin::User));
            }
        }
        goals
    }

    /// The active modules and then those that are being loaded, as the solver sees them.
    fn present_modules(&self) -> Vec<Present> {
        let active = self.active().iter().map(Rc::as_ref);
        let modules: Vec<_> = active.chain(self.in_progress()).collect();
        let indexes: HashMap<_, _> = modules.iter().map(|module| &module.id).zip(0..).collect();
        let mut present: Vec<_> = modules
            .iter()
            .map(|module| describe(module, &indexes))
            .collect();
        for module in &mut present[self.active().len()..] {
            module.loading = true;
        }
        present
    }
}

/// Describes a module to the solver. Only the requirements that hold must go on holding.
fn describe(module: &Loaded, indexes: &HashMap<&ModuleId, usize>) -> Present {
    let mut uses = Vec::new();
    let mut depends = Vec::new();
    for edge in &module.edges {
        let Some(used) = edge.target.as_ref().and_then(|target| indexes.get(target)) else {
            continue;
        };
        uses.push(*used);
        if edge.bond == Bond::Firm {
            depends.push(edge.requirement.clone());
        }
    }
    let manifest = Manifest {
        depends,
        conflicts: module.conflicts.clone(),
        families: module.families.clone(),
        changes_modulepath: false,
    };
    Present {
        file: Rc::new(module.modulefile()),
        manifest: Rc::new(manifest),
        uses,
        automatic: module.automatic && !module.sticky,
        declared: module.declared,
        loading: false,
    }
}
