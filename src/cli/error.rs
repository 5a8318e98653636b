//! The ways in which the command line itself fails, and the words for each.

use std::io;
use std::path::PathBuf;

use crate::diagnostic::Cause;

/// Why the command line failed.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot print: {0}")]
    CannotPrint(io::Error),
    #[error("cannot run {}: {error}", program.display())]
    CannotRun { program: PathBuf, error: io::Error },
    /// A script holds a command line that rmod would refuse.
    #[error("{complaint}")]
    WrongUsage {
        complaint: String,
        tip: Option<String>,
    },
    /// It is added to the failure to find a module whose name is close to a command's.
    #[error("`{command}` is a command")]
    CommandTakenForModule { command: String },
}

impl Error {
    /// The status of a program that cannot be run is the one that a shell would give.
    pub fn exit_status(&self) -> Option<u8> {
        match self {
            Error::CannotRun { error, .. } if error.kind() == io::ErrorKind::NotFound => Some(127),
            Error::CannotRun { .. } => Some(126),
            _ => None,
        }
    }
}

impl Cause for Error {
    fn hint(&self) -> Option<String> {
        match self {
            Error::WrongUsage { tip, .. } => {
                Some(tip.as_deref().unwrap_or("see `rmod help`").to_owned())
            }
            Error::CommandTakenForModule { command } => {
                Some(format!("for the command, type `module {command}`"))
            }
            Error::CannotPrint(_) | Error::CannotRun { .. } => None,
        }
    }
}
