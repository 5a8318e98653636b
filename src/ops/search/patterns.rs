//! The patterns of a search or a listing, and how they match modules and packages.

use bstr::ByteSlice;
use regex_lite::{Regex, RegexBuilder};

use crate::diagnostic::Result;
use crate::index::PackageNames;
use crate::lang::LuaPattern;
use crate::name::leads;
use crate::ops::error::Error;

/// How a pattern is to be read.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Syntax {
    /// As any part of the text.
    #[default]
    Substring,
    /// As a regular expression.
    Regex,
    /// As a Lua pattern, in which case matters.
    Lua,
}

/// A pattern that is more than a part of the text.
enum Expression {
    Regex(Regex),
    Lua(LuaPattern),
}

/// Some patterns, of which any one has to match. Case matters only in a Lua pattern.
pub struct Patterns {
    typed: Vec<String>,
    lowercase: Vec<String>,
    syntax: Syntax,
    /// Empty if the syntax is [`Syntax::Substring`].
    expressions: Vec<Expression>,
    /// A part of a package's name is enough to match it.
    matches_parts_of_packages: bool,
}

impl Patterns {
    /// Reads the patterns. Empty words are left out, and with no pattern everything matches.
    pub fn new(typed: &[String], syntax: Syntax) -> Result<Self> {
        let typed: Vec<String> = typed
            .iter()
            .filter(|word| !word.is_empty())
            .cloned()
            .collect();
        let expressions = match syntax {
            Syntax::Substring => Ok(Vec::new()),
            Syntax::Regex => typed.iter().map(|word| compile(word)).collect(),
            Syntax::Lua => typed.iter().map(|word| prepare_for_lua(word)).collect(),
        };
        Ok(Patterns {
            lowercase: typed.iter().map(|word| word.to_lowercase()).collect(),
            typed,
            syntax,
            expressions: expressions?,
            matches_parts_of_packages: syntax != Syntax::Substring,
        })
    }

    /// Lets a part of a package's name match it, as a part of a module's name does.
    pub fn match_parts_of_packages(&mut self) {
        self.matches_parts_of_packages = true;
    }

    /// Fails if the search has shown a pattern to be malformed.
    pub fn check(&self) -> Result<()> {
        for (word, expression) in self.typed.iter().zip(&self.expressions) {
            if let Expression::Lua(pattern) = expression
                && let Some(why) = pattern.fault()
            {
                return Err(bad_pattern(word, why).into());
            }
        }
        Ok(())
    }

    /// The patterns as the user typed them.
    pub fn typed(&self) -> &[String] {
        &self.typed
    }

    /// How the patterns are read.
    pub fn syntax(&self) -> Syntax {
        self.syntax
    }

    /// Whether there is no pattern, so that everything matches.
    pub fn is_empty(&self) -> bool {
        self.typed.is_empty()
    }

    /// Whether any pattern is found in the text.
    pub fn matches(&self, text: &str) -> bool {
        match self.syntax {
            _ if self.is_empty() => true,
            Syntax::Substring => self.lowercase.iter().any(|part| contains(text, part)),
            Syntax::Regex | Syntax::Lua => {
                self.expressions.iter().any(|expression| match expression {
                    Expression::Regex(regex) => regex.is_match(text),
                    Expression::Lua(pattern) => pattern.is_found_in(text),
                })
            }
        }
    }

    /// Whether any pattern matches `NAME/VERSION`. `^gcc$` matches every version of gcc.
    pub fn matches_module(&self, full_name: &str) -> bool {
        if self.matches(full_name) {
            return true;
        }
        if self.syntax == Syntax::Substring {
            return false;
        }
        let name = full_name.rsplit_once('/').map(|(name, _)| name);
        name.is_some_and(|name| self.matches(name))
    }

    /// Whether a pattern is the whole text.
    pub fn is_exactly(&self, text: &str) -> bool {
        self.typed
            .iter()
            .any(|word| word.eq_ignore_ascii_case(text))
    }

    /// Whether a pattern names the package. Unlike a module, a package has to be named in full,
    /// with or without the start of its version.
    pub fn matches_package(&self, package: &str) -> bool {
        if self.matches_parts_of_packages {
            return self.matches_module(package);
        }
        let mut short_enough = self
            .lowercase
            .iter()
            .filter(|word| word.len() <= package.len());
        short_enough.any(|word| {
            let package = package.to_lowercase();
            name_of(&package) == word || (word.contains('/') && leads(word, &package))
        })
    }

    /// A quick test on the index's list of a module's package names. If it fails,
    /// [`Self::matches_package`] fails for each of those packages.
    pub fn may_match_packages(&self, names: PackageNames) -> bool {
        if names.is_empty() {
            return false;
        }
        if self.matches_parts_of_packages {
            return true;
        }
        let mut wanted = self.lowercase.iter().map(|word| name_of(word));
        wanted.any(|name| names.has(name))
    }
}

fn compile(pattern: &str) -> Result<Expression> {
    let compiled = RegexBuilder::new(pattern).case_insensitive(true).build();
    let regex = compiled.map_err(|error| bad_pattern(pattern, &error.to_string()))?;
    Ok(Expression::Regex(regex))
}

fn prepare_for_lua(pattern: &str) -> Result<Expression> {
    let prepared = LuaPattern::new(pattern).map_err(|why| bad_pattern(pattern, &why))?;
    Ok(Expression::Lua(prepared))
}

fn bad_pattern(pattern: &str, why: &str) -> Error {
    Error::BadRegex {
        pattern: pattern.to_owned(),
        why: why.to_owned(),
    }
}

fn name_of(package: &str) -> &str {
    package.split('/').next().unwrap_or(package)
}

/// Whether the text holds a part that is given in lower case, and is not empty.
fn contains(text: &str, part: &str) -> bool {
    if !part.is_ascii() {
        return text.to_lowercase().contains(part);
    }
    // This runs on every name of a site, so it makes no copy, and tries the first letter first.
    let text = text.as_bytes();
    let part = part.as_bytes();
    let Some(last_start) = text.len().checked_sub(part.len()) else {
        return false;
    };
    let first_letter = [part[0], part[0].to_ascii_uppercase()];
    let mut start = 0;
    while let Some(skipped) = text[start..last_start + 1].find_byteset(first_letter) {
        start += skipped;
        if text[start..][..part.len()].eq_ignore_ascii_case(part) {
            return true;
        }
        start += 1;
    }
    false
}
