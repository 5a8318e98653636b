//! The ways in which a setting can be wrong, and in which rmod can fail to find its own files.

use std::io;
use std::path::PathBuf;

use crate::diagnostic::{Cause, nearest};
use crate::name;

/// A failure to do with the settings or the installation.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A YAML file cannot be parsed, or lacks the shape that it should have.
    #[error("{message}")]
    Yaml { message: String },

    #[error("unknown field `{key}`")]
    UnknownKey {
        key: String,
        known: &'static [&'static str],
    },

    #[error("{variable} cannot be {value:?}")]
    UnknownChoice {
        variable: String,
        value: String,
        choices: &'static [&'static str],
    },

    #[error("{variable}: {error}")]
    BadModule {
        variable: String,
        error: name::Error,
    },

    #[error("{variable}: {error}")]
    BadUsageLog {
        variable: String,
        error: NotAUsageLog,
    },

    #[error("{variable} cannot hold {item:?}")]
    BadLabel { variable: String, item: String },

    #[error("cannot find rmod's own path: {0}")]
    NoOwnPath(io::Error),

    #[error("{} is not a private directory of yours", directory.display())]
    NotPrivate { directory: PathBuf },
}

impl Cause for Error {
    fn hint(&self) -> Option<String> {
        match self {
            Error::UnknownChoice { value, choices, .. } => {
                Some(match nearest(value, choices.iter().copied()) {
                    Some(choice) => format!("did you mean `{choice}`?"),
                    None => format!("expected one of: {}", choices.join(", ")),
                })
            }
            Error::UnknownKey { key, known } => {
                let meant = nearest(key, known.iter().copied())?;
                Some(format!("did you mean `{meant}`?"))
            }
            Error::BadLabel { .. } => Some("write DIRECTORY=LABEL".to_owned()),
            _ => None,
        }
    }
}

/// Marks a fault in the settings that stops no command.
#[derive(Debug, thiserror::Error)]
#[error("the other settings apply")]
pub struct PassedOver;

impl Cause for PassedOver {}

/// A value that the `usage_log` setting cannot have.
#[derive(Debug, thiserror::Error)]
#[error("{0:?} is no usage log: write `syslog`, or a path that starts with /")]
pub struct NotAUsageLog(pub String);

/// A common mistake in a settings file. It adds a hint to the parser's own message.
#[derive(Debug, thiserror::Error)]
pub enum YamlMistake {
    #[error("write true or false")]
    NotABoolean,
    #[error("write a list: [one, another]")]
    NotAList,
    #[error("indent with spaces")]
    Indentation,
}

impl Cause for YamlMistake {
    fn hint(&self) -> Option<String> {
        Some(self.to_string())
    }
}
