//! The ways in which the questions about a whole site fail or warn.

use std::path::PathBuf;

use crate::diagnostic::Cause;

/// Why a question has no answer, or only a doubtful one.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("neither side has a modulefile")]
    NothingToCompare,
    #[error("the new modules open {}, so {} is not compared", opened.display(), copy.display())]
    OpensOldTree { opened: PathBuf, copy: PathBuf },
    #[error("no file is named, and `usage_log` is not set")]
    NoLog,
    #[error("the usage records go to syslog, whose files rmod cannot know")]
    LogIsSyslog,
    #[error("{} is compressed, or is not UTF-8 text", path.display())]
    NotPlainText { path: PathBuf },
    #[error("no line of the log is a usage record")]
    NoRecords,
    #[error("`{text}` is neither a date nor a length of time")]
    BadSince { text: String },
    #[error("passed over {count} torn or foreign {}", if *count == 1 { "line" } else { "lines" })]
    TornLines { count: usize },
}

impl Cause for Error {
    fn hint(&self) -> Option<String> {
        let hint = match self {
            Error::OpensOldTree { .. } => "name it after a colon, on both sides",
            Error::NoLog => "rmod site usage FILE",
            Error::LogIsSyslog => "journalctl -t rmod | rmod site usage -",
            Error::NotPlainText { .. } => "unpack it into `rmod site usage -`, as with zcat",
            Error::BadSince { .. } => "write it as 2030-01-31, or as 90d",
            Error::NothingToCompare | Error::NoRecords | Error::TornLines { .. } => return None,
        };
        Some(hint.to_owned())
    }
}
