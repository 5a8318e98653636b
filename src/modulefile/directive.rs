//! Everything that a modulefile can ask for, in any language.

use super::Requirement;
use crate::env::{Key, Op, Value};
use crate::machine::Gpu;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Directive {
    /// Changes a variable or an alias.
    Edit(Key, Op),
    Require(Requirement, Bond),
    Conflict(Requirement),
    Family(String),
    Sticky,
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
