//! What can be wrong with a request for one of Environment Modules' listings.

use crate::diagnostic::Cause;

/// A request that cannot be answered.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("MODULEPATH is empty, so there is nothing to list")]
    NoModulePath,
    #[error("`--output` is only for a terse listing or one in columns")]
    OutputOfFixedForm,
    #[error("`{element}` is not something that `--output` can show here")]
    UnknownElement { element: String, known: String },
    #[error("`{0}` is not a version, a range of versions or a list of those")]
    BadVersions(String),
    #[error("`{0}` does not ask for anything that a modulefile can do")]
    BadSpecifier(String),
    #[error("`{0}` is not a regular expression: {1}")]
    BadExpression(String, String),
    #[error("no version of {0} has the variants or the commands that were asked for")]
    NoSuchContent(String),
    #[error("`search` takes one word, and was given {0}")]
    SeveralSearches(usize),
}

impl Cause for Error {
    fn hint(&self) -> Option<String> {
        match self {
            Error::NoModulePath => Some("add a directory with `module use DIRECTORY`".into()),
            Error::UnknownElement { known, .. } => Some(format!("choose from {known}")),
            Error::BadSpecifier(_) => Some("write COMMAND:NAME, as in setenv:CC".into()),
            Error::SeveralSearches(_) => Some("put quotes around a phrase".into()),
            _ => None,
        }
    }
}
