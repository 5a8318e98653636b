//! Reads values, operations and the difference for the shell from a ledger.

use super::Ledger;
use super::track::{Standing, Track};
use crate::env::{Change, Environment, Event, Key, Kind, Op, Owner, Value, split};

/// Which aliases, functions and completions a difference holds. rmod cannot see those that a shell
/// has, so it cannot leave out the ones that are right already.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Definitions {
    /// Those that this command has touched.
    Touched,
    /// All that the loaded modules have made, for a shell that may have inherited none of them.
    All,
}

impl Ledger {
    /// The value of a key as it stands.
    pub fn get(&self, key: &Key) -> Option<Value> {
        match self.track(key) {
            Some(track) => track.value(&self.dropped),
            None if key.kind() == Kind::Variable => self.start.get(key.name()).cloned(),
            None => None,
        }
    }

    /// The value of a variable as it stands, even if its name is one that no module could set.
    pub fn variable(&self, name: &str) -> Option<Value> {
        match Key::new(Kind::Variable, name) {
            Ok(key) => self.get(&key),
            Err(_) => self.start.get(name).cloned(),
        }
    }

    /// All the variables as they stand.
    pub fn environment(&self) -> Environment {
        self.start.with(&self.difference(Definitions::Touched))
    }

    /// The operations on a key that have not been dropped, oldest first.
    pub fn ops(&self, key: &Key) -> impl Iterator<Item = (Owner, &Op)> {
        self.standing(key)
            .map(|standing| (standing.owner, standing.op))
    }

    /// How often an entry has been put into a list since it was last absent. A value from outside,
    /// or one that was set whole, counts once.
    pub fn times_added(&self, key: &Key, entry: &[u8], separator: &[u8]) -> usize {
        let copies = |list: &[u8]| split(list, separator).filter(|own| *own == entry).count();
        let Some(track) = self.track(key) else {
            return self.get(key).map_or(0, |value| copies(&value).min(1));
        };
        let mut count = 0;
        for step in track.live_steps(&self.dropped) {
            count = match &step.event {
                Event::Outside(Some(value)) if copies(value) > 0 => count.max(1),
                Event::Outside(_) | Event::Op(_, Op::Unset) => 0,
                Event::Op(_, Op::Set(value)) => copies(value).min(1),
                Event::Op(_, Op::Add { entries, .. }) => count + copies(&entries.joined),
                Event::Op(_, Op::Remove(entries)) if copies(&entries.joined) > 0 => 0,
                Event::Op(..) => count,
            };
        }
        count
    }

    /// The operations on all keys that have not been dropped, oldest first.
    pub fn all_ops(&self) -> Vec<(Owner, &Key, &Op)> {
        let mut all = Vec::new();
        for track in &self.tracks {
            for standing in track.standing(&self.dropped) {
                all.push((&track.key, standing));
            }
        }
        all.sort_by_key(|(_, standing)| standing.time);
        all.into_iter()
            .map(|(key, standing)| (standing.owner, key, standing.op))
            .collect()
    }

    /// What the shell must change to agree with the ledger.
    pub fn difference(&self, definitions: Definitions) -> Vec<Change> {
        let tracks = self.tracks.iter();
        tracks
            .filter_map(|track| self.change_for(track, definitions))
            .collect()
    }

    fn change_for(&self, track: &Track, definitions: Definitions) -> Option<Change> {
        let is_variable = track.key.kind() == Kind::Variable;
        let is_given_anyway = !is_variable && definitions == Definitions::All;
        if !is_given_anyway && !track.is_touched(&self.dropped) {
            return None;
        }
        let value = track.value(&self.dropped);
        if is_variable && value.as_ref() == self.start.get(track.key.name()) {
            return None;
        }
        let key = track.key.clone();
        Some(Change { key, value })
    }

    pub(super) fn standing(&self, key: &Key) -> impl Iterator<Item = Standing<'_>> {
        let track = self.track(key).into_iter();
        track.flat_map(|track| track.standing(&self.dropped))
    }

    fn track(&self, key: &Key) -> Option<&Track> {
        self.by_key.get(key).map(|&index| &self.tracks[index])
    }
}
