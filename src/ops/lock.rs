//! Writing a lock, checking one for drift, and restoring one.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::context::{Context, Execution};
use super::error::Error;
use crate::catalog::{Catalog, Programs, normal};
use crate::config::whole_file;
use crate::container::Store;
use crate::diagnostic::{Category, Diagnostic, Result};
use crate::engine::{Force, Session, Writing};
use crate::lock::{ContainerCommands, Lock, Moves, different_effects};
use crate::state::{Recording, State};

/// The lock that is meant when none is named.
pub const DEFAULT_FILE: &str = "rmod.lock";

/// What a new lock holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Contents {
    /// The modules, their files' digests, and the values that they give.
    WithEffects,
    /// Only the modules and their files' digests.
    WithoutEffects,
}

/// Where the values come from when a lock is restored.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LockSource {
    /// The modulefiles are evaluated, and must give what the lock holds.
    Modulefiles,
    /// The lock's own record is applied, and no modulefile is read.
    RecordedEffects,
}

/// Whether a lock still holds.
#[derive(Serialize)]
pub struct CheckReport {
    pub ok: bool,
    pub message: Option<String>,
    /// Each thing that has changed.
    pub drift: Option<Vec<String>>,
}

impl From<Result<()>> for CheckReport {
    fn from(outcome: Result<()>) -> Self {
        let failure = outcome.err();
        CheckReport {
            ok: failure.is_none(),
            message: failure.as_ref().map(|error| error.message.clone()),
            drift: failure.map(|error| error.chain.clone()),
        }
    }
}

/// The text of a lock for the loaded modules.
pub fn create(cx: &Context, contents: Contents, force: Force) -> Result<String> {
    let recording = record_from_files(cx, force)?;
    let store = Store::new(cx.env(), cx.settings())?;
    let dialect = cx.settings().dialect.name;
    let warn = |warning: Diagnostic| cx.warn(warning);
    let mut lock = Lock::new(&recording, cx.env(), dialect, &store, &warn)?;
    if contents == Contents::WithEffects {
        let added = lock.add_effects(&recording);
        added.map_err(|error| error.also(Error::EffectsNotLockable))?;
    }
    lock.into_text()
}

/// The lock will hold digests of today's files, so those files must give what the shell has.
fn record_from_files(cx: &Context, force: Force) -> Result<Recording> {
    let mut session = cx.trial_session(force)?;
    let in_shell = session.recording();
    if in_shell.modules.is_empty() {
        return Err(Error::NothingToLock.into());
    }
    session.forget_all();
    let from_files = session.restore_recording(cx.env().get("MODULEPATH"), &in_shell)?;

    let differences = different_effects(&in_shell, &from_files, &Moves::default());
    let is_same = differences.is_empty() && has_same_modules(&in_shell, &from_files);
    if !is_same && force == Force::Off {
        return Err(Error::ShellIsStale { differences }.into());
    }
    Ok(from_files)
}

fn has_same_modules(one: &Recording, other: &Recording) -> bool {
    let [one, other] = [one, other].map(|recording| recording.modules.iter());
    one.map(|(module, _)| &module.id)
        .eq(other.map(|(module, _)| &module.id))
}

/// Writes a lock's text to a file. Only `force` lets it replace a file that is not a lock.
pub fn write(path: &Path, text: &str, force: Force) -> Result<()> {
    if path.exists() && !may_replace(path, force) {
        let path = path.to_owned();
        return Err(Error::NotALock { path }.into());
    }
    let directory = path.parent().unwrap_or(path);
    if directory != Path::new("") && !directory.is_dir() {
        let error = Error::NoDirectoryForLock {
            path: path.to_owned(),
            directory: directory.to_owned(),
        };
        return Err(error.into());
    }
    whole_file::save(path, text.as_bytes()).map_err(|error| Diagnostic::io("write", path, error))
}

fn may_replace(path: &Path, force: Force) -> bool {
    let holds_a_lock = || std::fs::read_to_string(path).is_ok_and(|text| Lock::may_replace(&text));
    path.is_file() && (force == Force::On || holds_a_lock())
}

/// Fails if anything has drifted from the lock. The shell is left as it is.
pub fn check(cx: &Context, path: &Path) -> Result<()> {
    let mut session = cx.session_for_questions()?;
    session.forget_all();
    restore(cx, &mut session, path, LockSource::Modulefiles)
}

/// Loads what a lock holds in place of the session's modules.
pub fn restore(cx: &Context, session: &mut Session, path: &Path, source: LockSource) -> Result<()> {
    let mut lock = Lock::read(path)?;
    let moves = match source {
        LockSource::Modulefiles => {
            let file = normal(path);
            lock.follow_moves(&own_trees(cx, session), file.parent().unwrap_or(&file))
        }
        LockSource::RecordedEffects => Moves::default(),
    };
    // Evaluating a container module's file writes its commands, so only a replay has to.
    let commands = match (source, cx.setup().execution) {
        (LockSource::RecordedEffects, Execution::Real) => ContainerCommands::Install,
        _ => ContainerCommands::Locate,
    };
    let locked = lock
        .to_recording(cx.env(), commands)
        .map_err(|error| error.at(path, None))?;
    match source {
        LockSource::Modulefiles => load_and_compare(cx, session, &lock, &locked, &moves, path),
        LockSource::RecordedEffects => {
            let usable = check_effects_are_usable(cx, &lock, &locked);
            usable.map_err(|error| Diagnostic::from(error).at(path, None))?;
            session.play(lock.modulepath().as_ref(), &locked)
        }
    }
}

/// The trees that are on MODULEPATH whichever modules are loaded.
fn own_trees(cx: &Context, session: &mut Session) -> Vec<PathBuf> {
    let opened = session.openings();
    let trees = cx.catalog().trees();
    let roots = trees.iter().map(|tree| tree.root.clone());
    roots
        .filter(|root| opened.iter().all(|(tree, _)| tree != root))
        .collect()
}

fn check_effects_are_usable(cx: &Context, lock: &Lock, locked: &Recording) -> Result<(), Error> {
    if !lock.has_effects() {
        return Err(Error::LockHasNoEffects);
    }
    if !locked.code.is_empty() && cx.setup().invocation.shell.family() != "sh" {
        return Err(Error::LockHasShellCode);
    }
    Ok(())
}

fn load_and_compare(
    cx: &Context,
    session: &mut Session,
    lock: &Lock,
    locked: &Recording,
    moves: &Moves,
    path: &Path,
) -> Result<()> {
    // The files are compared first, so that one which has changed does not get to run a program.
    let store = Store::new(cx.env(), cx.settings())?;
    let mut drift = lock.drift_on_disk(cx.settings().dialect.name, &store);
    if !drift.is_empty() && !session.is_forced() && lock.has_effects() && lock.has_changed_files() {
        drift.extend(consequences(cx, lock, moves));
    }
    refuse_drift(session, lock, path, drift)?;

    let loaded = session.restore_recording(lock.modulepath().as_ref(), locked);
    let loaded = loaded.map_err(|error| {
        let path = path.to_owned();
        error
            .also(Error::InLock { path })
            .with_category(Category::Refused)
    })?;
    let mut drift = lock.drift_in_modules(&loaded);
    if lock.has_effects() {
        drift.extend(different_effects(locked, &loaded, moves));
    }
    drift.extend(lock.drift_in_software(&loaded, moves));
    refuse_drift(session, lock, path, drift)
}

/// What the changed files do differently. They are loaded where they can run no program and write
/// no file.
fn consequences(cx: &Context, lock: &Lock, moves: &Moves) -> Vec<String> {
    let compare = |catalog: &Catalog, lock: &&Lock| -> Result<Vec<String>> {
        let locked = lock.to_recording(catalog.env(), ContainerCommands::Locate)?;
        let state = State::read(catalog.env())?;
        let mut session = Session::new(catalog, state, Force::Off, Writing::Never);
        session.forget_all();
        let loaded = session.restore_recording(lock.modulepath().as_ref(), &locked);
        Ok(lock.consequences(&locked, loaded, moves))
    };
    let catalog = cx.catalog();
    let outcomes =
        catalog.map_files_with(Programs::Forbidden, cx.env(), &[lock], &|_, _| {}, compare);
    outcomes.into_iter().flatten().flatten().collect()
}

fn refuse_drift(session: &mut Session, lock: &Lock, path: &Path, drift: Vec<String>) -> Result<()> {
    if drift.is_empty() {
        return Ok(());
    }
    let error = Error::Drift {
        path: path.to_owned(),
        drift,
        has_effects: lock.has_effects(),
    };
    session.refuse_unless_forced(error)
}
