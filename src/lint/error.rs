//! The faults that lint itself finds: their words, levels and checks.

use std::path::{Path, PathBuf};

use super::entries::LooseEntry;
use super::{Check, Finding, Level};
use crate::diagnostic::{Category, Cause, Diagnostic, abridged};
use crate::elf::Glibc;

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

    #[error("anyone can write to it, and so replace the modules below it")]
    WritableParent { path: PathBuf },
    #[error("a rule is about {subject}, which does not exist")]
    IdleRule { subject: String },
    #[error("its help fails: {reason}")]
    BrokenHelp { reason: String, is_sure: bool },
    #[error("it puts {} on {}, so code is taken from wherever a user stands", entry_in_words(&.0.entry), .0.variable)]
    Loose(LooseEntry),

    #[error("its entry on {variable}, {}, does not exist", entry.display())]
    MissingEntry { variable: String, entry: PathBuf },
    #[error("the interpreter {} is not found", name.escape_debug())]
    MissingInterpreter { name: String, programs: Vec<String> },
    #[error("the library {} is not found", name.escape_debug())]
    MissingLibrary {
        name: String,
        programs: Vec<String>,
        suppliers: Vec<String>,
    },
    #[error("glibc {needed} is needed, and its programs get {found}")]
    OldGlibc {
        needed: Glibc,
        found: Glibc,
        programs: Vec<String>,
    },
    #[error("its software is not checked, because it does not load: {reason}")]
    SoftwareUnchecked { reason: String },
}

fn entry_in_words(entry: &str) -> String {
    match entry {
        "" => "an empty entry".to_owned(),
        _ => format!("`{entry}`"),
    }
}

impl Problem {
    /// The problem as a finding about a file or directory.
    pub fn at(self, path: &Path, line: Option<u32>) -> Finding {
        let (level, check) = match &self {
            Problem::WorldWritable { .. } | Problem::WritableParent { .. } => {
                (Level::Error, Check::Writable)
            }
            Problem::IdleRule { .. } => (Level::Warning, Check::Rule),
            Problem::BrokenHelp { is_sure: true, .. } => (Level::Error, Check::Help),
            Problem::BrokenHelp { .. } => (Level::Warning, Check::Help),
            Problem::Loose(_) => (Level::Error, Check::Path),
            Problem::MissingEntry { variable, .. }
                if variable != "PATH" && variable != "LD_LIBRARY_PATH" =>
            {
                (Level::Warning, Check::Software)
            }
            Problem::SoftwareUnchecked { .. } => (Level::Warning, Check::Software),
            Problem::MissingEntry { .. }
            | Problem::MissingInterpreter { .. }
            | Problem::MissingLibrary { .. }
            | Problem::OldGlibc { .. } => (Level::Error, Check::Software),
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
            Problem::MissingInterpreter { programs, .. }
            | Problem::MissingLibrary { programs, .. }
            | Problem::OldGlibc { programs, .. } => {
                let line = |program| format!("needed by {program}");
                programs.iter().map(line).collect()
            }
            _ => Vec::new(),
        }
    }

    fn hint(&self) -> Option<String> {
        match self {
            Problem::MissingLibrary { suppliers, .. } if !suppliers.is_empty() => {
                Some(format!("it is in {}", abridged(suppliers)))
            }
            Problem::MissingInterpreter { name, .. } if name.ends_with('\r') => {
                Some("save the script with Unix line endings".to_owned())
            }
            Problem::WorldWritable { path } | Problem::WritableParent { path } => {
                Some(format!("chmod o-w {}", path.display()))
            }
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

/// The file that was given as a baseline is something else.
#[derive(Debug, thiserror::Error)]
#[error("{} is not a report of `lint --json`: {reason}", path.display())]
pub struct NotABaseline {
    pub path: PathBuf,
    pub reason: String,
}

impl Cause for NotABaseline {
    fn hint(&self) -> Option<String> {
        Some("write one with `rmod lint --json`".to_owned())
    }
}
