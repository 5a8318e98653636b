//! Asks the solver for a plan: tells it what is loaded, and what is still to be asked for.

use std::cell::Cell;
use std::rc::Rc;

use foldhash::HashSet;

use super::Session;
use super::modules::{ModuleList, Topic};
use super::progress::{Frame, Requester};
use crate::diagnostic::Result;
use crate::modulefile::{Bond, Manifest, ModuleFile, Requirement};
use crate::name::{FirstPartHash, ModuleId, NameList, Named};
use crate::solve::{self, Goal, Origin, Present, Shell, Universe};
use crate::state::Loaded;

/// What has been worked out for the requests in hand. It ends when they, or their meanings, change.
#[derive(Default)]
pub struct Plan {
    /// The solver's last answer.
    pub files: NameList<Rc<ModuleFile>>,
    /// The active modules whose needs have been added to it.
    completed: HashSet<ModuleId>,
    /// None of the requests that are pending has a manifest.
    pub only_scripts_pending: Cell<bool>,
}

impl Plan {
    pub fn clear(&mut self) {
        *self = Plan::default();
    }
}

impl From<solve::Plan> for Plan {
    fn from(files: solve::Plan) -> Self {
        Plan {
            files: files.into_iter().collect(),
            ..Plan::default()
        }
    }
}

impl Named for ModuleFile {
    fn id(&self) -> &ModuleId {
        &self.id
    }
}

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
        let present = PresentModules::of(self);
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

    /// Adds to the plan what an active module needs, which the solver may have left out.
    ///
    /// Those modules go as it is loaded again, and must come back in the versions that they had.
    pub(super) fn plan_for_needs_of(&mut self, id: &ModuleId) {
        let mut to_visit = vec![id];
        while let Some(id) = to_visit.pop() {
            let Some(module) = self.active.with_id(id) else {
                continue;
            };
            if !self.plan.completed.insert(id.clone()) {
                continue;
            }
            let files = &mut self.plan.files;
            if !files
                .related(id.first_part())
                .any(|file| file.id.same_name(id))
            {
                files.push(Rc::new(module.modulefile()));
            }
            let firm = module.edges.iter().filter(|edge| edge.bond == Bond::Firm);
            to_visit.extend(firm.filter_map(|edge| edge.target.as_ref()));
        }
    }

    /// Whether the user's line has a later request that the solver would plan for.
    pub(super) fn has_later_goals(&self) -> bool {
        if !self.progress.frames.is_empty() {
            return !self.later_goals().is_empty();
        }
        // Every script on a line asks this, and so the answer is kept.
        let only_scripts = &self.plan.only_scripts_pending;
        only_scripts.set(only_scripts.get() || self.later_goals().is_empty());
        !only_scripts.get()
    }

    /// What is still to be asked for, up to the first file that may change MODULEPATH.
    fn later_goals(&self) -> Vec<Goal> {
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
}

/// The active modules and then those that are being loaded, as the solver sees them.
struct PresentModules<'s> {
    active: &'s ModuleList,
    frames: &'s NameList<Frame>,
    /// The indexes of those that are being loaded, and have stated a family or a conflict.
    with_rules: Vec<usize>,
}

impl<'s> PresentModules<'s> {
    fn of(session: &'s Session) -> Self {
        let loading = session.in_progress().zip(session.active.len()..);
        let with_rules =
            loading.filter(|(it, _)| !it.families.is_empty() || !it.conflicts.is_empty());
        PresentModules {
            active: &session.active,
            frames: &session.progress.frames,
            with_rules: with_rules.map(|(_, index)| index).collect(),
        }
    }

    fn module(&self, index: usize) -> &Loaded {
        match self.active.get(index) {
            Some(module) => module,
            None => &self.frames[index - self.active.len()].module,
        }
    }

    fn loading_named(&self, name: FirstPartHash) -> impl DoubleEndedIterator<Item = usize> {
        let places = self.frames.places(name).iter();
        places.map(|place| place + self.active.len())
    }

    fn index_of(&self, id: &ModuleId) -> Option<usize> {
        let mut loading = self.loading_named(id.first_part());
        let loading = loading.rfind(|&index| self.module(index).id == *id);
        loading.or_else(|| self.active.place(id))
    }
}

impl Shell for PresentModules<'_> {
    fn count(&self) -> usize {
        self.active.len() + self.frames.len()
    }

    /// Only the requirements that hold must go on holding.
    fn describe(&self, index: usize) -> Present {
        let module = self.module(index);
        let mut uses = Vec::new();
        let mut depends = Vec::new();
        for edge in &module.edges {
            let Some(used) = edge.target.as_ref().and_then(|id| self.index_of(id)) else {
                continue;
            };
            uses.push(used);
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
            loading: index >= self.active.len(),
        }
    }

    fn named(&self, name: FirstPartHash) -> Vec<usize> {
        let active = self.active.places_named(name);
        let mut indexes: Vec<_> = active.chain(self.loading_named(name)).collect();
        indexes.extend(&self.with_rules);
        indexes.sort_unstable();
        indexes.dedup();
        indexes
    }

    fn may_have_rivals(&self) -> bool {
        let mut loading = self.frames.iter();
        self.active.may_have_rivals()
            || loading.any(|frame| self.active.has_rival_of(&frame.module))
    }

    fn with_conflicts(&self) -> Vec<usize> {
        let mut indexes = self.active.places_with([Topic::AnyConflict]);
        indexes.extend(&self.with_rules);
        indexes
    }
}
