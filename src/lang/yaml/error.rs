//! The ways in which a YAML file can be wrong, and the words for each.

use std::path::Path;

use crate::diagnostic::{Cause, Diagnostic, nearest};

/// The result of work on a file whose path only the caller knows.
pub type LineResult<T> = Result<T, LineError>;

/// A failure on one line of a file.
pub struct LineError {
    line: u32,
    failure: Diagnostic,
}

impl LineError {
    /// Ties any cause or diagnostic to a line.
    pub fn new(line: u32, failure: impl Into<Diagnostic>) -> Self {
        let failure = failure.into();
        LineError { line, failure }
    }

    /// Completes the place of the failure.
    pub fn in_file(self, path: &Path) -> Diagnostic {
        self.failure.at(path, self.line)
    }
}

/// What is wrong with a YAML file. A field called `key` is the key under which the fault stands.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("this is not UTF-8 text")]
    NotUtf8,
    #[error("not valid YAML: {problem}")]
    Syntax {
        problem: String,
        likely_slip: Option<Slip>,
    },
    #[error("the YAML ends too soon")]
    UnexpectedEnd,
    #[error("a second YAML document")]
    SecondDocument,
    #[error("a value was expected here")]
    ValueExpected,
    #[error("YAML reads `{0}` as a tag")]
    Tag(String),
    #[error("an alias to itself")]
    RecursiveAlias,
    #[error("aliases stand for over {limit} values")]
    TooManyAliased { limit: usize },
    #[error("a key must be plain text")]
    KeyNotText,
    #[error("the key `{key}` is repeated: it is on line {first_line} too")]
    RepeatedKey { key: String, first_line: u32 },

    #[error("`{key}` takes text here, not a list")]
    ListForText { key: String },
    #[error("`{key}` takes text here, not `key: value` pairs")]
    PairsForText { key: String },
    #[error("`{key}` takes module names, not `key: value` pairs")]
    PairsForRequest { key: String },
    #[error("`{key}` takes `key: value` pairs")]
    PairsExpected { key: String },
    #[error("unknown key `{key}` in {section}")]
    UnknownKey {
        key: String,
        section: &'static str,
        known: Vec<&'static str>,
    },
    #[error("`{key}` cannot be `{word}`")]
    UnknownChoice {
        key: String,
        word: String,
        known: Vec<&'static str>,
    },

    #[error("`container` needs an `image`")]
    NoImage,
    #[error("{0:?} is not a command")]
    NotACommand(String),
    #[error("{0:?} is not a family name: use letters, digits and `_`")]
    NotAFamily(String),
    #[error("the separator of {variable} is empty")]
    EmptySeparator { variable: String },
    #[error("`default` needs NAME/VERSION here, or a VERSION in the name's own directory")]
    DefaultWithoutName,

    #[error("`${{` is never closed")]
    UnclosedSubstitution,
    #[error("substitutions nest more than {limit} deep")]
    SubstitutionsTooDeep { limit: usize },
    #[error("a default is written ${{env:{variable}:-default}}")]
    MalformedDefault { variable: String },
    #[error("unknown substitution ${{{0}}}")]
    UnknownSubstitution(String),
    #[error("${{root}} has no value here: it is what the `root` key gives")]
    NoRoot,
    #[error("the variable {0} is not set")]
    UnsetVariable(String),
}

impl Error {
    /// Ties the error to a line.
    pub fn at(self, line: u32) -> LineError {
        LineError::new(line, self)
    }
}

impl Cause for Error {
    fn hint(&self) -> Option<String> {
        let hint = match self {
            Error::NotUtf8 => "save the file as UTF-8",
            Error::Syntax { likely_slip, .. } => likely_slip.as_ref()?.remedy(),
            Error::SecondDocument => "remove the `---` above it",
            Error::Tag(_) => "put quotes around a value that starts with `!`",
            Error::KeyNotText => Slip::SubstitutionInBrackets.remedy(),
            Error::PairsForText { .. } => {
                "put quotes around text that holds `: ` or starts with `{`"
            }
            Error::PairsForRequest { .. } => "write NAME/VERSION or NAME@LOW:HIGH",
            Error::UnknownKey { key, known, .. } => &suggest(key, known),
            Error::UnknownChoice { word, known, .. } => &suggest(word, known),
            Error::EmptySeparator { .. } => "write a space as \" \"",
            Error::UnclosedSubstitution => "write `$${` for the text `${`",
            Error::UnknownSubstitution(word) => &suggest_substitution(word),
            Error::UnsetVariable(name) => {
                &format!("set it first, or give a default: ${{env:{name}:-default}}")
            }
            _ => return None,
        };
        Some(hint.to_owned())
    }
}

/// A common mistake that leads to a syntax error.
#[derive(Debug)]
pub enum Slip {
    NoBreakSpace,
    SubstitutionInBrackets,
    TabIndent,
    UnquotedRange,
    UnquotedColon,
}

impl Slip {
    fn remedy(&self) -> &'static str {
        match self {
            Slip::NoBreakSpace => "a no-break space follows a colon: type a plain one",
            Slip::SubstitutionInBrackets => {
                "inside [ ] or { }, put quotes around a value that holds ${…}"
            }
            Slip::TabIndent => "indent with spaces, not tabs",
            Slip::UnquotedRange => "put quotes around a request that has `:` at the end of a range",
            Slip::UnquotedColon => "put quotes around a value that holds `: `",
        }
    }
}

/// The warning for a path that holds `~` or `$NAME`, which only a shell would expand.
#[derive(Debug, thiserror::Error)]
#[error("`{written}` stays as it is typed: no shell expands it")]
pub struct ShellSyntax {
    pub written: String,
    /// The substitution that does what was meant.
    pub meant: String,
}

impl Cause for ShellSyntax {
    fn hint(&self) -> Option<String> {
        Some(format!("write {}", self.meant))
    }
}

fn suggest(word: &str, known: &[&str]) -> String {
    match nearest(word, known.iter().copied()) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => format!("expected one of: {}", known.join(", ")),
    }
}

fn suggest_substitution(word: &str) -> String {
    let looks_like_a_variable = word.starts_with(char::is_uppercase) && !word.contains('.');
    if looks_like_a_variable {
        return format!("write ${{env:{word}}} for the variable, or $${{{word}}} for that text");
    }
    suggest(word, &["root", "name", "version", "dir", "env:VAR"])
}
