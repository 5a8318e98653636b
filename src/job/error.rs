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

/// The script has more than this many MiB.
#[derive(Debug, thiserror::Error)]
#[error("a script of more than {0} MiB cannot be checked")]
pub struct TooLarge(pub u64);

impl Cause for TooLarge {
    fn hint(&self) -> Option<String> {
        Some("if it holds data, move that to a file of its own".to_owned())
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

/// What is wrong with a scheduler's directive.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadDirective {
    #[error("the scheduler reads no directive after the first command")]
    Late,
    #[error("sbatch takes an indented directive for a comment")]
    Indented,
    #[error("sbatch has no option {option}, unless a plugin or a newer release adds it")]
    Unknown { option: String },
    #[error("sbatch has no option {option}")]
    Mistyped { option: String, meant: &'static str },
    #[error("sbatch has no option -{letter}")]
    UnknownLetter { letter: char },
    #[error("several options of sbatch start with {option}")]
    Ambiguous { option: String, choices: String },
    #[error("{option} needs a value")]
    MissingValue { option: String },
    #[error("--{option} takes no value")]
    UnwantedValue { option: String },
    #[error("sbatch refuses `{word}`, which is neither an option nor the value of one")]
    NotAnOption { word: String },
    #[error("sbatch refuses a quote that is not closed")]
    OpenQuote,
}

impl BadDirective {
    /// Whether the job may be submitted in spite of it.
    pub fn may_be_accepted(&self) -> bool {
        matches!(self, Self::Late | Self::Indented | Self::Unknown { .. })
    }
}

impl Cause for BadDirective {
    fn hint(&self) -> Option<String> {
        let fix = match self {
            Self::Late => "move it to the top",
            Self::Indented => "remove the blanks before it",
            Self::Mistyped { meant, .. } => &format!("write --{meant}"),
            Self::Ambiguous { choices, .. } => &format!("write one of {choices}"),
            Self::NotAnOption { word } if word.starts_with(['–', '—', '−']) => {
                "type its dash again, as one or two plain hyphens"
            }
            Self::NotAnOption { .. } => {
                "write --option=value with no blanks, and quote a value that has blanks"
            }
            _ => return None,
        };
        Some(fix.to_owned())
    }
}
