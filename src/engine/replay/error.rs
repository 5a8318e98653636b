//! What a restore has to say about the modules that it could not load as they were saved.

use crate::diagnostic::{Category, Cause};

/// A way in which a restore falls short.
#[derive(Debug, thiserror::Error)]
pub enum Shortfall {
    #[error("{module} is left out: {reason}")]
    LeftOut { module: String, reason: String },

    #[error("{saved} is gone, so {instead} is loaded in its place")]
    OtherVersion { saved: String, instead: String },

    #[error("nothing in the collection can be loaded, so the site's default modules are")]
    NothingLoads,

    /// Added, for its details, to the failure to find a module.
    #[error("the site's MODULEPATH had {} when this was saved, and no longer has", .0.join(", "))]
    RetiredTrees(Vec<String>),
}

impl Cause for Shortfall {
    fn category(&self) -> Category {
        Category::Refused
    }

    fn details(&self) -> Vec<String> {
        match self {
            Shortfall::RetiredTrees(_) => vec![self.to_string()],
            _ => Vec::new(),
        }
    }
}
