//! What Environment Modules keeps about single variables: share counts, and `pushenv` stacks.

use super::stand_in;
use crate::compat::modules::state::{SHARE_COUNTS, STACK};
use crate::compat::steps::reference_counts;
use crate::env::{Key, Kind, Op, Step, Value, history};
use crate::state::State;

/// The names and values of all those records.
pub fn records(state: &State) -> Vec<(String, Value)> {
    let mut records = Vec::new();
    for (key, steps) in &state.histories {
        if key.kind() != Kind::Variable {
            continue;
        }
        let kinds = [
            (SHARE_COUNTS, share_counts(key, steps)),
            (STACK, stack(state, key, steps)),
        ];
        for (prefix, items) in kinds {
            if !items.is_empty() {
                records.push((format!("{prefix}{}", key.name()), items.join(&b':').into()));
            }
        }
    }
    records
}

/// `ENTRY:COUNT` for each entry that several hold. An entry with a colon cannot be written.
fn share_counts(key: &Key, steps: &[Step]) -> Vec<Vec<u8>> {
    let counts = reference_counts(key, steps).into_iter();
    let writable = counts.filter(|(entry, _)| !entry.contains(&b':'));
    let pairs = writable.map(|(entry, count)| [entry, count.to_string().as_bytes()].join(&b':'));
    pairs.collect()
}

/// `MODULE&VALUE` for each push, the newest first, and then `&VALUE` for what the first replaced.
fn stack(state: &State, key: &Key, steps: &[Step]) -> Vec<Vec<u8>> {
    let mut stack = Vec::new();
    for (index, step) in steps.iter().enumerate() {
        let Some((owner, Op::Set(value))) = step.op() else {
            continue;
        };
        let Some(module) = state.active.iter().find(|module| module.owner == owner) else {
            continue;
        };
        // A file that stands in for another pushes every value.
        let has_pushed = module.traces.iter().any(|trace| trace.pushes(key.name()));
        if !has_pushed && !stand_in::is_needed(module) {
            continue;
        }
        if stack.is_empty()
            && let Some(replaced) = history::value(key, &steps[..index])
        {
            stack.push([b"&", &*replaced].concat());
        }
        stack.push([module.id.full().as_bytes(), value].join(&b'&'));
    }
    stack.reverse();
    stack
}
