//! A modulefile on disk, read at most once and in as few system calls as can be.

use std::cell::OnceCell;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustix::buffer::spare_capacity;
use rustix::fs::{FileType, Mode, OFlags};

use crate::diagnostic::{Diagnostic, Result};
use crate::name::ModuleId;

/// The largest real modulefiles, R bundles with a thousand extensions, are near 100 kB.
const SIZE_LIMIT: usize = 8 << 20;

pub type Source = Rc<[u8]>;

#[derive(Debug)]
pub struct ModuleFile {
    pub id: ModuleId,
    pub path: PathBuf,
    source: OnceCell<Result<Source>>,
}

impl ModuleFile {
    pub fn new(id: ModuleId, path: PathBuf) -> Self {
        ModuleFile { id, path, source: OnceCell::new() }
    }

    /// For a file that was found by reading it.
    pub fn already_read(id: ModuleId, path: PathBuf, source: io::Result<Source>) -> Self {
        let source = source.map_err(|error| Diagnostic::io("read", &path, error)).into();
        ModuleFile { id, path, source }
    }

    pub fn source(&self) -> Result<&[u8]> {
        let read = || read_source(&self.path).map_err(|error| Diagnostic::io("read", &self.path, error));
        self.source.get_or_init(read).as_deref().map_err(Diagnostic::clone)
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }
}

/// Open, read, close: a network file system charges for each call. A FIFO or a device is an error, not a wait.
pub fn read_source(path: &Path) -> io::Result<Source> {
    let file = rustix::fs::open(path, OFlags::RDONLY | OFlags::NONBLOCK | OFlags::CLOEXEC, Mode::empty())?;
    let mut bytes = Vec::with_capacity(32 << 10);
    // POSIX: a read of a regular file falls short only at its end.
    while rustix::io::read(&file, spare_capacity(&mut bytes))? > 0 && bytes.len() == bytes.capacity() {
        if bytes.len() >= SIZE_LIMIT {
            return Err(io::Error::other(format!("it is over the limit of {} MiB", SIZE_LIMIT >> 20)));
        }
        bytes.reserve_exact(bytes.len());
    }
    if bytes.is_empty() && !FileType::from_raw_mode(rustix::fs::fstat(&file)?.st_mode).is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    Ok(bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(&bytes).into())
}
