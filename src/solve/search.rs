//! Depth-first search with backjumping.
//!
//! A dead end goes straight back to the latest choice that had a part in it, so the unrelated
//! choices in between are never tried again.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::candidates::{Candidate, candidates};
use super::clash::{conflict, rivalry};
use super::present::{Present, offenders, survivors};
use super::tasks::{Task, Tasks};
use super::{DeadEnd, Failure, Goal, Origin, Pick, Plan, Universe};

/// How often one search may go back on a choice.
const BACKJUMP_LIMIT: usize = 20_000;
/// How many dead ends a failure reports.
const DEAD_ENDS_KEPT: usize = 4;

/// What a plan must keep of the present modules.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Policy {
    /// Only a module that the user named may replace one.
    KeepLoaded,
    /// A dependency may too, if the requirements of the modules that stay still hold.
    ReplaceIfHarmless,
    ReplaceAnything,
}

impl Policy {
    pub fn looser(self) -> Self {
        match self {
            Policy::KeepLoaded => Policy::ReplaceIfHarmless,
            Policy::ReplaceIfHarmless | Policy::ReplaceAnything => Policy::ReplaceAnything,
        }
    }
}

/// How far a search looks.
#[derive(Clone, Copy)]
pub enum Scope<'g> {
    /// It meets these goals too, and guesses at what lies past a change to MODULEPATH.
    WithLater(&'g [Goal]),
    /// It stops at the first module that may change MODULEPATH.
    GoalAlone,
}

/// A goal, the candidates that are left for it, and the state to go back to for each of them.
struct Choice {
    goal: Goal,
    untried: std::vec::IntoIter<Candidate>,
    tasks: Tasks,
    sure_picks: Option<usize>,
    blame: Blame,
}

/// Some dead ends, and the depths of the choices that had a part in them.
#[derive(Default)]
struct Blame {
    depths: BTreeSet<usize>,
    dead_ends: Vec<DeadEnd>,
}

impl Blame {
    fn merge(&mut self, other: Blame) {
        self.depths.extend(other.depths);
        self.dead_ends.extend(other.dead_ends);
        self.dead_ends.truncate(DEAD_ENDS_KEPT);
    }
}

/// One search for a plan, under one policy.
pub struct Search<'a> {
    universe: &'a dyn Universe,
    present: &'a [Present],
    policy: Policy,
    held_back: bool,
    backjumps: usize,
    tasks: Tasks,
    /// How many picks came before the first possible change to MODULEPATH, once that is passed.
    sure_picks: Option<usize>,
    choices: Vec<Choice>,
    /// The pick that each choice has made. The latest choice may have none yet.
    picks: Vec<Rc<Pick>>,
}

impl<'a> Search<'a> {
    pub fn new(universe: &'a dyn Universe, present: &'a [Present], policy: Policy) -> Self {
        Search {
            universe,
            present,
            policy,
            held_back: false,
            backjumps: 0,
            tasks: Tasks::default(),
            sure_picks: None,
            choices: Vec::new(),
            picks: Vec::new(),
        }
    }

    /// Whether the policy ruled something out, so that a looser one could do better.
    pub fn was_held_back(&self) -> bool {
        self.held_back
    }

    pub fn run(&mut self, goal: &Goal, scope: Scope) -> Result<Plan, Failure> {
        if let Scope::WithLater(later) = scope {
            for goal in later.iter().rev() {
                self.tasks.push(Task::MeetLater(goal.clone()));
            }
        }
        self.tasks.push(Task::Meet(goal.clone()));
        loop {
            match (self.tasks.pop(), scope) {
                (Some(Task::Meet(goal)), _) if self.sure_picks.is_none() => self.meet(goal)?,
                (Some(Task::Meet(goal) | Task::MeetLater(goal)), _) => self.meet_if_known(goal)?,
                (Some(Task::PassModulepathChange), Scope::WithLater(_)) => {
                    self.sure_picks.get_or_insert(self.picks.len());
                }
                (Some(Task::PassModulepathChange), Scope::GoalAlone) | (None, _) => {
                    let Some(blame) = self.harm_to_present() else {
                        return Ok(self.plan());
                    };
                    self.held_back = true;
                    self.backjump(blame)?;
                    self.pick_next()?;
                }
            }
        }
    }

    fn plan(&self) -> Plan {
        let sure = &self.picks[..self.sure_picks.unwrap_or(self.picks.len())];
        sure.iter().map(|pick| pick.file.clone()).collect()
    }

    /// The picks to blame, if a full set of them breaks what the policy keeps.
    fn harm_to_present(&self) -> Option<Blame> {
        if self.policy == Policy::ReplaceAnything || self.present.is_empty() {
            return None;
        }
        let depths = offenders(self.universe, self.present, &self.picks);
        (!depths.is_empty()).then(|| Blame {
            depths: depths.into_iter().collect(),
            dead_ends: Vec::new(),
        })
    }

    fn meet(&mut self, goal: Goal) -> Result<(), Failure> {
        match candidates(self.universe, self.present, &self.picks, &goal) {
            Ok(Some(candidates)) => self.open_choice(goal, candidates),
            Ok(None) => Ok(()),
            Err(error) => Err(Failure::Lookup(error)),
        }
    }

    /// Meets a goal whose modules may not be on MODULEPATH yet.
    fn meet_if_known(&mut self, goal: Goal) -> Result<(), Failure> {
        match candidates(self.universe, self.present, &self.picks, &goal) {
            Ok(Some(candidates)) if !candidates.is_empty() => self.open_choice(goal, candidates),
            _ => Ok(()),
        }
    }

    fn open_choice(&mut self, goal: Goal, candidates: Vec<Candidate>) -> Result<(), Failure> {
        let mut blame = Blame::default();
        blame
            .depths
            .extend(goal.parent().map(|parent| parent.depth));
        if candidates.is_empty() {
            blame.dead_ends.push(DeadEnd::Missing(goal.clone()));
        }
        self.choices.push(Choice {
            goal,
            untried: candidates.into_iter(),
            tasks: self.tasks.clone(),
            sure_picks: self.sure_picks,
            blame,
        });
        self.pick_next()
    }

    /// Makes the next pick for the latest choice, and goes back to earlier ones if it has none left.
    fn pick_next(&mut self) -> Result<(), Failure> {
        loop {
            let depth = self.picks.len();
            let choice = &mut self.choices[depth];
            let Some(Candidate {
                file,
                present_manifest,
            }) = choice.untried.next()
            else {
                let blame = std::mem::take(&mut choice.blame);
                self.backjump(blame)?;
                continue;
            };
            if present_manifest.is_none() && !self.universe.is_modulefile(&file) {
                continue;
            }
            let pick = Rc::new(Pick {
                manifest: present_manifest.or_else(|| self.universe.manifest(&file)),
                file,
                goal: choice.goal.clone(),
                depth,
            });
            let obstacle = self
                .clash_with_picks(&pick)
                .or_else(|| self.clash_with_present(&pick));
            let Some(blame) = obstacle else {
                self.accept(pick);
                return Ok(());
            };
            self.choices[depth].blame.merge(blame);
        }
    }

    /// Takes a pick, and makes its requirements the next tasks.
    fn accept(&mut self, pick: Rc<Pick>) {
        let choice = &self.choices[pick.depth];
        self.tasks = choice.tasks.clone();
        self.sure_picks = choice.sure_picks;

        let manifest = pick.manifest.as_deref();
        if manifest.is_none_or(|manifest| manifest.changes_modulepath) {
            self.tasks.push(Task::PassModulepathChange);
        }
        let depends = manifest.map_or(&[][..], |manifest| &manifest.depends);
        for requirement in depends.iter().rev() {
            let goal = Goal::new(requirement.clone(), Origin::Pick(pick.clone()));
            self.tasks.push(Task::Meet(goal));
        }
        self.picks.push(pick);
    }

    /// Undoes the picks back to the latest one that is to blame, which inherits the rest of the blame.
    fn backjump(&mut self, mut blame: Blame) -> Result<(), Failure> {
        let Some(depth) = blame.depths.pop_last() else {
            return Err(Failure::DeadEnds(blame.dead_ends));
        };
        self.backjumps += 1;
        if self.backjumps > BACKJUMP_LIMIT {
            // A looser policy would only have more to search.
            self.held_back = false;
            let latest = &self.choices[self.choices.len() - 1];
            return Err(Failure::TooHard(latest.goal.clone()));
        }
        self.picks.truncate(depth);
        self.choices.truncate(depth + 1);
        self.choices[depth].blame.merge(blame);
        Ok(())
    }

    fn clash_with_picks(&self, pick: &Rc<Pick>) -> Option<Blame> {
        let new = pick.as_ref().into();
        self.picks.iter().find_map(|earlier| {
            let old = earlier.as_ref().into();
            let clash = rivalry(old, new).or_else(|| conflict(self.universe, old, new))?;
            let dead_end = DeadEnd::Clash {
                first: earlier.clone(),
                second: pick.clone(),
                clash,
            };
            Some(Blame {
                depths: BTreeSet::from([earlier.depth]),
                dead_ends: vec![dead_end],
            })
        })
    }

    /// Rules out a pick that would replace a module that is being loaded, or that the policy keeps.
    fn clash_with_present(&mut self, pick: &Rc<Pick>) -> Option<Blame> {
        for (index, module) in self.present.iter().enumerate() {
            if !module.is_replaced_by(pick) {
                continue;
            }
            let mut blame = Blame::default();
            if module.loading {
                blame.dead_ends.push(DeadEnd::ReplacesLoading {
                    pick: pick.clone(),
                    loading: module.file.id.clone(),
                });
                return Some(blame);
            }
            let must_keep = self.policy == Policy::KeepLoaded && !pick.goal.is_users();
            if must_keep && survivors(self.present, &self.picks)[index] {
                self.held_back = true;
                return Some(blame);
            }
        }
        None
    }
}
