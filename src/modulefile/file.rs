//! A modulefile on disk, read at most once and in as few system calls as can be.

use std::cell::OnceCell;
use std::fs::File;
use std::io::{self, Read};
use std::mem::MaybeUninit;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustix::fs::{FileType, Mode, OFlags};

use crate::diagnostic::{Diagnostic, Result};
use crate::name::ModuleId;

/// The largest real modulefiles, R bundles with a thousand extensions, are near 100 kB.
const SIZE_LIMIT: u64 = 8 << 20;

pub type Source = Rc<[u8]>;

#[derive(Debug)]
pub struct ModuleFile {
    pub id: ModuleId,
    pub path: PathBuf,
    source: OnceCell<Result<Source>>,
}

impl ModuleFile {
    pub fn new(id: ModuleId, path: PathBuf) -> Self {
        ModuleFile {
            id,
            path,
            source: OnceCell::new(),
        }
    }

    /// For a file that was found by reading it.
    pub fn already_read(id: ModuleId, path: PathBuf, source: io::Result<Source>) -> Self {
        let source = source
            .map_err(|error| Diagnostic::io("read", &path, error))
            .into();
        ModuleFile { id, path, source }
    }

    pub fn source(&self) -> Result<&[u8]> {
        let read =
            || read_source(&self.path).map_err(|error| Diagnostic::io("read", &self.path, error));
        self.source
            .get_or_init(read)
            .as_deref()
            .map_err(Diagnostic::clone)
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }
}

pub fn read_source(path: &Path) -> io::Result<Source> {
    read_with(path, |bytes| bytes.into())
}

/// Open, read, close: a network file system charges for each call. A FIFO or a device is an error, not a wait.
pub fn read_with<T>(path: &Path, keep: impl FnOnce(&[u8]) -> T) -> io::Result<T> {
    const FIRST_READ: usize = 16 << 10;
    let file = rustix::fs::open(
        path,
        OFlags::RDONLY | OFlags::NONBLOCK | OFlags::CLOEXEC,
        Mode::empty(),
    )?;
    let (mut buffer, mut more) = ([MaybeUninit::uninit(); FIRST_READ], Vec::new());
    let mut bytes = &*rustix::io::read(&file, &mut buffer)?.0;
    // POSIX: a read of a regular file falls short only at its end.
    if bytes.len() == FIRST_READ {
        more.extend_from_slice(bytes);
        if File::from(file).take(SIZE_LIMIT).read_to_end(&mut more)? as u64
            > SIZE_LIMIT - FIRST_READ as u64
        {
            return Err(io::Error::other(format!(
                "it is over the limit of {} MiB",
                SIZE_LIMIT >> 20
            )));
        }
        bytes = &more;
    } else if bytes.is_empty()
        && !FileType::from_raw_mode(rustix::fs::fstat(&file)?.st_mode).is_file()
    {
        return Err(io::Error::other("it is not a regular file"));
    }
    Ok(keep(bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes)))
}
