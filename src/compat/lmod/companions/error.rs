//! The ways in which Lmod's companion programs fail, and their warnings.

use std::path::PathBuf;

use crate::diagnostic::Cause;

/// Why one of the programs failed.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the site's hook {hook} has not given {expected}")]
    HookAnswer {
        hook: &'static str,
        expected: &'static str,
    },
    #[error("the site's hook packagebasename has given a wrong pattern: {0}")]
    BadPattern(String),
    #[error("the script failed: {line}")]
    ScriptFailed { line: String },
    #[error("there is no script {}", script.display())]
    NoScript { script: PathBuf },
    #[error("lmodrc.lua does not name one {what}")]
    NoCachePlace { what: &'static str, option: char },
}

impl Cause for Error {
    fn hint(&self) -> Option<String> {
        match self {
            Error::NoCachePlace { option, .. } => Some(format!("name it with -{option}")),
            _ => None,
        }
    }
}

/// Something that a program has gone on in spite of.
#[derive(Debug, thiserror::Error)]
pub enum Warning {
    #[error("{option} has no effect")]
    NoEffect { option: &'static str },
    #[error("the script removes {name}, and the modulefile leaves that out")]
    RemovalLeftOut { name: String },
}

impl Cause for Warning {}
