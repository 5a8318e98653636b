//! What is reported while a script is followed, and to whom.

use super::{Program, ShellState, Unjudged};
use crate::diagnostic::Place;

/// The commands that work on modules.
pub const MODULE_COMMANDS: [&str; 3] = ["module", "ml", "rmod"];

/// Is shown the commands of a script, once for each path that reaches them.
pub trait Visitor {
    /// Applies a `module`, `ml` or `rmod` command to the shell, and says how it ended.
    fn module_command(&mut self, call: &Call, shell: &mut ShellState) -> Status;

    /// Notes any other program. It may make a file that a later command needs.
    fn other_command(&mut self, words: &[String]);

    /// Notes a line that may matter to modules, and about which nothing can be said.
    fn unjudged(&mut self, place: Place, reason: Unjudged);

    /// Notes a name that the shell or a launcher will look up, as a part of `call`.
    fn program(&mut self, _call: &Call, _program: &Program, _shell: &ShellState) {}

    /// Is told that every path has been followed.
    fn finish(&mut self) {}
}

/// One command in a script, such as a use of `module`, `ml` or `rmod`.
pub struct Call<'a> {
    pub place: Place,
    /// The program's name and then its arguments. A module command's name has no directory.
    pub words: &'a [String],
    /// What it prints is given to `eval`.
    pub is_evaluated: bool,
    /// The script looks at its status, and can go on after a failure.
    pub is_tested: bool,
    /// It is a whole stage of a pipeline, so what it changes is lost.
    pub is_piped: bool,
}

/// How a command or a test ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Success,
    Failure,
    /// Only running the script would tell.
    Unknown,
}

impl From<bool> for Status {
    fn from(succeeds: bool) -> Self {
        if succeeds {
            Status::Success
        } else {
            Status::Failure
        }
    }
}

impl Status {
    /// The status of `! a`.
    pub(super) fn negated(self) -> Status {
        match self {
            Status::Success => Status::Failure,
            Status::Failure => Status::Success,
            Status::Unknown => Status::Unknown,
        }
    }

    /// The status of `a && b`.
    pub(super) fn and(self, other: Status) -> Status {
        match (self, other) {
            (Status::Failure, _) | (_, Status::Failure) => Status::Failure,
            (Status::Success, Status::Success) => Status::Success,
            _ => Status::Unknown,
        }
    }

    /// The status of `a || b`.
    pub(super) fn or(self, other: Status) -> Status {
        match (self, other) {
            (Status::Success, _) | (_, Status::Success) => Status::Success,
            (Status::Failure, Status::Failure) => Status::Failure,
            _ => Status::Unknown,
        }
    }
}
