//! The full name of one module.

use std::fmt;
use std::rc::Rc;

/// Names one module: `NAME/VERSION`, or `NAME` alone. Either part may hold slashes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ModuleId {
    pub(super) first_part: FirstPartHash,
    pub(super) full: Rc<str>,
    name_len: usize,
}

/// A hash of a name up to its first `/` or `@`. Most comparisons are between unrelated names, and
/// this settles them without looking at the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FirstPartHash(u32);

impl FirstPartHash {
    pub fn of(name: &str) -> Self {
        let mut hash = 0u32;
        for byte in name.bytes().take_while(|byte| !matches!(byte, b'/' | b'@')) {
            hash = hash.wrapping_mul(31).wrapping_add(byte.into());
        }
        FirstPartHash(hash)
    }
}

impl ModuleId {
    /// The module whose name is the first `name_len` bytes of `full`. Gives `None` unless a slash
    /// or the end of `full` follows them.
    pub fn new(full: &str, name_len: usize) -> Option<Self> {
        let ends_a_part = name_len == full.len() || full.as_bytes().get(name_len) == Some(&b'/');
        ends_a_part.then(|| ModuleId::unchecked(full, name_len))
    }

    /// The module whose version is whatever follows the last slash of `full`.
    pub fn from_full(full: &str) -> Self {
        ModuleId::unchecked(full, full.rfind('/').unwrap_or(full.len()))
    }

    /// Like [`Self::new`], but falls back on [`Self::from_full`] if no name can end there.
    pub fn split_at(full: &str, name_len: usize) -> Self {
        Self::new(full, name_len).unwrap_or_else(|| Self::from_full(full))
    }

    fn unchecked(full: &str, name_len: usize) -> Self {
        ModuleId {
            first_part: FirstPartHash::of(full),
            full: full.into(),
            name_len,
        }
    }

    /// The name and the version, such as `gcc/12.2`.
    pub fn full(&self) -> &str {
        &self.full
    }

    /// The name without the version, such as `gcc`.
    pub fn name(&self) -> &str {
        &self.full[..self.name_len]
    }

    /// The version, such as `12.2`, if the module has one.
    pub fn version(&self) -> Option<&str> {
        self.full.get(self.name_len + 1..)
    }

    /// What indexes file the module under. Only a request with the same one can fit it.
    pub fn first_part(&self) -> FirstPartHash {
        self.first_part
    }

    /// Whether the two modules are versions of the same software.
    #[inline]
    pub fn same_name(&self, other: &ModuleId) -> bool {
        self.first_part == other.first_part && self.name() == other.name()
    }
}

impl fmt::Display for ModuleId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&self.full)
    }
}
