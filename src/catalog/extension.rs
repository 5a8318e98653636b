//! The ending of a modulefile's name, which gives its language and is no part of its version.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::lang::EXTENSIONS;

/// One of the endings that a modulefile can have. Of two files side by side, the lower one wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Extension(u8);

impl Extension {
    /// The empty ending, which a Tcl file has. It loses to all others.
    pub const NONE: Extension = Extension(EXTENSIONS.len() as u8 - 1);

    /// Every ending, from the one that wins to [`Extension::NONE`].
    pub fn all() -> impl Iterator<Item = Extension> {
        (0..=Self::NONE.0).map(Extension)
    }

    /// Splits a file's name into its stem and its ending.
    pub fn split(name: &str) -> (&str, Extension) {
        for extension in Self::all() {
            if let Some(stem) = name.strip_suffix(extension.as_str())
                && !stem.is_empty()
            {
                return (stem, extension);
            }
        }
        (name, Self::NONE)
    }

    /// The ending of the file at a path.
    pub fn of(path: &Path) -> Extension {
        let name = path.file_name().unwrap_or_default();
        Extension::split(&name.to_string_lossy()).1
    }

    /// The ending with its dot, such as `.lua`.
    pub fn as_str(self) -> &'static str {
        EXTENSIONS.get(usize::from(self.0)).unwrap_or(&"")
    }

    /// Whether a file with this ending is YAML.
    pub fn is_yaml(self) -> bool {
        matches!(self.as_str(), ".yaml" | ".yml")
    }

    /// Whether only its text can tell if a file with this ending is a modulefile.
    pub fn needs_reading(self) -> bool {
        self >= Self::NONE
    }
}

/// A file's name without a modulefile's ending. Other endings, such as the `.2` of `1.2`, stay.
pub fn without_extension(name: &str) -> &str {
    Extension::split(name).0
}
