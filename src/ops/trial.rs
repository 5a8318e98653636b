//! A trial: rmod keeps the former tool's records up to date, so that the two can take turns.

use super::context::{Context, Execution};
use crate::collection::{Collection, TrialCopy};
use crate::diagnostic::{Category, Cause, Result};
use crate::engine::{FormerTool, Notice, Outcome, Session};
use crate::env::{Change, Key, split};
use crate::state::State;

/// What a trial cannot hand over to the former tool.
#[derive(Debug, thiserror::Error)]
pub enum Warning {
    #[error("{inability}, so it can unload {} but not load that again", modules.join(", "))]
    UnreadableInShell {
        inability: String,
        modules: Vec<String>,
    },
    #[error("{inability}, so its copy of {name} goes without {}", modules.join(", "))]
    UnreadableInCollection {
        inability: String,
        name: String,
        modules: Vec<String>,
    },
    #[error("{tool} gets no copy of {name}, because it cannot take a name that has a dot")]
    UnfitName { tool: &'static str, name: String },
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
    let tool = former_tool(cx);
    for (name, value) in tool.variables(cx.catalog(), &outcome.state, &after)? {
        // The session has removed all of the tool's earlier records.
        changes.retain(|change| !change.key.is_variable(&name));
        if cx.env().get(&name) != Some(&value) {
            let key = Key::own(&name);
            let value = Some(value);
            changes.push(Change { key, value });
        }
    }

    let modules = new_unreadable_modules(cx, &outcome.state);
    if !modules.is_empty() {
        let inability = inability_of(tool);
        let warning = Warning::UnreadableInShell { inability, modules };
        outcome.notices.push(Notice::Warning(warning.into()));
    }
    Ok(())
}

/// During a trial, the former tool's copy of `saved`, which is a collection of the session's modules.
pub fn copy_of(
    cx: &Context,
    name: &str,
    saved: &Collection,
    session: &mut Session,
) -> Result<Option<TrialCopy>> {
    if !cx.settings().trial {
        return Ok(None);
    }
    let tool = former_tool(cx);
    let mut state = session.finish()?.state;
    let unreadable = state.active.extract_if(.., |module| !tool.can_read(module));
    let modules: Vec<_> = unreadable.map(|module| module.id.to_string()).collect();
    let mut readable = Collection::of(&state, cx.env())?;
    readable.details.tags.clone_from(&saved.details.tags);

    let copy = tool.collection(cx.catalog(), &state, &readable, name);
    let name = name.to_owned();
    if copy.is_none() {
        let tool = tool.name();
        cx.warn(Warning::UnfitName { tool, name });
    } else if !modules.is_empty() {
        cx.warn(Warning::UnreadableInCollection {
            inability: inability_of(tool),
            name,
            modules,
        });
    }
    Ok(copy)
}

fn former_tool(cx: &Context) -> &'static dyn FormerTool {
    (cx.setup().older_tools.former)(cx.settings())
}

fn inability_of(tool: &dyn FormerTool) -> String {
    format!("{} cannot read {}", tool.name(), tool.foreign_languages())
}

fn new_unreadable_modules(cx: &Context, state: &State) -> Vec<String> {
    let listed = cx.env().text("LOADEDMODULES").unwrap_or_default();
    let tool = former_tool(cx);
    let unreadable = state.active.iter().filter(|module| !tool.can_read(module));
    let mut names: Vec<_> = unreadable.map(|module| module.id.to_string()).collect();
    names.retain(|name| !split(listed.as_bytes(), b":").any(|old| old == name.as_bytes()));
    names
}
