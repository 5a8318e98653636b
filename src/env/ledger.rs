//! The record of what each module did to each variable and alias.
//!
//! Within one command the ledger only grows: a withdrawal is a note, and values are worked out when they
//! are read. So a savepoint is a length, and loading a module costs the same however many are loaded.

use std::borrow::Cow;
use std::cell::RefCell;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::history::{self, Event, Owner, Step};
use super::op::{Op, split};
use super::{Change, Environment, Key, Kind, Value};

pub struct Ledger {
    start: Rc<Environment>,
    tracks: Vec<Track>,
    by_key: HashMap<Key, usize>,
    withdrawn: HashSet<Owner>,
    /// The times of single steps that were taken back.
    cancelled: HashSet<u32>,
    journal: Vec<Entry>,
    clock: u32,
    /// Changes whenever steps are taken out or put back.
    epoch: u32,
}

struct Track {
    key: Key,
    /// The stored steps, then the value that this command found, then this command's steps.
    steps: Vec<Step>,
    found_at: usize,
    /// The value, with the epoch and the number of steps for which it holds.
    memo: RefCell<Option<(u32, usize, Option<Value>)>>,
}

enum Entry {
    Pushed(usize),
    Withdrew(Owner),
    Cancelled(u32),
}

#[derive(Clone, Copy)]
pub struct Mark(usize);

impl Ledger {
    /// `stored` is what [`Ledger::close`] gave the last command.
    pub fn open(start: Rc<Environment>, stored: Vec<(Key, Vec<Step>)>) -> Self {
        let clock = stored
            .iter()
            .filter_map(|(_, steps)| steps.last())
            .map(|step| step.time)
            .max()
            .unwrap_or(0);
        let (by_key, withdrawn, cancelled) = Default::default();
        let mut ledger = Ledger {
            start,
            tracks: Vec::new(),
            by_key,
            withdrawn,
            cancelled,
            journal: Vec::new(),
            clock,
            epoch: 0,
        };
        for (key, steps) in stored {
            ledger.add_track(key, steps);
        }
        ledger
    }

    fn add_track(&mut self, key: Key, mut steps: Vec<Step>) -> usize {
        // A shell does not show its aliases, so they are taken to be as rmod left them.
        let found = match key.kind() {
            Kind::Variable => self.start.get(key.name()).cloned(),
            _ => history::value(&key, &steps),
        };
        self.clock += 1;
        steps.push(Step {
            time: self.clock,
            event: Event::Outside(found),
        });
        self.by_key.insert(key.clone(), self.tracks.len());
        self.tracks.push(Track {
            key,
            found_at: steps.len() - 1,
            steps,
            memo: RefCell::default(),
        });
        self.tracks.len() - 1
    }

    pub fn apply(&mut self, owner: Owner, key: &Key, op: Op) {
        self.push(key, Event::Op(owner, op));
    }

    /// Makes a change that nothing takes back, as if the user had made it.
    pub fn impose(&mut self, key: &Key, op: Op) {
        // First the value as it stands, so that the change is not mistaken for a step that has been dropped.
        self.push(key, Event::Outside(self.get(key)));
        let track = self.push(key, Event::Op(Owner::USER, op));
        let steps = &mut self.tracks[track].steps;
        let (value, last) = (history::value(key, steps), steps.len() - 1);
        steps[last].event = Event::Outside(value);
    }

    fn push(&mut self, key: &Key, event: Event) -> usize {
        let track = self
            .by_key
            .get(key)
            .copied()
            .unwrap_or_else(|| self.add_track(key.clone(), Vec::new()));
        self.clock += 1;
        self.tracks[track].steps.push(Step {
            time: self.clock,
            event,
        });
        self.journal.push(Entry::Pushed(track));
        track
    }

    /// Rewrites steps that this command has taken. A roll-back removes them, but does not undo this.
    pub fn amend(&mut self, change: impl Fn(&Key, &mut Owner, &mut Op)) {
        self.epoch += 1;
        for Track {
            key,
            steps,
            found_at,
            ..
        } in &mut self.tracks
        {
            for step in &mut steps[*found_at..] {
                if let Event::Op(owner, op) = &mut step.event {
                    change(key, owner, op);
                }
            }
        }
    }

    /// Takes out all of an owner's steps. The owner cannot be used again.
    pub fn withdraw(&mut self, owner: Owner) {
        if self.withdrawn.insert(owner) {
            self.journal.push(Entry::Withdrew(owner));
            self.epoch += 1;
        }
    }

    /// Takes out some steps on one key.
    pub fn cancel(&mut self, key: &Key, unwanted: impl Fn(Owner, &Op) -> bool) {
        let times: Vec<_> = self
            .standing(key)
            .filter(|(_, owner, op)| unwanted(*owner, op))
            .map(|s| s.0)
            .collect();
        times.into_iter().for_each(|time| self.cancel_step(time));
    }

    fn cancel_step(&mut self, time: u32) {
        self.cancelled.insert(time);
        self.journal.push(Entry::Cancelled(time));
        self.epoch += 1;
    }

    /// Takes again those of the owners' steps whose effect was wiped out from outside, as a login profile
    /// wipes PATH. A value that the user changed to another is theirs, and stays.
    pub fn reassert(&mut self, wanted: impl Fn(Owner) -> bool) {
        for index in 0..self.tracks.len() {
            let track = &self.tracks[index];
            let Some(found) = self.edited_outside(track) else {
                continue;
            };
            let lost = |op: &Op| match (op, &found) {
                (Op::Set(_) | Op::Add { .. }, None) => true,
                (Op::Add { entries, .. }, Some(now)) => entries
                    .iter()
                    .any(|entry| split(now, &entries.separator).all(|present| present != entry)),
                _ => false,
            };
            let key = track.key.clone();
            // What a later module overwrote or removed was not lost.
            let standing: Vec<_> = self.standing(&key).collect();
            let from = standing
                .iter()
                .rposition(|(.., op)| matches!(op, Op::Set(_) | Op::Unset))
                .unwrap_or(0);
            let Some(first) = standing[from..]
                .iter()
                .position(|(_, owner, op)| wanted(*owner) && lost(op))
            else {
                continue;
            };
            let again = standing[from + first..].iter().filter(|(time, owner, op)| {
                *time < track.steps[track.found_at].time
                    && (wanted(*owner) && lost(op) || matches!(op, Op::Remove(_)))
            });
            let again: Vec<_> = again
                .map(|&(time, owner, op)| (time, owner, op.clone()))
                .collect();
            for (time, owner, op) in again {
                self.cancel_step(time);
                self.apply(owner, &key, op);
            }
        }
    }

    /// The present value, if anything but modules has had a hand in it since a module first did.
    fn edited_outside(&self, track: &Track) -> Option<Option<Value>> {
        let live = self.live(track);
        let edited = live
            .iter()
            .skip_while(|step| step.op().is_none())
            .any(|step| step.op().is_none());
        edited.then(|| history::value(&track.key, &live))
    }

    /// The operations on a key that still count, oldest first, each with its time.
    fn standing(&self, key: &Key) -> impl Iterator<Item = (u32, Owner, &Op)> {
        let steps = self
            .by_key
            .get(key)
            .map_or(&[][..], |&track| &self.tracks[track].steps);
        let live = steps.iter().filter(|step| !self.is_dropped(step));
        live.filter_map(|step| step.op().map(|(owner, op)| (step.time, owner, op)))
    }

    pub fn ops(&self, key: &Key) -> impl Iterator<Item = (Owner, &Op)> {
        self.standing(key).map(|(_, owner, op)| (owner, op))
    }

    /// Those on all keys, oldest first.
    pub fn all_ops(&self) -> Vec<(Owner, &Key, &Op)> {
        let on = |key| {
            self.standing(key)
                .map(move |(time, owner, op)| (time, (owner, key, op)))
        };
        let mut all: Vec<_> = self
            .tracks
            .iter()
            .map(|track| &track.key)
            .flat_map(on)
            .collect();
        all.sort_by_key(|(time, _)| *time);
        all.into_iter().map(|(_, step)| step).collect()
    }

    fn is_dropped(&self, step: &Step) -> bool {
        step.op().is_some_and(|(owner, _)| {
            self.withdrawn.contains(&owner) || self.cancelled.contains(&step.time)
        })
    }

    fn is_touched(&self, track: &Track) -> bool {
        track.steps.len() > track.found_at + 1
            || self.epoch > 0 && track.steps.iter().any(|step| self.is_dropped(step))
    }

    fn live(&self, track: &Track) -> Vec<Step> {
        history::without(&track.key, &track.steps, |step| self.is_dropped(step))
    }

    fn value(&self, track: &Track) -> Option<Value> {
        let mut memo = track.memo.borrow_mut();
        match &*memo {
            Some((epoch, steps, value)) if (*epoch, *steps) == (self.epoch, track.steps.len()) => {
                value.clone()
            }
            _ => {
                let any_dropped =
                    self.epoch > 0 && track.steps.iter().any(|step| self.is_dropped(step));
                let steps = if any_dropped {
                    Cow::Owned(self.live(track))
                } else {
                    Cow::Borrowed(&track.steps)
                };
                memo.insert((
                    self.epoch,
                    track.steps.len(),
                    history::value(&track.key, &steps),
                ))
                .2
                .clone()
            }
        }
    }

    pub fn get(&self, key: &Key) -> Option<Value> {
        match self.by_key.get(key) {
            Some(&track) => self.value(&self.tracks[track]),
            None => self
                .start
                .get(key.name())
                .filter(|_| key.kind() == Kind::Variable)
                .cloned(),
        }
    }

    pub fn variable(&self, name: &str) -> Option<Value> {
        Key::new(Kind::Variable, name)
            .map_or_else(|_| self.start.get(name).cloned(), |key| self.get(&key))
    }

    /// All the variables as they stand.
    pub fn environment(&self) -> Environment {
        self.start.with(&self.changes(false))
    }

    pub fn mark(&self) -> Mark {
        Mark(self.journal.len())
    }

    pub fn roll_back(&mut self, mark: Mark) {
        self.epoch += 1;
        for entry in self.journal.drain(mark.0..).rev() {
            match entry {
                Entry::Pushed(track) => drop(self.tracks[track].steps.pop()),
                Entry::Withdrew(owner) => drop(self.withdrawn.remove(&owner)),
                Entry::Cancelled(time) => drop(self.cancelled.remove(&time)),
            }
        }
    }

    /// What the shell must change. Aliases cannot be seen, so any that were touched are given again,
    /// and with `all_definitions` the rest too.
    pub fn changes(&self, all_definitions: bool) -> Vec<Change> {
        let change = |track: &Track| {
            let unseen = track.key.kind() != Kind::Variable;
            let value =
                (self.is_touched(track) || unseen && all_definitions).then(|| self.value(track))?;
            let differs = unseen || value.as_ref() != self.start.get(track.key.name());
            differs.then(|| Change {
                key: track.key.clone(),
                value,
            })
        };
        self.tracks.iter().filter_map(change).collect()
    }

    /// Empties the ledger into the histories to store: those on which something can still be taken back.
    pub fn close(&mut self) -> Vec<(Key, Vec<Step>)> {
        self.by_key.clear();
        let mut histories = Vec::with_capacity(self.tracks.len());
        for mut track in std::mem::take(&mut self.tracks) {
            let steps = if self.is_touched(&track) {
                self.live(&track)
            } else {
                track.steps.pop();
                track.steps
            };
            if steps.iter().any(|step| {
                step.op()
                    .is_some_and(|(_, op)| !matches!(op, Op::Seed { .. }))
            }) {
                histories.push((track.key, steps));
            }
        }
        histories
    }
}
