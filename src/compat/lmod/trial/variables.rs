//! What Lmod keeps about single variables: reference counts, priorities and stacks.

use std::collections::BTreeMap;

use crate::compat::lmod::stacks;
use crate::compat::lmod::state::{PRIORITIES, REFERENCE_COUNTS};
use crate::compat::lmod::table::Shell;
use crate::compat::steps::reference_counts;
use crate::env::{End, Key, Kind, Op, Owner, Step, Value, history};

/// A number for each of some entries of a list.
type Numbers<'a> = BTreeMap<&'a [u8], i64>;

/// The names and values of all those records.
pub fn records(shell: &Shell) -> Vec<(String, Value)> {
    let mut records = Vec::new();
    for (key, steps) in &shell.state.histories {
        if key.kind() != Kind::Variable {
            continue;
        }
        let kinds = [
            (REFERENCE_COUNTS, pairs(reference_counts(key, steps))),
            (PRIORITIES, pairs(priorities(steps))),
            (stacks::PREFIX, stack(shell, key, steps)),
        ];
        for (prefix, value) in kinds {
            records.extend(value.map(|value| (format!("{prefix}{}", key.name()), value)));
        }
    }
    records
}

fn priorities(steps: &[Step]) -> Numbers<'_> {
    let mut priorities = Numbers::new();
    for (_, op) in steps.iter().filter_map(Step::op) {
        if let Op::Add {
            entries,
            end,
            priority,
            ..
        } = op
            && *priority != 0
        {
            let signed = match end {
                End::Front => -i64::from(*priority),
                End::Back => i64::from(*priority),
            };
            priorities.extend(entries.iter().map(|entry| (entry, signed)));
        }
    }
    priorities
}

/// `ENTRY:NUMBER` pairs. An entry that holds one of the two separators cannot be written.
fn pairs(numbers: Numbers) -> Option<Value> {
    let mut pairs = Vec::new();
    for (entry, number) in numbers {
        if !entry.contains(&b':') && !entry.contains(&b';') {
            pairs.push([entry, number.to_string().as_bytes()].join(&b':'));
        }
    }
    (!pairs.is_empty()).then(|| pairs.join(&b';').into())
}

fn stack(shell: &Shell, key: &Key, steps: &[Step]) -> Option<Value> {
    let pushes = |owner: Owner| {
        let mut modules = shell.state.active.iter();
        let module = modules.find(|module| module.owner == owner);
        // The file that stands in for a YAML file pushes every value.
        module.is_some_and(|module| {
            module.declared || module.traces.iter().any(|trace| trace.pushes(key.name()))
        })
    };
    let mut replaced = Vec::new();
    for (index, step) in steps.iter().enumerate() {
        if let Some((owner, Op::Set(_) | Op::Unset)) = step.op()
            && pushes(owner)
        {
            replaced.push(history::value(key, &steps[..index]));
        }
    }
    let present = shell.env.get(key.name());
    (!replaced.is_empty()).then(|| stacks::stack(shell.catalog, present, &replaced))
}
