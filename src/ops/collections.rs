//! `save`, `restore`, `savelist`, `describe` and `disable`.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::context::Context;
use super::error::Error;
use crate::collection::{Collection, Member};
use crate::diagnostic::{Category, Result};
use crate::engine::{Force, Session};

/// The collection that is meant when none is named.
pub const DEFAULT_NAME: &str = "default";
/// In Lmod, restoring this name is the same as `reset`.
const SYSTEM_NAME: &str = "system";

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
    pub modulepath: Option<Vec<String>>,
    pub modules: Vec<Member>,
}

/// What `disable` has done.
pub struct DisableReport {
    pub name: String,
    /// The new path of each file. Several tools may have saved a collection of one name.
    pub kept_as: Vec<PathBuf>,
}

/// Saves the loaded modules under a name. Only `force` lets it empty a collection.
pub fn save(cx: &Context, name: &str, force: Force) -> Result<SaveReport> {
    if name == SYSTEM_NAME {
        return Err(Error::SavingSystemCollection.into());
    }
    let mut collection = Collection::of(&cx.state()?, cx.env())?;
    collection.details = cx.trial_session(Force::Off)?.collection_details();

    let has_modules = |saved: Collection| !saved.modules.is_empty();
    if collection.modules.is_empty() && force == Force::Off && read(cx, name).is_ok_and(has_modules)
    {
        let name = name.to_owned();
        return Err(Error::EmptyingCollection { name }.into());
    }
    let saving = cx.collections().plan_save(name)?;
    let replaces = saving.replaces;
    if !cx.is_dry_run() {
        saving.write(&collection)?;
    }
    let name = name.to_owned();
    Ok(SaveReport { name, replaces })
}

/// Loads a collection in place of the session's modules.
///
/// With no name and no default collection, the site's default modules are loaded.
pub fn restore(cx: &Context, session: &mut Session, typed: Option<&str>) -> Result<()> {
    let name = typed.unwrap_or(DEFAULT_NAME);
    if name == SYSTEM_NAME {
        return session.reset();
    }
    let collection = match read(cx, name) {
        Ok(collection) => collection,
        Err(error) if typed.is_none() && error.category == Category::Missing => {
            return session.reset();
        }
        Err(error)
            if Path::new(name)
                .extension()
                .is_some_and(|ending| ending == "lock") =>
        {
            let name = name.to_owned();
            return Err(error.also(Error::LockIsNoCollection { name }));
        }
        Err(error) => return Err(error),
    };
    session.restore_collection(&collection).map_err(|error| {
        let name = name.to_owned();
        error.also(Error::InCollection { name })
    })
}

/// Lists the user's collections.
pub fn savelist(cx: &Context) -> SavelistReport {
    SavelistReport {
        collections: cx.collections().names(),
    }
}

/// Reads one collection.
pub fn describe(cx: &Context, name: &str) -> Result<DescribeReport> {
    let collection = read(cx, name)?;
    Ok(DescribeReport {
        name: name.to_owned(),
        modulepath: collection.modulepath,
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

fn read(cx: &Context, name: &str) -> Result<Collection> {
    cx.collections().read(name, cx.catalog().languages())
}
