//! The things in a shell that a module can change, under names that are safe to print unquoted.

use std::fmt;
use std::rc::Rc;

use super::Error;

/// A kind of thing that a shell holds under a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Kind {
    /// An environment variable.
    Variable,
    Alias,
    /// A function whose body is in the Bourne shells' language.
    Function,
    /// The alias that stands for a function in tcsh.
    CshFunction,
    /// bash's `export -f`.
    FunctionExport,
    BashCompletion,
    TcshCompletion,
    FishCompletion,
}

/// Names one variable, alias, function or completion. The name has been checked.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Key {
    kind: Kind,
    name: Rc<str>,
}

/// The commands that rmod's own output is made of.
const RESERVED_COMMANDS: [&str; 15] = [
    "alias",
    "begin",
    "end",
    "eval",
    "export",
    "false",
    "functions",
    "module",
    "return",
    "set",
    "setenv",
    "source",
    "unalias",
    "unset",
    "unsetenv",
];

impl Key {
    /// Makes a key, if the name is fit for that kind of thing in every shell.
    pub fn new(kind: Kind, name: &str) -> Result<Self, Error> {
        if kind == Kind::Variable {
            if !is_variable_name(name) {
                return Err(Error::BadVariableName(name.to_owned()));
            }
        } else if !is_command_name(name) && !is_function_for_path(kind, name) {
            return Err(Error::BadCommandName(name.to_owned()));
        } else if RESERVED_COMMANDS.contains(&name) {
            return Err(Error::ReservedCommand(name.to_owned()));
        }
        Ok(Key {
            kind,
            name: name.into(),
        })
    }

    /// The key of a variable that rmod itself names.
    pub fn own(name: &str) -> Self {
        Key::new(Kind::Variable, name).expect("rmod's own variables have valid names")
    }

    /// The kind of thing that the key names.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// The name, which needs no quoting in any shell.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether this is the variable of the given name.
    pub fn is_variable(&self, name: &str) -> bool {
        self.kind == Kind::Variable && *self.name == *name
    }
}

/// Whether every shell takes this as the name of a variable.
pub fn is_variable_name(name: &str) -> bool {
    let starts_well = name.starts_with(|first: char| !first.is_ascii_digit());
    starts_well && is_alphanumeric_or(b"_", name)
}

/// A leading `-` or `+` would be read as an option, and a leading `%` as a job.
fn is_command_name(name: &str) -> bool {
    let starts_well = name.starts_with(|first: char| !matches!(first, '-' | '+' | '%'));
    starts_well && name != "." && is_alphanumeric_or(b"_-.+:@,%", name)
}

/// A container's module may put a function in the place of a program's whole path.
fn is_function_for_path(kind: Kind, name: &str) -> bool {
    matches!(kind, Kind::Function | Kind::CshFunction)
        && name.starts_with('/')
        && is_alphanumeric_or(b"/_-.+", name)
}

fn is_alphanumeric_or(others: &[u8], name: &str) -> bool {
    name.bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || others.contains(&byte))
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.name)
    }
}
