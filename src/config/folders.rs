//! Where rmod keeps its own files.

use std::fs::{self, DirBuilder};
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use crate::diagnostic::{Diagnostic, Result};
use crate::env::Environment;

/// Starts the name of a file that is still being written.
pub const UNFINISHED: &str = ".#rmod";

/// The links to rmod by which other tools call it as Lmod.
pub const LINK_NAMES: [&str; 2] = ["lmod", "spider"];

fn xdg(env: &Environment, variable: &str, under_home: &str) -> Option<PathBuf> {
    let base = env
        .path(variable)
        .map(Path::to_owned)
        .or_else(|| Some(env.path("HOME")?.join(under_home)));
    Some(base?.join("rmod"))
}

pub fn config(env: &Environment) -> Option<PathBuf> {
    xdg(env, "XDG_CONFIG_HOME", ".config")
}

pub fn cache(env: &Environment) -> Option<PathBuf> {
    xdg(env, "XDG_CACHE_HOME", ".cache")
}

/// A home that does not exist is not rmod's to make; and what lies in another user's, as after `su`, is not to be run.
fn home_data(env: &Environment) -> Option<PathBuf> {
    let folder = xdg(env, "XDG_DATA_HOME", ".local/share")?;
    let (above, found) = folder
        .ancestors()
        .find_map(|above| Some((above, above.metadata().ok()?)))?;
    let has_base = env.path("XDG_DATA_HOME").is_some()
        || env.path("HOME").is_some_and(|home| above.starts_with(home));
    (has_base && [0, rustix::process::geteuid().as_raw()].contains(&found.uid())).then_some(folder)
}

pub fn data(env: &Environment) -> io::Result<PathBuf> {
    home_data(env).map_or_else(|| private_temporary(env), Ok)
}

/// The path by which rmod was started, if that leads here: a link such as `current/bin/rmod` outlives an
/// upgrade, and its target may not.
pub fn own_path() -> Result<PathBuf> {
    let started = Path::new(std::ffi::OsStr::from_bytes(
        rustix::param::linux_execfn().to_bytes(),
    ));
    let is_link = LINK_NAMES.iter().any(|name| started.ends_with(name));
    let target = is_link.then(|| fs::read_link(started).ok()).flatten();
    let started = target.as_deref().unwrap_or(started);
    let real = std::env::current_exe();
    let is_this = |path: &Path| {
        real.as_ref().map_or(true, |real| {
            path.canonicalize().is_ok_and(|found| found == *real)
        })
    };
    if started.is_absolute()
        && !started.starts_with("/proc")
        && !started.starts_with("/dev")
        && is_this(started)
    {
        return Ok(started.to_owned());
    }
    real.map_err(|error| Diagnostic::fault(format!("cannot find rmod's own path: {error}")))
}

/// A file in `share/rmod` beside the binary's folder.
pub fn packaged(name: &str) -> Option<PathBuf> {
    let found = |exe: PathBuf| {
        Some(exe.parent()?.parent()?.join("share/rmod").join(name)).filter(|path| path.exists())
    };
    // By the path that outlives an upgrade, if that leads to it too.
    found(std::env::current_exe().ok()?).map(|real| own_path().ok().and_then(found).unwrap_or(real))
}

/// Fills a folder that does not exist yet, so that nobody sees it half made.
pub fn make_once(folder: &Path, fill: impl FnOnce(&Path) -> io::Result<()>) -> io::Result<()> {
    let make = || {
        let parent = folder.parent().unwrap_or(folder);
        fs::create_dir_all(parent)?;
        let new = tempfile::Builder::new()
            .prefix(UNFINISHED)
            .tempdir_in(parent)?;
        fill(new.path())?;
        fs::rename(new.path(), folder)
    };
    // Another job may have been quicker.
    if folder.is_dir() {
        Ok(())
    } else {
        make().or_else(|error| folder.is_dir().then_some(()).ok_or(error))
    }
}

/// Finds or writes a file or folder whose path will travel in a job's environment, and so must outlive
/// caches and upgrades. A packaged copy beside the binary is used as it is; else `install` is given the
/// path in the user's data folder, and failing that in a private temporary one.
pub fn shared_file(
    env: &Environment,
    name: &str,
    install: impl Fn(&Path) -> io::Result<()>,
) -> io::Result<PathBuf> {
    if let Some(path) = packaged(name) {
        return Ok(path);
    }
    let install_in = |folder: PathBuf| install(&folder.join(name)).map(|()| folder.join(name));
    match home_data(env).map(install_in) {
        Some(Ok(path)) => Ok(path),
        _ => install_in(private_temporary(env)?),
    }
}

/// Anyone can make a folder of this name first, so it must be the user's own, and closed.
fn private_temporary(env: &Environment) -> io::Result<PathBuf> {
    let user = rustix::process::geteuid().as_raw();
    let folder = env
        .path("TMPDIR")
        .unwrap_or(Path::new("/tmp"))
        .join(format!("rmod-{user}"));
    DirBuilder::new()
        .recursive(true)
        .mode(0o700)
        .create(&folder)?;
    let found = fs::symlink_metadata(&folder)?;
    if found.is_dir() && found.uid() == user && found.mode() & 0o077 == 0 {
        return Ok(folder);
    }
    Err(io::Error::other(format!(
        "{} is not a private folder of yours",
        folder.display()
    )))
}

/// Makes a file hold `content`, so that no reader ever sees a part of it.
pub fn write_whole(path: &Path, content: &[u8]) -> io::Result<()> {
    write_parts(path, &[content], 0o644)
}

/// The same for a file of the user's, which must outlast a crash too. A symbolic link to it stays one.
pub fn save(path: &Path, content: &[u8]) -> io::Result<()> {
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let mode = path.metadata().map_or(0o666, |old| old.mode() & 0o777);
    let file = written_beside(&path, &[content], mode)?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}

pub fn write_parts(path: &Path, parts: &[&[u8]], mode: u32) -> io::Result<()> {
    written_beside(path, parts, mode)?.persist(path)?;
    Ok(())
}

fn written_beside(path: &Path, parts: &[&[u8]], mode: u32) -> io::Result<tempfile::NamedTempFile> {
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut builder = tempfile::Builder::new();
    let file = builder
        .prefix(UNFINISHED)
        .permissions(fs::Permissions::from_mode(mode))
        .tempfile_in(folder)?;
    parts
        .iter()
        .try_for_each(|part| file.as_file().write_all(part))?;
    Ok(file)
}
