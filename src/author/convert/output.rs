//! Writes a converted tree: all of it or none of it, and never over a file.
//!
//! The output may be a tree that is in use, where an empty or partial YAML file would win over a
//! sound script. So every file is first written under a temporary name. Only when all of them are
//! safely on disk do they take their own names.

use std::fs::{self, File, Metadata, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::{Fate, Item};
use crate::author::Error;
use crate::config::whole_file::UNFINISHED;
use crate::diagnostic::{Diagnostic, Result};

/// Writes the items under `output`, which may be the source's own tree.
pub fn write(items: &[Item], output: &Path) -> Result<()> {
    let mut pending: Vec<&Item> = items.iter().collect();
    pending.retain(|item| !is_in_place(item, &output.join(&item.target)));

    let mut paths: Vec<PathBuf> = pending
        .iter()
        .map(|item| output.join(&item.target))
        .collect();
    paths.retain(|path| path.symlink_metadata().is_ok());
    if !paths.is_empty() {
        return Err(Error::OutputExists { paths }.into());
    }
    if pending.is_empty() {
        return Ok(());
    }

    let mut writer = Writer::default();
    let outcome = writer.write_all(&pending, output);
    if outcome.is_err() {
        writer.undo();
    }
    outcome
}

/// Whether `path` is the item's own source, or a directory where the item is one.
fn is_in_place(item: &Item, path: &Path) -> bool {
    if matches!(item.fate, Fate::Directory) {
        return path.is_dir();
    }
    match (item.source.symlink_metadata(), path.symlink_metadata()) {
        (Ok(source), Ok(found)) => source.dev() == found.dev() && source.ino() == found.ino(),
        _ => false,
    }
}

/// A file or link that is ready to take its name.
enum Prepared {
    File(TempPath),
    LinkTo(PathBuf),
}

/// Remembers what it makes, so that a failure can leave the output as it was.
#[derive(Default)]
struct Writer {
    directories: Vec<PathBuf>,
    files: Vec<PathBuf>,
}

impl Writer {
    fn write_all(&mut self, items: &[&Item], output: &Path) -> Result<()> {
        let mut ready = Vec::new();
        for item in items {
            let path = output.join(&item.target);
            let prepared = self.prepare(item, &path).map_err(cannot_write(&path))?;
            ready.extend(prepared.map(|prepared| (prepared, path)));
        }
        flush(output).map_err(cannot_write(output))?;
        for (prepared, path) in ready {
            publish(prepared, &path).map_err(cannot_write(&path))?;
            self.files.push(path);
        }
        // Last, and from the inside out, since a directory may be one that nobody can write to.
        for item in items.iter().rev() {
            if matches!(item.fate, Fate::Directory) {
                let path = output.join(&item.target);
                let source = item.source.metadata();
                source
                    .and_then(|source| fs::set_permissions(&path, source.permissions()))
                    .map_err(|error| Diagnostic::io("set the mode of", &path, error))?;
            }
        }
        Ok(())
    }

    /// Makes a directory at once, and anything else ready. A device or a pipe is passed over.
    fn prepare(&mut self, item: &Item, path: &Path) -> io::Result<Option<Prepared>> {
        let directory = path.parent().unwrap_or(path);
        self.make_directory(directory)?;
        let source = &item.source;
        let file = match &item.fate {
            Fate::Directory => {
                self.make_directory(path)?;
                let found = source.metadata()?;
                copy_access(path, &found, found.mode() | 0o700)?;
                return Ok(None);
            }
            Fate::Converted(yaml) => temporary_file(directory, yaml.as_bytes(), source, 0o777)?,
            Fate::Default(yaml) => temporary_file(directory, yaml.as_bytes(), source, 0o666)?,
            _ if source.is_symlink() => return Ok(Some(Prepared::LinkTo(link_target(source)?))),
            _ if source.is_file() => temporary_file(directory, &fs::read(source)?, source, 0o777)?,
            _ => return Ok(None),
        };
        Ok(Some(Prepared::File(file)))
    }

    fn make_directory(&mut self, directory: &Path) -> io::Result<()> {
        let is_missing = |above: &&Path| !above.as_os_str().is_empty() && !above.is_dir();
        let missing: Vec<&Path> = directory.ancestors().take_while(is_missing).collect();
        for directory in missing.into_iter().rev() {
            fs::create_dir_all(directory)?;
            self.directories.push(directory.to_owned());
        }
        Ok(())
    }

    /// Removes what it can. The failure that led here is the one to report.
    fn undo(self) {
        for file in self.files {
            fs::remove_file(file).ok();
        }
        for directory in self.directories.iter().rev() {
            fs::remove_dir(directory).ok();
        }
    }
}

fn cannot_write(path: &Path) -> impl FnOnce(io::Error) -> Diagnostic {
    move |error| Diagnostic::io("write", path, error)
}

/// Writes a file that is removed again unless it is published. It gets the group of `source`, and
/// as much of its mode as `mode_mask` lets through.
fn temporary_file(
    directory: &Path,
    content: &[u8],
    source: &Path,
    mode_mask: u32,
) -> io::Result<TempPath> {
    let file = tempfile::Builder::new()
        .prefix(UNFINISHED)
        .tempfile_in(directory)?;
    file.as_file().write_all(content)?;
    let found = source.metadata()?;
    copy_access(file.path(), &found, found.mode() & mode_mask)?;
    Ok(file.into_temp_path())
}

/// Sites close the modules of licensed software to all but a group, so the copy must be closed too.
fn copy_access(path: &Path, source: &Metadata, mode: u32) -> io::Result<()> {
    // Only a member of the group can give a file to it.
    chown(path, None, Some(source.gid())).ok();
    fs::set_permissions(path, Permissions::from_mode(mode))
}

/// Where the copy of a link must lead. A relative path to another directory may leave the tree, so
/// it goes on leading into the source.
fn link_target(link: &Path) -> io::Result<PathBuf> {
    let target = fs::read_link(link)?;
    if target.is_absolute() || target.components().count() == 1 {
        return Ok(target);
    }
    Ok(link.with_file_name(target))
}

/// A network file system may report a full disk only now. One call serves all the files, where
/// syncing each of 20,000 would take minutes.
fn flush(output: &Path) -> io::Result<()> {
    Ok(rustix::fs::syncfs(File::open(output)?)?)
}

/// Gives a file or link its name, unless something else has taken that since it was checked.
fn publish(prepared: Prepared, path: &Path) -> io::Result<()> {
    match prepared {
        Prepared::File(file) => Ok(file.persist_noclobber(path)?),
        Prepared::LinkTo(target) => symlink(target, path),
    }
}
