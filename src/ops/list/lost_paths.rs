//! Notices that something outside rmod has dropped the path entries of loaded modules.

use foldhash::HashSet;

use crate::diagnostic::{Cause, abridged};
use crate::env::{Contents, Environment, Key, Kind, Ledger, Op, Owner, Step};
use crate::ops::context::Context;
use crate::state::State;

/// Some modules count as loaded, but the shell lacks entries that they added.
#[derive(Debug, thiserror::Error)]
#[error(
    "this shell has lost entries of {} that came from {}",
    abridged(variables),
    abridged(modules)
)]
struct LostPaths {
    variables: Vec<String>,
    modules: Vec<String>,
}

impl Cause for LostPaths {
    fn hint(&self) -> Option<String> {
        Some("`module refresh` puts them back".to_owned())
    }
}

/// Warns if `refresh` would put entries back, as it would after a virtual environment's
/// `deactivate` or a login profile.
pub fn warn_of_lost_paths(cx: &Context) {
    let env = cx.env();
    let Ok(mut state) = State::read(env) else {
        return;
    };
    // An older tool may have unloaded a module since the state was written.
    let listed: HashSet<&str> = env
        .text("LOADEDMODULES")
        .unwrap_or_default()
        .split(':')
        .collect();
    state
        .active
        .retain(|module| listed.contains(module.listed_name()));
    state
        .histories
        .retain(|(key, steps)| !absent_entries(env, key, steps).is_empty());
    if state.histories.is_empty() {
        return;
    }

    // An entry may be absent because a later module has removed it. The ledger knows which.
    let mut ledger = Ledger::open(env.clone(), state.histories.clone());
    ledger.reassert(|_| true);
    let loaded: HashSet<_> = state.active.iter().map(|module| module.owner).collect();
    let mut variables = Vec::new();
    let mut owners = HashSet::default();
    for (key, steps) in &state.histories {
        let mended = ledger.get(key).unwrap_or_default();
        let mut mended = Contents::of(&mended);
        let mut lost = absent_entries(env, key, steps);
        lost.retain(|absent| {
            loaded.contains(&absent.owner) && mended.has(absent.entry, absent.separator)
        });
        if !lost.is_empty() {
            variables.push(key.name().to_owned());
            owners.extend(lost.iter().map(|absent| absent.owner));
        }
    }
    state.active.retain(|module| owners.contains(&module.owner));
    if !variables.is_empty() {
        let modules = state.active.iter().map(|module| module.id.to_string());
        let modules = modules.collect();
        cx.warn(LostPaths { variables, modules });
    }
}

/// An entry that was added to a list, and is not in it now.
struct Absent<'a> {
    owner: Owner,
    entry: &'a [u8],
    separator: &'a [u8],
}

fn absent_entries<'a>(env: &Environment, key: &Key, steps: &'a [Step]) -> Vec<Absent<'a>> {
    let mut absent = Vec::new();
    if key.kind() != Kind::Variable {
        return absent;
    }
    let value: &[u8] = env.get(key.name()).map_or(&[], |value| value);
    let mut present = Contents::of(value);
    for (owner, op) in steps.iter().filter_map(Step::op) {
        let Op::Add { entries, .. } = op else {
            continue;
        };
        let separator = &entries.separator;
        let missing = entries
            .iter()
            .filter(|entry| !present.has(entry, separator));
        absent.extend(missing.map(|entry| Absent {
            owner,
            entry,
            separator,
        }));
    }
    absent
}
