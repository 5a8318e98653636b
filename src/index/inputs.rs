//! What a file's evaluation depended on apart from its text, and whether that is still the same.
//!
//! The inputs come from the [`Effects`] that were observed while the file ran. While none of them
//! changes, the file takes the same branches and says the same things.

use std::cell::{OnceCell, RefCell};
use std::path::{Path, PathBuf};

use foldhash::HashMap;
use rustix::process::{getegid, geteuid, getgroups};
use serde::{Deserialize, Serialize};

use super::masked::MaskedPath;
use super::stamp::{Stamp, Started};
use crate::catalog::Catalog;
use crate::env::Environment;
use crate::modulefile::{Access, Effect, Effects, PathUse};

/// The files under these change while their times stay the same.
const KERNEL_DIRECTORIES: [&str; 3] = ["/proc", "/sys", "/dev"];

/// One thing that a file depended on, and the state that it was in.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Input {
    pub source: Source,
    stamp: Stamp,
}

/// Something that a file can depend on.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) enum Source {
    Variable(String),
    WholeEnvironment,
    /// A path that it tested, listed, read or included.
    Path(MaskedPath),
    User,
    Machine,
    Shell,
    Command,
    /// Something that can be checked only by evaluating the file again, such as the time.
    Uncheckable,
    /// The same, where it may be closed to other users, such as a program's output.
    Unobserved,
}

impl Source {
    /// Whether the source may be in different states in two environments.
    pub fn differs_between(&self, one: &Environment, other: &Environment) -> bool {
        match self {
            Source::Variable(name) => one.get(name) != other.get(name),
            Source::WholeEnvironment => one != other,
            _ => false,
        }
    }

    /// The path, if the source is one.
    pub fn path(&self, env: &Environment) -> Option<PathBuf> {
        match self {
            Source::Path(path) => Some(path.resolve(env)),
            _ => None,
        }
    }

    /// Variables and paths are left out here, because the effects list each of them.
    fn of_effect(effect: Effect) -> Option<Self> {
        match effect {
            Effect::ListsEnvironment => Some(Source::WholeEnvironment),
            Effect::User => Some(Source::User),
            Effect::Machine => Some(Source::Machine),
            Effect::Shell => Some(Source::Shell),
            Effect::Command => Some(Source::Command),
            Effect::RunsProgram | Effect::ReadsUnlistedFiles => Some(Source::Unobserved),
            Effect::Clock
            | Effect::Randomness
            | Effect::AvailableModules
            | Effect::DynamicModulepath => Some(Source::Uncheckable),
            Effect::ReadsVariable | Effect::ReadsFiles | Effect::IncludesCode => None,
            // The index always gives a file the same answers: its own path, one mode, no modules.
            Effect::OwnLocation | Effect::Mode | Effect::LoadedModules => None,
            Effect::WritesFiles | Effect::ShellCode => None,
        }
    }

    fn of_path(used: &PathUse, variables: &[String], env: &Environment) -> Option<Self> {
        let path = &used.path;
        let is_kernels = KERNEL_DIRECTORIES.iter().any(|top| path.starts_with(top));
        match used.access {
            Access::Write => None,
            Access::Read | Access::List | Access::Include if is_kernels => Some(Source::Unobserved),
            _ => Some(Source::Path(MaskedPath::new(path, variables, env))),
        }
    }
}

/// Takes the stamps of inputs, to record them or to compare them with a record.
pub(super) struct InputChecker<'a> {
    catalog: &'a Catalog,
    started: Started,
    /// Many files include the same file or test the same directory, which is looked at only once.
    paths: RefCell<HashMap<PathBuf, Stamp>>,
    user: OnceCell<Stamp>,
    machine: OnceCell<Stamp>,
}

impl<'a> InputChecker<'a> {
    /// To record a file's inputs, make the checker before the file is evaluated.
    pub fn new(catalog: &'a Catalog) -> Self {
        InputChecker {
            catalog,
            started: Started::now(),
            paths: RefCell::default(),
            user: OnceCell::new(),
            machine: OnceCell::new(),
        }
    }

    /// The inputs of a file that has just had these effects in the catalog's environment.
    pub fn record(&self, effects: &Effects) -> Box<[Input]> {
        let env = self.catalog.env();
        let variables = effects.variables().iter().cloned().map(Source::Variable);
        let used_paths = effects.paths().iter();
        let paths = used_paths.filter_map(|used| Source::of_path(used, effects.variables(), env));
        let others = effects.iter().filter_map(Source::of_effect);
        let stamped = |source| Input {
            stamp: self.stamp(&source, env),
            source,
        };
        variables.chain(paths).chain(others).map(stamped).collect()
    }

    /// Whether a file with these inputs would say the same again in the environment `env`.
    pub fn are_unchanged(&self, inputs: &[Input], env: &Environment) -> bool {
        let holds = |input: &Input| input.stamp.still_holds(self.stamp(&input.source, env));
        inputs.iter().all(holds)
    }

    fn stamp(&self, source: &Source, env: &Environment) -> Stamp {
        let invocation = self.catalog.languages().invocation;
        match source {
            Source::Variable(name) => Stamp::of_value(&env.get(name)),
            Source::WholeEnvironment => Stamp::of_value(&env.iter().collect::<Vec<_>>()),
            Source::Path(path) => self.known_stamp_of_path(path.resolve(env)),
            Source::User => *self.user.get_or_init(stamp_of_user),
            Source::Machine => *self.machine.get_or_init(stamp_of_machine),
            Source::Shell => Stamp::of_value(invocation.shell.name()),
            Source::Command => Stamp::of_value(invocation.command),
            Source::Uncheckable | Source::Unobserved => Stamp::UNKNOWN,
        }
    }

    fn known_stamp_of_path(&self, path: PathBuf) -> Stamp {
        let mut known = self.paths.borrow_mut();
        *known
            .entry(path)
            .or_insert_with_key(|path| self.stamp_of_path(path))
    }

    /// A file may have asked about a symbolic link itself, or about its target.
    fn stamp_of_path(&self, path: &Path) -> Stamp {
        let own = rustix::fs::lstat(path).ok();
        let stamp = Stamp::of_target(own.as_ref(), self.started);
        let is_link =
            |file: rustix::fs::Stat| rustix::fs::FileType::from_raw_mode(file.st_mode).is_symlink();
        if !own.is_some_and(is_link) {
            return stamp;
        }
        let target = rustix::fs::stat(path).ok();
        stamp.and(Stamp::of_target(target.as_ref(), self.started))
    }
}

fn stamp_of_user() -> Stamp {
    let groups = getgroups().unwrap_or_default();
    Stamp::of_value(&(geteuid(), getegid(), groups))
}

fn stamp_of_machine() -> Stamp {
    let node = rustix::system::uname();
    let kernel = [node.sysname(), node.release(), node.version()];
    Stamp::of_value(&(node.nodename(), node.domainname(), node.machine(), kernel))
}
