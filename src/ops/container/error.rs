//! The ways in which a container operation fails before it reaches the runtime.

use std::path::PathBuf;

use crate::diagnostic::{Category, Cause};

/// Why a container operation failed.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{} does not exist", path.display())]
    NoSuchFile { path: PathBuf },
    #[error("{name} is not an image here, a URI or a module")]
    UnknownTarget {
        name: String,
        nearest: Option<String>,
    },
    #[error("the module {name} has no `container`")]
    NotAContainerModule { name: String },
    #[error("for the setting `container_runtime_module`")]
    InRuntimeModule,
    #[error("the stored image of {uri} is damaged")]
    DamagedStoredImage { uri: String },
    #[error("--env: {why}")]
    BadVariableName { why: String },
    #[error("--env: {name} is not set")]
    VariableNotSet { name: String },
    #[error("`pull` puts images in the store, and takes no file name")]
    PullToFile { path: PathBuf, uri: String },
    #[error("{} is a path here, and `pull` takes a URI or a module", path.display())]
    PullOfPath { path: PathBuf },
    #[error("{} is not in your image store", target.display())]
    NotInStore { target: PathBuf },
}

impl Cause for Error {
    fn category(&self) -> Category {
        match self {
            Error::UnknownTarget { .. } => Category::Missing,
            _ => Category::Fault,
        }
    }

    fn details(&self) -> Vec<String> {
        match self {
            // It only says where another failure happened.
            Error::InRuntimeModule => vec![self.to_string()],
            _ => Vec::new(),
        }
    }

    fn hint(&self) -> Option<String> {
        let hint = match self {
            // A definition file is written, and not built.
            Error::NoSuchFile { path } if path.extension().is_none_or(|ending| ending != "def") => {
                let path = path.display();
                format!("check the path, or make it: rmod container build {path} SOURCE")
            }
            Error::UnknownTarget {
                nearest: Some(name),
                ..
            } => format!("did you mean {name}?"),
            Error::UnknownTarget { name, .. } => {
                format!("an image in a registry is written docker://{name}")
            }
            Error::DamagedStoredImage { uri } => format!("rmod container pull --force {uri}"),
            Error::VariableNotSet { name } => format!("write --env {name}=VALUE"),
            Error::PullToFile { path, uri } => {
                format!(
                    "for a file of your own: rmod container build {} {uri}",
                    path.display()
                )
            }
            Error::NotInStore { .. } => "rmod container list".to_owned(),
            _ => return None,
        };
        Some(hint)
    }
}
