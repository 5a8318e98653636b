//! The ways in which a Lua or Tcl file can fail, and the words for each.

use crate::diagnostic::Cause;

/// The file failed because this variable is not set. It is added to the failure's own cause.
///
/// A file that read an unset variable and then failed for another reason does not have it.
#[derive(Debug, thiserror::Error)]
#[error("{name} is not set")]
pub struct UnsetVariable {
    pub name: String,
}

impl Cause for UnsetVariable {}
