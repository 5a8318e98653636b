//! How an operation is to be run, whichever one it is.

use std::path::PathBuf;

use crate::catalog::Catalog;
use crate::config::{self, TypedCommand};
use crate::lang::Invocation;
use crate::{collection, engine};

/// The readers of what Lmod and Environment Modules have stored. `compat` supplies them.
#[derive(Clone, Copy)]
pub struct OlderTools {
    pub settings: config::Sources,
    pub states: &'static [&'static dyn engine::OlderTool],
    /// Finds the directories of the site's caches, in which there may be indexes too.
    pub cache_directories: fn(&Catalog) -> Vec<PathBuf>,
    /// Whether the user or the site has said not to rely on a cache.
    pub distrusts_caches: fn(&config::Settings) -> bool,
    pub collections: &'static [&'static dyn collection::Format],
    /// The tool whose records are kept up during a trial.
    pub former: fn(&config::Settings) -> &'static dyn engine::FormerTool,
}

/// How an operation is to be run, whichever one it is.
#[derive(Clone, Copy)]
pub struct Setup {
    pub invocation: Invocation,
    pub called_as: CalledAs,
    pub typed: &'static TypedCommand,
    pub older_tools: OlderTools,
    pub execution: Execution,
    pub verbosity: Verbosity,
    pub auto: Auto,
    pub bad_settings: BadSettings,
    pub site_code: SiteCodeTiming,
}

/// The name by which the user has reached rmod.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CalledAs {
    Rmod,
    /// `module` or `ml`.
    Module,
    /// `$LMOD_CMD`.
    Lmod,
    /// `modulecmd`, or `$MODULES_CMD`.
    Modulecmd,
}

/// Whether an operation may change anything.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Execution {
    Real,
    /// It reports what it would do, and writes no file.
    DryRun,
    /// It is a line of a job script that `check` is trying out. Only the index may be written.
    Trial,
}

/// Whether notes and warnings are wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verbosity {
    /// The setting `quiet` decides.
    Usual,
    Quiet,
}

/// Whether rmod loads and unloads other modules by itself, to meet a request.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Auto {
    /// The dialect decides about prerequisites, and no route through a hierarchy is loaded.
    Usual,
    On,
    Off,
}

/// What becomes of an operation when a setting is wrong.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BadSettings {
    Stop,
    LeaveOut,
}

/// When the site's own code runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SiteCodeTiming {
    /// Before the operation, so that it can change the settings.
    First,
    /// With the first Lua modulefile or hook, for an operation that is not about modules.
    IfNeeded,
}
