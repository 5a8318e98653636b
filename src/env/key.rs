//! The things in a shell that a module can change, under names that are safe to print unquoted.

use std::fmt;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Kind {
    Variable,
    Alias,
    /// Its body is in the Bourne shells' language.
    Function,
    /// What stands for a function in tcsh: an alias.
    CshFunction,
    /// bash's `export -f`.
    FunctionExport,
    BashCompletion,
    TcshCompletion,
    FishCompletion,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Key {
    kind: Kind,
    name: Rc<str>,
}

/// The commands that rmod's own output is made of.
const SHELL_WORDS: [&str; 15] = [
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
    pub fn new(kind: Kind, name: &str) -> Result<Self, String> {
        let made_of = |others: &[u8]| {
            name.bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || others.contains(&byte))
        };
        if kind == Kind::Variable {
            if name.is_empty()
                || name.starts_with(|first: char| first.is_ascii_digit())
                || !made_of(b"_")
            {
                return Err(format!(
                    "{name:?} is not a variable name: use letters, digits and `_`, and no digit first"
                ));
            }
        } else if name.is_empty()
            || name.starts_with(['-', '+', '%'])
            || name == "."
            || !made_of(b"_-.+:@,%")
        {
            return Err(format!(
                "{name:?} is not a command name: use letters, digits and `_-.+:@,%`"
            ));
        } else if SHELL_WORDS.contains(&name) {
            return Err(format!(
                "a module cannot redefine `{name}`: it could not be unloaded afterwards"
            ));
        }
        Ok(Key {
            kind,
            name: name.into(),
        })
    }

    /// A variable that rmod itself names.
    pub fn own(name: &str) -> Self {
        Key::new(Kind::Variable, name).expect("rmod's own variables have valid names")
    }

    pub fn kind(&self) -> Kind {
        self.kind
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn is_variable(&self, name: &str) -> bool {
        self.kind == Kind::Variable && *self.name == *name
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.name)
    }
}
