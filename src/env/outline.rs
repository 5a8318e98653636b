//! As much of a list's history as a command needs in order to add to it.

use super::{History, Key, Kind, Op, Step, Value, list};

/// Stands in for the history of a list such as PATH, which may have hundreds of steps.
#[derive(Clone)]
pub struct Outline {
    /// The key, and those of its steps that have a say in what later ones do.
    pub abridged: History,
    /// A checksum of the value that the whole history gives, or `None` if that is unset.
    pub checksum: Option<u32>,
    /// The last step is a value from outside, whose place the next such value would take.
    pub ends_from_outside: bool,
}

impl Outline {
    /// The outline of a history that gives `value`. Only a variable that is a list has one.
    pub fn of(key: &Key, steps: &[Step], value: impl FnOnce() -> Option<Value>) -> Option<Self> {
        let is_on_list = |step: &Step| {
            step.op()
                .is_some_and(|(_, op)| !matches!(op, Op::Set(_) | Op::Unset))
        };
        if key.kind() != Kind::Variable || !steps.iter().any(is_on_list) {
            return None;
        }
        Some(Outline::of_list(key, steps, value()))
    }

    /// The outline of a history that is known to be a list's. `steps` may be abridged already.
    pub fn of_list(key: &Key, steps: &[Step], value: Option<Value>) -> Self {
        let is_kept = |step: &&Step| {
            is_kept_whole(key)
                || step
                    .op()
                    .is_some_and(|(_, op)| list::has_lasting_effect(op))
        };
        Outline {
            abridged: (key.clone(), steps.iter().filter(is_kept).cloned().collect()),
            checksum: checksum(value.as_ref()),
            ends_from_outside: steps.last().is_some_and(Step::is_outside),
        }
    }

    /// Whether the history gives this value, so that nothing has edited the variable since.
    pub fn gives(&self, value: Option<&Value>) -> bool {
        self.checksum == checksum(value)
    }

    /// The whole history, if no step has been left out.
    pub fn whole_history(&self) -> Option<&[Step]> {
        let (key, steps) = &self.abridged;
        is_kept_whole(key).then_some(steps)
    }
}

/// Nearly every command asks who has put what on MODULEPATH, and its history is short.
fn is_kept_whole(key: &Key) -> bool {
    key.is_variable("MODULEPATH")
}

fn checksum(value: Option<&Value>) -> Option<u32> {
    value.map(|value| libdeflater::crc32(value))
}
