//! The ways in which `provides` finds nothing, apart from not knowing a package or a command.

use crate::diagnostic::{Category, Cause};

/// Why `provides` has no answer.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("no module provides {name}, but there is a module of that name")]
    OnlyAModule { name: String, load_line: String },
    #[error("no module provides a library or a header {name}")]
    NoSuchFile { name: String },
}

impl Cause for Error {
    fn category(&self) -> Category {
        Category::Missing
    }

    fn hint(&self) -> Option<String> {
        match self {
            Error::OnlyAModule { load_line, .. } => Some(load_line.clone()),
            Error::NoSuchFile { .. } => None,
        }
    }
}
