//! Everything that a modulefile can ask for, in any language.

use super::Requirement;
use crate::diagnostic::Diagnostic;
use crate::env::{Key, Op, Value};
use crate::machine::Gpu;
use crate::name::Request;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Directive {
    /// Changes a variable, an alias or a function, until the module is unloaded.
    Edit(Key, Op),
    /// A change that unload does not take back.
    Lasting(Key, Op),
    Require(Requirement, Bond),
    /// As `Require`, but a module that is missing or declines is passed over.
    Try(Requirement, Bond),
    Unload(Request),
    Purge {
        force: bool,
    },
    /// The file may do something of its own at unload, so it must be run then.
    HasUnloadCode,
    /// Code for the user's shell.
    Code(Moment, Vec<u8>),
    /// Text for the user, even if the load then fails.
    Say(String),
    Warn(Diagnostic),
    Property(String, String),
    Conflict(Requirement),
    Family(String),
    Sticky(bool),
    Needs(Needs),
    /// Where the software is installed.
    Root(Value),
    Container(Box<Container>),
    /// Text for the user, once the module is loaded.
    Message(String),
    Whatis(String),
    Help(String),
    Provides(Vec<String>),
}

/// How a module is tied to one that it requires.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bond {
    /// A command that would break it is refused.
    Firm,
    /// `depends_on`: loaded if it is not, and unloaded when nothing needs it.
    Depends,
    /// `load`: the same, but Lmod loads it again if it is loaded.
    Load,
    /// `prereq`: Lmod leaves it to the user to load it.
    Prereq,
    /// `always_load`: it stays when the module goes.
    Always,
    /// The same, and it is loaded at unload too if the file says so.
    Lasting,
}

/// Before or after the changes to variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    Before,
    After,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Needs {
    pub group: Option<String>,
    pub gpu: Option<Gpu>,
    pub hint: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Container {
    pub image: Value,
    pub commands: Vec<String>,
    pub gpu: ContainerGpu,
    pub binds: Vec<Value>,
    pub env: Vec<(Key, Value)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ContainerGpu {
    #[default]
    Auto,
    Vendor(Gpu),
    None,
}
