//! What a file was seen to do while it ran, apart from the directives that it gave.
//!
//! The record is gathered where the calls are made, so it does not matter how a call is spelled.
//! It covers only the branches that ran, and so holds only while the inputs that it lists are
//! unchanged. It includes the code that the file pulls in, but not the modules that it loads.

use std::path::{Path, PathBuf};

use super::Trace;
use crate::diagnostic::Result;

/// How one run of a file ended, and what the file did until then.
#[must_use]
pub struct Evaluation<T = ()> {
    pub outcome: Result<T>,
    pub effects: Effects,
}

/// One kind of thing that a file can ask about or do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// It read a variable. [`Effects::variables`] has the names.
    ReadsVariable,
    /// It listed the whole environment.
    ListsEnvironment,
    /// It tested, listed or read a path. [`Effects::paths`] has the paths.
    ReadsFiles,
    /// It ran the code of another file. [`Effects::paths`] has the path.
    IncludesCode,
    /// It made, changed or removed a file or a directory.
    WritesFiles,
    /// It ran a program or opened a socket, and so may have read or changed anything.
    RunsProgram,
    /// It looked at something on disk that no path in the record stands for, such as the matches
    /// of a pattern, or the working directory. Only running the file again shows whether that changed.
    ReadsUnlistedFiles,
    /// It read the clock.
    Clock,
    /// It drew a random number, or used a process's id or a temporary name.
    Randomness,
    /// It asked who the user is, or about the user's groups.
    User,
    /// It asked about the machine or the interpreter.
    Machine,
    /// It asked which shell the user has.
    Shell,
    /// It asked which command is running, or by which name the module was requested.
    Command,
    /// It asked which modules are loaded, or are being loaded.
    LoadedModules,
    /// It asked which modules are available.
    AvailableModules,
    /// It asked where its own file is.
    OwnLocation,
    /// It asked whether it is being loaded, unloaded or described, or gave a call for the unload.
    Mode,
    /// It gave code for the user's shell to run.
    ShellCode,
    /// It called `haveDynamicMPATH`, to say that the trees that it opens can change.
    DynamicModulepath,
}

impl Effect {
    /// Every effect, in the order in which [`Effects::iter`] gives them.
    pub const ALL: [Effect; 19] = [
        Effect::RunsProgram,
        Effect::WritesFiles,
        Effect::IncludesCode,
        Effect::ReadsFiles,
        Effect::ReadsUnlistedFiles,
        Effect::Clock,
        Effect::Randomness,
        Effect::User,
        Effect::Machine,
        Effect::Shell,
        Effect::Command,
        Effect::OwnLocation,
        Effect::ListsEnvironment,
        Effect::ReadsVariable,
        Effect::LoadedModules,
        Effect::AvailableModules,
        Effect::Mode,
        Effect::ShellCode,
        Effect::DynamicModulepath,
    ];

    fn bit(self) -> u32 {
        1 << self as u32
    }
}

/// What a file did with a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// It asked whether the path exists, or for its type, size, times, permissions or target.
    Test,
    /// It listed the directory.
    List,
    /// It opened the file to read it.
    Read,
    /// It ran the file as code.
    Include,
    /// It made, changed or removed the file or directory.
    Write,
}

impl Access {
    /// The effect that this use of a path counts as.
    pub fn effect(self) -> Effect {
        match self {
            Access::Test | Access::List | Access::Read => Effect::ReadsFiles,
            Access::Include => Effect::IncludesCode,
            Access::Write => Effect::WritesFiles,
        }
    }
}

/// A path that a file used. It need not exist, and is relative to rmod's working directory if it
/// is not absolute.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PathUse {
    pub path: PathBuf,
    pub access: Access,
}

/// Everything that one run of a file was seen to ask about or do.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Effects {
    /// One bit for each [`Effect`].
    seen: u32,
    variables: Vec<String>,
    paths: Vec<PathUse>,
    traces: Vec<Trace>,
}

impl Effects {
    /// A file that uses more paths than this is recorded as [`Effect::ReadsUnlistedFiles`].
    const PATH_LIMIT: usize = 1000;
    /// A file that reads more variables than this is recorded as [`Effect::ListsEnvironment`].
    const VARIABLE_LIMIT: usize = 1000;

    /// Whether the file had this effect.
    pub fn has(&self, effect: Effect) -> bool {
        self.seen & effect.bit() != 0
    }

    /// Whether the file had at least one of these effects.
    pub fn has_any(&self, effects: &[Effect]) -> bool {
        effects.iter().any(|effect| self.has(*effect))
    }

    /// The effects that the file had, starting with those that reach furthest.
    pub fn iter(&self) -> impl Iterator<Item = Effect> {
        Effect::ALL.into_iter().filter(|effect| self.has(*effect))
    }

    /// The variables that the file read, set or not, each once and in the order of first reading.
    pub fn variables(&self) -> &[String] {
        &self.variables
    }

    /// The paths that the file used, each once for each kind of access.
    pub fn paths(&self) -> &[PathUse] {
        &self.paths
    }

    /// The calls that the older tools keep a record of, in their order.
    pub fn traces(&self) -> &[Trace] {
        &self.traces
    }

    /// Whether the file may do something of its own at unload, and so must be run then.
    pub fn has_unload_code(&self) -> bool {
        self.has_any(&[Effect::Mode, Effect::ShellCode])
    }

    /// Records an effect.
    pub fn note(&mut self, effect: Effect) {
        self.seen |= effect.bit();
    }

    /// Records that a variable was read.
    pub fn note_variable(&mut self, name: &str) {
        self.note(Effect::ReadsVariable);
        if self.variables.len() == Self::VARIABLE_LIMIT {
            self.note(Effect::ListsEnvironment);
        } else if !self.variables.iter().any(|known| known == name) {
            self.variables.push(name.to_owned());
        }
    }

    /// Records that a path was used.
    pub fn note_path(&mut self, path: &Path, access: Access) {
        self.note(access.effect());
        let is_this =
            |known: &PathUse| known.access == access && known.path.as_os_str() == path.as_os_str();
        if self.paths.len() == Self::PATH_LIMIT {
            self.note(Effect::ReadsUnlistedFiles);
        } else if !self.paths.iter().any(is_this) {
            let path = path.to_owned();
            self.paths.push(PathUse { path, access });
        }
    }

    /// Records a call that the older tools keep a record of.
    pub fn note_trace(&mut self, trace: Trace) {
        self.traces.push(trace);
    }

    /// Adds all that another record holds.
    pub fn merge(&mut self, other: &Effects) {
        self.seen |= other.seen;
        self.traces.extend_from_slice(&other.traces);
        for name in &other.variables {
            self.note_variable(name);
        }
        for used in &other.paths {
            self.note_path(&used.path, used.access);
        }
    }
}
