//! The ways in which keeping an index can fail, and their words.

use crate::diagnostic::Cause;

/// The user has no cache directory.
#[derive(Debug, thiserror::Error)]
#[error("there is nowhere to keep an index")]
pub(super) struct NoCacheDirectory;

impl Cause for NoCacheDirectory {
    fn hint(&self) -> Option<String> {
        Some("set HOME or RMOD_CACHE_DIR".to_owned())
    }
}
