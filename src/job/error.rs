//! Why a job script, or a line of one, cannot be checked, and the words for each reason.

use crate::diagnostic::Cause;

/// The file cannot be a shell script.
#[derive(Debug, thiserror::Error)]
#[error("this is not a shell script: it holds NUL bytes")]
pub struct NotAScript;

impl Cause for NotAScript {
    fn hint(&self) -> Option<String> {
        Some("if it is a script in UTF-16, save it as UTF-8".to_owned())
    }
}

/// Why nothing can be said about a line of a script.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unjudged {
    #[error("the script has too many steps to follow")]
    TooManySteps,
    #[error("it is not reached, or lies in a part of the script that does not parse")]
    NotReachedOrNotParsed,
    #[error("it is not reached, or is text for another shell")]
    NotReached,
    #[error("the file that it sources cannot be read from here")]
    UnreadableSource,
}

impl Cause for Unjudged {}
