//! The operations that change the shell: `load`, `unload`, `swap`, `restore` and their kin.
//!
//! Each is one transaction of the engine. It ends in a difference for the shell, or in nothing.

pub mod preview;
mod project;
pub mod request;
mod restore;
mod route;
mod source;
pub mod versions;

use std::mem::ManuallyDrop;

use super::context::{Auto, Context, Execution};
use super::error::{TooManyToSwap, Warning};
use super::names::parse_requests;
use super::{collections, lock, stash, trial};
use crate::diagnostic::Result;
use crate::engine::{Force, Notice, Outcome, Session};
use crate::name::Request;
use crate::state::State;
use request::{Change, ChangeRequest, Occasion};
use route::Detour;

/// Carries out the request's changes, all of them or none.
///
/// If the last change loads a module that lies behind others in a hierarchy, the error gives the
/// route to it. With [`Auto::On`] that route is loaded instead.
pub fn change(cx: &Context, request: &ChangeRequest) -> Result<Outcome> {
    let outcome = with_routes(cx, request, transact).map(|(mut outcome, routes_taken)| {
        outcome.notices.splice(..0, routes_taken);
        outcome
    });
    let mut outcome = versions::comment(cx, request, outcome)?;
    trial::keep_up(cx, &mut outcome)?;
    // The files are touched last, so a change that fails leaves the stashes as they were.
    match &request.changes[0] {
        _ if cx.setup().execution != Execution::Real => {}
        Change::Stash => stash::push(cx, &mut outcome)?,
        Change::PopStash { stash } => drop(collections::remove(cx, &stash::find(cx, stash)?)?),
        _ => {}
    }
    Ok(outcome)
}

/// Makes an attempt at the request, and makes it again for each route that it may take. It also
/// gives a note on each such route.
pub(super) fn with_routes<T>(
    cx: &Context,
    request: &ChangeRequest,
    attempt: fn(&Context, &ChangeRequest) -> Result<T>,
) -> Result<(T, Vec<Notice>)> {
    let mut request = request.with_specs(cx);
    let mut detours: Vec<Detour> = Vec::new();
    let result = loop {
        let error = match attempt(cx, &request) {
            Ok(result) => break result,
            Err(error) => error,
        };
        let Some(Change::Load { modules, .. }) = request.changes.last_mut() else {
            return Err(error);
        };
        let Some(detour) = route::find(cx, &error, modules) else {
            return Err(error);
        };
        if cx.setup().auto != Auto::On || detour.conflicting_request.is_some() {
            return Err(detour.into_error().into());
        }
        if detours.iter().any(|taken| taken.module == detour.module) {
            return Err(error);
        }
        modules.clone_from(&detour.new_requests);
        detours.push(detour);
    };
    let notes = detours
        .iter()
        .map(|detour| Notice::Note(detour.to_string()));
    Ok((result, notes.collect()))
}

fn transact(cx: &Context, request: &ChangeRequest) -> Result<Outcome> {
    let state = read_state(cx, request)?;
    // The process is about to end, so the session is not worth freeing.
    let mut session = ManuallyDrop::new(cx.session(state, request.force));
    if request.occasion == Occasion::Login {
        session.begin_login();
    }
    let outcome = apply_all(cx, &mut session, request);
    if outcome.is_err() {
        // What a modulefile printed may be the reason why it failed.
        for output in session.script_output() {
            cx.listener().notice(output);
        }
    }
    outcome
}

/// A forced `purge` or `reset` is the way out of a shell whose record of modules is damaged.
fn read_state(cx: &Context, request: &ChangeRequest) -> Result<State> {
    let starts_afresh = matches!(request.changes[0], Change::Purge | Change::Reset);
    match State::read(cx.env()) {
        Err(damage) if starts_afresh && request.force == Force::On => {
            cx.listener().warning(&damage.also(Warning::StateForgotten));
            Ok(State::default())
        }
        state => state,
    }
}

fn apply_all(cx: &Context, session: &mut Session, request: &ChangeRequest) -> Result<Outcome> {
    cx.hooks().around_changes(session, |session| {
        for change in &request.changes {
            apply(cx, session, change, request)?;
        }
        session.tag_named(&request.tags)
    })?;
    session.finish()
}

fn apply(
    cx: &Context,
    session: &mut Session,
    change: &Change,
    request: &ChangeRequest,
) -> Result<()> {
    let to_load = |typed: &[String]| request.versions.requests(cx, typed);
    match change {
        Change::Load { modules, unload } => {
            session.unload(&parse_requests(unload)?)?;
            versions::load(cx, session, modules, request)
        }
        Change::Upgrade { modules } => versions::upgrade(cx, session, modules),
        Change::TryLoad { modules } => session.try_load(&to_load(modules)?),
        Change::LoadAny { modules } => load_any(session, &to_load(modules)?),
        Change::Unload { modules } => session.unload(&parse_requests(modules)?),
        Change::Swap { modules } => swap(session, &parse_requests(modules)?, &to_load(modules)?),
        Change::Purge => session.purge(),
        Change::Reset => restore::reset(cx, session, request),
        Change::Refresh => {
            session.refresh();
            session.give_code_again();
            Ok(())
        }
        Change::Update => session.update(),
        Change::RestoreCollection { name } => {
            restore::restore(cx, session, name.as_deref(), request)
        }
        Change::RestoreProject { file } => project::restore(cx, session, file, request),
        Change::LoadProject { file } => project::load(cx, session, file, request),
        Change::RestoreLock { path, source } => lock::restore(cx, session, path, *source),
        Change::Use {
            directories,
            end,
            priority,
        } => session.use_trees(directories, *end, *priority),
        Change::Unuse { directories } => session.unuse_trees(directories),
        Change::Source { files } => source::source(cx, session, files),
        Change::EditList(edit) => session.edit_list(edit),
        Change::Stash => restore::reset_to_target(cx, session, request),
        Change::PopStash { stash } => {
            restore::restore(cx, session, Some(&stash::find(cx, stash)?), request)
        }
    }
}

fn load_any(session: &mut Session, alternatives: &[Request]) -> Result<()> {
    if alternatives.is_empty() {
        return Ok(());
    }
    session.load_any(alternatives)
}

/// The module to unload is taken as typed, and the one to load as the choice of versions has it.
fn swap(session: &mut Session, as_typed: &[Request], to_load: &[Request]) -> Result<()> {
    match (as_typed, to_load) {
        ([old, _], [_, new]) => session.swap(Some(old), new),
        (_, [new]) => session.swap(None, new),
        (_, []) => Ok(()),
        _ => Err(TooManyToSwap(to_load.len()).into()),
    }
}
