//! The record of what each module did to each variable and alias.
//!
//! Within one command the ledger only grows. A step that is taken back is only marked as dropped,
//! and values are worked out when they are read. So a savepoint is a length, and loading a module
//! costs the same however many are loaded.
//!
//! This file has the ways of changing the ledger, and `read` has the ways of reading it. `packed`
//! lets it add to histories that it has not unpacked.

mod packed;
mod read;
mod reassert;
mod track;

use std::rc::Rc;

use foldhash::HashMap;

use super::history::{self, Event, Owner, Step};
use super::stored::AFTER_ARCHIVE;
use super::{Environment, Histories, Key, Kind, Op};
pub use read::Definitions;
use track::{Dropped, Track};

/// The histories of all the keys that modules have changed, open for one command.
pub struct Ledger {
    /// The variables as the command found them.
    start: Rc<Environment>,
    /// The stored histories, for as long as they stay packed. Until then no step is dropped, and
    /// only the keys that this command has changed have tracks.
    packed: Option<Histories>,
    tracks: Vec<Track>,
    /// The index of each key's track.
    by_key: HashMap<Key, usize>,
    dropped: Dropped,
    /// The tracks that may have been edited from outside, once `reassert` has looked for them.
    edited: Option<Vec<usize>>,
    /// What this command has done, so that it can be rolled back.
    journal: Vec<JournalEntry>,
    /// The time of the latest step.
    clock: u32,
}

enum JournalEntry {
    Pushed { track: usize },
    Withdrew { owner: Owner },
    Cancelled { time: u32 },
}

/// A savepoint, to which [`Ledger::roll_back`] returns.
#[derive(Clone, Copy)]
pub struct Mark(usize);

impl Ledger {
    /// Opens the ledger for a command. `stored` is what [`Ledger::close`] gave the last command.
    pub fn open(start: Rc<Environment>, stored: impl Into<Histories>) -> Self {
        let stored = stored.into();
        let mut ledger = Ledger {
            start,
            packed: None,
            tracks: Vec::new(),
            by_key: HashMap::default(),
            dropped: Dropped::default(),
            edited: None,
            journal: Vec::new(),
            clock: AFTER_ARCHIVE,
        };
        if let Some((_, addition)) = stored.as_packed()
            && addition.steps.is_empty()
        {
            ledger.packed = Some(stored);
        } else {
            let last_steps = stored.iter().filter_map(|(_, steps)| steps.last());
            ledger.clock = last_steps.map(|step| step.time).max().unwrap_or(0);
            ledger.take_in(stored);
        }
        ledger
    }

    /// Applies an operation that can be taken back.
    pub fn apply(&mut self, owner: Owner, key: &Key, op: Op) {
        self.push(key, Event::Op(owner, op));
    }

    /// Applies an operation that nothing takes back, as if the user had made the change by hand.
    pub fn impose(&mut self, key: &Key, op: Op) {
        // The value is noted first, so that the effect of dropping a step is not taken for an edit.
        self.push(key, Event::Outside(self.get(key)));

        // The operation stays only long enough to learn the value that it gives.
        let track = self.push(key, Event::Op(Owner::USER, op));
        let steps = &mut self.tracks[track].steps;
        let value = history::value(key, steps);
        let last = steps.len() - 1;
        steps[last].event = Event::Outside(value);
        self.edited = None;
    }

    /// Goes on as if the command had found a key with this operation applied to it. It is for a
    /// takeover, before any other step on the key and before any savepoint.
    pub fn presume(&mut self, key: &Key, op: Op) {
        let length = self.journal.len();
        let index = self.push(key, Event::Op(Owner::USER, op));
        self.journal.truncate(length);
        let track = &mut self.tracks[index];
        let value = history::value(key, &track.steps);
        track.steps.truncate(track.found_at + 1);
        track.steps[track.found_at].event = Event::Outside(value);
        self.dropped.forget_values();
        self.edited = None;
    }

    /// Lets `change` rewrite each operation that this command has applied. A roll-back removes
    /// later steps as usual, but does not undo the rewriting of earlier ones.
    pub fn amend(&mut self, change: impl Fn(&Key, &mut Owner, &mut Op)) {
        self.dropped.forget_values();
        for track in &mut self.tracks {
            for step in &mut track.steps[track.found_at..] {
                if let Event::Op(owner, op) = &mut step.event {
                    change(&track.key, owner, op);
                }
            }
        }
    }

    /// Drops all of an owner's steps. The owner cannot be used again.
    pub fn withdraw(&mut self, owner: Owner) {
        self.unpack();
        if self.dropped.owners.insert(owner) {
            self.journal.push(JournalEntry::Withdrew { owner });
            self.dropped.forget_values();
        }
    }

    /// Drops those operations on one key for which `is_unwanted` holds.
    pub fn cancel(&mut self, key: &Key, is_unwanted: impl Fn(Owner, &Op) -> bool) {
        self.unpack();
        let mut times = Vec::new();
        for standing in self.standing(key) {
            if is_unwanted(standing.owner, standing.op) {
                times.push(standing.time);
            }
        }
        for time in times {
            self.cancel_step(time);
        }
    }

    /// Makes a savepoint.
    pub fn mark(&self) -> Mark {
        Mark(self.journal.len())
    }

    /// Undoes all that has been applied or dropped since the savepoint.
    pub fn roll_back(&mut self, mark: Mark) {
        self.dropped.forget_values();
        for entry in self.journal.drain(mark.0..).rev() {
            match entry {
                JournalEntry::Pushed { track } => {
                    self.tracks[track].steps.pop();
                }
                JournalEntry::Withdrew { owner } => {
                    self.dropped.owners.remove(&owner);
                }
                JournalEntry::Cancelled { time } => {
                    self.dropped.times.remove(&time);
                }
            }
        }
    }

    /// Empties the ledger, and gives the histories to store for the next command. Those are the
    /// ones in which something can still be taken back.
    pub fn close(&mut self) -> Histories {
        if let Some(histories) = self.close_packed() {
            return histories;
        }
        self.unpack();
        self.by_key.clear();
        self.edited = None;
        let mut histories = Vec::with_capacity(self.tracks.len());
        for track in self.tracks.drain(..) {
            let (key, steps) = track.into_history(&self.dropped);
            if steps.iter().any(can_be_taken_back) {
                histories.push((key, steps));
            }
        }
        histories.into()
    }

    /// Starts a key's track from its stored steps, and gives its index.
    fn add_track(&mut self, key: Key, stored: Vec<Step>) -> usize {
        let found = match key.kind() {
            Kind::Variable => self.start.get(key.name()).cloned(),
            // A shell does not show its aliases, so they are taken to be as rmod left them.
            _ => history::value(&key, &stored),
        };
        let found = self.next_step(Event::Outside(found));
        let index = self.tracks.len();
        self.by_key.insert(key.clone(), index);
        self.tracks.push(Track::new(key, stored, found));
        index
    }

    /// Adds a step to a key's track, and gives the track's index.
    fn push(&mut self, key: &Key, event: Event) -> usize {
        let track = match self.by_key.get(key) {
            Some(&track) => track,
            None => self.start_track(key),
        };
        let step = self.next_step(event);
        self.tracks[track].steps.push(step);
        self.journal.push(JournalEntry::Pushed { track });
        track
    }

    fn next_step(&mut self, event: Event) -> Step {
        self.clock += 1;
        let time = self.clock;
        Step { time, event }
    }

    fn cancel_step(&mut self, time: u32) {
        self.dropped.times.insert(time);
        self.journal.push(JournalEntry::Cancelled { time });
        self.dropped.forget_values();
    }
}

fn can_be_taken_back(step: &Step) -> bool {
    match &step.event {
        Event::Outside(_) | Event::Op(_, Op::Seed { .. }) => false,
        Event::Op(..) => true,
    }
}
