//! The ways in which writing a modulefile can fail, and their words.

use std::path::PathBuf;

use crate::diagnostic::{Category, Cause};

/// A failure of `new` or `convert`.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{} exists already", path.display())]
    ModulefileExists { path: PathBuf },
}

impl Cause for Error {
    fn category(&self) -> Category {
        Category::Refused
    }

    fn hint(&self) -> Option<String> {
        Some("choose another version, or add --force".to_owned())
    }
}
