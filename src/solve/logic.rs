//! Boolean reasoning that learns from conflicts. It knows nothing of modules.
//!
//! This is conflict-driven clause learning, with two differences from the textbook. The caller
//! makes every decision, so that its order of preference holds. And clauses may be added at any
//! time, so that a file is read only when the search comes to it.

use foldhash::HashSet;

/// A yes-or-no question, such as whether one module is loaded.
pub type Variable = usize;
/// The number of a clause, in the order in which the clauses were added.
pub type ClauseId = usize;

/// A variable, or its negation.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Literal(usize);

impl Literal {
    pub fn yes(variable: Variable) -> Self {
        Literal(variable * 2 + 1)
    }

    pub fn no(variable: Variable) -> Self {
        Literal(variable * 2)
    }

    fn variable(self) -> Variable {
        self.0 / 2
    }

    fn is_yes(self) -> bool {
        self.0 % 2 == 1
    }

    fn negated(self) -> Self {
        Literal(self.0 ^ 1)
    }
}

/// Something that has to hold.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Premise {
    Clause(ClauseId),
    /// The two are in one group, so they cannot both be true.
    Rivals(Variable, Variable),
}

/// At least one of the literals is true. The first two are the ones that are watched.
struct Clause {
    literals: Vec<Literal>,
    /// What it follows from, if it was learnt.
    premises: Vec<Premise>,
}

#[derive(Clone, Copy)]
struct Assignment {
    value: bool,
    /// How many decisions had been made.
    level: usize,
    /// `None` for a decision.
    reason: Option<Premise>,
}

/// Some clauses, and an assignment that is being built up for them.
#[derive(Default)]
pub struct Logic {
    assignments: Vec<Option<Assignment>>,
    group_of: Vec<usize>,
    /// At most one variable of each group is true.
    groups: Vec<Vec<Variable>>,
    /// The true variables of each group, in the order of the trail. A second one is a conflict.
    true_in_group: Vec<Vec<Variable>>,
    clauses: Vec<Clause>,
    /// For each literal, the clauses to look at when it becomes false.
    watchers: Vec<Vec<ClauseId>>,
    /// The literals that are true, in the order in which they became so.
    trail: Vec<Literal>,
    /// Where each decision is in the trail.
    decisions: Vec<usize>,
    /// How much of the trail has had its consequences drawn.
    propagated: usize,
    /// A clause that was false when it was added.
    broken: Option<Premise>,
    /// How often a clause has been looked at, which is where nearly all the time goes.
    pub steps: usize,
}

impl Logic {
    /// A new variable. It joins the group of `rival`, if one is given.
    pub fn new_variable(&mut self, rival: Option<Variable>) -> Variable {
        let variable = self.assignments.len();
        let group = rival.map_or(self.groups.len(), |rival| self.group_of[rival]);
        if rival.is_none() {
            self.groups.push(Vec::new());
            self.true_in_group.push(Vec::new());
        }
        self.groups[group].push(variable);
        self.group_of.push(group);
        self.assignments.push(None);
        self.watchers.extend([Vec::new(), Vec::new()]);
        variable
    }

    /// The variable's value, if it has one yet.
    pub fn value(&self, variable: Variable) -> Option<bool> {
        Some(self.assignments[variable]?.value)
    }

    /// How many decisions are in force.
    pub fn level(&self) -> usize {
        self.decisions.len()
    }

    /// Makes a variable false if a rival is true. One that joined its group late has missed that.
    pub fn catch_up(&mut self, variable: Variable) {
        if self.value(variable).is_some() {
            return;
        }
        if let Some(&rival) = self.true_in_group[self.group_of[variable]].iter().min() {
            let reason = Premise::Rivals(rival, variable);
            self.assign(Literal::no(variable), Some(reason));
        }
    }

    /// Adds a clause. Call [`Logic::propagate`] before the next one.
    pub fn add(&mut self, literals: Vec<Literal>) -> ClauseId {
        self.add_derived(literals, Vec::new())
    }

    fn add_derived(&mut self, mut literals: Vec<Literal>, premises: Vec<Premise>) -> ClauseId {
        // The best literals to watch are those that are not false, and then the last to become so.
        literals.sort_by_key(|&literal| match self.truth(literal) {
            Some(false) => usize::MAX - self.level_of(literal),
            _ => 0,
        });
        let id = self.clauses.len();
        for literal in literals.iter().take(2) {
            self.watchers[literal.0].push(id);
        }
        self.clauses.push(Clause { literals, premises });
        self.broken = self.enforce(id).err();
        id
    }

    /// Makes a variable true on trial.
    pub fn decide(&mut self, variable: Variable) {
        self.decisions.push(self.trail.len());
        self.assign(Literal::yes(variable), None);
    }

    /// Draws all the consequences of the assignment, or gives a premise that it breaks.
    pub fn propagate(&mut self) -> Result<(), Premise> {
        self.broken.take().map_or(Ok(()), Err)?;
        while let Some(&literal) = self.trail.get(self.propagated) {
            self.propagated += 1;
            if literal.is_yes() {
                self.rule_out_rivals(literal.variable())?;
            }
            self.visit_watchers(literal.negated())?;
        }
        Ok(())
    }

    /// Learns a clause from a broken premise, and goes back to the level at which that clause first
    /// has a consequence. It gives false if no decision is to blame, so that there is no solution.
    pub fn learn(&mut self, broken: Premise) -> bool {
        let mut open = self.literals_of(broken);
        let levels = open.iter().map(|&literal| self.level_of(literal));
        let level = levels.max().unwrap_or(0);
        if level == 0 {
            return false;
        }
        self.go_back(level);

        // Each literal of this level gives way to its reasons, latest first, until one is left.
        let mut learnt = Vec::new();
        let mut premises = vec![broken];
        let mut seen = HashSet::default();
        let mut left_at_level = 0;
        for &made_true in self.trail.iter().rev() {
            for literal in open.drain(..).filter(|one| seen.insert(one.variable())) {
                if self.level_of(literal) == level {
                    left_at_level += 1;
                } else {
                    learnt.push(literal);
                }
            }
            if !seen.contains(&made_true.variable()) {
                continue;
            }
            left_at_level -= 1;
            let Some(reason) = self.reason_for(made_true).filter(|_| left_at_level > 0) else {
                let levels = learnt.iter().map(|&literal| self.level_of(literal));
                self.go_back(levels.max().unwrap_or(0));
                learnt.push(made_true.negated());
                break;
            };
            premises.push(reason);
            open = self.literals_of(reason);
        }
        self.add_derived(learnt, premises);
        true
    }

    /// The given premises from which it follows that there is no solution.
    pub fn proof(&self, broken: Premise) -> Vec<Premise> {
        let mut steps = vec![broken];
        let mut seen = HashSet::from_iter([broken]);
        let mut next = 0;
        while let Some(&step) = steps.get(next) {
            next += 1;
            let literals = self.literals_of(step).into_iter();
            let reasons = literals.filter_map(|literal| self.reason_for(literal));
            steps.extend(reasons.filter(|reason| seen.insert(*reason)));
        }

        let mut given = Vec::new();
        while let Some(step) = steps.pop() {
            match step {
                Premise::Clause(id) if !self.clauses[id].premises.is_empty() => {
                    let premises = self.clauses[id].premises.iter();
                    steps.extend(premises.filter(|premise| seen.insert(**premise)));
                }
                _ => given.push(step),
            }
        }
        given
    }

    /// Takes back all but so many decisions, with their consequences.
    pub fn go_back(&mut self, level: usize) {
        let Some(&start) = self.decisions.get(level) else {
            return;
        };
        for literal in self.trail.drain(start..) {
            self.assignments[literal.variable()] = None;
            if literal.is_yes() {
                self.true_in_group[self.group_of[literal.variable()]].pop();
            }
        }
        self.decisions.truncate(level);
        self.propagated = start;
    }

    fn rule_out_rivals(&mut self, winner: Variable) -> Result<(), Premise> {
        let group = self.group_of[winner];
        for place in 0..self.groups[group].len() {
            let rival = self.groups[group][place];
            let reason = Premise::Rivals(winner, rival);
            match self.value(rival) {
                Some(true) if rival != winner => return Err(reason),
                Some(_) => {}
                None => self.assign(Literal::no(rival), Some(reason)),
            }
        }
        Ok(())
    }

    /// Has each clause that watches a false literal watch another, or else enforces the clause.
    fn visit_watchers(&mut self, falsified: Literal) -> Result<(), Premise> {
        let mut place = 0;
        while let Some(&id) = self.watchers[falsified.0].get(place) {
            self.steps += 1;
            let literals = &mut self.clauses[id].literals;
            if literals.len() > 1 && literals[0] == falsified {
                literals.swap(0, 1);
            }
            let mut unwatched = self.clauses[id].literals.iter().enumerate().skip(2);
            match unwatched.find(|(_, literal)| self.truth(**literal) != Some(false)) {
                Some((found, &literal)) => {
                    self.clauses[id].literals.swap(1, found);
                    self.watchers[falsified.0].swap_remove(place);
                    self.watchers[literal.0].push(id);
                }
                None => {
                    self.enforce(id)?;
                    place += 1;
                }
            }
        }
        Ok(())
    }

    /// Makes a clause's first literal true, if it is the only one that can be.
    fn enforce(&mut self, id: ClauseId) -> Result<(), Premise> {
        let literals = &self.clauses[id].literals;
        let is_open = |literal: &Literal| self.truth(*literal) != Some(false);
        if literals.get(1).is_some_and(is_open) {
            return Ok(());
        }
        let Some(last_hope) = literals.first().copied().filter(is_open) else {
            return Err(Premise::Clause(id));
        };
        if self.truth(last_hope).is_none() {
            self.assign(last_hope, Some(Premise::Clause(id)));
        }
        Ok(())
    }

    fn assign(&mut self, literal: Literal, reason: Option<Premise>) {
        self.assignments[literal.variable()] = Some(Assignment {
            value: literal.is_yes(),
            level: self.level(),
            reason,
        });
        self.trail.push(literal);
        if literal.is_yes() {
            self.true_in_group[self.group_of[literal.variable()]].push(literal.variable());
        }
    }

    fn truth(&self, literal: Literal) -> Option<bool> {
        Some(self.value(literal.variable())? == literal.is_yes())
    }

    fn level_of(&self, literal: Literal) -> usize {
        self.assignments[literal.variable()].map_or(0, |assignment| assignment.level)
    }

    fn reason_for(&self, literal: Literal) -> Option<Premise> {
        self.assignments[literal.variable()]?.reason
    }

    fn literals_of(&self, premise: Premise) -> Vec<Literal> {
        match premise {
            Premise::Clause(id) => self.clauses[id].literals.clone(),
            Premise::Rivals(one, other) => vec![Literal::no(one), Literal::no(other)],
        }
    }
}
