//! The order in which modules' files ran and made their changes, and how to put it back.
//!
//! Modules are listed in the order in which their files finished. That says less than it seems to:
//! a script may change PATH, load another module, and then change PATH again.

use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use crate::engine::Session;
use crate::engine::graph::targets;
use crate::env::{Key, Op, Owner};
use crate::name::ModuleId;
use crate::state::{Loaded, Recording};

/// For the name of a variable or an alias, the full name of the module behind each of its changes.
pub type Changes = BTreeMap<String, Vec<String>>;

/// What a replay must know of a shell's order, beyond the order of its list of modules.
pub struct Order {
    /// Indexes into the list, in the order in which to start the files.
    pub starts: Vec<usize>,
    /// Only the names that the modules did not change in the order of the list.
    pub changes: Changes,
}

impl Order {
    pub fn of(recording: &Recording) -> Self {
        Order {
            starts: starts(recording),
            changes: changes(recording),
        }
    }
}

pub fn changes(recording: &Recording) -> Changes {
    let mut modules_by_name: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (module, key, _) in &recording.steps {
        modules_by_name.entry(key.name()).or_default().push(*module);
    }
    let full_name = |index: usize| recording.modules[index].0.id.to_string();
    let mut changes = Changes::new();
    for (name, modules) in modules_by_name {
        if !modules.is_sorted() {
            changes.insert(
                name.to_owned(),
                modules.into_iter().map(full_name).collect(),
            );
        }
    }
    changes
}

/// The order of the list, but with each file moved ahead of the dependencies that it had pulled
/// in, if it matters: because it had done something first, or had asked whether they were loaded.
fn starts(recording: &Recording) -> Vec<usize> {
    let modules: Vec<_> = recording.modules.iter().map(|(module, _)| module).collect();
    let mut first_steps = vec![None; modules.len()];
    for (time, (module, ..)) in recording.steps.iter().enumerate() {
        first_steps[*module].get_or_insert(time);
    }

    let indexes: HashMap<_, _> = modules.iter().map(|module| &module.id).zip(0..).collect();
    let needs_of = |module: &&Rc<Loaded>| {
        let known = targets(module).filter_map(|id| indexes.get(id));
        known.copied().collect()
    };
    let needs: Vec<Vec<usize>> = modules.iter().map(needs_of).collect();

    let mut starts: Vec<usize> = Vec::new();
    let mut latest_first_step = None;
    for (index, module) in modules.iter().enumerate() {
        let acted_before =
            |other: usize| first_steps[index].is_some() && first_steps[index] < first_steps[other];
        let mut position = starts.len();
        let acted_before_any =
            first_steps[index].is_some() && first_steps[index] < latest_first_step;
        latest_first_step = latest_first_step.max(first_steps[index]);
        let follows_automatic = starts.last().is_some_and(|&last| modules[last].automatic);
        if acted_before_any || (module.guarded && follows_automatic) {
            let needed = reached_from(index, &needs);
            let is_needed = |other: usize| needed[other];
            let was_nested = |&other: &usize| is_needed(other) && acted_before(other);
            position = starts.iter().position(was_nested).unwrap_or(position);

            let was_pulled_in = |other: usize| is_needed(other) && modules[other].automatic;
            while module.guarded && position > 0 && was_pulled_in(starts[position - 1]) {
                position -= 1;
            }
        }
        starts.insert(position, index);
    }
    starts
}

/// For each module, whether one module needs it, directly or not.
fn reached_from(root: usize, needs: &[Vec<usize>]) -> Vec<bool> {
    let mut is_reached = vec![false; needs.len()];
    let mut to_visit = vec![root];
    while let Some(index) = to_visit.pop() {
        if !std::mem::replace(&mut is_reached[index], true) {
            to_visit.extend(&needs[index]);
        }
    }
    is_reached
}

/// One change that a module has made.
#[derive(Clone)]
struct Step {
    /// The module's index among the active ones.
    module: usize,
    key: Key,
    op: Op,
}

/// Whether a step of the ledger is a change that a module made.
pub fn is_modules_step(owner: Owner, op: &Op) -> bool {
    owner != Owner::USER && !matches!(op, Op::Seed { .. })
}

impl Session<'_> {
    /// Puts the active modules into the given order. Any other stays before the one that it precedes.
    pub(super) fn sort_modules(&mut self, order: &[ModuleId]) {
        let ranks: HashMap<_, _> = order.iter().zip(0..).collect();
        let modules = self.active.to_vec();
        let rank_of = |module: &Loaded| ranks.get(&module.id).copied();
        let ranks = fill_ranks(modules.iter().map(|module| rank_of(module)).collect());
        self.active.replace_all(sorted_by_rank(modules, ranks));
    }

    /// Puts the changes to each name into the given order, or else into the order of the modules.
    pub(super) fn sort_steps(&mut self, order: &Changes) {
        let mut steps_by_name: BTreeMap<String, Vec<Step>> = BTreeMap::new();
        for (module, key, op) in self.recording().steps {
            let steps = steps_by_name.entry(key.name().to_owned()).or_default();
            steps.push(Step { module, key, op });
        }
        for (name, steps) in steps_by_name {
            let ranks = match order.get(&name) {
                Some(modules) => self.ranks_in(modules, &steps),
                None => steps.iter().map(|step| step.module).collect(),
            };
            if !ranks.is_sorted() {
                self.retake(sorted_by_rank(steps, ranks));
            }
        }
        self.sync_modulepath();
    }

    /// The place of each step in an order that names a module for each step.
    ///
    /// A file may have changed since. Its extra steps stay behind its last known one.
    fn ranks_in(&self, order: &[String], steps: &[Step]) -> Vec<usize> {
        let mut places: HashMap<&str, VecDeque<usize>> = HashMap::default();
        for (place, module) in order.iter().enumerate() {
            places.entry(module).or_default().push_back(place);
        }
        let mut next_place = |step: &Step| {
            let places = places.get_mut(self.active()[step.module].id.full())?;
            if places.len() > 1 {
                places.pop_front()
            } else {
                places.front().copied()
            }
        };
        fill_ranks(steps.iter().map(&mut next_place).collect())
    }

    /// Takes the modules' steps on some keys back, and takes the given ones in their place.
    fn retake(&mut self, steps: Vec<Step>) {
        let keys: HashSet<_> = steps.iter().map(|step| &step.key).collect();
        for key in keys {
            self.ledger.cancel(key, is_modules_step);
        }
        for step in steps {
            let owner = self.active()[step.module].owner;
            self.ledger.apply(owner, &step.key, step.op);
        }
    }
}

/// Gives each item that has no rank the rank of the next item that has one.
fn fill_ranks(ranks: Vec<Option<usize>>) -> Vec<usize> {
    let mut filled = vec![0; ranks.len()];
    let mut next = usize::MAX;
    for (index, rank) in ranks.into_iter().enumerate().rev() {
        next = rank.unwrap_or(next);
        filled[index] = next;
    }
    filled
}

/// Items of the same rank keep their order.
fn sorted_by_rank<T>(items: Vec<T>, ranks: Vec<usize>) -> Vec<T> {
    let mut ranked: Vec<_> = ranks.into_iter().zip(items).collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, item)| item).collect()
}
