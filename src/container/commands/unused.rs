//! Finds and removes the directories of commands that nobody has used for a long time.
//!
//! A directory's modification time is the day of its last use. Access times would not do, because
//! many clusters keep none.

use std::fs::{self, File};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::{PARENT, is_directory};
use crate::config::{directories, whole_file};
use crate::diagnostic::{Diagnostic, Result};
use crate::env::Environment;

const DAY: Duration = Duration::from_secs(24 * 60 * 60);

/// No job should wait in a queue for this long.
const DAYS_KEPT: u64 = 90;

/// A directory of commands that has been neither loaded nor run for a long time.
pub struct UnusedCommands {
    pub path: PathBuf,
    pub days: u64,
}

impl UnusedCommands {
    /// All such directories of the user's, except those on PATH.
    pub fn find(env: &Environment) -> Vec<Self> {
        let entries = directories::data(env).and_then(|data| fs::read_dir(data.join(PARENT)));
        let search_path = env.path("PATH").unwrap_or(Path::new(""));
        let is_on_path = |path: &Path| {
            std::env::split_paths(search_path).any(|entry| entry.file_name() == path.file_name())
        };

        let mut unused = Vec::new();
        for entry in entries.into_iter().flatten().flatten() {
            let path = entry.path();
            let days = days_unused(&path).unwrap_or(0);
            let is_ours = is_directory(path.as_os_str().as_bytes());
            if is_ours && days >= DAYS_KEPT && !is_on_path(&path) {
                unused.push(UnusedCommands { path, days });
            }
        }
        unused.sort_by(|a, b| a.path.cmp(&b.path));
        unused
    }

    /// Removes the directory, unless it has been used since it was found.
    pub fn remove(&self) -> Result<()> {
        if days_unused(&self.path).is_none_or(|days| days < DAYS_KEPT) {
            return Ok(());
        }
        remove_at_once(&self.path).map_err(|error| Diagnostic::io("remove", &self.path, error))
    }
}

/// Records that a directory of commands is in use. It is written to at most once a day.
pub fn note_use(directory: &Path) {
    let is_ours = is_directory(directory.as_os_str().as_bytes());
    if is_ours && days_unused(directory).is_some_and(|days| days > 0) {
        // A home that is read-only on this node must not stop a command.
        let _ = File::open(directory).and_then(|open| open.set_modified(SystemTime::now()));
    }
}

fn days_unused(directory: &Path) -> Option<u64> {
    let found = directory
        .symlink_metadata()
        .ok()
        .filter(fs::Metadata::is_dir)?;
    let age = found.modified().ok()?.elapsed().ok()?;
    Some(age.as_secs() / DAY.as_secs())
}

/// The directory is moved away first, because a load would take half of it for the whole.
fn remove_at_once(directory: &Path) -> io::Result<()> {
    let bin = tempfile::Builder::new()
        .prefix(whole_file::UNFINISHED)
        .tempdir_in(directory.parent().unwrap_or(directory))?;
    fs::rename(directory, bin.path().join("old"))?;
    bin.close()
}
