//! Reads values, operations and the difference for the shell from a ledger.

use super::Ledger;
use super::track::{Standing, Track};
use crate::env::{Change, Environment, Event, Key, Kind, Op, Owner, Step, Value, history, split};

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
            None => history::value(key, self.packed_steps(key)),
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
    pub fn times_added(&mut self, key: &Key, entry: &[u8], separator: &[u8]) -> usize {
        self.unpack();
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
        let packed = self.packed.iter().flatten();
        let packed = packed.map(|(key, steps)| (key, &steps[..]));
        let tracks = self.tracks.iter();
        let in_tracks = tracks.map(|track| (&track.key, self.steps_in(track)));
        let mut all = Vec::new();
        for (key, steps) in packed.chain(in_tracks) {
            for standing in self.dropped.standing(steps) {
                all.push((key, standing));
            }
        }
        all.sort_by_key(|(_, standing)| standing.time);
        all.into_iter()
            .map(|(key, standing)| (standing.owner, key, standing.op))
            .collect()
    }

    /// What the shell must change to agree with the ledger.
    pub fn difference(&self, definitions: Definitions) -> Vec<Change> {
        let mut changes = Vec::new();
        if definitions == Definitions::All {
            changes.extend(self.packed_definitions());
        }
        let tracks = self.tracks.iter();
        changes.extend(tracks.filter_map(|track| self.change_for(track, definitions)));
        changes
    }

    /// The aliases, functions and completions that have no track, since they are still packed.
    fn packed_definitions(&self) -> impl Iterator<Item = Change> {
        let histories = self.packed.iter().flatten();
        let definitions = histories.filter(|(key, _)| key.kind() != Kind::Variable);
        definitions.map(|(key, steps)| Change {
            key: key.clone(),
            value: history::value(key, steps),
        })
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
        let in_track = self
            .track(key)
            .map_or(&[][..], |track| self.steps_in(track));
        let packed = self.dropped.standing(self.packed_steps(key));
        packed.chain(self.dropped.standing(in_track))
    }

    /// A track's steps, without any that only stand in for packed ones.
    fn steps_in<'a>(&self, track: &'a Track) -> &'a [Step] {
        match self.packed {
            Some(_) => &track.steps[track.found_at..],
            None => &track.steps,
        }
    }

    fn packed_steps(&self, key: &Key) -> &[Step] {
        self.packed.as_ref().map_or(&[], |stored| stored.of(key))
    }

    fn track(&self, key: &Key) -> Option<&Track> {
        self.by_key.get(key).map(|&index| &self.tracks[index])
    }
}
