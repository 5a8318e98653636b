//! Checks that a script's steps mean the same in YAML, which has a fixed order for them.

use std::rc::Rc;

use bstr::ByteSlice;
use foldhash::HashMap;

use super::probe::Probe;
use crate::author::Reason;
use crate::author::placeholder::IF_DIRECTORY;
use crate::catalog::Catalog;
use crate::env::{Change, Definitions, Environment, Key, Kind, Ledger, Op, Owner};
use crate::modulefile::{Bond, Directive};
use crate::name::{Fit, ModuleId, Request};

/// Every module that the steps require.
pub fn needs(steps: &[Directive]) -> impl Iterator<Item = &Request> {
    steps.iter().flat_map(|step| match step {
        Directive::Require(needed, _) => &*needed.any_of,
        _ => &[],
    })
}

fn conflicts(steps: &[Directive]) -> impl Iterator<Item = &Request> {
    steps.iter().flat_map(|step| match step {
        Directive::Conflict(conflict) => &*conflict.any_of,
        _ => &[],
    })
}

fn edits(steps: &[Directive]) -> impl Iterator<Item = (&Key, &Op)> {
    steps.iter().filter_map(|step| match step {
        Directive::Edit(key, op) => Some((key, op)),
        _ => None,
    })
}

/// YAML loads its dependencies first. They would not see, or win over, what the script did before.
pub fn check_order(load: &Probe) -> Result<(), Reason> {
    let is_load =
        |step: &Directive| matches!(step, Directive::Require(_, bond) if *bond != Bond::Prereq);
    let Some(last_load) = load.directives.iter().rposition(is_load) else {
        return Ok(());
    };
    if load.first_read.is_some_and(|first| first <= last_load) {
        return Err(Reason::ReadsBeforeLoading);
    }
    if let Some((key, _)) = edits(&load.directives[..last_load]).next() {
        let name = key.to_string();
        return Err(Reason::ChangesBeforeLoading { name });
    }
    Ok(())
}

/// A script's conflict may be only with what was loaded before it, and YAML's holds for good.
pub fn check_conflicts(catalog: &Catalog, steps: &[Directive]) -> Result<(), Reason> {
    for conflict in conflicts(steps) {
        let is_excluded = |needed: &Request| {
            let id = ModuleId::from_full(needed.path());
            conflict.fit(&id, catalog.settings().dialect.order) != Fit::No
        };
        if needs(steps).any(is_excluded) {
            let module = conflict.to_string();
            return Err(Reason::ConflictsWithDependency { module });
        }
    }
    Ok(())
}

/// YAML tests one entry at a time, and does not expand `~` in it. It sets a variable once, so it
/// cannot fall back on an earlier value where a directory is missing.
pub fn check_directory_tests(steps: &[Directive]) -> Result<(), Reason> {
    let tested_home = format!("{IF_DIRECTORY}~");
    let mut edit_counts: HashMap<&Key, usize> = HashMap::default();
    for (key, _) in edits(steps) {
        *edit_counts.entry(key).or_default() += 1;
    }
    for (key, op) in edits(steps) {
        let (value, is_alone) = match op {
            Op::Set(value) => (value, edit_counts[key] == 1),
            Op::Add { entries, .. } => (&entries.joined, entries.iter().count() == 1),
            _ => continue,
        };
        if value.contains_str(IF_DIRECTORY) && !is_alone || value.contains_str(&tested_home) {
            let name = key.to_string();
            return Err(Reason::ComplexDirectoryTest { name });
        }
    }
    Ok(())
}

/// Compares two lists of steps on a shell that lacks their variables, and on one that has them.
pub fn check_same_changes(script: &[Directive], yaml: &[Directive]) -> Result<(), Reason> {
    for start in [None, Some("/before")] {
        let expected = changes(script, start);
        let found = changes(yaml, start);
        let lost = first_only_in(&expected, &found);
        let gained = first_only_in(&found, &expected);
        if let Some(change) = lost.or(gained) {
            let name = change.key.to_string();
            return Err(Reason::OrderMatters { name });
        }
    }
    Ok(())
}

fn first_only_in<'a>(changes: &'a [Change], others: &[Change]) -> Option<&'a Change> {
    let others: HashMap<_, _> = others.iter().map(|other| (&other.key, other)).collect();
    changes
        .iter()
        .find(|change| others.get(&change.key) != Some(change))
}

/// What the steps do to a shell in which each of their variables has the value `start`, and every
/// directory exists.
fn changes(steps: &[Directive], start: Option<&str>) -> Vec<Change> {
    let mut env = Environment::default();
    for (key, _) in edits(steps) {
        if key.kind() == Kind::Variable {
            env.set(key.name(), start.map(Into::into));
        }
    }
    let mut ledger = Ledger::open(Rc::new(env), Vec::new());
    for (key, op) in edits(steps) {
        ledger.apply(Owner(1), key, without_directory_test(op));
    }
    ledger.difference(Definitions::All)
}

fn without_directory_test(op: &Op) -> Op {
    let mut op = op.clone();
    let value = match &mut op {
        Op::Set(value) => value,
        Op::Add { entries, .. } => &mut entries.joined,
        _ => return op,
    };
    *value = value.replace(IF_DIRECTORY, "").into();
    op
}
