//! The user's directories in which rmod keeps settings, caches and data.

use std::fs::{self, DirBuilder};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};

use rustix::process::geteuid;

use super::Error;
use crate::env::Environment;

const ROOT: u32 = 0;

/// The home directory from which rules, settings and collections may be taken.
pub fn home(env: &Environment) -> Option<&Path> {
    env.path("HOME").filter(|home| !is_foreign_to_root(home))
}

/// Whether rmod runs as root with another user's HOME, as it does after `sudo -E` or `su -m`.
pub fn has_foreign_home(env: &Environment) -> bool {
    env.path("HOME").is_some_and(is_foreign_to_root)
}

/// The environment for an older tool, which would run the files of any HOME that it is given.
pub fn without_foreign_home(env: &Environment) -> Environment {
    let mut env = env.clone();
    if has_foreign_home(&env) {
        env.set("HOME", Some("/".into()));
    }
    env
}

/// Whether rmod runs as root, and another user owns the directory.
fn is_foreign_to_root(directory: &Path) -> bool {
    geteuid().is_root() && directory.metadata().is_ok_and(|found| found.uid() != ROOT)
}

/// The directory of the user's settings and collections, if the user has a home.
pub fn config(env: &Environment) -> Option<PathBuf> {
    xdg_directory(env, "XDG_CONFIG_HOME", ".config")
}

/// The directory for files that rmod can make again, if the user has a home.
pub fn cache(env: &Environment) -> Option<PathBuf> {
    xdg_directory(env, "XDG_CACHE_HOME", ".cache")
}

/// The directory for files that must last. It is a temporary one if there is no usable home.
pub fn data(env: &Environment) -> io::Result<PathBuf> {
    match data_in_home(env) {
        Some(directory) => Ok(directory),
        None => private_temporary(env),
    }
}

fn xdg_directory(env: &Environment, variable: &str, under_home: &str) -> Option<PathBuf> {
    let base = match env.path(variable) {
        // Whoever owns a directory above it can put another in its place.
        Some(base) if base.ancestors().any(is_foreign_to_root) => return None,
        Some(base) => base.to_owned(),
        None => home(env)?.join(under_home),
    };
    Some(base.join("rmod"))
}

/// The usual directory for data, unless it would be wrong to use it.
pub(super) fn data_in_home(env: &Environment) -> Option<PathBuf> {
    let directory = xdg_directory(env, "XDG_DATA_HOME", ".local/share")?;
    let mut ancestors = directory.ancestors();
    let (existing, metadata) = ancestors.find_map(|path| Some((path, path.metadata().ok()?)))?;

    // A home that does not exist is not rmod's to make.
    let home_exists = env
        .path("HOME")
        .is_some_and(|home| existing.starts_with(home));
    if !home_exists && env.path("XDG_DATA_HOME").is_none() {
        return None;
    }
    // After `su`, HOME may be another user's, and what lies there must not be run.
    let is_trusted = [ROOT, geteuid().as_raw()].contains(&metadata.uid());
    is_trusted.then_some(directory)
}

/// Finds or makes a directory in TMPDIR that only this user can enter.
pub(super) fn private_temporary(env: &Environment) -> io::Result<PathBuf> {
    let user = geteuid().as_raw();
    let temporary = env.path("TMPDIR").unwrap_or(Path::new("/tmp"));
    let directory = temporary.join(format!("rmod-{user}"));
    DirBuilder::new()
        .recursive(true)
        .mode(0o700)
        .create(&directory)?;

    // Anyone could have made a directory of this name first.
    let metadata = fs::symlink_metadata(&directory)?;
    let is_closed_to_others = metadata.mode() & 0o077 == 0;
    if metadata.is_dir() && metadata.uid() == user && is_closed_to_others {
        Ok(directory)
    } else {
        Err(io::Error::other(Error::NotPrivate { directory }))
    }
}
