//! Stashes: collections that are named by the time of their saving, and are used once.

use std::time::SystemTime;

use serde::Serialize;

use super::collections::{self, STASH_PREFIX, stash_time};
use super::context::Context;
use crate::diagnostic::{Category, Cause, Result};
use crate::engine::{Force, Notice, Outcome};

/// What can go wrong with a stash.
#[derive(Debug, thiserror::Error)]
enum Error {
    #[error("there is no stash {0}")]
    NotFound(String),
    #[error("there is nothing to stash, since a reset would change nothing")]
    NothingToStash,
}

impl Cause for Error {
    fn category(&self) -> Category {
        Category::Missing
    }

    fn hint(&self) -> Option<String> {
        matches!(self, Error::NotFound(_)).then(|| "`module stashlist` lists them".to_owned())
    }
}

/// The names of the user's stashes, the newest first.
#[derive(Serialize)]
pub struct StashlistReport {
    pub stashes: Vec<String>,
}

/// Lists the stashes.
pub fn list(cx: &Context) -> StashlistReport {
    let stashes = names(cx);
    StashlistReport { stashes }
}

/// The names of the stashes, the newest first.
pub fn names(cx: &Context) -> Vec<String> {
    let mut names = cx.collections().names();
    names.retain(|name| stash_time(name).is_some());
    names.sort_by_key(|name| std::cmp::Reverse(stash_time(name)));
    names
}

/// The name of the stash that the user means by a name, or by a number that counts from the newest.
pub fn find(cx: &Context, typed: &str) -> Result<String> {
    let names = names(cx);
    let found = match typed.parse::<usize>() {
        Ok(number) => names.get(number),
        Err(_) => names.iter().find(|name| *name == typed),
    };
    let found = found.ok_or_else(|| Error::NotFound(typed.to_owned()))?;
    Ok(found.clone())
}

/// Saves the shell as a stash, now that its reset is known to succeed with this outcome.
pub(super) fn push(cx: &Context, outcome: &mut Outcome) -> Result<()> {
    let before = cx.state()?.active;
    let before = before.iter().map(|module| module.exactly());
    let keeps_modules = before.eq(outcome.state.active.iter().map(|module| module.exactly()));
    let mut changes = outcome.difference.changes.iter();
    if keeps_modules && !changes.any(|change| change.key.is_variable("MODULEPATH")) {
        let warning = Notice::Warning(Error::NothingToStash.into());
        outcome.notices.push(warning);
        return Ok(());
    }
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    // The clocks of two nodes may differ, and the new stash must still be the newest.
    let newest = names(cx).first().and_then(|name| stash_time(name));
    let time = now.as_millis().max(newest.map_or(0, |time| time + 1));
    collections::save(cx, &format!("{STASH_PREFIX}{time}"), Force::On)?;
    Ok(())
}
