//! One fault that was found, with its level and the check that found it.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::diagnostic::Diagnostic;

/// A fault in a modulefile, a file of rules or a directory.
pub struct Finding {
    pub level: Level,
    pub check: Check,
    /// What is wrong, where, and how to mend it.
    pub what: Diagnostic,
}

impl Finding {
    pub(super) fn new(level: Level, check: Check, what: Diagnostic) -> Self {
        Finding { level, check, what }
    }
}

/// How serious a finding is, from the least to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// It may be a mistake, or may be true only of this machine.
    Warning,
    /// It stops a module from loading, or puts its users at risk.
    Error,
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Level::Warning => "warning",
            Level::Error => "error",
        })
    }
}

/// The kinds of fault. Their names are part of the JSON output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Check {
    /// A file does not parse or run.
    Syntax,
    /// A dependency is missing, forbidden or in conflict.
    Dependency,
    /// Dependencies cannot be loaded together.
    Clash,
    /// A default leads to no module.
    Default,
    /// An alias, a virtual module or a link leads nowhere.
    Alias,
    /// Anyone can write to a file or directory.
    Writable,
    /// The software is not where the module says.
    Root,
    /// A YAML path has `~` or `$NAME`, which nothing expands.
    Literal,
    /// A script is newer than the YAML that wins over it.
    Stale,
    /// A script that reads a variable fails even after its dependencies.
    Load,
    /// A rule is about no module.
    Rule,
    /// A module's help fails.
    Help,
    /// Programs or libraries are looked for in the user's working directory.
    Path,
    /// A path entry is missing, or a program cannot start.
    Software,
}
