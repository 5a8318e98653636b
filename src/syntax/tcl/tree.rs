//! The syntax tree of a Tcl script.

use std::ops::Range;

use bstr::{BString, ByteSlice};

use crate::syntax::Literal;

/// A range of the file. Code that is held in a string with escapes has none.
pub type Span = Option<Range<usize>>;

/// One command. It has at least one word.
#[derive(Clone, Debug)]
pub struct Command {
    pub words: Vec<Word>,
    pub span: Span,
}

/// One word of a command, before substitution.
#[derive(Clone, Debug)]
pub struct Word {
    /// No two pieces of text follow each other.
    pub parts: Vec<Part>,
    pub quoting: Quoting,
    /// It follows `{*}`, and so stands for any number of words.
    pub is_expanded: bool,
    /// What lies between its quotes or braces.
    pub content: Span,
}

/// What encloses a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quoting {
    None,
    Quotes,
    Braces,
}

/// A piece of a word.
#[derive(Clone, Debug)]
pub enum Part {
    /// Literal text, with its escapes worked out.
    Text(BString),
    /// `$name`, `${name}` or `$name(index)`.
    Variable {
        name: BString,
        index: Option<Vec<Part>>,
    },
    /// `[commands]`.
    Script(Vec<Command>),
}

/// What an `expr` expression substitutes and calls.
#[derive(Debug, Default)]
pub struct Expression {
    pub operands: Vec<Part>,
    pub functions: Vec<BString>,
    /// It has more than `operands` and parentheses: operators, numbers or functions.
    pub has_operators: bool,
}

impl Command {
    /// The command's name without a leading `::`, unless a substitution supplies it.
    pub fn name(&self) -> Option<&str> {
        Some(self.words[0].as_str()?.trim_start_matches("::"))
    }

    /// The words after the name.
    pub fn arguments(&self) -> &[Word] {
        &self.words[1..]
    }

    /// The argument at `index`, if it is literal.
    pub fn argument(&self, index: usize) -> Option<&str> {
        self.arguments().get(index)?.as_str()
    }
}

impl Word {
    /// The word's value, if it has no substitution.
    pub fn literal(&self) -> Option<&[u8]> {
        match &self.parts[..] {
            _ if self.is_expanded => None,
            [] => Some(b""),
            [Part::Text(text)] => Some(text),
            _ => None,
        }
    }

    /// The same, as text.
    pub fn as_str(&self) -> Option<&str> {
        self.literal()?.to_str().ok()
    }

    /// The word's value as far as it is known, with `stand_in` for each substitution.
    pub fn outline(&self, stand_in: &str) -> Vec<u8> {
        let mut outline = Vec::new();
        for part in &self.parts {
            match part {
                Part::Text(text) => outline.extend_from_slice(text),
                _ => outline.extend_from_slice(stand_in.as_bytes()),
            }
        }
        outline
    }

    /// Where the word's value starts in the file, if it stands there byte for byte.
    pub fn origin(&self) -> Option<usize> {
        let content = self.content.as_ref()?;
        (self.quoting == Quoting::Braces).then_some(content.start)
    }

    /// Whether two words are sure to have the same value, however each is quoted.
    pub fn has_value_of(&self, other: &Word) -> bool {
        !self.is_expanded && !other.is_expanded && are_same(&self.parts, &other.parts)
    }
}

fn are_same(one: &[Part], other: &[Part]) -> bool {
    let is_same = |pair: (&Part, &Part)| match pair {
        (Part::Text(one), Part::Text(other)) => one == other,
        (
            Part::Variable { name, index },
            Part::Variable {
                name: other_name,
                index: other_index,
            },
        ) => {
            let index = index.as_deref().unwrap_or_default();
            name == other_name && are_same(index, other_index.as_deref().unwrap_or_default())
        }
        // A command may give another value each time.
        _ => false,
    };
    one.len() == other.len() && one.iter().zip(other).all(is_same)
}

/// Every piece of literal text in the words, and in the commands that they substitute.
pub fn literals(words: &[Word]) -> Vec<Literal> {
    let mut found = Vec::new();
    for word in words {
        for part in &word.parts {
            match part {
                Part::Text(text) => found.push(Literal {
                    text: text.clone(),
                    offset: word.content.as_ref().map(|content| content.start),
                }),
                Part::Script(commands) => {
                    for command in commands {
                        found.extend(literals(command.arguments()));
                    }
                }
                Part::Variable { .. } => {}
            }
        }
    }
    found
}
