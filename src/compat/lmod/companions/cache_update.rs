//! Lmod's `update_lmod_system_cache_files` script, which a site runs after it installs software.
//!
//! It builds rmod's shared index, and also writes all the files that Lmod's script does. A site may
//! still have users of Lmod, and XALT reads the reverse maps.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::error::Error;
use super::spider::{Format, Survey, use_trees};
use crate::compat::lmod::lmodrc::Lmodrc;
use crate::config::whole_file;
use crate::diagnostic::{Diagnostic, Result};
use crate::index::Depth;
use crate::ops::context::Context;
use crate::ops::search::fresh::with_index;

/// One call of the script.
pub struct UpdateRequest {
    pub trees: Vec<PathBuf>,
    /// Without it, the one that lmodrc.lua names is used.
    pub directory: Option<PathBuf>,
    /// Without it, the one that lmodrc.lua names is used.
    pub timestamp: Option<PathBuf>,
    /// The reverse maps that are wanted.
    pub maps: Vec<Format>,
    /// Without it, the maps go into `reverseMapD`, beside the cache's directory.
    pub map_directory: Option<PathBuf>,
}

/// Writes the index and the files. It gives the paths of what it has written.
pub fn run(cx: &Context, request: &UpdateRequest) -> Result<Vec<PathBuf>> {
    let (directory, timestamp) = places(cx, request)?;
    let map_directory = match &request.map_directory {
        Some(named) => named.clone(),
        None => directory.join("../reverseMapD"),
    };
    let mut files = vec![(Format::Cache, directory.join("spiderT.lua"))];
    for map in &request.maps {
        files.push((*map, map_directory.join(file_name(*map))));
    }

    // Lmod believes a cache only if it is not older than the timestamp file.
    let started = SystemTime::now() - std::time::Duration::from_secs(1);
    let index_directory = cx.settings().shared_index.as_ref().unwrap_or(&directory);
    use_trees(cx, &request.trees);
    with_index(cx, Depth::Everything, |index| {
        index.rebuild();
        let survey = Survey::take(cx, index)?;
        for (format, path) in &files {
            let text = survey.write(cx, *format, None)?;
            install(path, &text).map_err(|error| Diagnostic::io("write", path, error))?;
        }
        index.publish(index_directory)
    })?;
    stamp(&timestamp, started).map_err(|error| Diagnostic::io("write", &timestamp, error))?;

    let mut written: Vec<PathBuf> = files.into_iter().map(|(_, path)| path).collect();
    written.extend([index_directory.clone(), timestamp]);
    Ok(written)
}

/// The cache's directory and its timestamp file.
fn places(cx: &Context, request: &UpdateRequest) -> Result<(PathBuf, PathBuf)> {
    let mut directory = request.directory.clone();
    let mut timestamp = request.timestamp.clone();
    if (directory.is_none() || timestamp.is_none())
        && let [only] = &Lmodrc::read(cx)?.caches[..]
    {
        directory.get_or_insert_with(|| only.directory.clone());
        timestamp = timestamp.or_else(|| only.timestamp.clone());
    }
    let missing = |what, option| Error::NoCachePlace { what, option };
    Ok((
        directory.ok_or(missing("cache directory", 'd'))?,
        timestamp.ok_or(missing("timestamp file", 't'))?,
    ))
}

fn file_name(map: Format) -> &'static str {
    match map {
        Format::JsonReverseMap => "jsonReverseMapT.json",
        Format::XaltMap => "xalt_rmapT.json",
        _ => "reverseMapT.lua",
    }
}

/// Replaces a file, and keeps the one before it as `NAME.old.EXTENSION`.
fn install(path: &Path, text: &str) -> io::Result<()> {
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    make_open_directory(path.parent().unwrap_or(path))?;
    if let Ok(old) = fs::read(path) {
        whole_file::write(&path.with_extension(format!("old.{extension}")), &old)?;
    }
    whole_file::write(path, text.as_bytes())?;
    // The administrator's umask may have closed it.
    fs::set_permissions(path, Permissions::from_mode(0o644))?;
    remove_compiled_copies(path)
}

/// Makes a directory that all users can read, unless it exists.
fn make_open_directory(path: &Path) -> io::Result<()> {
    if path.is_dir() {
        return Ok(());
    }
    fs::create_dir_all(path)?;
    fs::set_permissions(path, Permissions::from_mode(0o755))
}

/// Lmod would take a compiled copy, such as `spiderT.luac_5.3`, over the new text.
fn remove_compiled_copies(path: &Path) -> io::Result<()> {
    let start = path.with_extension("luac_");
    for entry in fs::read_dir(path.parent().unwrap_or(path))? {
        let other = entry?.path();
        let spelling = other.as_os_str().as_encoded_bytes();
        if spelling.starts_with(start.as_os_str().as_encoded_bytes()) {
            fs::remove_file(other)?;
        }
    }
    Ok(())
}

fn stamp(path: &Path, time: SystemTime) -> io::Result<()> {
    whole_file::write(path, b"")?;
    let file = File::options().write(true).open(path)?;
    file.set_permissions(Permissions::from_mode(0o644))?;
    file.set_modified(time)
}
