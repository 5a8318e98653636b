//! The ways in which the stored state can be unreadable.

use crate::diagnostic::Cause;

const RECOVERY: &str = "`module purge --force` starts afresh, and so does a new login";

/// A state that this release cannot read.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the record of loaded modules, in __RMOD_STATE*, is damaged")]
    Damaged,

    #[error("the loaded modules were recorded by a newer rmod, in format {format}")]
    NewerFormat { format: usize },
}

impl Cause for Error {
    fn hint(&self) -> Option<String> {
        Some(match self {
            Error::Damaged => RECOVERY.to_owned(),
            Error::NewerFormat { .. } => format!("use that rmod; or {RECOVERY}"),
        })
    }
}
