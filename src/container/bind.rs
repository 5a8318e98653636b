//! A bind, which shows a path of the host inside a container, and the syntax for asking for one.

use std::ffi::OsStr;
use std::io::ErrorKind;
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};

use bstr::ByteSlice;

use super::error::Error;
use crate::diagnostic::{Diagnostic, Result};

/// A file or directory of the host, and where the container sees it. Both paths are absolute.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bind {
    pub source: PathBuf,
    pub destination: PathBuf,
    /// Mount options, joined by commas, such as `ro`.
    pub options: Option<String>,
}

impl Bind {
    /// Shows a directory at the path that it has on the host.
    pub(super) fn in_place(directory: &Path) -> Self {
        Bind {
            source: directory.to_owned(),
            destination: directory.to_owned(),
            options: None,
        }
    }

    /// Reads the values of several `--bind` options, and checks that each source exists.
    pub fn parse_all(lists: &[impl AsRef<OsStr>]) -> Result<Vec<Self>> {
        let mut binds = Vec::new();
        for list in lists {
            binds.extend(Bind::parse_list(list.as_ref())?);
        }
        Ok(binds)
    }

    /// Reads `SOURCE[:DESTINATION][:OPTIONS]`, or several of them joined by commas.
    ///
    /// A path may itself hold commas and colons. One that exists is never cut at them.
    pub(super) fn parse_list(list: &OsStr) -> Result<Vec<Self>> {
        let mut binds = Vec::new();
        let mut rest = list.as_bytes();
        while let Some(comma) = separating_comma(rest) {
            binds.push(Bind::parse(&rest[..comma])?);
            rest = &rest[comma + 1..];
            if rest.is_empty() {
                return Ok(binds);
            }
        }
        binds.push(Bind::parse(rest)?);
        Ok(binds)
    }

    fn parse(text: &[u8]) -> Result<Self> {
        let Some(source_end) = source_length(text) else {
            return Err(missing_source(text).into());
        };
        let source = absolute_source(as_path(&text[..source_end]))?;

        let mut fields = text[source_end..].splitn_str(3, ":").skip(1);
        let mut destination = fields.next().filter(|field| !field.is_empty());
        let mut options = fields.next().filter(|field| !field.is_empty());
        if options.is_none() && matches!(destination, Some(b"ro" | b"rw")) {
            options = destination.take();
        }

        let destination = destination.map_or(source.as_path(), as_path).to_owned();
        if destination.is_relative() {
            return Err(Error::RelativeBindDestination(destination).into());
        }
        Ok(Bind {
            source,
            destination,
            options: options.map(|options| options.to_str_lossy().into()),
        })
    }
}

fn as_path(bytes: &[u8]) -> &Path {
    Path::new(OsStr::from_bytes(bytes))
}

/// The position of the comma that ends the first bind of a list.
fn separating_comma(list: &[u8]) -> Option<usize> {
    let source_end = source_length(list).unwrap_or(0);
    list.find_iter(",").find(|&comma| {
        comma > source_end
            && starts_a_bind(&list[comma + 1..])
            && source_length(&list[..comma]).is_some()
    })
}

/// Whether the text after a comma is another bind, and not more of a path or of the options.
fn starts_a_bind(text: &[u8]) -> bool {
    let first_field_end = text.find_byteset(",:").unwrap_or(text.len());
    matches!(text, [] | [b'/' | b'.', ..])
        || as_path(&text[..first_field_end]).exists()
        || source_length(text).is_some()
}

/// The length of the longest start of a bind that exists, and is followed by a colon or by nothing.
fn source_length(text: &[u8]) -> Option<usize> {
    let mut ends = std::iter::once(text.len()).chain(text.rfind_iter(":"));
    ends.find(|&end| as_path(&text[..end]).exists())
}

fn missing_source(text: &[u8]) -> Error {
    let source_end = text.find_byte(b':').unwrap_or(text.len());
    let path = as_path(&text[..source_end]).to_owned();
    match path.metadata() {
        Err(error) if error.kind() != ErrorKind::NotFound => {
            Error::BindSourceUnreachable { path, error }
        }
        _ => Error::BindSourceMissing(path),
    }
}

/// Resolves any `..` on the disk, because the runtimes would drop it without following links.
fn absolute_source(source: &Path) -> Result<PathBuf> {
    let climbs = source.components().any(|part| part == Component::ParentDir);
    let absolute = if climbs {
        source.canonicalize()
    } else {
        std::path::absolute(source)
    };
    absolute.map_err(|error| Diagnostic::io("bind", source, error))
}
