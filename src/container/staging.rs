//! A locked, hidden folder beside an image's place, in which the image is made before it is moved there.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use crate::config::folders::UNFINISHED;
use crate::digest;

const LOCK: &str = "lock";

/// Dropping it removes the folder. One that a killed process left is cleared by the next to lock it.
pub struct Staging {
    folder: PathBuf,
    /// `None` on a file system with no locks, where others may be at work in the folder too.
    lock: Option<File>,
    /// This process's own part of the folder: a killed build's runtime may still be writing to another.
    pub work: PathBuf,
}

impl Staging {
    pub fn folder_for(image: &Path) -> PathBuf {
        let name = image.file_name().unwrap_or_default();
        image.with_file_name(format!(
            "{UNFINISHED}-{}",
            digest::file_name(&name.to_string_lossy(), name.as_bytes())
        ))
    }

    pub fn is_one(path: &Path) -> bool {
        path.file_name().is_some_and(|name| {
            name.as_bytes()
                .starts_with(format!("{UNFINISHED}-").as_bytes())
        }) && path.join(LOCK).exists()
    }

    pub fn is_busy(folder: &Path) -> bool {
        let lock = File::options().write(true).open(folder.join(LOCK));
        !lock.is_ok_and(|lock| lock.try_lock().is_ok())
    }

    /// `waiting` is called if another process is making the same image.
    pub fn open(folder: PathBuf, waiting: impl FnOnce()) -> io::Result<Self> {
        let (path, mut waiting) = (folder.join(LOCK), Some(waiting));
        let lock = loop {
            match fs::create_dir(&folder) {
                Err(error) if error.kind() != ErrorKind::AlreadyExists => return Err(error),
                _ if folder.is_symlink() => {
                    return Err(io::Error::other(format!("{} is a link", folder.display())));
                }
                _ => {}
            }
            let lock = match File::options().create(true).append(true).open(&path) {
                Err(error) if error.kind() == ErrorKind::NotFound && !path.is_symlink() => continue,
                lock => lock?,
            };
            match lock.try_lock() {
                Err(TryLockError::WouldBlock) => {
                    waiting.take().into_iter().for_each(|tell| tell());
                    lock.lock()?;
                }
                Err(TryLockError::Error(_)) => break None,
                Ok(()) => {}
            }
            // The last holder has removed the file, and a newcomer may have locked another of its name.
            if lock
                .metadata()
                .is_ok_and(|held| path.metadata().is_ok_and(|named| named.ino() == held.ino()))
            {
                break Some(lock);
            }
        };
        if lock.is_some() {
            let left = fs::read_dir(&folder)?
                .flatten()
                .filter(|entry| entry.file_name() != LOCK);
            left.for_each(|entry| _ = remove_tree(&entry.path()));
        }
        let mut staging = Staging {
            work: PathBuf::new(),
            folder,
            lock,
        };
        staging.work = tempfile::tempdir_in(&staging.folder)?.keep();
        Ok(staging)
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        let _ = remove_tree(&self.work);
        let _ = fs::remove_file(self.folder.join(LOCK));
        // On NFS an open file that is removed stays in its folder.
        self.lock = None;
        let _ = fs::remove_dir(&self.folder);
    }
}

/// A sandbox holds folders that even their owner may not write to.
fn remove_tree(path: &Path) -> io::Result<()> {
    if !path.symlink_metadata()?.is_dir() {
        return fs::remove_file(path);
    }
    fs::remove_dir_all(path).or_else(|_| {
        fs::set_permissions(path, fs::Permissions::from_mode(0o700))?;
        fs::read_dir(path)?.try_for_each(|entry| remove_tree(&entry?.path()))?;
        fs::remove_dir(path)
    })
}
