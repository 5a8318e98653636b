//! The ways in which a text can fail to be a request for a module.

use crate::diagnostic::Cause;

/// A text that does not name a module.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{typed:?} is not a module name: {reason}")]
pub struct Error {
    pub typed: String,
    pub reason: Reason,
}

/// What is wrong with the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Reason {
    #[error("the name is empty")]
    Empty,
    #[error("it holds a control character")]
    ControlCharacter,
    #[error("a range is written NAME@LOW:HIGH")]
    ColonInName,
    #[error("a path cannot hold `:`, which separates the entries of _LMFILES_")]
    ColonInPath,
    #[error("a part of it is empty, `.` or `..`")]
    BadPart,
    #[error("a range is written LOW:HIGH, LOW: or :HIGH")]
    BadRange,
    #[error("a variant's value cannot hold `=`, `,` or `:`")]
    BadVariant,
}

impl Cause for Error {}
