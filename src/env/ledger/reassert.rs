//! Puts back the effects of modules that were wiped out from outside, as a login script wipes PATH.

use super::Ledger;
use super::track::{Standing, Track};
use crate::env::history::{self, Owner, Step};
use crate::env::{Op, Value, split};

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
        for index in 0..self.tracks.len() {
            for repeat in self.steps_to_repeat(&self.tracks[index], &is_wanted) {
                let key = self.tracks[index].key.clone();
                self.cancel_step(repeat.time);
                self.apply(repeat.owner, &key, repeat.op);
            }
        }
    }

    fn steps_to_repeat(&self, track: &Track, is_wanted: &dyn Fn(Owner) -> bool) -> Vec<Repeat> {
        let live = track.live_steps(&self.dropped);
        if !is_edited_from_outside(&live) {
            return Vec::new();
        }
        let value = history::value(&track.key, &live);
        let is_lost = |step: &Standing| is_wanted(step.owner) && has_lost_effect(step.op, &value);

        // What a later module overwrote or unset was not lost.
        let standing: Vec<_> = track.standing(&self.dropped).collect();
        let replaces_all = |step: &Standing| matches!(step.op, Op::Set(_) | Op::Unset);
        let start = standing.iter().rposition(replaces_all).unwrap_or(0);

        let command_started = track.steps[track.found_at].time;
        let mut repeats = Vec::new();
        for step in standing[start..].iter().skip_while(|step| !is_lost(step)) {
            // A removal is repeated too, or else an entry that it removed would come back.
            let is_needed = is_lost(step) || matches!(step.op, Op::Remove(_));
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

/// Whether a value has come from outside since the first operation.
fn is_edited_from_outside(steps: &[Step]) -> bool {
    let mut from_first_op = steps.iter().skip_while(|step| step.is_outside());
    from_first_op.any(Step::is_outside)
}

/// Whether the key's present value lacks what the operation gave it.
fn has_lost_effect(op: &Op, value: &Option<Value>) -> bool {
    match (op, value) {
        (Op::Set(_) | Op::Add { .. }, None) => true,
        (Op::Add { entries, .. }, Some(list)) => {
            let is_present = |entry| split(list, &entries.separator).any(|found| found == entry);
            !entries.iter().all(is_present)
        }
        _ => false,
    }
}
