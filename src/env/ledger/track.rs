//! The history of one key while a command runs, and the marks on steps that no longer count.

use std::cell::RefCell;

use foldhash::HashSet;

use crate::env::history::{self, Event, Owner, Step};
use crate::env::{Key, Op, Value};

/// The steps that this command has taken back. They stay in their tracks until the ledger closes.
#[derive(Default)]
pub struct Dropped {
    /// The owners whose steps are all dropped.
    pub owners: HashSet<Owner>,
    /// The times of single steps that are dropped.
    pub times: HashSet<u32>,
    /// Counts the times that existing steps have changed. While it is 0, nothing is dropped.
    revision: u32,
}

impl Dropped {
    /// Makes every track work its value out again. Call it whenever existing steps change.
    pub fn forget_values(&mut self) {
        self.revision += 1;
    }

    /// The operations among some steps that have not been dropped.
    pub fn standing<'a>(&'a self, steps: &'a [Step]) -> impl Iterator<Item = Standing<'a>> {
        let kept = steps.iter().filter(|step| !self.contains(step));
        kept.filter_map(|step| {
            let (owner, op) = step.op()?;
            let time = step.time;
            Some(Standing { time, owner, op })
        })
    }

    fn contains(&self, step: &Step) -> bool {
        match step.event {
            Event::Op(owner, _) => self.owners.contains(&owner) || self.times.contains(&step.time),
            Event::Outside(_) => false,
        }
    }
}

/// One key's steps.
pub struct Track {
    pub key: Key,
    /// The stored steps, then the value that this command found, then this command's steps.
    pub steps: Vec<Step>,
    /// The index of the step that holds the value that this command found.
    pub found_at: usize,
    cache: RefCell<Option<CachedValue>>,
}

/// A track's value, which holds until a step is added or the revision changes.
struct CachedValue {
    revision: u32,
    step_count: usize,
    value: Option<Value>,
}

/// An operation that has not been dropped.
pub struct Standing<'a> {
    pub time: u32,
    pub owner: Owner,
    pub op: &'a Op,
}

impl Track {
    /// A track of the stored steps, followed by the value that this command found.
    pub fn new(key: Key, mut stored: Vec<Step>, found: Step) -> Self {
        let found_at = stored.len();
        // Most variables get one step from a command, and there are hundreds of them.
        stored.reserve_exact(2);
        stored.push(found);
        Track {
            key,
            steps: stored,
            found_at,
            cache: RefCell::default(),
        }
    }

    /// Puts the whole stored history in the place of its outline.
    pub fn replace_stored(&mut self, stored: Vec<Step>) {
        let outline = ..self.found_at;
        self.found_at = stored.len();
        self.steps.splice(outline, stored);
        self.cache.take();
    }

    /// The operations that have not been dropped, oldest first.
    pub fn standing<'a>(&'a self, dropped: &'a Dropped) -> impl Iterator<Item = Standing<'a>> {
        dropped.standing(&self.steps)
    }

    /// Whether this command has added or dropped a step.
    pub fn is_touched(&self, dropped: &Dropped) -> bool {
        self.steps.len() > self.found_at + 1 || self.has_dropped_steps(dropped)
    }

    fn has_dropped_steps(&self, dropped: &Dropped) -> bool {
        dropped.revision > 0 && self.steps.iter().any(|step| dropped.contains(step))
    }

    /// The history as it would be if the dropped steps had never been taken.
    pub fn live_steps(&self, dropped: &Dropped) -> Vec<Step> {
        history::without(&self.key, &self.steps, |step| dropped.contains(step))
    }

    /// The key's value as it stands.
    pub fn value(&self, dropped: &Dropped) -> Option<Value> {
        if let Some(cached) = &*self.cache.borrow()
            && cached.revision == dropped.revision
            && cached.step_count == self.steps.len()
        {
            return cached.value.clone();
        }
        let value = if self.has_dropped_steps(dropped) {
            history::value(&self.key, &self.live_steps(dropped))
        } else {
            history::value(&self.key, &self.steps)
        };
        self.cache.replace(Some(CachedValue {
            revision: dropped.revision,
            step_count: self.steps.len(),
            value: value.clone(),
        }));
        value
    }

    /// The history to store. One that this command did not touch is stored as it came.
    pub fn into_history(mut self, dropped: &Dropped) -> (Key, Vec<Step>) {
        if self.is_touched(dropped) {
            self.steps = self.live_steps(dropped);
        } else {
            self.steps.truncate(self.found_at);
        }
        (self.key, self.steps)
    }
}
