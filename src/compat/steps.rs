//! What both older tools' records are worked out from, during a trial: the steps of the ledger.

use std::collections::BTreeMap;

use crate::env::{IfPresent, Key, Op, Owner, Step, Value, history, split};
use crate::state::{Loaded, State};

/// The changes that a module has made, oldest first.
pub fn steps_of<'s>(state: &'s State, module: &Loaded) -> Vec<(&'s Key, &'s Op)> {
    let mut steps = Vec::new();
    for (key, history) in &state.histories {
        for step in history {
            if let Some((owner, op)) = step.op()
                && owner == module.owner
            {
                steps.push((step.time, key, op));
            }
        }
    }
    steps.sort_by_key(|(time, ..)| *time);
    steps.into_iter().map(|(_, key, op)| (key, op)).collect()
}

/// How many hold each entry, among the modules and the user. Both tools assume a count of one.
pub fn reference_counts<'s>(key: &Key, steps: &'s [Step]) -> BTreeMap<&'s [u8], i64> {
    let is_modules = |step: &Step| step.op().is_some_and(|(owner, _)| owner != Owner::USER);
    let users_value = history::value(key, &history::without(key, steps, is_modules));

    let mut counts = BTreeMap::new();
    for (owner, op) in steps.iter().filter_map(Step::op) {
        let Op::Add {
            entries,
            if_present,
            ..
        } = op
        else {
            continue;
        };
        if owner == Owner::USER || *if_present == IfPresent::Repeat {
            continue;
        }
        for entry in entries.iter() {
            let holds_it = |list: &Value| split(list, &entries.separator).any(|own| own == entry);
            let users_share = || i64::from(users_value.as_ref().is_some_and(holds_it));
            *counts.entry(entry).or_insert_with(users_share) += 1;
        }
    }
    counts.retain(|_, count| *count > 1);
    counts
}
