//! Works out what a list was before an older tool's modules changed it.

use foldhash::{HashMap, HashSet};

use super::OlderTool;
use crate::env::{Entries, Environment, Key, Op, Owner, split};

/// The operation that takes the modules' entries out of a list, as far as the tools kept records.
pub fn undoing_additions(
    env: &Environment,
    key: &Key,
    steps: &[(Owner, Op)],
    tools: &[&dyn OlderTool],
) -> Op {
    let ops = steps.iter().map(|(_, op)| op);
    let additions = ops.filter(|op| matches!(op, Op::Add { .. }));
    let additions: Vec<_> = additions.filter_map(Op::entries).collect();
    let separator = match additions.first() {
        Some(entries) => entries.separator.clone(),
        None => ":".into(),
    };
    let added: Vec<_> = additions.iter().copied().flat_map(Entries::iter).collect();
    let mut times_added: HashMap<&[u8], usize> = HashMap::default();
    for entry in &added {
        *times_added.entry(entry).or_default() += 1;
    }

    // An entry that is counted more often than modules added it was the user's too.
    let is_users_too = |entry: &[u8]| {
        let counted = |tool: &&dyn OlderTool| tool.reference_count(env, key.name(), entry);
        tools.iter().find_map(counted).unwrap_or(1) > times_added[entry]
    };
    let mut from_modules = added.clone();
    from_modules.retain(|entry| !is_users_too(entry));

    let known: HashSet<&[u8]> = from_modules.iter().copied().collect();
    let is_all_from_modules = env.get(key.name()).is_some_and(|value| {
        split(value, &separator).all(|entry| entry.is_empty() || known.contains(entry))
    });
    // An unset MODULEPATH would stand for the default one.
    if is_all_from_modules && !key.is_variable("MODULEPATH") {
        return Op::Unset;
    }
    Op::Remove(Entries {
        joined: from_modules.join(&*separator).into(),
        separator,
    })
}
