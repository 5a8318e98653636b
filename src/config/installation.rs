//! Finds rmod's own binary, and the files that come with it.
//!
//! These paths travel in the environment of queued jobs, so they must outlive caches and upgrades.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use super::{Error, directories};
use crate::diagnostic::Result;
use crate::env::Environment;

/// The names of the links to rmod by which other tools call it as one of Lmod's programs.
pub const LINK_NAMES: [&str; 8] = [
    "lmod",
    "addto",
    "check_module_tree_syntax",
    "clearLMOD_cmd",
    "ml_cmd",
    "sh_to_modulefile",
    "spider",
    "update_lmod_system_cache_files",
];

/// The same for the program of Environment Modules.
const MODULECMD_NAMES: [&str; 2] = ["modulecmd", "modulecmd.tcl"];

/// The usual name of a link to the release that is in use, beside the directories of the releases.
const CURRENT: &str = "current";

/// The most symbolic links that Linux follows for one path.
const LINK_LIMIT: usize = 40;

/// The path of the binary. It is the one by which rmod was started, where that will do: a link such
/// as `current/bin/rmod` outlives an upgrade, and its target may not.
pub fn own_path() -> Result<PathBuf> {
    let execfn = Path::new(OsStr::from_bytes(rustix::param::linux_execfn().to_bytes()));
    let started_as = std::path::absolute(execfn).unwrap_or_else(|_| execfn.to_owned());
    let mut path = without_dots(&started_as);
    let is_program = LINK_NAMES
        .iter()
        .chain(&MODULECMD_NAMES)
        .any(|name| path.ends_with(name));
    if is_program && let Some(target) = link_target(&path) {
        path = target;
    }
    let is_lasting = path.is_absolute() && !path.starts_with("/proc") && !path.starts_with("/dev");

    let path = match std::env::current_exe() {
        Ok(resolved) if is_lasting && leads_to(&path, &resolved) => path,
        Ok(resolved) => resolved,
        Err(_) if is_lasting => path,
        Err(error) => return Err(Error::NoOwnPath(error).into()),
    };
    // Some of the files of `init/` can find a program only by its resolved path.
    let through_link = is_program.then(|| through_current(&path));
    Ok(through_link.flatten().unwrap_or(path))
}

/// Where a symbolic link points. The links in the directories above it are left as they are.
fn link_target(link: &Path) -> Option<PathBuf> {
    let target = fs::read_link(link).ok()?;
    Some(without_dots(&link.parent()?.join(target)))
}

/// Takes each `..` out of a path by its spelling alone, so that no link in the path is resolved.
fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        if component != Component::ParentDir || !plain.pop() {
            plain.push(component);
        }
    }
    plain
}

/// `current/bin/rmod` for `1.2/bin/rmod`, if both are the same file.
fn through_current(binary: &Path) -> Option<PathBuf> {
    let release = binary.parent()?.parent()?;
    let within = binary.strip_prefix(release).ok()?;
    let linked = release.with_file_name(CURRENT).join(within);
    leads_to(&linked, binary).then_some(linked)
}

fn leads_to(path: &Path, resolved: &Path) -> bool {
    path.canonicalize().is_ok_and(|found| found == resolved)
}

/// A file in `share/rmod` beside the binary's directory, if rmod was installed with one.
pub fn packaged(name: &str) -> Option<PathBuf> {
    let resolved = beside(&std::env::current_exe().ok()?, name)?;
    // A link such as /usr/local/bin/rmod may lead to `current/bin/rmod`, and that to a release.
    let links = std::iter::successors(own_path().ok(), |link| link_target(link));
    let mut binaries = links.take(LINK_LIMIT);
    let lasting = binaries.find_map(|binary| beside(&binary, name));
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
