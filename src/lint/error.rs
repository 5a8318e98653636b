//! The faults that lint itself finds: their words, levels and checks.

use std::path::{Path, PathBuf};

use super::{Check, Finding, Level};
use crate::diagnostic::{Category, Cause, Diagnostic};

/// A fault in a tree, other than one that a file's own evaluation reports.
#[derive(Debug, thiserror::Error)]
pub enum Problem {
    #[error("anyone can write to it, and so run code as whoever loads a module")]
    WorldWritable { path: PathBuf },
    #[error("a symbolic link in this directory leads nowhere")]
    DanglingLink,
    #[error("it is newer than {yaml}, which wins over it")]
    NewerThanYaml { yaml: String },

    #[error("the default, {target}, does not exist")]
    MissingDefault { target: String },
    #[error("{target}, of which {alias} is an alias, does not exist")]
    MissingAliasTarget { alias: String, target: String },
    #[error("{}, the file of {module}, does not exist", file.display())]
    MissingVirtualFile { module: String, file: PathBuf },

    #[error("it needs {}, which does not exist", any_of.join(" or "))]
    MissingDependency {
        any_of: Vec<String>,
        advice: Option<String>,
    },
    #[error("it needs {}, which is forbidden", any_of.join(" or "))]
    ForbiddenDependency { any_of: Vec<String> },
    #[error("it needs {}, and conflicts with it", any_of.join(" or "))]
    ExcludedDependency { any_of: Vec<String> },
    /// Each chain leads from the module to one of the two versions.
    #[error("{module} needs both {} and {}", versions[0], versions[1])]
    Clash {
        module: String,
        versions: [String; 2],
        chains: [Vec<String>; 2],
    },

    #[error("its root, {}, does not exist", root.display())]
    MissingRoot { root: PathBuf },
    #[error(
        "{} does not exist, and holds the roots of this module and {others} more",
        directory.display()
    )]
    MissingRoots { directory: PathBuf, others: usize },
}

impl Problem {
    /// The problem as a finding about a file or directory.
    pub fn at(self, path: &Path, line: Option<u32>) -> Finding {
        let (level, check) = match self {
            Problem::WorldWritable { .. } => (Level::Error, Check::Writable),
            Problem::DanglingLink => (Level::Warning, Check::Alias),
            Problem::NewerThanYaml { .. } => (Level::Warning, Check::Stale),
            Problem::MissingDefault { .. } => (Level::Error, Check::Default),
            Problem::MissingAliasTarget { .. } | Problem::MissingVirtualFile { .. } => {
                (Level::Error, Check::Alias)
            }
            Problem::MissingDependency { .. }
            | Problem::ForbiddenDependency { .. }
            | Problem::ExcludedDependency { .. } => (Level::Error, Check::Dependency),
            Problem::Clash { .. } => (Level::Error, Check::Clash),
            Problem::MissingRoot { .. } | Problem::MissingRoots { .. } => {
                (Level::Warning, Check::Root)
            }
        };
        Finding::new(level, check, Diagnostic::from(self).at(path, line))
    }
}

impl Cause for Problem {
    fn category(&self) -> Category {
        Category::Refused
    }

    fn details(&self) -> Vec<String> {
        match self {
            Problem::Clash { chains, .. } => {
                chains.iter().map(|chain| chain.join(" -> ")).collect()
            }
            _ => Vec::new(),
        }
    }

    fn hint(&self) -> Option<String> {
        match self {
            Problem::WorldWritable { path } => Some(format!("chmod o-w {}", path.display())),
            Problem::NewerThanYaml { .. } => Some("change the YAML too, or remove it".to_owned()),
            Problem::MissingDependency { advice, .. } => advice.clone(),
            _ => None,
        }
    }
}

/// A failure in another file, told as a fault of the module that led to it. Its message holds the
/// other file's place and chain.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct FailureElsewhere(pub Diagnostic);

impl Cause for FailureElsewhere {
    fn category(&self) -> Category {
        self.0.category
    }

    fn hint(&self) -> Option<String> {
        self.0.hint.clone()
    }
}
