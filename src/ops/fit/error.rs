//! The ways in which choosing versions can fail, and the words for each.

use crate::diagnostic::{Category, Cause};

/// How many of the names that a pattern matches are shown.
const NAMES_SHOWN: usize = 6;

/// Why no set of modules is loaded.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("no module matches {pattern}")]
    NothingMatches { pattern: String },

    #[error("{pattern} matches {} names, and a pattern has to choose among the versions of one", names.len())]
    SeveralNames { pattern: String, names: Vec<String> },

    /// The smallest set of demands that cannot be met.
    #[error("{}", heading(labels))]
    NothingFits {
        labels: Vec<String>,
        reason: Option<String>,
        nearest: Option<String>,
    },

    #[error("the loaded modules conflict with each other, so nothing fits beside them")]
    LoadedModulesClash,

    #[error("gave up looking for versions that fit together, so there may be some or not")]
    SearchTooLong,

    #[error("versions that fit are loaded with all that they need, which --no-auto forbids")]
    AutoIsOff,
}

impl Cause for Error {
    fn category(&self) -> Category {
        Category::Refused
    }

    fn details(&self) -> Vec<String> {
        match self {
            Error::SeveralNames { names, .. } if names.len() > NAMES_SHOWN => {
                vec![format!("{} …", names[..NAMES_SHOWN].join(", "))]
            }
            Error::SeveralNames { names, .. } => vec![names.join(", ")],
            Error::NothingFits { reason, .. } => Vec::from_iter(reason.clone()),
            _ => Vec::new(),
        }
    }

    fn hint(&self) -> Option<String> {
        match self {
            Error::NothingMatches { pattern } => {
                let mut words = pattern.split(['*', '?', '/']);
                let word = words.find(|word| !word.is_empty())?;
                Some(format!("module spider {word}"))
            }
            Error::SeveralNames { .. } => None,
            Error::AutoIsOff => Some("leave out --no-auto".to_owned()),
            Error::LoadedModulesClash => Some("module upgrade".to_owned()),
            Error::NothingFits { nearest, .. } => nearest.clone(),
            Error::SearchTooLong => Some("name some of the versions that you want".to_owned()),
        }
    }
}

fn heading(labels: &[String]) -> String {
    match labels {
        [only] => format!("{only} cannot be loaded with all that it needs"),
        _ => format!("{} do not fit together", listed(labels)),
    }
}

/// Some words as a list in a sentence, such as `a, b and c`.
pub fn listed(words: &[String]) -> String {
    match words {
        [earlier @ .., last] if !earlier.is_empty() => format!("{} and {last}", earlier.join(", ")),
        _ => words.concat(),
    }
}

/// What is added to the message of a plain load whose versions clash.
#[derive(Debug, thiserror::Error)]
#[error("these versions do not fit together")]
pub struct Advice {
    /// How many requirements are broken besides the one that is shown.
    pub others: usize,
    pub hint: String,
}

impl Cause for Advice {
    fn details(&self) -> Vec<String> {
        match self.others {
            0 => Vec::new(),
            1 => vec!["1 more requirement is broken".to_owned()],
            others => vec![format!("{others} more requirements are broken")],
        }
    }

    fn hint(&self) -> Option<String> {
        Some(self.hint.clone())
    }
}
