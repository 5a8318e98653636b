//! The ways in which the handling of dependencies can fail, and the words for each.

use crate::diagnostic::{Category, Cause};

/// Why modules could not be unloaded or loaded for each other's sake.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{module} is super-sticky, and stays loaded")]
    SuperSticky { module: String },

    #[error("{module} needs {needed}, and cannot be unloaded with it")]
    DependentStays { module: String, needed: String },

    #[error("cannot load {module} again: {reason}")]
    DependentFails { module: String, reason: String },

    #[error("no module {requirement} lies under {directories}")]
    NotUnder {
        requirement: String,
        directories: String,
    },

    #[error("{module} is loaded already, from outside {directories}")]
    LoadedFromElsewhere { module: String, directories: String },

    #[error("the tag {0} cannot be given with --tag")]
    ReservedTag(String),
}

impl Cause for Error {
    fn category(&self) -> Category {
        match self {
            Error::NotUnder { .. } => Category::Missing,
            Error::ReservedTag(_) => Category::Fault,
            _ => Category::Refused,
        }
    }

    fn hint(&self) -> Option<String> {
        match self {
            Error::DependentFails { module, .. } | Error::LoadedFromElsewhere { module, .. } => {
                Some(format!("module unload {module}"))
            }
            _ => None,
        }
    }
}
