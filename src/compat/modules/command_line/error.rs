//! What can be wrong with a command line of Environment Modules', and the words for each.

use crate::diagnostic::Cause;

/// A fault in a command line. The first two are only warnings.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the option `{0}` is from Environment Modules 3, and is left out")]
    ObsoleteOption(String),
    #[error("`cachebuild` indexes the trees of MODULEPATH, whichever directories are named")]
    IndexOfAllTrees,
    #[error("the option `{0}` needs a value")]
    MissingValue(String),
    #[error("the option `{option}` is only for {commands}")]
    MisplacedOption {
        option: String,
        commands: &'static str,
    },
    #[error("`{0}` is not a width: give a number from 0 to 1000")]
    BadWidth(String),
    #[error("`{0}` needs the name of a module")]
    NoModule(&'static str),
    #[error("`-` must be followed by an option, or by the name of a module")]
    LoneMinus,
    #[error("rmod does not support `{command}`")]
    Unsupported {
        command: &'static str,
        advice: &'static str,
    },
    #[error("`{0}` is not a shell or a language that modulecmd can write")]
    UnknownShell(String),
}

impl Cause for Error {
    fn hint(&self) -> Option<String> {
        match self {
            Error::Unsupported { advice, .. } => Some((*advice).to_owned()),
            Error::UnknownShell(_) => Some(
                "start with sh, bash, ksh, zsh, csh, tcsh, fish, tcl, perl, python, ruby, lisp, \
                 cmake or r"
                    .into(),
            ),
            _ => None,
        }
    }
}
