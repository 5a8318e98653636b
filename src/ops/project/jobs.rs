//! `lock` and `check`, for a project file. Both leave the shell as it is.

use std::path::Path;
use std::rc::Rc;

use super::error::{Difference, Error};
use super::file::{Project, has_ending};
use super::wanted::{asked_by_user, meets, text_of};
use crate::diagnostic::{Place, Result};
use crate::engine::{Force, Outcome};
use crate::lock::{ContainerCommands, Lock};
use crate::ops::change::change;
use crate::ops::change::request::{Change, ChangeRequest, Fitting};
use crate::ops::context::{Context, Execution, Setup};
use crate::ops::listener::Silence;
use crate::ops::lock::{self, Contents};
use crate::ops::names::path_text;

/// Whether the one file that `lock` is given is a project file, and not the lock itself.
pub fn is_to_lock(path: &Path) -> bool {
    let may_be_lock = || std::fs::read_to_string(path).is_ok_and(|text| Lock::may_replace(&text));
    has_ending(path) && path.is_file() && !may_be_lock()
}

/// What a restore of the file would come to.
pub fn try_out(cx: &Context, path: &Path, force: Force, fitting: Fitting) -> Result<Outcome> {
    let file = path_text(path);
    if !has_ending(path) {
        return Err(Error::WrongEnding { file }.into());
    }
    let request = ChangeRequest {
        force,
        fitting,
        ..Change::RestoreProject { file }.into()
    };
    let setup = Setup {
        execution: Execution::Trial,
        ..cx.setup()
    };
    Context::run(cx.env().clone(), setup, &Silence, |cx| change(cx, &request))
}

/// The text of a lock for the modules that the file gives on this site.
pub fn create_lock(cx: &Context, path: &Path, contents: Contents, force: Force) -> Result<String> {
    let outcome = try_out(cx, path, force, Fitting::Usual)?;
    if !cx.settings().quiet {
        for notice in &outcome.notices {
            cx.listener().notice(notice);
        }
    }
    let env = Rc::new(cx.env().with(&outcome.difference.changes));
    Context::run(env, cx.setup(), cx.listener(), |cx| {
        lock::create(cx, contents, force)
    })
}

/// Fails if the file has come to ask for other modules than a lock holds.
pub fn check_lock(cx: &Context, path: &Path, lock: &Path) -> Result<()> {
    let project = Project::read(path)?;
    let recording = Lock::read(lock)?.to_recording(cx.env(), ContainerCommands::Locate)?;
    let locked = recording.modules.into_iter().map(|(module, _)| module);
    let locked: Vec<_> = locked.collect();

    let mut differences = Vec::new();
    for line in &project.depends {
        if !locked.iter().any(|module| meets(cx, module, line)) {
            differences.push(Difference::Unmet {
                place: Place::new(path, line.line).to_string(),
                requirement: text_of(line),
            });
        }
    }
    for module in asked_by_user(&locked, &project) {
        let is_listed = project.depends.iter().any(|line| meets(cx, module, line));
        // A restore leaves sticky modules, and the file itself may have moved since.
        let is_own_file = module.asked.is_path() && module.file.file_name() == path.file_name();
        if !is_listed && !module.sticky && !is_own_file {
            let request = module.asked.to_string();
            differences.push(Difference::Unlisted { request });
        }
    }
    if differences.is_empty() {
        return Ok(());
    }
    let error = Error::LockIsStale {
        lock: path_text(lock),
        file: path_text(path),
        differences: differences.iter().map(Difference::to_string).collect(),
    };
    Err(error.into())
}
