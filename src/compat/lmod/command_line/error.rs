//! What can be wrong with a command line of Lmod's, and the words for each.

use crate::diagnostic::Cause;

/// A fault in a command line. The first three are only warnings, since Lmod goes on after them.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("`{0}` is not an option of `module`, and is left out")]
    IgnoredOption(String),
    #[error("`{command}` has no use for `{operands}`")]
    SurplusOperands {
        command: &'static str,
        operands: String,
    },
    #[error("`use` takes `{0}` for the name of a directory")]
    OddDirectory(String),
    #[error("the option `{0}` needs a value")]
    MissingValue(String),
    #[error("`-` must be followed by the name of a module to unload")]
    LoneMinus,
    #[error("`{0}` is not an option of `ml`")]
    UnknownToMl(String),
}

impl Cause for Error {
    fn hint(&self) -> Option<String> {
        match self {
            Error::UnknownToMl(option) => Some(format!(
                "to unload a module, write one minus: ml -{}",
                option.trim_start_matches('-')
            )),
            Error::OddDirectory(_) => Some("for help, type `module help use`".into()),
            _ => None,
        }
    }
}
