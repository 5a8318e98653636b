//! Turns a lock into the text of its file and back, and checks that nothing has been lost.

use std::io::ErrorKind;
use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::Error;
use super::format::{CONTAINER_FORMAT, Lock};
use crate::config::yaml_fault;
use crate::diagnostic::{Diagnostic, Result};
use crate::digest;

const HEADING: &str = "# Written by `rmod lock`. \
    Use it with `module restore --lock FILE` or `rmod run --lock FILE`.\n";

/// The part that every format has.
#[derive(Deserialize)]
struct Header {
    format: u32,
}

impl Lock {
    /// The text of the lock's file, with its checksum.
    pub fn into_text(mut self) -> Result<String> {
        self.checksum = self.compute_checksum();
        let text = serde_saphyr::to_string(&self)
            .map_err(|error| Error::CannotSerialize(error.to_string()))?;
        // A lock that cannot be read back would otherwise be found out a year too late.
        Lock::parse(&text, Path::new("the new lock"))?;
        Ok(format!("{HEADING}{text}"))
    }

    /// Reads a lock's file, and refuses one that is damaged or comes from a newer rmod.
    pub fn read(path: &Path) -> Result<Self> {
        match std::fs::read_to_string(path) {
            Ok(text) => Lock::parse(&text, path),
            Err(error) if error.kind() == ErrorKind::NotFound => {
                Err(Diagnostic::io("read the lock", path, error).also(Error::NotFound))
            }
            Err(error) => Err(Diagnostic::io("read the lock", path, error)),
        }
    }

    /// Whether a file with this text may be written over: it is empty, or starts as a lock of a
    /// known format does. It may be damaged or cut short further on.
    pub fn may_replace(text: &str) -> bool {
        if text.trim().is_empty() {
            return true;
        }
        let text = text.trim_start_matches('\u{feff}');
        let mut lines = text.lines().filter(|line| !line.starts_with('#'));
        if !matches!(
            lines.next(),
            Some("format: 1" | "format: 2" | "format: 3" | "format: 4")
        ) {
            return false;
        }
        // A collection has the same first line.
        lines.next().is_none_or(|line| {
            let key = line.split(':').next();
            key == Some("dialect")
        })
    }

    pub(super) fn parse(text: &str, path: &Path) -> Result<Self> {
        let parsed = from_yaml::<Lock>(text);
        let format = match &parsed {
            Ok(lock) => Some(lock.format),
            Err(_) => from_yaml::<Header>(text).ok().map(|header| header.format),
        };
        if let Some(format) = format
            && format > CONTAINER_FORMAT
        {
            return Err(Diagnostic::from(Error::NewerFormat { format }).at(path, None));
        }

        let mut lock = parsed.map_err(|error| {
            let fault = yaml_fault(&error, path);
            let reason = fault.message.clone();
            fault.wrap(Error::NotWhole { reason })
        })?;
        if lock.compute_checksum() != lock.checksum {
            return Err(Diagnostic::from(Error::WrongChecksum).at(path, None));
        }
        Ok(lock)
    }

    /// The digest of the lock as JSON, with its own checksum empty. It is of what the file means
    /// and not of its bytes, so a comment or a change of line ends does no harm.
    fn compute_checksum(&mut self) -> String {
        let stored = std::mem::take(&mut self.checksum);
        let json = serde_json::to_vec(self).expect("every key of a lock is a string");
        self.checksum = stored;
        digest::of_bytes(&json)
    }
}

/// The parser's usual limits on size are lifted, because a lock of many modules exceeds them.
fn from_yaml<T: DeserializeOwned>(text: &str) -> Result<T, serde_saphyr::Error> {
    serde_saphyr::from_str_with_options(text, serde_saphyr::options! { budget: None })
}
