//! `restore` and `reset`, and what a login loads.

use std::path::Path;

use super::project;
use super::request::{ChangeRequest, Occasion};
use crate::config::{Manners, ResetTarget};
use crate::diagnostic::{Category, Diagnostic, Result};
use crate::engine::{Completeness, Force, Restoring, Session};
use crate::lang::Data;
use crate::ops::collections::{DEFAULT_NAME, INITIAL_NAME, SYSTEM_NAME};
use crate::ops::context::Context;
use crate::ops::error::Error;
use crate::ops::project::{error as project_error, file as project_file};

/// Loads a collection or a project file in place of the session's modules.
///
/// With no name and no default collection, the site's default modules are loaded. With no name and
/// at a login, whatever can be loaded is.
pub fn restore(
    cx: &Context,
    session: &mut Session,
    typed: Option<&str>,
    request: &ChangeRequest,
) -> Result<()> {
    let occasion = request.occasion;
    let completeness = match (typed, occasion) {
        (None, Occasion::Login) => Completeness::WhatLoads,
        _ => Completeness::AllOrNothing,
    };
    let name = typed.unwrap_or(DEFAULT_NAME);
    if means_login(cx, name) {
        return restore_defaults(cx, session, request, completeness);
    }
    if project_file::is_to_read(cx, name) {
        project::restore(cx, session, name, request)?;
        return call_hook(session, name, Some(Path::new(name)));
    }
    let restoring = Restoring {
        occasion,
        completeness,
    };
    let in_collection = |error: Diagnostic| error.also(Error::InCollection { name: name.into() });
    let outcome = cx.collections().read(name).map(|collection| {
        let warnings = session.restore_collection(&collection, restoring);
        (collection.path, warnings.map_err(in_collection))
    });
    match outcome {
        Ok((path, Ok(warnings))) => {
            tell(cx, &warnings, Some(name));
            call_hook(session, name, Some(&path))
        }
        Err(error) if typed.is_none() && error.category == Category::Missing => {
            restore_defaults(cx, session, request, completeness)
        }
        // A file that cannot be read must not leave the user without the site's modules.
        Ok((_, Err(error))) | Err(error) if completeness == Completeness::WhatLoads => {
            cx.listener().warning(&error);
            restore_defaults(cx, session, request, completeness)
        }
        Err(error) if is_named_like_a_lock(name) => {
            Err(error.also(Error::LockIsNoCollection { name: name.into() }))
        }
        Err(error) if error.category == Category::Missing && is_project_file_here(name) => {
            Err(error.also(project_error::Error::NeedsSlash { name: name.into() }))
        }
        Ok((_, Err(error))) | Err(error) => Err(error),
    }
}

/// Whether a name stands for the state of a login. Each older tool has one such name, and lets a
/// collection have the other.
fn means_login(cx: &Context, name: &str) -> bool {
    let is_free = || cx.collections().file_of(name).is_none();
    match name {
        SYSTEM_NAME => cx.manners() != Manners::Modules || is_free(),
        INITIAL_NAME => is_free(),
        _ => false,
    }
}

/// `reset`: goes back to the state that the settings name.
pub fn reset(cx: &Context, session: &mut Session, request: &ChangeRequest) -> Result<()> {
    check_has_defaults(cx, request)?;
    reset_to_target(cx, session, request)
}

/// Like [`reset`], but also on a site that has no default modules.
pub fn reset_to_target(cx: &Context, session: &mut Session, request: &ChangeRequest) -> Result<()> {
    match &cx.settings().reset_target {
        ResetTarget::Login => reset_to_login(cx, session),
        ResetTarget::Purged => session.purge(),
        ResetTarget::Collection(name) => restore(cx, session, Some(name), request),
    }
}

/// rmod's own `default_modules` rank above the older tool's record of the login.
fn reset_to_login(cx: &Context, session: &mut Session) -> Result<()> {
    let has_defaults = !cx.settings().default_modules.is_empty();
    let Some(initial) = cx.collections().initial().filter(|_| !has_defaults) else {
        return session.reset();
    };
    let restoring = Restoring {
        occasion: Occasion::Ordinary,
        completeness: Completeness::AllOrNothing,
    };
    tell(cx, &session.restore_collection(&initial?, restoring)?, None);
    Ok(())
}

fn check_has_defaults(cx: &Context, request: &ChangeRequest) -> Result<()> {
    // Lmod takes it for a mistake if the site has not said what its default modules are.
    let has_defaults = cx.settings().origins.contains_key("default_modules");
    let is_insistent = request.force == Force::On || request.occasion == Occasion::Login;
    if cx.manners() == Manners::Lmod && !has_defaults && !is_insistent {
        return Err(Error::NoDefaultModules.into());
    }
    Ok(())
}

fn restore_defaults(
    cx: &Context,
    session: &mut Session,
    request: &ChangeRequest,
    completeness: Completeness,
) -> Result<()> {
    match completeness {
        Completeness::AllOrNothing => {
            check_has_defaults(cx, request)?;
            reset_to_login(cx, session)?;
        }
        Completeness::WhatLoads => tell(cx, &session.reset_as_far_as_possible()?, None),
    }
    call_hook(session, SYSTEM_NAME, None)
}

/// A login is quiet, but not about the modules that it goes without.
fn tell(cx: &Context, warnings: &[Diagnostic], collection: Option<&str>) {
    for (number, warning) in (1..).zip(warnings) {
        let warning = match collection {
            Some(name) if number == warnings.len() => {
                let name = name.to_owned();
                warning.clone().also(Error::CollectionOutOfDate { name })
            }
            _ => warning.clone(),
        };
        cx.listener().warning(&warning);
    }
}

fn call_hook(session: &mut Session, name: &str, file: Option<&Path>) -> Result<()> {
    let fields = [
        ("collection", name.into()),
        ("name", name.into()),
        ("fn", file.into()),
    ];
    session.call_hook("restore", &[Data::table(fields)])?;
    Ok(())
}

fn is_named_like_a_lock(name: &str) -> bool {
    let ending = Path::new(name).extension();
    ending.is_some_and(|ending| ending == "lock")
}

fn is_project_file_here(name: &str) -> bool {
    let path = Path::new(name);
    project_file::has_ending(path) && path.is_file()
}
