//! The ways in which a difference can be unfit for a shell.

use crate::diagnostic::Cause;

/// A change that cannot be given to the shell.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot change {variable}: the shell keeps that variable for itself")]
    ReadOnly { variable: String },
}

impl Cause for Error {}
