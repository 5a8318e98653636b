//! What the checks of `doctor` share: their outcome, and how the runtime is installed.

use serde::Serialize;

use crate::diagnostic::Diagnostic;

/// The outcome of one check.
#[derive(Serialize)]
pub struct Finding {
    pub check: &'static str,
    pub status: Status,
    pub found: String,
    pub fix: Option<String>,
}

/// How a check came out.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Ok,
    Warning,
    Fault,
}

impl Finding {
    pub(super) fn new(check: &'static str, found: impl Into<String>) -> Self {
        Finding {
            check,
            status: Status::Ok,
            found: found.into(),
            fix: None,
        }
    }

    pub(super) fn needing(mut self, status: Status, fix: impl Into<String>) -> Self {
        self.status = status;
        self.fix = Some(fix.into());
        self
    }

    pub(super) fn failed(check: &'static str, error: &Diagnostic) -> Self {
        let fix = error.hint.as_deref().unwrap_or("install the runtime again");
        Finding::new(check, error.to_string()).needing(Status::Fault, fix)
    }
}

/// How the runtime gets the rights that it needs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Installation {
    /// It needs no user namespaces, and can open /dev/fuse whoever owns it.
    Setuid,
    Unprivileged,
}
