//! What the older tools remember about a load, beyond the changes that it made.
//!
//! They unload a module by running its file backwards, and some calls cannot be reversed from the
//! file alone. rmod needs most of these records only to take a shell over, or to hand one back.

use serde::{Deserialize, Serialize};

/// One call that an older tool keeps a record of. It is stored, so a new kind goes at the end.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Trace {
    /// The file set this variable with `pushenv`, and not with `setenv`.
    Pushed(String),
    /// The file ran the modulefile at this path with `inherit`.
    Inherited(String),
    /// The file sourced a script.
    Sourced {
        /// The script and its arguments.
        line: String,
        /// For each change that the script made, the name and the operand.
        changes: Vec<(String, Vec<u8>)>,
    },
    /// The file gave code to the shell, and gives it again at a `refresh`.
    GaveCode,
    /// The file removed an entry that had been added several times, and so only counted it down.
    CountedDown { variable: String, entry: Vec<u8> },
    /// The shell, the script and the arguments of a `source-sh`. Its `Sourced` comes next.
    SourceCall(Vec<String>),
}

impl Trace {
    /// Whether this is a `pushenv` of the variable.
    pub fn pushes(&self, variable: &str) -> bool {
        matches!(self, Trace::Pushed(pushed) if pushed == variable)
    }
}
