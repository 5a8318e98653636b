//! Puts back the effects of modules that were wiped out from outside, as a login script wipes PATH.

use super::Ledger;
use super::track::{Standing, Track};
use crate::env::history::{self, Event, Owner, Step};
use crate::env::{Contents, Op};

/// An earlier step that is to be dropped and taken again.
struct Repeat {
    time: u32,
    owner: Owner,
    op: Op,
}

impl Ledger {
    /// Takes again those steps of the wanted owners whose effect has been lost. A value that the
    /// user has changed to another is theirs, and stays.
    pub fn reassert(&mut self, is_wanted: impl Fn(Owner) -> bool) {
        self.unpack();
        for index in self.edited_tracks() {
            for repeat in self.steps_to_repeat(&self.tracks[index], &is_wanted) {
                let key = self.tracks[index].key.clone();
                self.cancel_step(repeat.time);
                self.apply(repeat.owner, &key, repeat.op);
            }
        }
    }

    /// Only these can have lost anything. The answer is kept, since a command asks once for each
    /// loaded module that the user names.
    fn edited_tracks(&mut self) -> Vec<usize> {
        let is_edited = |index: &usize| may_be_edited(&self.tracks[*index]);
        let find = || (0..self.tracks.len()).filter(is_edited).collect();
        self.edited.get_or_insert_with(find).clone()
    }

    fn steps_to_repeat(&self, track: &Track, is_wanted: &dyn Fn(Owner) -> bool) -> Vec<Repeat> {
        let live = track.live_steps(&self.dropped);
        if !is_edited_from_outside(&live) {
            return Vec::new();
        }
        let value = history::value(&track.key, &live);
        let mut contents = value.as_deref().map(Contents::of);

        // What a later module overwrote or unset was not lost.
        let standing: Vec<_> = track.standing(&self.dropped).collect();
        let replaces_all = |step: &Standing| matches!(step.op, Op::Set(_) | Op::Unset);
        let start = standing.iter().rposition(replaces_all).unwrap_or(0);

        let command_started = track.steps[track.found_at].time;
        let mut repeats = Vec::new();
        let mut follows_a_loss = false;
        for step in &standing[start..] {
            let is_lost = has_lost_effect(step.op, contents.as_mut()) && is_wanted(step.owner);
            follows_a_loss |= is_lost;
            // A removal is repeated too, or else an entry that it removed would come back.
            let is_needed = is_lost || (follows_a_loss && matches!(step.op, Op::Remove(_)));
            if is_needed && step.time < command_started {
                repeats.push(Repeat {
                    time: step.time,
                    owner: step.owner,
                    op: step.op.clone(),
                });
            }
        }
        repeats
    }
}

/// If this is false, no operation that is added or dropped can make the track an edited one.
fn may_be_edited(track: &Track) -> bool {
    let stored = &track.steps[..track.found_at];
    let found = &track.steps[track.found_at];
    let own = &track.steps[track.found_at + 1..];
    let is_as_left = || found.event == Event::Outside(history::value(&track.key, stored));
    is_edited_from_outside(stored)
        || own.iter().any(Step::is_outside)
        || !(stored.is_empty() || is_as_left())
}

/// Whether a value has come from outside since the first operation.
fn is_edited_from_outside(steps: &[Step]) -> bool {
    let mut from_first_op = steps.iter().skip_while(|step| step.is_outside());
    from_first_op.any(Step::is_outside)
}

/// Whether the key's present value lacks what the operation gave it.
fn has_lost_effect<'a>(op: &'a Op, value: Option<&mut Contents<'a>>) -> bool {
    match (op, value) {
        (Op::Set(_) | Op::Add { .. }, None) => true,
        (Op::Add { entries, .. }, Some(list)) => !entries
            .iter()
            .all(|entry| list.has(entry, &entries.separator)),
        _ => false,
    }
}
