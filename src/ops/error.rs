//! The ways in which an operation fails or warns, and the words for each.

use std::path::{Path, PathBuf};

use crate::diagnostic::{Category, Cause};
use crate::shell::ShellCode;

/// Why an operation failed. `check` and the container operations have lists of their own.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{module} lies behind other modules{}", match conflicting_request {
        Some(request) => format!(" than {request}"),
        None => "; `load --auto` loads them for you".to_owned(),
    })]
    BehindOtherModules {
        module: String,
        conflicting_request: Option<String>,
        has_other_routes: bool,
        /// The arguments of a `load` that would work.
        new_requests: Vec<String>,
    },
    #[error("the modules have shell code, and there is no bash to run it")]
    NoBash,
    #[error("`init` is for bash, zsh, ksh, sh, fish, tcsh and rc")]
    NoInitForShell,
    #[error("there is completion for bash, zsh and fish")]
    NoCompletionForShell,

    // Searches and questions.
    #[error("`{pattern}` is not a regular expression: {why}")]
    BadRegex { pattern: String, why: String },
    #[error("no module matches {}", patterns.join(" or "))]
    NoModuleMatches {
        patterns: Vec<String>,
        nearest: Option<String>,
    },
    #[error("no module mentions {}", patterns.join(" or "))]
    NoModuleMentions { patterns: Vec<String> },
    #[error("no module provides a package or a command {name}")]
    NoModuleProvides {
        name: String,
        nearest: Option<String>,
    },
    #[error("{name} is not a loaded module, a variable, a command, or a path that a module added")]
    NothingToExplain {
        name: String,
        nearest: Option<String>,
    },
    #[error("there is no place for a shared index")]
    NoSharedIndex,

    // Collections.
    #[error("`system` stands for the site's default modules, and cannot be saved")]
    SavingSystemCollection,
    #[error("no modules are loaded, so this would empty the collection {name}")]
    EmptyingCollection { name: String },
    #[error("{name} is a lock, and not a collection")]
    LockIsNoCollection { name: String },
    #[error("in the collection {name}")]
    InCollection { name: String },
    #[error("the collection {name} is out of date")]
    CollectionOutOfDate { name: String },
    #[error("the site has no default modules to go back to, so nothing is changed")]
    NoDefaultModules,

    // Locks.
    #[error("no modules are loaded, so there is nothing to lock")]
    NothingToLock,
    #[error("the modules' files no longer give what this shell has")]
    ShellIsStale { differences: Vec<String> },
    #[error("the modules' effects cannot go into a lock")]
    EffectsNotLockable,
    #[error("{} exists, and is not a lock of this release's", path.display())]
    NotALock { path: PathBuf },
    #[error("cannot write {}: {} is not a directory", path.display(), directory.display())]
    NoDirectoryForLock { path: PathBuf, directory: PathBuf },
    #[error("the lock does not carry the modules' effects")]
    LockHasNoEffects,
    #[error("the lock carries modules' code, which is for the Bourne shells")]
    LockHasShellCode,
    #[error("the modules have drifted from {}", path.display())]
    Drift {
        path: PathBuf,
        drift: Vec<String>,
        has_effects: bool,
    },
    #[error("in the lock {}", path.display())]
    InLock { path: PathBuf },

    // Writing and checking modulefiles.
    #[error("{name} cannot be a module's name")]
    NotAModuleName { name: String },
    #[error("there is no tree of yours, and no HOME")]
    NoOwnTree,
    #[error(
        "{} is in no tree on MODULEPATH, so its name and dependencies are unknown",
        path.display()
    )]
    FileOutsideTrees { path: PathBuf },
    #[error("there are no modules to check")]
    NothingToLint,
    #[error("there is no other module tool in LMOD_CMD or MODULES_CMD")]
    NoOtherTool,
    #[error("{} is not another module tool", path.display())]
    NotAnotherTool { path: PathBuf },
    #[error("there are no modules to compare")]
    NothingToCompare,
}

impl Cause for Error {
    fn category(&self) -> Category {
        match self {
            Error::BehindOtherModules { .. }
            | Error::NoModuleMatches { .. }
            | Error::NoModuleMentions { .. }
            | Error::NoModuleProvides { .. } => Category::Missing,
            Error::Drift { .. } | Error::LockHasNoEffects | Error::LockHasShellCode => {
                Category::Refused
            }
            _ => Category::Fault,
        }
    }

    fn details(&self) -> Vec<String> {
        match self {
            Error::BehindOtherModules {
                module,
                has_other_routes: true,
                ..
            } => vec![format!("`module spider {module}` gives other ways to it")],
            Error::ShellIsStale { differences } if differences.is_empty() => {
                vec!["they load other modules".to_owned()]
            }
            Error::ShellIsStale { differences } => differences.clone(),
            Error::Drift { drift, .. } => drift.clone(),
            // These two only say where another failure happened.
            Error::InCollection { .. } | Error::InLock { .. } => vec![self.to_string()],
            _ => Vec::new(),
        }
    }

    fn hint(&self) -> Option<String> {
        let hint = match self {
            Error::BehindOtherModules { new_requests, .. } => {
                format!("module load {}", new_requests.join(" "))
            }
            Error::NoModuleMatches {
                nearest: Some(name),
                ..
            }
            | Error::NoModuleProvides {
                nearest: Some(name),
                ..
            }
            | Error::NothingToExplain {
                nearest: Some(name),
                ..
            } => format!("did you mean {name}?"),
            Error::NoModuleMatches { patterns, .. } => format!(
                "`module keyword {0}` searches descriptions, and `module provides {0}` commands",
                patterns[0]
            ),
            Error::CollectionOutOfDate { name } => {
                format!("load the modules that you want, and then run `module save {name}`")
            }
            Error::NoDefaultModules => "`module --force reset` unloads every module".to_owned(),
            Error::EmptyingCollection { name } => format!("module --force save {name}"),
            Error::LockIsNoCollection { name } => {
                let name = ShellCode::as_typed(name);
                format!("for a lock: module restore --lock {name}")
            }
            Error::Drift {
                path, has_effects, ..
            } => drift_hint(path, *has_effects),
            _ => self.fixed_hint()?.to_owned(),
        };
        Some(hint)
    }
}

impl Error {
    /// The hints that hold none of the error's values.
    fn fixed_hint(&self) -> Option<&'static str> {
        let hint = match self {
            Error::NoSharedIndex => {
                "name a directory as `shared_index` in /etc/rmod/config.yaml, or in RMOD_SHARED_INDEX"
            }
            Error::NothingToLock => "load the modules first",
            Error::ShellIsStale { .. } => {
                "`module update` loads them again; --force locks what they give now"
            }
            Error::EffectsNotLockable => "--no-effects leaves the values out",
            Error::NotALock { .. } => "choose another name; `-o -` prints the lock",
            Error::LockHasNoEffects => {
                "leave out --frozen, or write the lock again without --no-effects"
            }
            Error::LockHasShellCode => "leave out --frozen",
            Error::NotAModuleName { .. } => "write NAME/VERSION",
            Error::NoOwnTree => "name one with --output",
            Error::FileOutsideTrees { .. } => "lint its tree, or `module use` that first",
            Error::NothingToLint => {
                "name a modulefile, or a tree: a directory of NAME/VERSION files"
            }
            Error::NoOtherTool | Error::NotAnotherTool { .. } => {
                "name Lmod's libexec/lmod, or Environment Modules' modulecmd.tcl, with --with"
            }
            Error::NothingToCompare => "set MODULEPATH to your trees",
            _ => return None,
        };
        Some(hint)
    }
}

fn drift_hint(lock: &Path, has_effects: bool) -> String {
    let frozen = if has_effects {
        "--frozen applies what it recorded, "
    } else {
        ""
    };
    let lock = ShellCode::as_typed(&lock.to_string_lossy());
    format!(
        "{frozen}--force takes them as they are now, and `rmod lock -o {lock}` writes it anew; \
         with --no-effects, values may differ"
    )
}

/// Something that is wrong, but does not stop an operation.
#[derive(Debug, thiserror::Error)]
pub enum Warning {
    /// The index has kept the message of a file that failed.
    #[error("{fault}")]
    IndexedFailure { fault: String },
    #[error("{count} more files fail when they are read")]
    MoreFailures { count: usize },
    #[error("the record of the loaded modules is forgotten")]
    StateForgotten,
    #[error("{count} requirements are broken in all, so some loaded modules may no longer work")]
    ManyBrokenRequirements { count: usize },
}

/// What to do about modules that break each other's requirements.
pub const MIXED_VERSIONS_HINT: &str =
    "load versions that were built together, or `module purge` between them";

impl Cause for Warning {
    fn hint(&self) -> Option<String> {
        let hint = match self {
            Warning::StateForgotten => {
                "it is forgotten now, and the modules are unloaded from their files"
            }
            Warning::ManyBrokenRequirements { .. } => MIXED_VERSIONS_HINT,
            Warning::IndexedFailure { .. } | Warning::MoreFailures { .. } => return None,
        };
        Some(hint.to_owned())
    }
}

/// It is a fault of usage, which shows only once the variants have been told from the modules.
#[derive(Debug, thiserror::Error)]
#[error("`swap` takes one or two modules, and not {0}")]
pub struct TooManyToSwap(pub usize);

impl Cause for TooManyToSwap {}
