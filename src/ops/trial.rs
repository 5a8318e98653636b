//! A trial: rmod keeps the former tool's records up to date, so that the two can take turns.

use super::context::{Context, Execution};
use crate::collection::TrialCopy;
use crate::diagnostic::{Category, Cause, Result};
use crate::engine::{Notice, Outcome, Session};
use crate::env::{Change, Environment, Key, split};
use crate::state::State;

/// What a trial cannot hand over to Lmod.
#[derive(Debug, thiserror::Error)]
pub enum Warning {
    #[error("Lmod cannot read YAML, so it can unload {} but not load that again", .0.join(", "))]
    YamlInShell(Vec<String>),
    #[error("Lmod cannot read YAML, so its copy of {name} goes without {}", modules.join(", "))]
    YamlInCollection { name: String, modules: Vec<String> },
    #[error("Lmod gets no copy of {name}, because it cannot take a name that has a dot")]
    UnfitName { name: String },
}

impl Cause for Warning {
    fn category(&self) -> Category {
        Category::Refused
    }
}

/// During a trial, adds the former tool's records to what a command changes in the shell.
pub fn keep_up(cx: &Context, outcome: &mut Outcome) -> Result<()> {
    if !cx.settings().trial || cx.setup().execution != Execution::Real {
        return Ok(());
    }
    let changes = &mut outcome.difference.changes;
    let after = cx.env().with(changes);
    let tool = cx.setup().older_tools.former;
    for (name, value) in tool.variables(cx.catalog(), &outcome.state, &after)? {
        // The session has removed all of the tool's earlier records.
        changes.retain(|change| !change.key.is_variable(&name));
        if cx.env().get(&name) != Some(&value) {
            let key = Key::own(&name);
            let value = Some(value);
            changes.push(Change { key, value });
        }
    }

    let new_modules = new_yaml_modules(cx.env(), &outcome.state);
    if !new_modules.is_empty() {
        let warning = Warning::YamlInShell(new_modules);
        outcome.notices.push(Notice::Warning(warning.into()));
    }
    Ok(())
}

/// During a trial, the former tool's copy of a collection of the session's modules.
pub fn copy_of(cx: &Context, name: &str, session: &mut Session) -> Result<Option<TrialCopy>> {
    if !cx.settings().trial {
        return Ok(None);
    }
    let mut state = session.finish()?.state;
    let in_yaml = state.active.extract_if(.., |module| module.declared);
    let modules: Vec<_> = in_yaml.map(|module| module.id.to_string()).collect();

    let tool = cx.setup().older_tools.former;
    let copy = tool.collection(cx.catalog(), &state, name);
    let name = name.to_owned();
    if copy.is_none() {
        cx.warn(Warning::UnfitName { name });
    } else if !modules.is_empty() {
        cx.warn(Warning::YamlInCollection { name, modules });
    }
    Ok(copy)
}

fn new_yaml_modules(before: &Environment, state: &State) -> Vec<String> {
    let listed = before.text("LOADEDMODULES").unwrap_or_default().as_bytes();
    let declared = state.active.iter().filter(|module| module.declared);
    let mut names: Vec<_> = declared.map(|module| module.id.to_string()).collect();
    names.retain(|name| !split(listed, b":").any(|old| old == name.as_bytes()));
    names
}
