//! A modulefile on disk, read at most once and in as few system calls as can be.

use std::cell::OnceCell;
use std::fs::File;
use std::io::{self, Read};
use std::mem::MaybeUninit;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustix::fs::{FileType, Mode, OFlags};

use super::error::Unreadable;
use crate::diagnostic::{Diagnostic, Result};
use crate::name::{ModuleId, Variants};

/// The largest real modulefiles, R bundles with a thousand extensions, are near 100 kB.
const SIZE_LIMIT: usize = 8 << 20;
/// Nearly every modulefile fits in one read of this size.
const FIRST_READ: usize = 16 << 10;
const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

/// The text of a file.
pub type Source = Rc<[u8]>;

/// A module's name and its file. The file is read when its text is first needed.
#[derive(Debug)]
pub struct ModuleFile {
    pub id: ModuleId,
    pub path: PathBuf,
    /// The variants that it was loaded with. A rule that names variants is judged by these.
    pub variants: Variants,
    source: OnceCell<Result<Source>>,
}

impl ModuleFile {
    /// A file that has not been read yet, and need not exist.
    pub fn new(id: ModuleId, path: PathBuf) -> Self {
        let source = OnceCell::new();
        ModuleFile {
            id,
            path,
            variants: Variants::default(),
            source,
        }
    }

    /// A file that was found by reading it.
    pub fn already_read(id: ModuleId, path: PathBuf, source: io::Result<Source>) -> Self {
        let source = source.map_err(|error| Diagnostic::io("read", &path, error));
        let source = OnceCell::from(source);
        ModuleFile {
            id,
            path,
            variants: Variants::default(),
            source,
        }
    }

    /// The file's text, without any byte-order mark.
    pub fn source(&self) -> Result<&[u8]> {
        let source = self.source.get_or_init(|| {
            read_source(&self.path).map_err(|error| Diagnostic::io("read", &self.path, error))
        });
        source.as_deref().map_err(Diagnostic::clone)
    }

    /// The directory that holds the file.
    pub fn directory(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }
}

/// Reads a file as [`read_with`] does, and keeps its whole text.
pub fn read_source(path: &Path) -> io::Result<Source> {
    read_with(path, |bytes| bytes.into())
}

/// Reads a file, and gives its text to `keep`. A FIFO or a device is an error, and never a wait.
///
/// A network file system charges for each call, so most files take only open, read and close.
pub fn read_with<T>(path: &Path, keep: impl FnOnce(&[u8]) -> T) -> io::Result<T> {
    let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::CLOEXEC;
    let file = File::from(rustix::fs::open(path, flags, Mode::empty())?);
    let mut buffer = [MaybeUninit::uninit(); FIRST_READ];
    let (start, _) = rustix::io::read(&file, &mut buffer)?;
    if start.is_empty() && !is_regular(&file)? {
        return Err(io::Error::other(Unreadable::NotRegular));
    }
    // A read of a regular file falls short only at its end.
    if start.len() < FIRST_READ {
        return Ok(keep(without_byte_order_mark(start)));
    }
    let whole = read_rest(file, start)?;
    Ok(keep(without_byte_order_mark(&whole)))
}

fn is_regular(file: &File) -> io::Result<bool> {
    let mode = rustix::fs::fstat(file)?.st_mode;
    Ok(FileType::from_raw_mode(mode).is_file())
}

fn read_rest(file: File, start: &[u8]) -> io::Result<Vec<u8>> {
    let mut whole = start.to_vec();
    file.take(SIZE_LIMIT as u64).read_to_end(&mut whole)?;
    if whole.len() > SIZE_LIMIT {
        return Err(io::Error::other(Unreadable::TooLarge { limit: SIZE_LIMIT }));
    }
    Ok(whole)
}

fn without_byte_order_mark(text: &[u8]) -> &[u8] {
    text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text)
}
