//! What a plain Lua file can say, and the functions that it can call.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use crate::env::End;
use crate::modulefile::Bond;

/// The value of an expression.
pub type Text<'a> = Cow<'a, [u8]>;

/// Some calls, and the test that stands around them if there is one.
pub struct Statement<'a> {
    pub guard: Option<Guard<'a>>,
    pub calls: Vec<Call<'a>>,
}

/// The test `not isloaded(MODULE)`.
pub struct Guard<'a> {
    pub module: Text<'a>,
    /// `mode() == "unload" or` stands before it.
    pub is_waived_at_unload: bool,
}

/// One call. It has as many arguments as its action can take.
pub struct Call<'a> {
    pub action: Action,
    pub arguments: Vec<Text<'a>>,
    pub line: u32,
}

/// What a call does.
#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    Set,
    Add(End),
    Require(Bond),
    Conflict,
    Family,
    /// It does nothing at a load or an unload.
    Describe,
}

const ACTIONS: [(&str, Action); 12] = [
    ("prepend_path", Action::Add(End::Front)),
    ("depends_on", Action::Require(Bond::Depends)),
    ("setenv", Action::Set),
    ("whatis", Action::Describe),
    ("help", Action::Describe),
    ("conflict", Action::Conflict),
    ("load", Action::Require(Bond::Load)),
    ("extensions", Action::Describe),
    ("append_path", Action::Add(End::Back)),
    ("family", Action::Family),
    ("prereq", Action::Require(Bond::Prereq)),
    ("always_load", Action::Require(Bond::Always)),
];

/// The functions whose values the reader works out.
const IN_EXPRESSIONS: [&str; 5] = [
    "pathJoin",
    "isloaded",
    "mode",
    "convertToCanonical",
    "LmodVersion",
];

impl Action {
    /// What the function of this name does.
    pub fn named(name: &[u8]) -> Option<Self> {
        let (_, action) = ACTIONS.iter().find(|(own, _)| own.as_bytes() == name)?;
        Some(*action)
    }

    /// How many arguments a plain call has. Any more are options, and any fewer are an error.
    pub fn arity(self) -> RangeInclusive<usize> {
        match self {
            Action::Set => 2..=2,
            Action::Add(_) => 2..=3,
            Action::Family => 1..=1,
            Action::Require(_) | Action::Conflict | Action::Describe => 0..=usize::MAX,
        }
    }
}

/// Every function that a plain file can call. A site that replaces one needs the interpreter.
pub fn function_names() -> impl Iterator<Item = &'static str> {
    let called = ACTIONS.iter().map(|(name, _)| *name);
    called.chain(IN_EXPRESSIONS)
}
