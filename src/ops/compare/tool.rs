//! Runs one module tool in a real bash, and reads back the state of that shell.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use crate::env::Environment;
use crate::machine::SYSTEM_PATH;

const SCRIPT: &str = include_str!("../../../shells/compare.bash");
/// What the script prints before each snapshot.
const SNAPSHOT_MARK: &str = "\0__SNAPSHOT__\0";
/// The name under which a snapshot holds the last exit status.
const STATUS: &str = "the status";
const SECONDS_LIMIT: &str = "600";

/// The starts of the variables in which a tool, or bash, keeps a record of its own work.
const BOOKKEEPING: [&str; 10] = [
    "BASH_FUNC_",
    "LMOD_DEFAULT_MODULEPATH",
    "MODULES_LM",
    "SHLVL=",
    "_=",
    "_ModuleTable",
    "__Init_Default",
    "__LMOD_",
    "__MODULES_",
    "__RMOD_",
];

/// A shell's variables, aliases and functions, and its last exit status, each by its name.
pub type Snapshot = BTreeMap<String, String>;

/// The shell at each stage of one trial. A stage that was never reached is empty.
pub struct Trial {
    pub at_start: Snapshot,
    pub after_load: Snapshot,
    pub after_unload: Snapshot,
}

impl Trial {
    /// Whether the load succeeded.
    pub fn has_loaded(&self) -> bool {
        self.after_load
            .get(STATUS)
            .is_some_and(|status| status == "0")
    }
}

/// A module tool's program, and the environment to start it in.
pub struct Tool {
    program: PathBuf,
    env: Vec<(OsString, OsString)>,
}

impl Tool {
    /// The shell's exported functions are left out, since they hold a `module` of their own.
    pub fn new(program: PathBuf, env: &Environment) -> Self {
        let env = env
            .iter()
            .filter(|(name, _)| !name.starts_with("BASH_FUNC_"))
            .map(|(name, value)| (name.into(), value.as_path().into()))
            .collect();
        Tool { program, env }
    }

    /// Loads the modules in order, and unloads the last one.
    pub fn load_and_unload(&self, modules: &[String]) -> Trial {
        let output = self.run_script(modules);
        let mut snapshots = output.split(SNAPSHOT_MARK).skip(1).map(parse_snapshot);
        Trial {
            at_start: snapshots.next().unwrap_or_default(),
            after_load: snapshots.next().unwrap_or_default(),
            after_unload: snapshots.next().unwrap_or_default(),
        }
    }

    /// The modules that the tool's own terse `avail` lists.
    pub fn available_modules(&self) -> Vec<String> {
        let mut modules = Vec::new();
        for line in self.run_script(&[]).lines() {
            let is_heading = line.ends_with([':', '/']);
            let is_alias = line.contains("(@");
            let name = line.split(['(', ' ']).next().unwrap_or_default();
            if !is_heading && !is_alias && !name.is_empty() {
                modules.push(name.to_owned());
            }
        }
        modules
    }

    /// A script that cannot be run prints nothing, and so counts as a load that failed.
    fn run_script(&self, modules: &[String]) -> String {
        let mut command = Command::new(system_program("timeout"));
        command.arg(SECONDS_LIMIT).arg(system_program("bash"));
        command.args(["--norc", "-c", SCRIPT, "compare"]);
        command.arg(&self.program).args(modules);
        command.env_clear().envs(self.env.iter().cloned());
        command.stdin(Stdio::null()).stderr(Stdio::null());
        match command.output() {
            Ok(output) => String::from_utf8_lossy(&output.stdout).into_owned(),
            Err(_) => String::new(),
        }
    }
}

fn system_program(name: &str) -> PathBuf {
    which::which_in(name, Some(SYSTEM_PATH), "/").unwrap_or_else(|_| name.into())
}

fn parse_snapshot(text: &str) -> Snapshot {
    let mut snapshot = Snapshot::new();
    for record in text.split('\0') {
        if let Some((name, value)) = record.split_once('=')
            && !is_bookkeeping(record, name, value)
        {
            snapshot.insert(name.to_owned(), value.to_owned());
        }
    }
    snapshot
}

fn is_bookkeeping(record: &str, name: &str, value: &str) -> bool {
    // One tool unsets these two when nothing is loaded, and another leaves them empty.
    let is_empty_list = value.is_empty() && ["LOADEDMODULES", "_LMFILES_"].contains(&name);
    // Environment Modules 4 counts a path's entries in PATH_modshare and the like.
    let is_reference_count = name.ends_with("_modshare");
    is_empty_list || is_reference_count || BOOKKEEPING.iter().any(|start| record.starts_with(start))
}
