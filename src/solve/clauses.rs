//! Modules and goals as variables and clauses, and a proof as dead ends that a user can read.

use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::candidates::Candidate;
use super::logic::{ClauseId, Literal, Logic, Premise, Variable};
use super::{Clash, DeadEnd, Goal, Pick, Universe};
use crate::modulefile::ModuleFile;
use crate::name::{ModuleId, Request};

/// How many dead ends a failure reports.
const DEAD_ENDS_KEPT: usize = 4;

/// A goal's candidates in order of preference, each with its variable.
pub type Offers = Rc<[(Variable, Candidate)]>;

/// A goal is told from others by the pick that has it, and by where its requests lie in memory.
type GoalKey = (Option<Variable>, *const Request);

/// What a clause stands for.
enum Origin {
    Goal(Goal, Offers),
    DeadEnd(DeadEnd),
}

/// The logic of one search, and what its variables and clauses mean.
#[derive(Default)]
pub struct Clauses {
    pub logic: Logic,
    /// The first variable of each name. The versions of a name are rivals in the logic.
    first_of_name: HashMap<String, Variable>,
    /// A hierarchy may have several files under one full name.
    builds: HashMap<ModuleId, Vec<(Variable, Rc<ModuleFile>)>>,
    offers: HashMap<GoalKey, Offers>,
    origins: HashMap<ClauseId, Origin>,
}

impl Clauses {
    /// The variable that says whether a file is loaded.
    pub fn variable(&mut self, universe: &dyn Universe, file: &Rc<ModuleFile>) -> Variable {
        let builds = self.builds.entry(file.id.clone()).or_default();
        let mut known = builds.iter();
        if let Some((variable, _)) = known.find(|(_, known)| universe.is_same(known, file)) {
            return *variable;
        }
        let name = file.id.name();
        let rival = self.first_of_name.get(name).copied();
        let variable = self.logic.new_variable(rival);
        if rival.is_none() {
            self.first_of_name.insert(name.to_owned(), variable);
        }
        builds.push((variable, file.clone()));
        variable
    }

    /// The candidates of a goal that has its clause already.
    pub fn offers(&self, goal: &Goal) -> Option<Offers> {
        self.offers.get(&key(goal)).cloned()
    }

    /// Says that one of the candidates is loaded whenever the goal's parent is.
    pub fn require(
        &mut self,
        universe: &dyn Universe,
        goal: &Goal,
        candidates: Vec<Candidate>,
    ) -> Offers {
        let mut offers: Vec<(Variable, Candidate)> = Vec::new();
        let mut offered = HashSet::default();
        for candidate in candidates {
            let variable = self.variable(universe, &candidate.file);
            if offered.insert(variable) {
                self.logic.catch_up(variable);
                offers.push((variable, candidate));
            }
        }
        let offers = Offers::from(offers);
        let unless = goal.parent().map(|parent| Literal::no(parent.variable));
        let one_of = offers.iter().map(|(variable, _)| Literal::yes(*variable));
        let id = self.logic.add(one_of.chain(unless).collect());
        self.origins
            .insert(id, Origin::Goal(goal.clone(), offers.clone()));
        self.offers.insert(key(goal), offers.clone());
        offers
    }

    /// Says that some modules are never all loaded together, and why if the user is to be told.
    pub fn forbid(&mut self, mut together: Vec<Variable>, reason: Option<DeadEnd>) {
        together.sort_unstable();
        together.dedup();
        let literals = together.into_iter().map(Literal::no).collect();
        let id = self.logic.add(literals);
        self.origins
            .extend(reason.map(|reason| (id, Origin::DeadEnd(reason))));
    }

    /// The first few dead ends in the proof that there is no plan, in the order of the search.
    pub fn dead_ends(&self, broken: Premise) -> Vec<DeadEnd> {
        let mut clauses = Vec::new();
        let mut rivals = Vec::new();
        for premise in self.logic.proof(broken) {
            match premise {
                Premise::Clause(id) => clauses.push(id),
                Premise::Rivals(one, other) => rivals.push([one, other]),
            }
        }
        clauses.sort_unstable();

        let mut dead_ends = Vec::new();
        let mut picks: HashMap<Variable, Rc<Pick>> = HashMap::default();
        for origin in clauses.iter().filter_map(|id| self.origins.get(id)) {
            match origin {
                Origin::DeadEnd(dead_end) => dead_ends.push(dead_end.clone()),
                Origin::Goal(goal, offers) if offers.is_empty() => {
                    dead_ends.push(DeadEnd::Missing(goal.clone()));
                }
                Origin::Goal(goal, offers) => {
                    dead_ends.extend(clashes_of(goal, offers, &rivals, &mut picks));
                }
            }
            if dead_ends.len() >= DEAD_ENDS_KEPT {
                break;
            }
        }
        dead_ends.truncate(DEAD_ENDS_KEPT);
        dead_ends
    }
}

/// The clashes of a goal's candidates with the `earlier` ones, which they then join.
fn clashes_of(
    goal: &Goal,
    offers: &Offers,
    rivals: &[[Variable; 2]],
    earlier: &mut HashMap<Variable, Rc<Pick>>,
) -> Vec<DeadEnd> {
    let mut dead_ends = Vec::new();
    let mut picks = Vec::new();
    let is_offered = |variable: &Variable| offers.iter().any(|(own, _)| own == variable);
    for (variable, candidate) in offers.iter() {
        let second = Rc::new(Pick {
            file: candidate.file.clone(),
            goal: goal.clone(),
            manifest: None,
            variable: *variable,
        });
        let pairs = rivals.iter().filter(|pair| pair.contains(variable));
        let others = pairs.flatten().filter(|other| !is_offered(other));
        let firsts = others.filter_map(|other| earlier.get(other));
        if let Some(first) = firsts.min_by_key(|first| first.variable) {
            dead_ends.push(DeadEnd::Clash {
                first: first.clone(),
                second: second.clone(),
                clash: Clash::SameName,
            });
        }
        picks.push(second);
    }
    for pick in picks {
        earlier.entry(pick.variable).or_insert(pick);
    }
    dead_ends
}

fn key(goal: &Goal) -> GoalKey {
    let parent = goal.parent().map(|parent| parent.variable);
    (parent, goal.requirement.any_of.as_ptr())
}
