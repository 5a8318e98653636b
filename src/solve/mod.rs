//! Decides which version of each module to load, or why none will do.
//!
//! The solver only advises the engine. It reads manifests and runs nothing, so a script is a leaf.
//! Past a module that may change MODULEPATH it can only guess, so its plan ends there, and the
//! engine asks again. `--fit` gives it a universe with a manifest for every file, in `whole.rs`.

mod candidates;
mod clash;
mod clauses;
mod harm;
mod logic;
mod picks;
mod present;
mod search;
mod tasks;
#[cfg(test)]
mod tests;
mod whole;

use std::rc::Rc;

use crate::diagnostic::{Diagnostic, Result};
use crate::modulefile::{Manifest, Meaning, ModuleFile, Requirement};
use crate::name::{ModuleId, Request, VersionOrder};
pub use clash::Clash;
use present::{Policy, Presence};
pub use present::{Present, Shell};
use search::{Needs, Scope, Search};
use tasks::Task;
pub use whole::{Beside, Preferences, fit};

/// The modules that exist.
pub trait Universe {
    /// How versions compare.
    fn order(&self) -> VersionOrder;

    /// The files that answer a request, with the best first.
    fn meaning(&self, request: &Request) -> Result<Rc<Meaning>>;

    /// Whether a file that has a module's name really is a modulefile.
    fn is_modulefile(&self, file: &ModuleFile) -> bool;

    /// What a file declares. A script has no manifest.
    fn manifest(&self, file: &ModuleFile) -> Option<Rc<Manifest>>;

    /// Whether two files are one module. Under one MODULEPATH, a full name means one file.
    fn is_same(&self, one: &ModuleFile, other: &ModuleFile) -> bool {
        one.id == other.id
    }
}

/// The files to load, in the order in which they were chosen. Some may be loaded already, and the
/// modules that those need may be left out.
pub type Plan = Vec<Rc<ModuleFile>>;

/// A requirement that a plan has to meet.
#[derive(Clone, Debug)]
pub struct Goal {
    pub requirement: Requirement,
    pub origin: Origin,
}

/// Where a goal comes from.
#[derive(Clone, Debug)]
pub enum Origin {
    /// The user named it, so it may replace a loaded module under any policy.
    User,
    /// A file that is being evaluated needs it.
    Loading,
    /// A module that the search has picked needs it.
    Pick(Rc<Pick>),
}

/// A module that was chosen for a goal.
#[derive(Debug)]
pub struct Pick {
    pub file: Rc<ModuleFile>,
    pub goal: Goal,
    manifest: Option<Rc<Manifest>>,
    variable: logic::Variable,
}

/// Why there is no plan.
#[derive(Debug)]
pub enum Failure {
    /// Every choice of versions fails. These are the first few of the reasons.
    DeadEnds(Vec<DeadEnd>),
    /// The search gave up, so there may be a plan or not.
    TooHard,
    /// A name could not be looked up.
    Lookup(Diagnostic),
}

/// Why one choice of versions fails.
#[derive(Clone, Debug)]
pub enum DeadEnd {
    /// No module meets the goal.
    Missing(Goal),
    /// Two picks cannot be loaded together.
    Clash {
        first: Rc<Pick>,
        second: Rc<Pick>,
        clash: Clash,
    },
    /// The pick would replace a module whose file is being evaluated.
    ReplacesLoading { pick: Rc<Pick>, loading: ModuleId },
}

impl Goal {
    /// A goal for a requirement that comes from `origin`.
    pub fn new(requirement: Requirement, origin: Origin) -> Self {
        Goal {
            requirement,
            origin,
        }
    }

    /// The pick whose manifest has this requirement.
    pub fn parent(&self) -> Option<&Rc<Pick>> {
        match &self.origin {
            Origin::Pick(pick) => Some(pick),
            Origin::User | Origin::Loading => None,
        }
    }

    /// The outermost of the picks that have led to this goal.
    pub fn root(&self) -> Option<&Rc<Pick>> {
        std::iter::successors(self.parent(), |pick| pick.goal.parent()).last()
    }

    fn is_users(&self) -> bool {
        matches!(self.origin, Origin::User)
    }
}

impl Failure {
    /// Whether a missing module is among the reasons.
    pub fn lacks_a_module(&self) -> bool {
        let Failure::DeadEnds(dead_ends) = self else {
            return false;
        };
        dead_ends
            .iter()
            .any(|dead_end| matches!(dead_end, DeadEnd::Missing(_)))
    }
}

/// Finds the files to load for `goal`, and for the `later` goals too if they fit beside it.
///
/// The plan that disturbs the present modules least is preferred. If every plan breaks a present
/// module's requirement or conflict, one is still given: the engine has the last word, and `--force`.
///
/// Most plans only add modules, so the search first trusts that the needs of the loaded ones are
/// met. If those needs could have had a say after all, it is made again, and goes through them.
pub fn solve(
    universe: &dyn Universe,
    shell: &dyn Shell,
    goal: &Goal,
    later: &[Goal],
) -> Result<Plan, Failure> {
    let present = Presence::new(universe, shell);
    let search_up_to = |loosest: Policy, scope: Scope, later: &[Goal]| {
        let mut tasks = vec![Task::Meet(goal.clone())];
        tasks.extend(later.iter().cloned().map(Task::MeetLater));
        let mut policy = Policy::KeepLoaded;
        loop {
            let mut search = Search::beside(&present, policy, scope, Needs::Trusted);
            let mut outcome = search.run(tasks.clone()).map(files_of);
            if search.has_skipped_needs() && (outcome.is_err() || search.has_touched_present()) {
                search = Search::beside(&present, policy, scope, Needs::Walked);
                outcome = search.run(tasks.clone()).map(files_of);
            }
            let failure = match outcome {
                Ok(plan) => return Ok(plan),
                Err(failure) => failure,
            };
            if matches!(failure, Failure::TooHard) || !search.was_held_back() || policy == loosest {
                return Err(failure);
            }
            policy = policy.looser();
        }
    };
    match search_up_to(Policy::ReplaceIfHarmless, Scope::Guessing, later) {
        Err(Failure::DeadEnds(_) | Failure::Lookup(_)) => {
            search_up_to(Policy::ReplaceAnything, Scope::UpToChange, &[])
        }
        // A plan for the goal alone could end in a clash that only the limit has caused.
        outcome => outcome,
    }
}

fn files_of(picks: &[Rc<Pick>]) -> Plan {
    picks.iter().map(|pick| pick.file.clone()).collect()
}

/// Whether a requirement or a conflict is about the module.
fn is_about(universe: &dyn Universe, requirement: &Requirement, id: &ModuleId) -> bool {
    let accepts = |request| {
        universe
            .meaning(request)
            .is_ok_and(|meaning| meaning.accepts(id))
    };
    requirement.any_of.iter().any(accepts)
}
