//! The state of the shell at one point on one path through a script.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::table::Table;
use super::{Exported, Header};
use crate::env::Environment;

/// Stands, in a word, for a part that only running the script would tell.
pub const UNKNOWN: char = '\u{fffc}';

/// These variables have other values in the job than in the shell that checks it.
const JOB_VARIABLES: [&str; 6] = [
    "JOB_ID",
    "NSLOTS",
    "SCRATCHDIR",
    "TMPDIR",
    "HOSTNAME",
    "CUDA_VISIBLE_DEVICES",
];
const JOB_PREFIXES: [&str; 5] = ["SLURM_", "SLURMD_", "PBS_", "LSB_", "SGE_"];

/// These name the directory from which the job is submitted, which is where it is being checked.
const SUBMIT_DIRECTORIES: [&str; 4] = [
    "SLURM_SUBMIT_DIR",
    "PBS_O_WORKDIR",
    "LS_SUBCWD",
    "SGE_O_WORKDIR",
];

/// A larger value counts as unknown, since a loop can double a value in every turn.
const VALUE_LIMIT: usize = 64 << 10;

/// A variable's value. One that is not an array has one item.
pub type Items = Vec<String>;

/// The value about which nothing is known.
pub fn unknown() -> Items {
    vec![UNKNOWN.into()]
}

/// How much is not known about what the script has done to its modules.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Doubt {
    #[default]
    None,
    /// Other modules may be loaded.
    Modules,
    /// Any tree may be on MODULEPATH, too.
    Trees,
}

/// Whether an assignment also exports its variable.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Export {
    Always,
    /// Only a variable that is in the environment already is set there.
    IfExported,
}

/// All that is known of the shell at one point on one path through a script.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct ShellState {
    /// The exported variables, among which is the record of the loaded modules.
    pub env: Exported,
    /// The working directory, or `None` after a `cd` to an unknown place.
    pub(super) directory: Option<PathBuf>,
    pub doubt: Doubt,
    /// No module that was loaded before the script started is left.
    pub is_purged: bool,
    /// Code that could not be followed may have changed PATH, or defined functions.
    pub may_have_other_commands: bool,
    /// The variables that are not exported, and the arguments of the present function.
    variables: Table<Items>,
    /// The index of an array's first item.
    pub(super) first_index: usize,
}

impl ShellState {
    /// The shell in which a script starts.
    pub fn new(env: Rc<Environment>, directory: Option<PathBuf>) -> Self {
        ShellState {
            env: Exported::new(env),
            directory,
            ..ShellState::default()
        }
    }

    /// The working directory, unless the script has gone to an unknown place.
    pub fn directory(&self) -> Option<&Path> {
        self.directory.as_deref()
    }

    /// The absolute form of a path, unless that depends on an unknown working directory.
    pub fn resolve(&self, path: &Path) -> Option<PathBuf> {
        if path.is_absolute() {
            return Some(path.to_owned());
        }
        Some(self.directory()?.join(path))
    }

    /// A variable's value, or `None` if it is not set here. A profile on the node may yet set it.
    pub(super) fn value(&self, name: &str) -> Option<Items> {
        if let Some(items) = self.variables.get(name) {
            return Some(items.clone());
        }
        if name == "PWD" {
            return Some(directory_value(self.directory()));
        }
        if SUBMIT_DIRECTORIES.contains(&name) {
            return Some(directory_value(std::env::current_dir().ok().as_deref()));
        }
        if is_set_by_job(name) || is_special_parameter(name) {
            return Some(unknown());
        }
        self.env.get(name).map(|value| vec![value.to_string()])
    }

    /// Takes in what the script's header says of its shell and its variables.
    pub(super) fn receive(&mut self, header: &Header) {
        self.first_index = header.first_array_index();
        for (name, value) in &header.variables {
            // Schedulers differ on whether an inherited value wins, and on whether they expand `$`.
            let differs = self.env.text(name).is_some_and(|own| own != value);
            let items = if (differs && !header.starts_afresh) || value.contains('$') {
                unknown()
            } else {
                vec![value.clone()]
            };
            self.assign(name, Some(items), Export::Always);
        }
    }

    /// Does what `NAME=VALUE` does.
    pub(super) fn set(&mut self, name: &str, items: Items) {
        self.assign(name, Some(items), Export::IfExported);
    }

    /// Gives a variable a value, or with `None` unsets it.
    pub(super) fn assign(&mut self, name: &str, value: Option<Items>, export: Export) {
        let value = value.map(within_limit);
        let text = value.as_ref().map(|items| items.join(" "));
        if name == "MODULEPATH" && text.as_ref().is_some_and(|text| text.contains(UNKNOWN)) {
            self.doubt = Doubt::Trees;
        }

        // An exported variable is kept only in the environment, where modules can change it.
        let is_exported = export == Export::Always || self.env.get(name).is_some();
        if is_exported {
            self.env.set(name, text.map(Into::into));
        }
        // `value` does not trust the environment for a job's variable, so that needs a copy here.
        let is_kept_here = !is_exported || is_set_by_job(name);
        self.variables.set(name, value.filter(|_| is_kept_here));
    }

    /// The arguments of the present function, if they are known.
    pub(super) fn arguments(&self) -> Option<&[String]> {
        self.variables.get("@").map(Vec::as_slice)
    }

    /// Sets `$1` to `$9`, `$@` and `$*`, or with `None` makes them unknown.
    pub(super) fn set_arguments(&mut self, arguments: Option<&[String]>) {
        for number in 1..=9_usize {
            let items = arguments.map(|all| Items::from_iter(all.get(number - 1).cloned()));
            self.variables.set(&number.to_string(), items);
        }
        for name in ["@", "*"] {
            self.variables.set(name, arguments.map(<[String]>::to_vec));
        }
    }

    /// Forgets a variable, unless it is exported or is one of the shell's own parameters.
    pub(super) fn forget(&mut self, name: &str) {
        if !is_special_parameter(name) {
            self.variables.set(name, None);
        }
    }

    /// Makes this state stand for another too, by forgetting whatever the two disagree on.
    pub(super) fn absorb(&mut self, other: &ShellState) {
        let differs = |name| self.env.get(name) != other.env.get(name);
        let path_differs = differs("PATH");
        let from_difference = if differs("MODULEPATH") {
            Doubt::Trees
        } else if differs("LOADEDMODULES") {
            Doubt::Modules
        } else {
            Doubt::None
        };
        self.doubt = self.doubt.max(other.doubt).max(from_difference);
        self.may_have_other_commands |= other.may_have_other_commands || path_differs;

        let theirs = Some(&other.variables);
        for name in self.variables.disagreements(theirs, &unknown()) {
            self.variables.set(&name, Some(unknown()));
        }
    }
}

fn is_set_by_job(name: &str) -> bool {
    JOB_VARIABLES.contains(&name) || JOB_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}

/// Whether this is one of the shell's own parameters, such as `1`, `@` or `?`.
fn is_special_parameter(name: &str) -> bool {
    !name.starts_with(|first: char| first.is_alphabetic() || first == '_')
}

fn directory_value(directory: Option<&Path>) -> Items {
    match directory {
        Some(path) => vec![path.display().to_string()],
        None => unknown(),
    }
}

fn within_limit(items: Items) -> Items {
    let size: usize = items.iter().map(|item| item.len() + 1).sum();
    if size < VALUE_LIMIT { items } else { unknown() }
}
