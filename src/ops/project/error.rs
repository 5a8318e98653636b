//! The ways in which a project file fails to be written, read or met, and the words for each.

use crate::diagnostic::{Category, Cause, Place};
use crate::shell::ShellCode;

/// A failure, or a warning, to do with a project file.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("you have asked for no module, so there is nothing to save")]
    NothingToSave { file: String },

    #[error("the file is left as it is")]
    NotUpdated { file: String },

    #[error("rmod cannot change `depends` here without harm to the rest of the file")]
    CannotEdit,

    #[error("{path} is saved by its path, which another site will not have")]
    SavedByPath { path: String },

    #[error("this file is loaded as the module {name}, and it needs another of that name")]
    NameIsTaken { name: String },

    #[error("{file} is not a project file, whose name ends in .yaml or .yml")]
    WrongEnding { file: String },

    #[error("{name} is a file here, but a name with no slash means a collection")]
    NeedsSlash { name: String },

    /// It takes the place of a hint that is meant for a command line.
    #[error("the versions in the file do not fit together")]
    Clash,

    #[error("the lock {lock} is not for the modules of {file}")]
    LockIsStale {
        lock: String,
        file: String,
        differences: Vec<String>,
    },
}

impl Cause for Error {
    fn category(&self) -> Category {
        match self {
            Error::NameIsTaken { .. } | Error::Clash | Error::LockIsStale { .. } => {
                Category::Refused
            }
            _ => Category::Fault,
        }
    }

    fn details(&self) -> Vec<String> {
        match self {
            Error::LockIsStale { differences, .. } => differences.clone(),
            _ => Vec::new(),
        }
    }

    fn hint(&self) -> Option<String> {
        Some(match self {
            Error::NothingToSave { file } => {
                let word = ShellCode::as_typed(file);
                format!("load the modules first; `module save --force {word}` saves none")
            }
            Error::NotUpdated { file } => {
                let word = ShellCode::as_typed(file);
                format!(
                    "edit it by hand; `module save --force {word}` writes it anew, and keeps it as {file}~"
                )
            }
            Error::NameIsTaken { .. } => "give the file another name".to_owned(),
            Error::NeedsSlash { name } => {
                let word = ShellCode::as_typed(&format!("./{name}"));
                format!("for the project file: module restore {word}")
            }
            Error::Clash => "change a version in the file, or leave it out".to_owned(),
            Error::LockIsStale { lock, file, .. } => {
                let (file, lock) = (ShellCode::as_typed(file), ShellCode::as_typed(lock));
                format!("rmod lock {file} -o {lock}")
            }
            Error::CannotEdit | Error::SavedByPath { .. } | Error::WrongEnding { .. } => {
                return None;
            }
        })
    }
}

/// One way in which a lock is not what a project file asks for.
#[derive(Debug, thiserror::Error)]
pub enum Difference {
    #[error("{place}: no module of the lock meets {requirement}")]
    Unmet { place: String, requirement: String },

    #[error("the lock asks for {request}, and the file does not")]
    Unlisted { request: String },
}

/// Says which line of a project file has led to a failure in another file.
#[derive(Debug, thiserror::Error)]
#[error("asked for in {place}")]
pub struct AskedIn {
    pub place: Place,
}

impl Cause for AskedIn {
    fn details(&self) -> Vec<String> {
        vec![self.to_string()]
    }
}
