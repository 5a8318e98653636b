//! `save`, `savelist`, `describe` and `disable`.

use std::path::PathBuf;

use serde::Serialize;

use super::context::Context;
use super::error::Error;
use super::trial;
use crate::collection::{Collection, Member, path_in};
use crate::config::Manners;
use crate::diagnostic::Result;
use crate::engine::Force;

/// The collection that is meant when none is named.
pub const DEFAULT_NAME: &str = "default";
/// In Lmod, restoring this name is the same as `reset`.
pub const SYSTEM_NAME: &str = "system";
/// In Environment Modules, this name stands for the state of a login.
pub const INITIAL_NAME: &str = "__init__";

/// Starts a stash's name. The milliseconds since 1970 follow.
pub const STASH_PREFIX: &str = "stash-";

/// What `save` has done.
pub struct SaveReport {
    pub name: String,
    /// A collection of this name was there before.
    pub replaces: bool,
}

/// The names of the user's collections.
#[derive(Serialize)]
pub struct SavelistReport {
    pub collections: Vec<String>,
}

/// What one collection holds.
#[derive(Serialize)]
pub struct DescribeReport {
    #[serde(skip)]
    pub name: String,
    /// The whole MODULEPATH at the time of the save.
    pub modulepath: Option<Vec<String>>,
    /// Those of its entries that the user had added, if the collection says.
    pub used: Option<Vec<String>>,
    pub modules: Vec<Member>,
}

/// What `disable` has done.
pub struct DisableReport {
    pub name: String,
    /// The new path of each file. Several tools may have saved a collection of one name.
    pub kept_as: Vec<PathBuf>,
}

/// What has been deleted.
pub struct RemoveReport {
    pub name: String,
}

/// Saves the loaded modules under a name. Only `force` lets it empty a collection.
pub fn save(cx: &Context, name: &str, force: Force) -> Result<SaveReport> {
    if name == SYSTEM_NAME && cx.manners() != Manners::Modules {
        return Err(Error::SavingSystemCollection.into());
    }
    let mut collection = Collection::of(&cx.state()?, cx.env())?;
    let mut session = cx.trial_session(Force::Off)?;
    collection.details = session.collection_details();
    let whole = collection.modulepath.as_deref();
    collection.trees = whole.map(|whole| session.collection_trees(whole));

    let collections = cx.collections();
    let has_modules = |saved: Collection| !saved.modules.is_empty();
    let would_empty =
        collection.modules.is_empty() && collections.read(name).is_ok_and(has_modules);
    if would_empty && force == Force::Off {
        let name = name.to_owned();
        return Err(Error::EmptyingCollection { name }.into());
    }
    let saving = collections.plan_save(name)?;
    let replaces = saving.replaces;
    if !cx.is_dry_run() {
        let copy = match path_in(name) {
            Some(_) => None,
            None => trial::copy_of(cx, name, &collection, &mut session)?,
        };
        saving.write(&collection, copy.as_ref())?;
    }
    let name = name.to_owned();
    Ok(SaveReport { name, replaces })
}

/// Lists the user's collections, apart from the stashes.
pub fn savelist(cx: &Context) -> SavelistReport {
    let mut collections = cx.collections().names();
    collections.retain(|name| stash_time(name).is_none());
    SavelistReport { collections }
}

/// When the collection of this name was stashed, if it is a stash. A user's own `stash-2` is none.
pub fn stash_time(name: &str) -> Option<u128> {
    const FEWEST_DIGITS: usize = 12;
    let digits = name.strip_prefix(STASH_PREFIX)?;
    digits
        .parse()
        .ok()
        .filter(|_| digits.len() >= FEWEST_DIGITS)
}

/// Whether any of these collections exists. With none named, whether the user has any.
pub fn is_saved(cx: &Context, names: &[String]) -> bool {
    let collections = cx.collections();
    if names.is_empty() {
        return !collections.names().is_empty();
    }
    names.iter().any(|name| collections.file_of(name).is_some())
}

/// Reads one collection.
pub fn describe(cx: &Context, name: &str) -> Result<DescribeReport> {
    let collection = cx.collections().read(name)?;
    Ok(DescribeReport {
        name: name.to_owned(),
        modulepath: collection.modulepath,
        used: collection.trees.map(|trees| trees.used),
        modules: collection.modules,
    })
}

/// Puts a collection out of use, and keeps its file under another name.
pub fn disable(cx: &Context, name: &str) -> Result<DisableReport> {
    let mut kept_as = Vec::new();
    for disabling in cx.collections().plan_disable(name)? {
        kept_as.push(disabling.kept_as.clone());
        if !cx.is_dry_run() {
            disabling.perform()?;
        }
    }
    let name = name.to_owned();
    Ok(DisableReport { name, kept_as })
}

/// Deletes a collection's files.
pub fn remove(cx: &Context, name: &str) -> Result<RemoveReport> {
    for disabling in cx.collections().plan_disable(name)? {
        if !cx.is_dry_run() {
            disabling.delete()?;
        }
    }
    let name = name.to_owned();
    Ok(RemoveReport { name })
}
