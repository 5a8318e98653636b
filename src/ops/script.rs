//! What a `module`, `ml` or `rmod` line in a user's script asks for.
//!
//! `check` and `new --script` read such lines without running them. The operations know no
//! grammar, so they are handed a [`Grammar`] that reads a line exactly as the real command would.

use std::path::PathBuf;

use super::change::request::ChangeRequest;
use super::context::Auto;
use crate::diagnostic::Diagnostic;

/// Reads command lines.
pub trait Grammar {
    /// What the words would do. The first is the program: `module`, `ml` or `rmod`.
    fn read(&self, words: &[String]) -> ScriptCommand;
}

/// A command line, as far as it matters to the rest of a script.
pub enum ScriptCommand {
    /// It changes the shell.
    Change {
        request: ChangeRequest,
        auto: Auto,
    },
    /// It makes these changes for one other command only, or tries them in a dry run.
    Run {
        request: ChangeRequest,
        auto: Auto,
    },
    /// It starts a container.
    Launch {
        target: PathBuf,
        wants_gpu: bool,
        auto: Auto,
    },
    /// It may make a container image, under a name that is one of its words.
    MakeImage,
    /// It saves the collection of this name.
    Save {
        name: String,
    },
    /// It writes this lock.
    WriteLock {
        path: PathBuf,
    },
    IsLoaded {
        modules: Vec<String>,
    },
    IsAvail {
        modules: Vec<String>,
    },
    /// It prints the code that defines `module`.
    Init,
    /// It prints rmod's help or version.
    Help,
    /// It has no bearing on the rest of the script.
    Other,
    /// It is not a command that rmod would accept.
    Invalid(Diagnostic),
}
