//! Finds rmod's own binary, and the files that come with it.
//!
//! These paths travel in the environment of queued jobs, so they must outlive caches and upgrades.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::{Error, directories};
use crate::diagnostic::Result;
use crate::env::Environment;

/// The names of the links to rmod by which other tools call it as Lmod.
pub const LINK_NAMES: [&str; 2] = ["lmod", "spider"];

/// The path of the binary. It is the one by which rmod was started, where that will do: a link such
/// as `current/bin/rmod` outlives an upgrade, and its target may not.
pub fn own_path() -> Result<PathBuf> {
    let started_as = started_as();
    let resolved = std::env::current_exe();
    let is_lasting = started_as.is_absolute()
        && !started_as.starts_with("/proc")
        && !started_as.starts_with("/dev");
    match resolved {
        Ok(resolved) if is_lasting && leads_to(&started_as, &resolved) => Ok(started_as),
        Ok(resolved) => Ok(resolved),
        Err(_) if is_lasting => Ok(started_as),
        Err(error) => Err(Error::NoOwnPath(error).into()),
    }
}

/// The path that the kernel was given, or the link's target if it is one of [`LINK_NAMES`].
fn started_as() -> PathBuf {
    let path = Path::new(OsStr::from_bytes(rustix::param::linux_execfn().to_bytes()));
    if LINK_NAMES.iter().any(|name| path.ends_with(name))
        && let Ok(target) = fs::read_link(path)
    {
        return target;
    }
    path.to_owned()
}

fn leads_to(path: &Path, resolved: &Path) -> bool {
    path.canonicalize().is_ok_and(|found| found == resolved)
}

/// A file in `share/rmod` beside the binary's directory, if rmod was installed with one.
pub fn packaged(name: &str) -> Option<PathBuf> {
    let resolved = beside(&std::env::current_exe().ok()?, name)?;
    let lasting = own_path().ok().and_then(|binary| beside(&binary, name));
    Some(lasting.unwrap_or(resolved))
}

fn beside(binary: &Path, name: &str) -> Option<PathBuf> {
    let prefix = binary.parent()?.parent()?;
    let path = prefix.join("share/rmod").join(name);
    path.exists().then_some(path)
}

/// Finds or writes a file or directory that a job will need.
///
/// A packaged copy is used as it is. Otherwise `install` is given a path in the user's data
/// directory, and if that fails, one in a private temporary directory.
pub fn shared_file(
    env: &Environment,
    name: &str,
    install: impl Fn(&Path) -> io::Result<()>,
) -> io::Result<PathBuf> {
    if let Some(path) = packaged(name) {
        return Ok(path);
    }
    if let Some(directory) = directories::data_in_home(env) {
        let path = directory.join(name);
        if install(&path).is_ok() {
            return Ok(path);
        }
    }
    let path = directories::private_temporary(env)?.join(name);
    install(&path)?;
    Ok(path)
}
