//! The ways in which `site catalogue` fails, and the words for each.

use std::path::PathBuf;

use crate::diagnostic::{Category, Cause};

/// Why no catalogue is written.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{} is in the way, and is not part of an earlier catalogue", path.display())]
    InTheWay { path: PathBuf },
    #[error("there are no modules on MODULEPATH, so the catalogue would be empty")]
    NoModules,
}

impl Cause for Error {
    fn category(&self) -> Category {
        match self {
            Error::InTheWay { .. } => Category::Refused,
            Error::NoModules => Category::Missing,
        }
    }

    fn hint(&self) -> Option<String> {
        let hint = match self {
            Error::InTheWay { .. } => "move it away, or give --output another directory",
            Error::NoModules => "name the site's trees in MODULEPATH",
        };
        Some(hint.to_owned())
    }
}
