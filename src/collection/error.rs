//! The ways in which saving, finding or reading a collection can fail.

use std::path::PathBuf;

use crate::diagnostic::{Category, Cause};

/// A failure to do with a collection.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{name:?} is not a name for a collection: it cannot hold `/` or start with `.`")]
    BadName { name: String },

    #[error("{} is not an ordinary file, so it cannot hold a collection", path.display())]
    NotAFile { path: PathBuf },

    #[error("collections are kept under HOME, which is not set")]
    NoHome,

    #[error("root keeps no collections in a directory that another user owns")]
    ForeignHome,

    #[error("there is no collection {name}")]
    NotFound {
        name: String,
        /// A collection whose name is close to it.
        similar: Option<String>,
    },

    #[error("MODULEPATH is not UTF-8, so it cannot be saved")]
    ModulepathNotUtf8,

    #[error("a newer rmod saved this collection, in format {format}")]
    NewerFormat { format: u32 },

    #[error("{0}")]
    CannotSerialize(String),
}

impl Cause for Error {
    fn category(&self) -> Category {
        match self {
            Error::NoHome | Error::NotFound { .. } => Category::Missing,
            _ => Category::Fault,
        }
    }

    fn hint(&self) -> Option<String> {
        let Error::NotFound { similar, .. } = self else {
            return None;
        };
        Some(match similar {
            Some(name) => format!("did you mean {name}?"),
            None => "`module savelist` lists them".to_owned(),
        })
    }
}
