//! What a plain file is read into. As in Tcl, everything gives a value, which may be empty.
//!
//! Loops and calls of procedures are written out, so no term runs twice.

use std::borrow::Cow;

use super::builtins::Builtin;

/// The number of one of the file's variables.
pub(super) type Slot = usize;

pub(super) enum Term<'a> {
    Text(Cow<'a, [u8]>),
    /// A word that is made of several parts.
    Joined(Vec<Term<'a>>),
    /// Commands that run in order. The last gives the value.
    Block(Vec<Term<'a>>),
    /// A test that gives `0` or `1`, and the terms for yes and for no.
    If(Box<[Term<'a>; 3]>),
    Set(Slot, Box<Term<'a>>),
    Variable(Slot, Mention<'a>),
    /// `$env(NAME)`.
    Env(&'a [u8], Mention<'a>),
    /// `info exists env(NAME)`.
    HasEnv(&'a [u8]),
    /// The value of a variable that names the module tool.
    Identity(&'static str),
    /// `$ModulesCurrentModulefile`.
    OwnPath,
    /// A command that rmod performs.
    Command(&'static str, Arguments<'a>),
    Builtin(&'static Builtin, Arguments<'a>),
    /// The default version that a rule file has left in the variable of this name, if any.
    Default(&'static str, Slot),
    /// The body of a procedure, which a `Return` leaves.
    Procedure(Box<Term<'a>>),
    Return(Box<Term<'a>>),
    Break,
    /// `error MESSAGE`.
    Error(Arguments<'a>),
}

/// A variable as it is written, for the message if it turns out to be unset.
pub(super) struct Mention<'a> {
    pub spelling: &'a [u8],
    pub line: u32,
}

pub(super) struct Arguments<'a> {
    pub words: Vec<Term<'a>>,
    pub line: u32,
}

impl<'a> Term<'a> {
    pub fn text(text: &'a [u8]) -> Self {
        Term::Text(Cow::Borrowed(text))
    }

    pub fn empty() -> Self {
        Term::text(b"")
    }

    pub fn choice(test: Self, yes: Self, no: Self) -> Self {
        Term::If(Box::new([test, yes, no]))
    }

    /// The value, if it is known before the file runs.
    pub fn constant(&self) -> Option<&[u8]> {
        match self {
            Term::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The value, if it stands in the file just so.
    pub fn written(&self) -> Option<&'a [u8]> {
        match self {
            Term::Text(Cow::Borrowed(text)) => Some(text),
            _ => None,
        }
    }
}
