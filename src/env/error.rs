//! The ways in which a name can be unfit for a variable, an alias or a function.

use crate::diagnostic::Cause;

/// A name that a module may not use.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("{0:?} is not a variable name: use letters, digits and `_`, and no digit first")]
    BadVariableName(String),

    #[error("{0:?} is not a command name: use letters, digits and `_-.+:@,%`")]
    BadCommandName(String),

    #[error("a module cannot redefine `{0}`: it could not be unloaded afterwards")]
    ReservedCommand(String),
}

impl Cause for Error {}
