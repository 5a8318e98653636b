//! A locked, hidden directory beside an image's path, in which the image is made before it is
//! moved there.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use crate::config::whole_file::UNFINISHED;
use crate::digest;

const LOCK: &str = "lock";

/// A staging directory that this process holds. Dropping it removes the directory.
///
/// What a killed process left in one is cleared by the next process that locks it.
pub struct Staging {
    directory: PathBuf,
    /// `None` on a file system without locks, where others may be using the directory too.
    lock: Option<File>,
    /// This process's own subdirectory. A killed build's runtime may still be writing to another.
    pub work: PathBuf,
}

impl Staging {
    /// The staging directory for the image at a path.
    pub fn directory_for(image: &Path) -> PathBuf {
        let name = image.file_name().unwrap_or_default();
        let unique = digest::file_name(&name.to_string_lossy(), name.as_bytes());
        image.with_file_name(format!("{UNFINISHED}-{unique}"))
    }

    /// Whether a path is a staging directory that no living process holds.
    pub fn is_abandoned(path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if !name.starts_with(&format!("{UNFINISHED}-")) {
            return false;
        }
        let lock = File::options().write(true).open(path.join(LOCK));
        lock.is_ok_and(|lock| lock.try_lock().is_ok())
    }

    /// Creates and locks the directory. If another process holds it, calls `on_wait` and waits.
    pub fn open(directory: PathBuf, on_wait: &dyn Fn()) -> io::Result<Self> {
        let lock = lock_directory(&directory, on_wait)?;
        if lock.is_some() {
            clear_leftovers(&directory)?;
        }
        // From here on, a failure drops the value and so removes the directory.
        let mut staging = Staging {
            directory,
            lock,
            work: PathBuf::new(),
        };
        staging.work = tempfile::tempdir_in(&staging.directory)?.keep();
        Ok(staging)
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        let _ = remove_tree(&self.work);
        let _ = fs::remove_file(self.directory.join(LOCK));
        // On NFS a removed file stays in its directory until it is closed.
        self.lock = None;
        let _ = fs::remove_dir(&self.directory);
    }
}

/// Returns the held lock, or `None` if the file system has no locks.
///
/// A holder removes the directory when it is done, so each step may have to start again.
fn lock_directory(directory: &Path, on_wait: &dyn Fn()) -> io::Result<Option<File>> {
    let path = directory.join(LOCK);
    let mut has_waited = false;
    loop {
        create_directory(directory)?;
        let lock = match File::options().create(true).append(true).open(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound && !path.is_symlink() => continue,
            opened => opened?,
        };
        match lock.try_lock() {
            Ok(()) => {}
            Err(TryLockError::Error(_)) => return Ok(None),
            Err(TryLockError::WouldBlock) => {
                if !has_waited {
                    on_wait();
                    has_waited = true;
                }
                lock.lock()?;
            }
        }
        if is_still_at(&lock, &path) {
            return Ok(Some(lock));
        }
    }
}

/// A link is refused, because whatever it leads to would be emptied.
fn create_directory(directory: &Path) -> io::Result<()> {
    if let Err(error) = fs::create_dir(directory)
        && error.kind() != ErrorKind::AlreadyExists
    {
        return Err(error);
    }
    if directory.is_symlink() {
        let message = format!("{} is a link", directory.display());
        return Err(io::Error::other(message));
    }
    Ok(())
}

fn is_still_at(file: &File, path: &Path) -> bool {
    match (file.metadata(), path.metadata()) {
        (Ok(held), Ok(named)) => held.ino() == named.ino(),
        _ => false,
    }
}

fn clear_leftovers(directory: &Path) -> io::Result<()> {
    for entry in fs::read_dir(directory)?.flatten() {
        if entry.file_name() != LOCK {
            // What cannot be removed is in nobody's way.
            let _ = remove_tree(&entry.path());
        }
    }
    Ok(())
}

fn remove_tree(path: &Path) -> io::Result<()> {
    if !path.symlink_metadata()?.is_dir() {
        return fs::remove_file(path);
    }
    if fs::remove_dir_all(path).is_ok() {
        return Ok(());
    }
    // A sandbox holds directories that even their owner may not write to.
    fs::set_permissions(path, fs::Permissions::from_mode(0o700))?;
    for entry in fs::read_dir(path)? {
        remove_tree(&entry?.path())?;
    }
    fs::remove_dir(path)
}
