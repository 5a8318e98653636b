//! Module names, the order of versions, and requests for a module.

mod request;
mod version;

use std::fmt;
use std::rc::Rc;

pub use request::{Fit, Request};
pub use version::{VersionKey, VersionOrder, canonical, leads};

/// One module: `NAME/VERSION`, or `NAME` alone. Either part may hold slashes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ModuleId {
    head: Head,
    full: Rc<str>,
    name_len: usize,
}

/// A digest of a path's first part. Most comparisons are between unrelated names, and end here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Head(u32);

impl Head {
    fn of(path: &str) -> Self {
        let first = path.bytes().take_while(|byte| !matches!(byte, b'/' | b'@'));
        Head(first.fold(0u32, |digest, byte| digest.wrapping_mul(31).wrapping_add(byte.into())))
    }
}

impl ModuleId {
    /// `name_len` is the length of the name within `full`.
    pub fn new(full: &str, name_len: usize) -> Option<Self> {
        let splits = name_len == full.len() || full.as_bytes().get(name_len) == Some(&b'/');
        splits.then(|| ModuleId { head: Head::of(full), full: full.into(), name_len })
    }

    /// Takes the last part for the version.
    pub fn from_full(full: &str) -> Self {
        ModuleId { head: Head::of(full), full: full.into(), name_len: full.rfind('/').unwrap_or(full.len()) }
    }

    /// As [`Self::from_full`] if no name can end there.
    pub fn split_at(full: &str, name_len: usize) -> Self {
        Self::new(full, name_len).unwrap_or_else(|| Self::from_full(full))
    }

    pub fn full(&self) -> &str {
        &self.full
    }

    pub fn name(&self) -> &str {
        &self.full[..self.name_len]
    }

    pub fn same_name(&self, other: &ModuleId) -> bool {
        self.head == other.head && self.name() == other.name()
    }

    pub fn version(&self) -> Option<&str> {
        self.full.get(self.name_len + 1..)
    }
}

impl fmt::Display for ModuleId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&self.full)
    }
}

/// What follows `folder/` in `path`.
pub fn below<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    path.strip_prefix(folder)?.strip_prefix('/')
}
