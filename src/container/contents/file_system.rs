//! What is asked of an image's file system, and how a sandbox answers.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{Read, Seek};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

/// What stands at a path. Devices, pipes and sockets count as nothing.
#[derive(PartialEq, Eq)]
pub enum Kind {
    Directory,
    File,
    /// A file that can be run.
    Program,
    Link(PathBuf),
}

impl Kind {
    pub fn of_file(mode: u32) -> Self {
        if mode & 0o111 == 0 {
            return Kind::File;
        }
        Kind::Program
    }
}

/// A file that can be read at any position.
pub trait OpenFile: Read + Seek {}

impl<T: Read + Seek> OpenFile for T {}

/// The files of an image. Each path is absolute, and leads through no link.
pub trait FileSystem {
    fn kind(&self, path: &Path) -> Option<Kind>;

    /// The names in a directory, in the order of their bytes.
    fn names(&self, directory: &Path) -> Option<Vec<OsString>>;

    fn open(&self, path: &Path) -> Option<Box<dyn OpenFile + '_>>;
}

/// The directory that holds a sandbox's files.
pub struct Sandbox(pub PathBuf);

impl Sandbox {
    fn on_host(&self, path: &Path) -> Option<PathBuf> {
        Some(self.0.join(path.strip_prefix("/").ok()?))
    }
}

impl FileSystem for Sandbox {
    fn kind(&self, path: &Path) -> Option<Kind> {
        let path = self.on_host(path)?;
        let found = path.symlink_metadata().ok()?;
        if found.is_symlink() {
            return path.read_link().ok().map(Kind::Link);
        }
        if found.is_dir() {
            return Some(Kind::Directory);
        }
        found.is_file().then(|| Kind::of_file(found.mode()))
    }

    fn names(&self, directory: &Path) -> Option<Vec<OsString>> {
        let entries = fs::read_dir(self.on_host(directory)?).ok()?;
        let mut names: Vec<_> = entries.flatten().map(|entry| entry.file_name()).collect();
        names.sort();
        Some(names)
    }

    fn open(&self, path: &Path) -> Option<Box<dyn OpenFile + '_>> {
        Some(Box::new(File::open(self.on_host(path)?).ok()?))
    }
}
