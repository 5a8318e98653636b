//! A call as a script wrote it. Lmod's `show` prints these, and not what they come to.

use std::path::PathBuf;

/// One call of a modulefile function, or one Tcl command.
#[derive(Clone, Debug)]
pub struct WrittenCall {
    /// The file that makes the call. It may be one that the module inherits from.
    pub file: PathBuf,
    pub form: Form,
    pub function: String,
    pub arguments: Vec<Argument>,
    /// The named fields of a Lua table, in the order of their names.
    pub options: Vec<(String, Argument)>,
}

/// How a call's arguments are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// `f(a, b)` in Lua.
    List,
    /// `f{a, b, option = c}` in Lua.
    Table,
    /// `f a b` in Tcl.
    Words,
}

/// One argument of a call. A number is held as text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Argument {
    Text(String),
    Truth(bool),
    List(Vec<String>),
}

impl Argument {
    /// The argument, if it is text. Anything else is empty.
    pub fn text(&self) -> &str {
        match self {
            Argument::Text(text) => text,
            Argument::Truth(_) | Argument::List(_) => "",
        }
    }
}
