//! The ways in which `kernel` fails or warns, and the words for each.

use std::path::PathBuf;

use crate::diagnostic::{Category, Cause};

/// Why a kernel is not written, read or removed.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("`{name}` cannot be a kernel's name")]
    BadName { name: String },
    #[error("there is no HOME, so there is no place for kernels")]
    NoDirectory,
    #[error("no modules are loaded, so the kernel would have none")]
    NoModules,
    #[error("there is no python3 or python on PATH for the kernel to start")]
    NoPython,
    #[error("there is no kernel {name} in {}", directory.display())]
    NoSuchKernel { name: String, directory: PathBuf },
    #[error("the kernel in {} is not one of rmod's", directory.display())]
    Foreign { directory: PathBuf },
    #[error("this is not a kernel's description: {why}")]
    Damaged { why: String },
    #[error("{} is not UTF-8, as kernel.json must be", path.display())]
    NotUtf8 { path: PathBuf },
}

impl Cause for Error {
    fn category(&self) -> Category {
        match self {
            Error::NoSuchKernel { .. } => Category::Missing,
            Error::Foreign { .. } => Category::Refused,
            _ => Category::Fault,
        }
    }

    fn hint(&self) -> Option<String> {
        let hint = match self {
            Error::BadName { .. } => "start with a letter or a digit, and add only those and . _ -",
            Error::NoDirectory => "name Jupyter's directory in JUPYTER_DATA_DIR",
            Error::NoModules => "load the modules first",
            Error::NoPython => "load a module that has Python, and write the kernel again",
            Error::NoSuchKernel { .. } => "rmod kernel --list",
            Error::Foreign { .. } | Error::Damaged { .. } => {
                "with --force, rmod replaces or removes it all the same"
            }
            Error::NotUtf8 { .. } => return None,
        };
        Some(hint.to_owned())
    }
}
