//! What a dry run reports: the modules that would go and come, and the values that would change.

use std::collections::HashSet;
use std::rc::Rc;

use crate::engine::Outcome;
use crate::env::{Change, Key, Value};
use crate::ops::context::Context;
use crate::state::{self, Loaded};

/// The variables in which the loaded modules are listed.
const MODULE_LISTS: [&str; 2] = ["LOADEDMODULES", "_LMFILES_"];

/// What a change would do to the shell.
pub struct Preview {
    pub unloaded: Vec<String>,
    pub loaded: Vec<String>,
    pub values: Vec<(Key, NewValue)>,
    /// The modules' own shell code.
    pub code: String,
}

/// What would become of one variable, alias or function.
pub enum NewValue {
    Unset,
    Set(String),
    /// A search path would lose and gain these entries.
    Edited {
        removed: Vec<String>,
        added: Vec<String>,
    },
}

/// Compares the outcome of a change with the shell as it is.
pub fn preview(cx: &Context, outcome: &Outcome) -> Preview {
    let before = cx.state().unwrap_or_default().active;
    let after = &outcome.state.active;
    let difference = &outcome.difference;

    let mut values = Vec::new();
    for change in &difference.changes {
        if !is_bookkeeping(change.key.name()) {
            values.push((change.key.clone(), new_value(cx, change)));
        }
    }
    let code = [difference.before.as_bytes(), difference.after.as_bytes()].concat();
    Preview {
        unloaded: modules_only_in(&before, after),
        loaded: modules_only_in(after, &before),
        values,
        code: String::from_utf8_lossy(&code).into_owned(),
    }
}

fn is_bookkeeping(name: &str) -> bool {
    name.starts_with(state::PREFIX) || MODULE_LISTS.contains(&name)
}

fn new_value(cx: &Context, change: &Change) -> NewValue {
    let Some(new) = &change.value else {
        return NewValue::Unset;
    };
    let name = change.key.name();
    match cx.env().get(name) {
        Some(old) if name.ends_with("PATH") && change.key.is_variable(name) => NewValue::Edited {
            removed: entries_only_in(old, new),
            added: entries_only_in(new, old),
        },
        _ => NewValue::Set(new.to_string()),
    }
}

fn modules_only_in(these: &[Rc<Loaded>], others: &[Rc<Loaded>]) -> Vec<String> {
    these
        .iter()
        .filter(|module| others.iter().all(|other| other.file != module.file))
        .map(|module| module.id.to_string())
        .collect()
}

fn entries_only_in(list: &Value, other_list: &Value) -> Vec<String> {
    let other_list = other_list.to_string();
    let others: HashSet<&str> = other_list.split(':').collect();
    list.to_string()
        .split(':')
        .filter(|entry| !others.contains(entry))
        .map(String::from)
        .collect()
}
