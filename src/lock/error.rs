//! The ways in which a lock can fail to be written or read, and in which things drift from one.

use std::path::PathBuf;

use crate::diagnostic::{Category, Cause};

const WRITE_IT_AGAIN: &str =
    "take it from version control, or load the modules and write it again with `rmod lock`";

/// A failure, or a warning, to do with a lock.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("there is no lock")]
    NotFound,

    #[error("a newer rmod wrote this lock, in format {format}")]
    NewerFormat { format: u32 },

    #[error("this is not a whole lock: {reason}")]
    NotWhole { reason: String },

    #[error("the lock is damaged or has been edited: its checksum is wrong")]
    WrongChecksum,

    #[error("the lock holds the unknown word {0:?}")]
    UnknownWord(String),

    #[error("the lock holds the unknown step {0:?}")]
    UnknownStep(Vec<String>),

    #[error("a lock's `needs` is cut short")]
    ShortNeed,

    #[error("a lock holds only UTF-8, and {0:?} is not")]
    NotUtf8(bstr::BString),

    #[error("{0}")]
    CannotSerialize(String),

    #[error("the lock has no digest for {image}: it is not pulled")]
    ImageNotPulled { image: String, uri: String },

    #[error("the lock has no digest for {image}: it is not a file")]
    ImageNotAFile { image: String },
}

impl Cause for Error {
    fn category(&self) -> Category {
        match self {
            Error::ImageNotPulled { .. } | Error::ImageNotAFile { .. } => Category::Refused,
            _ => Category::Fault,
        }
    }

    fn hint(&self) -> Option<String> {
        match self {
            Error::NotFound => Some("`rmod lock` writes one".to_owned()),
            Error::NewerFormat { .. } => Some("use that rmod".to_owned()),
            Error::NotWhole { .. } | Error::WrongChecksum => Some(WRITE_IT_AGAIN.to_owned()),
            Error::ImageNotPulled { uri, .. } => {
                Some(format!("rmod container pull {uri}; then lock again"))
            }
            _ => None,
        }
    }
}

/// One way in which things are no longer as a lock has them.
#[derive(Debug, thiserror::Error)]
pub enum Drift<'a> {
    #[error("the dialect is {now}, and was {then}")]
    Dialect { then: &'a str, now: &'a str },

    #[error("{module}: {file} has changed")]
    FileChanged { module: &'a str, file: &'a str },

    #[error("{module}: {} has taken the place of {then}", now.display())]
    OtherFile {
        module: &'a str,
        then: &'a str,
        now: PathBuf,
    },

    #[error("{module}: it now needs {needed}")]
    NewNeed { module: &'a str, needed: String },

    #[error("the modules still give the same values")]
    SameEffects,

    #[error("the modules' shell code, or a change that outlasts them, is not the same")]
    OtherCode,

    #[error("what that changes is not known, since a trial load fails: {reason}")]
    EffectsUnknown { reason: String },

    #[error("{module}: its directory {directory} is missing")]
    SoftwareMissing { module: &'a str, directory: &'a str },

    #[error("{module}: its image, {image}, is missing")]
    ImageMissing { module: &'a str, image: &'a str },

    #[error("{module}: its image, {image}, has changed")]
    ImageChanged { module: &'a str, image: &'a str },

    #[error("{module}: its image is now {}", now.as_deref().unwrap_or("none"))]
    OtherImage {
        module: &'a str,
        now: Option<String>,
    },

    #[error("{module} is no longer loaded by its name: {file} was its file")]
    NotLoaded { module: &'a str, file: &'a str },

    #[error("{module} is loaded too, and is not in the lock")]
    AlsoLoaded { module: &'a str },

    #[error("{module}: for {key} it gave {then}, and now gives {now}")]
    OtherEffect {
        module: &'a str,
        key: &'a str,
        then: String,
        now: String,
    },
}
