//! A YAML text as a tree, and the ways to read a value from it.
//!
//! Every scalar stays the text that was written, so `1.10` is not the number 1.1. A method that can
//! fail takes the key under which the node stands, for its error.

use std::borrow::Cow;

use super::error::{Error, LineResult};

/// A value, with the line on which it starts.
#[derive(Clone, Debug, PartialEq)]
pub struct Node<'a> {
    pub line: u32,
    pub content: Content<'a>,
}

/// The three kinds of value.
#[derive(Clone, Debug, PartialEq)]
pub enum Content<'a> {
    Text { text: Cow<'a, str>, is_quoted: bool },
    List(Vec<Node<'a>>),
    Map(Vec<Pair<'a>>),
}

/// One `key: value` of a map. The line is the key's.
#[derive(Clone, Debug, PartialEq)]
pub struct Pair<'a> {
    pub key: Cow<'a, str>,
    pub line: u32,
    pub value: Node<'a>,
}

impl<'a> Node<'a> {
    /// Whether the node holds nothing: no text, no items, no pairs, or YAML's null.
    pub fn is_empty(&self) -> bool {
        match &self.content {
            Content::Text { text, is_quoted } => {
                text.is_empty() || (!is_quoted && matches!(&**text, "~" | "null"))
            }
            Content::List(items) => items.is_empty(),
            Content::Map(pairs) => pairs.is_empty(),
        }
    }

    /// The node as text.
    pub fn text(&self, key: &str) -> LineResult<&str> {
        let error = match &self.content {
            Content::Text { text, .. } => return Ok(text),
            Content::List(_) => Error::ListForText { key: key.into() },
            Content::Map(_) => Error::PairsForText { key: key.into() },
        };
        Err(error.at(self.line))
    }

    /// The node as text, or `None` if it is empty.
    pub fn optional_text(&self, key: &str) -> LineResult<Option<String>> {
        if self.is_empty() {
            return Ok(None);
        }
        Ok(Some(self.text(key)?.to_owned()))
    }

    /// The node as the text of a request. YAML reads an unquoted `cudnn@7.4:` as a key with no
    /// value, and this puts it together again.
    pub fn request_text(&self, key: &str) -> LineResult<Cow<'_, str>> {
        let Content::Map(pairs) = &self.content else {
            return self.text(key).map(Cow::Borrowed);
        };
        match pairs.as_slice() {
            [pair] if pair.key.contains('@') => {
                let after_colon = pair.value.request_text(key)?;
                Ok(format!("{}:{after_colon}", pair.key).into())
            }
            _ => Err(Error::PairsForRequest { key: key.into() }.at(self.line)),
        }
    }

    /// The meaning of the node, which must be one of some fixed words, in either case.
    pub fn choice<T: Copy>(&self, key: &str, choices: &[(&'static str, T)]) -> LineResult<T> {
        let word = self.text(key)?;
        for (name, meaning) in choices {
            if name.eq_ignore_ascii_case(word) {
                return Ok(*meaning);
            }
        }
        let error = Error::UnknownChoice {
            key: key.into(),
            word: word.into(),
            known: choices.iter().map(|(name, _)| *name).collect(),
        };
        Err(error.at(self.line))
    }

    /// The node as a list. A single value counts as a list of one.
    pub fn items(&self) -> &[Node<'a>] {
        match &self.content {
            Content::List(items) => items,
            _ if self.is_empty() => &[],
            _ => std::slice::from_ref(self),
        }
    }

    /// The node as a list of texts.
    pub fn texts(&self, key: &str) -> LineResult<Vec<String>> {
        let items = self.items().iter();
        items.map(|item| item.text(key).map(String::from)).collect()
    }

    /// The node as a map.
    pub fn pairs(&self, key: &str) -> LineResult<&[Pair<'a>]> {
        match &self.content {
            Content::Map(pairs) => Ok(pairs),
            _ if self.is_empty() => Ok(&[]),
            _ => Err(Error::PairsExpected { key: key.into() }.at(self.line)),
        }
    }

    /// The pairs of a section whose keys must be among `known`. `section` is its name in an error.
    ///
    /// Keys that start with `x-` are the author's own, and are left out.
    pub fn fields(
        &self,
        section: &'static str,
        known: impl Iterator<Item = &'static str> + Clone,
    ) -> LineResult<impl Iterator<Item = &Pair<'a>>> {
        let pairs = self.pairs(section)?.iter();
        let fields = pairs.filter(|pair| !pair.key.starts_with("x-"));
        for pair in fields.clone() {
            if !known.clone().any(|key| key == pair.key) {
                let error = Error::UnknownKey {
                    key: pair.key.to_string(),
                    section,
                    known: known.collect(),
                };
                return Err(error.at(pair.line));
            }
        }
        Ok(fields)
    }
}
