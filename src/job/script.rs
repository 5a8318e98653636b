//! The text of a shell script, as it is read from a file.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::error::{NotAScript, TooLarge};
use crate::diagnostic::{Diagnostic, Result};
use crate::modulefile::read_source;

/// Slurm takes no script over half this size, unless a site allows it.
const SIZE_LIMIT_IN_MIB: u64 = 8;

const BYTE_ORDER_MARK: char = '\u{feff}';

/// A script's text, and the faults of encoding that were taken out of it.
pub struct Script {
    /// The path by which messages name the script.
    pub path: PathBuf,
    /// The text, with no byte-order mark and with plain line ends.
    pub text: String,
    /// The file starts with a byte-order mark.
    pub has_bom: bool,
    /// The file has lines that end in CRLF.
    pub has_crlf: bool,
    /// The file's lines end in CR alone.
    pub has_bare_cr: bool,
}

impl Script {
    /// Reads the script that the user named. It may be a pipe.
    pub fn read(path: &Path) -> Result<Self> {
        let limit = SIZE_LIMIT_IN_MIB << 20;
        let mut bytes = Vec::new();
        let size = File::open(path)
            .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
            .map_err(|error| Diagnostic::io("read", path, error))?;
        if bytes.contains(&0) {
            return Err(Diagnostic::from(NotAScript).at(path, None));
        }
        if size as u64 > limit {
            return Err(Diagnostic::from(TooLarge(SIZE_LIMIT_IN_MIB)).at(path, None));
        }
        Ok(Script::from_bytes(path, &bytes))
    }

    /// Reads a script that another one sources as `name`, if it is a regular file of text.
    pub(super) fn read_sourced(path: &Path, name: &Path) -> Option<Self> {
        let bytes = read_source(path).ok()?;
        if bytes.contains(&0) {
            return None;
        }
        Some(Script::from_bytes(name, &bytes))
    }

    pub(super) fn from_bytes(path: &Path, bytes: &[u8]) -> Self {
        let text = bytes.to_str_lossy();
        let mut plain = text
            .trim_start_matches(BYTE_ORDER_MARK)
            .replace("\r\n", "\n");
        // A CR further down may be meant, as in a pattern for `sed`.
        let has_bare_cr = plain.lines().next().is_some_and(|line| line.contains('\r'));
        if has_bare_cr {
            plain = plain.replace('\r', "\n");
        }
        Script {
            path: path.to_owned(),
            has_bom: text.starts_with(BYTE_ORDER_MARK),
            has_crlf: text.contains("\r\n"),
            has_bare_cr,
            text: plain,
        }
    }
}
