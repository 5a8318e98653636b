//! The ways in which one of Lmod's listings fails.

use crate::diagnostic::Cause;

/// There is nowhere to look for modules.
#[derive(Debug, thiserror::Error)]
#[error("MODULEPATH is not set, or none of its entries is a directory")]
pub struct NoTree;

impl Cause for NoTree {
    fn hint(&self) -> Option<String> {
        Some("module use DIRECTORY".to_owned())
    }
}
