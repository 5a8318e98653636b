//! What the engine warns of, while the command goes on.

use std::path::PathBuf;

use crate::diagnostic::{Category, Cause};

/// Something that the user should know of, and that does not stop the command.
#[derive(Debug, thiserror::Error)]
pub enum Warning {
    /// A refusal that `--force` has overridden.
    #[error("forced past this: {message}")]
    Forced { message: String },

    #[error("{} is not a directory", path.display())]
    NotADirectory { path: PathBuf },

    #[error("{module}: its root, {root}, does not exist")]
    MissingRoot { module: String, root: String },

    #[error("{module} needs an {vendor} GPU, and this node has none")]
    NoGpu {
        module: String,
        vendor: &'static str,
    },

    #[error("{holder} needs {needed}, and {new} has replaced it")]
    RequirementReplaced {
        holder: String,
        needed: String,
        new: String,
    },

    #[error("{holder} needs {needed}, and it is no longer loaded")]
    RequirementUnloaded { holder: String, needed: String },

    #[error("{module} is unloaded too: what it needs is gone")]
    DependentUnloaded { module: String },

    #[error("{module} is unloaded too: {reason}")]
    DependentNotReloaded { module: String, reason: String },

    #[error("{module} conflicts with {other}, and both are loaded again")]
    ConflictKept { module: String, other: String },

    #[error("{holder} would load {needed}, which is not loaded and stays out")]
    GuardedLoadLeftOut { holder: String, needed: String },

    #[error("{module} asks what is loaded, and has given other values than it did before")]
    OtherBranch { module: String },

    /// Added, for its hint, to the failure of a file that was being unloaded.
    #[error("the unload code of {module} failed")]
    UnloadCodeFailed { module: String },

    /// Added, for its hint, to the failure of a file that an older tool had loaded.
    #[error("rmod did not load {module}")]
    NotLoadedByRmod { module: String },
}

impl Cause for Warning {
    fn category(&self) -> Category {
        Category::Refused
    }

    fn hint(&self) -> Option<String> {
        match self {
            Warning::UnloadCodeFailed { module } => Some(format!(
                "{module} is unloaded all the same, without its own unload code"
            )),
            Warning::NotLoadedByRmod { module } => Some(format!(
                "rmod did not load {module}, so unloading it may leave some of its changes"
            )),
            _ => None,
        }
    }
}
