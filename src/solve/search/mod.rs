//! The search: a depth-first walk over the goals, which takes each one's best candidate.
//!
//! The walk tells `logic.rs` what it comes across, and the logic rules out whatever has been shown
//! to fail. It never rules out a solution, so the plan is the first in the order of preference.

mod obstacles;

use std::rc::Rc;

use super::candidates::{Candidate, all_candidates, candidates, depends_on_picks};
use super::clauses::{Clauses, Offers};
use super::harm::Survivors;
use super::logic::{Literal, Variable};
use super::picks::Picks;
use super::present::{Policy, Presence};
use super::tasks::{Task, Tasks};
use super::{DeadEnd, Failure, Goal, Origin, Pick, Universe};

/// How many steps of the logic one run may take: a few seconds' worth. Tests are not optimised.
const STEP_LIMIT: usize = if cfg!(test) { 3_000_000 } else { 100_000_000 };

/// How far a search looks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// It stops at the first module that may change MODULEPATH.
    UpToChange,
    /// It goes on past that module, but only to guess.
    Guessing,
    /// The universe knows every tree, so nothing is a guess.
    Whole,
}

/// What a search does about the needs of a present module that it picks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Needs {
    /// It takes them to be met, which they are unless a pick touches a present module.
    Trusted,
    Walked,
}

/// How far the walk has come.
#[derive(Clone, Default)]
struct Position {
    tasks: Tasks,
    picks: usize,
    /// How many picks came before the first possible change to MODULEPATH, once that is passed.
    sure_picks: Option<usize>,
}

/// Why the task in hand is given up.
enum Stop {
    /// A conflict has sent the walk back to an earlier position.
    WentBack,
    Failed(Failure),
}

/// One search for a plan, under one policy.
pub struct Search<'a> {
    universe: &'a dyn Universe,
    /// `None` if the scope is the whole universe.
    present: Option<&'a Presence<'a>>,
    policy: Policy,
    scope: Scope,
    needs: Needs,
    held_back: bool,
    skipped_needs: bool,
    touched_present: bool,
    /// Which of the present modules the picks leave. It is worked out when it is first needed.
    survivors: Option<Survivors>,
    clauses: Clauses,
    position: Position,
    /// Where the walk was just before each decision.
    before_decisions: Vec<Position>,
    picks: Picks,
    /// For each variable, its place among the picks when it was last picked.
    places: Vec<usize>,
}

impl<'a> Search<'a> {
    /// A search among the modules that a shell has.
    pub fn beside(present: &'a Presence<'a>, policy: Policy, scope: Scope, needs: Needs) -> Self {
        Search {
            present: Some(present),
            policy,
            scope,
            needs,
            ..Search::whole(present.universe)
        }
    }

    /// A search of a universe that knows every tree, and that has the loaded modules in it.
    pub fn whole(universe: &'a dyn Universe) -> Self {
        Search {
            universe,
            present: None,
            policy: Policy::ReplaceAnything,
            scope: Scope::Whole,
            needs: Needs::Walked,
            held_back: false,
            skipped_needs: false,
            touched_present: false,
            survivors: None,
            clauses: Clauses::default(),
            position: Position::default(),
            before_decisions: Vec::new(),
            picks: Picks::default(),
            places: Vec::new(),
        }
    }

    /// Whether the policy ruled something out, so that a looser one could do better.
    pub fn was_held_back(&self) -> bool {
        self.held_back
    }

    /// Whether the search has trusted that some needs are met.
    pub fn has_skipped_needs(&self) -> bool {
        self.skipped_needs
    }

    /// Whether the needs of the present modules could have led the search elsewhere.
    pub fn has_touched_present(&self) -> bool {
        self.touched_present || self.present.is_some_and(Presence::may_have_clash)
    }

    /// Does the tasks in order, and gives the picks that are sure.
    pub fn run(&mut self, tasks: Vec<Task>) -> Result<&[Rc<Pick>], Failure> {
        self.clauses.logic.steps = 0;
        for task in tasks.into_iter().rev() {
            self.position.tasks.push(task);
        }
        loop {
            let before = self.position.clone();
            let step = match (self.position.tasks.pop(), self.scope) {
                (Some(Task::PassModulepathChange), Scope::UpToChange) | (None, _) => {
                    let Some(together) = self.harm_to_present() else {
                        let sure = self.position.sure_picks.unwrap_or(self.picks.len());
                        return Ok(&self.picks[..sure]);
                    };
                    self.held_back = true;
                    self.forbid(together, None)
                }
                (Some(task), _) => self.perform(task, before),
            };
            if let Err(Stop::Failed(failure)) = step {
                return Err(failure);
            }
        }
    }

    /// Does some tasks, and then takes back every decision. What has been learnt stays.
    pub fn try_out(&mut self, tasks: Vec<Task>) -> Result<Vec<Rc<Pick>>, Failure> {
        let start = self.position.clone();
        let added = self.run(tasks).map(|picks| picks[start.picks..].to_vec());
        self.clauses.logic.go_back(0);
        self.before_decisions.clear();
        self.return_to(start);
        added
    }

    fn perform(&mut self, task: Task, before: Position) -> Result<(), Stop> {
        match task {
            Task::Meet(goal) if self.position.sure_picks.is_none() => {
                let offers = self.offers(&goal, |_| true)?;
                self.pick_among(&goal, &offers.unwrap_or_default(), before)
            }
            // Its modules may not be on MODULEPATH yet.
            Task::Meet(goal) | Task::MeetLater(goal) => {
                match self.offers(&goal, |candidates| !candidates.is_empty()) {
                    Ok(Some(offers)) => self.pick_among(&goal, &offers, before),
                    Ok(None) | Err(Stop::Failed(Failure::Lookup(_))) => Ok(()),
                    Err(stop) => Err(stop),
                }
            }
            Task::MeetIfPossible(goal) => {
                let offers = self.with_variables(&goal)?;
                if self.has_picked(&offers) {
                    return Ok(());
                }
                self.pick_among(&goal, &offers, before)
            }
            Task::Wish(goal, variable) => {
                let variable = match variable.get() {
                    Some(known) => *known,
                    None => {
                        let new = self.variable_for_wish(&goal)?;
                        *variable.get_or_init(|| new)
                    }
                };
                self.propagate()?;
                self.decide_if_open(variable, before)
            }
            Task::PassModulepathChange => {
                self.position.sure_picks.get_or_insert(self.picks.len());
                Ok(())
            }
        }
    }

    /// A goal's candidates. `None` if it is met already, or if `is_binding` says that it need not be.
    fn offers(
        &mut self,
        goal: &Goal,
        is_binding: fn(&[Candidate]) -> bool,
    ) -> Result<Option<Offers>, Stop> {
        if let Some(present) = self.present
            && self.skipped_needs
            && !self.touched_present
        {
            self.touched_present = depends_on_picks(self.universe, present, &self.picks, goal);
        }
        let known = self.clauses.offers(goal);
        if let Some(offers) = &known {
            if self.has_picked(offers) {
                return Ok(None);
            }
            if self.scope == Scope::Whole {
                return Ok(known);
            }
        }
        let found = match self.present {
            None => all_candidates(self.universe, goal).map(Some),
            Some(present) => candidates(self.universe, present, &self.picks, goal),
        };
        let found = found.map_err(|error| Stop::Failed(Failure::Lookup(error)))?;
        let Some(found) = found.filter(|found| is_binding(found)) else {
            return Ok(None);
        };
        if known.is_some() {
            return Ok(known);
        }
        let offers = self.clauses.require(self.universe, goal, found);
        self.propagate()?;
        Ok((!self.has_picked(&offers)).then_some(offers))
    }

    /// The candidates of a goal that need not be met.
    fn with_variables(&mut self, goal: &Goal) -> Result<Offers, Stop> {
        let found = all_candidates(self.universe, goal);
        let found = found.map_err(|error| Stop::Failed(Failure::Lookup(error)))?;
        let with_variable = |candidate: Candidate| {
            let variable = self.clauses.variable(self.universe, &candidate.file);
            (variable, candidate)
        };
        Ok(found.into_iter().map(with_variable).collect())
    }

    /// A new variable, which is true only if the goal is met.
    fn variable_for_wish(&mut self, goal: &Goal) -> Result<Variable, Stop> {
        let offers = self.with_variables(goal)?;
        let wish = self.clauses.logic.new_variable(None);
        let one_of = offers.iter().map(|(variable, _)| Literal::yes(*variable));
        let literals = one_of.chain([Literal::no(wish)]).collect();
        self.clauses.logic.add(literals);
        Ok(wish)
    }

    /// Picks the first candidate that has not been ruled out, and that nothing stands in the way of.
    fn pick_among(&mut self, goal: &Goal, offers: &Offers, before: Position) -> Result<(), Stop> {
        for (variable, candidate) in offers.iter() {
            self.clauses.logic.catch_up(*variable);
            self.propagate()?;
            if self.clauses.logic.value(*variable) == Some(false) {
                continue;
            }
            let file = &candidate.file;
            if candidate.present_manifest.is_none() && !self.universe.is_modulefile(file) {
                self.forbid(vec![*variable], None)?;
                continue;
            }
            let present_manifest = candidate.present_manifest.clone();
            let pick = Rc::new(Pick {
                manifest: present_manifest.or_else(|| self.universe.manifest(file)),
                file: file.clone(),
                goal: goal.clone(),
                variable: *variable,
            });
            let is_kept = candidate.present_manifest.is_some();
            self.touched_present = self.touched_present || self.touches_present(&pick, is_kept);
            let obstacle = self.clash_with_picks(&pick);
            if let Some((together, reason)) = obstacle.or_else(|| self.clash_with_present(&pick)) {
                self.forbid(together, reason)?;
                continue;
            }
            self.decide_if_open(*variable, before)?;
            let needs = if is_kept { self.needs } else { Needs::Walked };
            self.accept(pick, needs);
            break;
        }
        Ok(())
    }

    fn decide_if_open(&mut self, variable: Variable, before: Position) -> Result<(), Stop> {
        if self.clauses.logic.value(variable).is_some() {
            return Ok(());
        }
        self.before_decisions.push(before);
        self.clauses.logic.decide(variable);
        self.propagate()
    }

    /// Takes a pick, and makes its requirements the next tasks.
    fn accept(&mut self, pick: Rc<Pick>, needs: Needs) {
        let tasks = &mut self.position.tasks;
        let manifest = pick.manifest.as_deref();
        if manifest.is_none_or(|manifest| manifest.changes_modulepath) {
            tasks.push(Task::PassModulepathChange);
        }
        let depends = manifest.map_or(&[][..], |manifest| &manifest.depends);
        if needs == Needs::Trusted {
            self.skipped_needs |= !depends.is_empty();
        } else {
            for requirement in depends.iter().rev() {
                let goal = Goal::new(requirement.clone(), Origin::Pick(pick.clone()));
                tasks.push(Task::Meet(goal));
            }
        }
        if let (Some(survivors), Some(present)) = (&mut self.survivors, self.present) {
            survivors.note(present, &pick);
        }
        let length = self.places.len().max(pick.variable + 1);
        self.places.resize(length, 0);
        self.places[pick.variable] = self.picks.len();
        self.picks.push(self.universe, pick);
        self.position.picks = self.picks.len();
    }

    fn has_picked(&self, offers: &Offers) -> bool {
        offers.iter().any(|(variable, _)| {
            let place = self.places.get(*variable);
            let pick = place.and_then(|place| self.picks.get(*place));
            pick.is_some_and(|pick| pick.variable == *variable)
        })
    }

    fn forbid(&mut self, together: Vec<Variable>, reason: Option<DeadEnd>) -> Result<(), Stop> {
        self.clauses.forbid(together, reason);
        self.propagate()
    }

    /// Draws the consequences of the last step. After a conflict, the walk goes back as the logic does.
    fn propagate(&mut self) -> Result<(), Stop> {
        let mut outcome = Ok(());
        while let Err(broken) = self.clauses.logic.propagate() {
            if !self.clauses.logic.learn(broken) {
                let dead_ends = self.clauses.dead_ends(broken);
                return Err(Stop::Failed(Failure::DeadEnds(dead_ends)));
            }
            if self.clauses.logic.steps > STEP_LIMIT {
                return Err(Stop::Failed(Failure::TooHard));
            }
            let undone = self.before_decisions.drain(self.clauses.logic.level()..);
            let earliest = undone.into_iter().next().unwrap_or_default();
            self.return_to(earliest);
            outcome = Err(Stop::WentBack);
        }
        outcome
    }

    fn return_to(&mut self, position: Position) {
        self.picks.truncate(position.picks);
        self.survivors = None;
        self.position = position;
    }
}
