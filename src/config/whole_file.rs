//! Writes files and directories so that they appear whole or not at all.
//!
//! Each is written under a temporary name beside its place, and then renamed. It is flushed to disk
//! first, because a network file system reports a full disk or quota only then.

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;

use tempfile::NamedTempFile;

/// Starts the name of a file or directory that is still being written.
pub const UNFINISHED: &str = ".#rmod";

/// Writes one of rmod's own files, replacing any that is there.
pub fn write(path: &Path, content: &[u8]) -> io::Result<()> {
    write_and_flush(path, content, 0o644)
}

/// Writes a file of the user's. A file that it replaces passes on its permissions, and a symbolic
/// link to that file stays a link.
pub fn save(path: &Path, content: &[u8]) -> io::Result<()> {
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let mode = match target.metadata() {
        Ok(old) => old.mode() & 0o777,
        Err(_) => 0o666,
    };
    write_and_flush(&target, content, mode)
}

/// Writes a file without waiting for the disk. This is only for what can be made again, such as a
/// cache with checksums, which notices if it has been cut short.
pub fn write_parts(path: &Path, parts: &[&[u8]], mode: u32) -> io::Result<()> {
    write_beside(path, parts, mode)?.persist(path)?;
    Ok(())
}

/// Makes a directory unless it exists. `fill` writes the contents into the directory it is given.
pub fn make_directory(path: &Path, fill: impl FnOnce(&Path) -> io::Result<()>) -> io::Result<()> {
    if path.is_dir() {
        return Ok(());
    }
    match fill_and_rename(path, fill) {
        // Another process has been quicker.
        Err(_) if path.is_dir() => Ok(()),
        outcome => outcome,
    }
}

fn write_and_flush(path: &Path, content: &[u8], mode: u32) -> io::Result<()> {
    let file = write_beside(path, &[content], mode)?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}

/// Writes a temporary file in the directory of `path`. It is removed unless it is persisted.
fn write_beside(path: &Path, parts: &[&[u8]], mode: u32) -> io::Result<NamedTempFile> {
    let directory = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(directory)?;
    let file = tempfile::Builder::new()
        .prefix(UNFINISHED)
        .permissions(Permissions::from_mode(mode))
        .tempfile_in(directory)?;
    for part in parts {
        file.as_file().write_all(part)?;
    }
    Ok(file)
}

fn fill_and_rename(path: &Path, fill: impl FnOnce(&Path) -> io::Result<()>) -> io::Result<()> {
    let parent = path.parent().unwrap_or(path);
    fs::create_dir_all(parent)?;
    let unfinished = tempfile::Builder::new()
        .prefix(UNFINISHED)
        .tempdir_in(parent)?;
    fill(unfinished.path())?;
    flush_files_below(unfinished.path())?;
    fs::rename(unfinished.path(), path)
}

fn flush_files_below(directory: &Path) -> io::Result<()> {
    for entry in fs::read_dir(directory)? {
        let entry = entry?;
        let kind = entry.file_type()?;
        if kind.is_dir() {
            flush_files_below(&entry.path())?;
        } else if kind.is_file() {
            File::open(entry.path())?.sync_all()?;
        }
    }
    Ok(())
}
