//! The names under which a collection's file is kept, once it is disabled or replaced.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// As in Lmod, such a file has this after its name.
pub const SUFFIX: &str = "~";

/// How a file is set aside.
#[derive(Clone, Copy)]
pub enum Aside {
    Suffixed,
    /// Its name also starts with a dot, for a tool that would list it otherwise.
    Hidden,
}

impl Aside {
    /// The path that a file has once it is set aside.
    pub fn path_for(self, path: &Path) -> PathBuf {
        let mut name = OsString::from(match self {
            Aside::Suffixed => "",
            Aside::Hidden => ".",
        });
        name.push(path.file_name().unwrap_or_default());
        name.push(SUFFIX);
        path.with_file_name(name)
    }
}
