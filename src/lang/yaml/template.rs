//! Reads text with `${…}` substitutions. Nothing in it is ever given to a shell to expand.

use super::error::{Error, LineError, LineResult, ShellSyntax};
use super::node::{Content, Node};
use crate::env::{Key, Kind};

/// How deep substitutions may nest in one another's defaults.
const NESTING_LIMIT: usize = 16;

/// A value of a modulefile, ready for its substitutions to be made.
pub struct Template {
    pub line: u32,
    pub parts: Vec<Part>,
    /// It was written `if_folder: PATH`, and so counts only if its value is a directory.
    pub must_be_directory: bool,
}

/// A piece of text, or one substitution.
pub enum Part {
    /// Text as it stands. A `$` that starts no substitution is a part of its own.
    Text(String),
    Root,
    Name,
    Version,
    /// The directory that holds the modulefile.
    Dir,
    /// `${env:NAME}` or `${env:NAME:-DEFAULT}`.
    Variable {
        name: Key,
        default: Option<Vec<Part>>,
    },
}

impl Template {
    /// Reads a node that must be text. `key` is the key under which it stands.
    pub fn read(node: &Node, key: &str) -> LineResult<Self> {
        Ok(Template {
            line: node.line,
            parts: parse(node.text(key)?, node.line)?,
            must_be_directory: false,
        })
    }

    /// Reads a variable's value or one of its entries, which may also be `if_folder: PATH`.
    pub fn read_entry(node: &Node, key: &str) -> LineResult<Self> {
        if let Content::Map(pairs) = &node.content
            && let [pair] = pairs.as_slice()
            && pair.key == "if_folder"
        {
            let mut template = Template::read(&pair.value, &pair.key)?;
            template.must_be_directory = true;
            return Ok(template);
        }
        Template::read(node, key)
    }

    /// Finds a `~` or a `$NAME` that the author of a path probably expects to be expanded.
    pub fn shell_syntax(&self) -> Option<ShellSyntax> {
        let mut texts = self.parts.iter().map(Part::text);
        if self.text_at(0).starts_with("~/") || texts.any(|text| text.contains(":~/")) {
            return Some(ShellSyntax {
                written: "~".into(),
                meant: "${env:HOME}".into(),
            });
        }
        (0..self.parts.len()).find_map(|index| self.shell_variable_at(index))
    }

    fn shell_variable_at(&self, index: usize) -> Option<ShellSyntax> {
        if self.text_at(index) != "$" {
            return None;
        }
        let starts_a_component = index == 0 || self.text_at(index - 1).ends_with([':', '/']);
        let after = self.text_at(index + 1);
        if !starts_a_component || !after.starts_with(|c: char| c.is_ascii_alphabetic()) {
            return None;
        }
        let mut words = after.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let name = words.next()?;
        let meant = match name {
            // The dynamic linker expands these.
            "ORIGIN" | "LIB" | "PLATFORM" => return None,
            _ if Part::named(name).is_some() => format!("${{{name}}}"),
            _ => format!("${{env:{name}}}"),
        };
        let written = format!("${name}");
        Some(ShellSyntax { written, meant })
    }

    fn text_at(&self, index: usize) -> &str {
        self.parts.get(index).map_or("", Part::text)
    }
}

impl Part {
    /// The substitution that is written `${WORD}`.
    fn named(word: &str) -> Option<Part> {
        match word {
            "root" => Some(Part::Root),
            "name" => Some(Part::Name),
            "version" => Some(Part::Version),
            "dir" => Some(Part::Dir),
            _ => None,
        }
    }

    /// The part's text, which is empty for a substitution.
    fn text(&self) -> &str {
        match self {
            Part::Text(text) => text,
            _ => "",
        }
    }
}

fn parse(text: &str, line: u32) -> LineResult<Vec<Part>> {
    Parser { rest: text, line }.parts(0)
}

struct Parser<'a> {
    rest: &'a str,
    line: u32,
}

impl<'a> Parser<'a> {
    /// Reads to the end of the text or, within a default, past the `}` that closes it.
    fn parts(&mut self, depth: usize) -> LineResult<Vec<Part>> {
        if depth > NESTING_LIMIT {
            let limit = NESTING_LIMIT;
            return Err(Error::SubstitutionsTooDeep { limit }.at(self.line));
        }
        let is_in_default = depth > 0;
        let mut parts = Vec::with_capacity(2);
        loop {
            let text = self.take_until(|byte| byte == b'$' || (is_in_default && byte == b'}'));
            if !text.is_empty() {
                parts.push(Part::Text(text.to_owned()));
            }
            if self.skip("$") {
                parts.push(self.after_dollar(depth)?);
            } else if !is_in_default || self.skip("}") {
                return Ok(parts);
            } else {
                return Err(self.unclosed());
            }
        }
    }

    fn after_dollar(&mut self, depth: usize) -> LineResult<Part> {
        if self.skip("${") {
            Ok(Part::Text("${".into()))
        } else if self.skip("{env:") {
            self.variable(depth)
        } else if self.skip("{") {
            self.named_substitution()
        } else {
            Ok(Part::Text("$".into()))
        }
    }

    /// Reads what follows `${env:`.
    fn variable(&mut self, depth: usize) -> LineResult<Part> {
        let name = self.take_until(|byte| matches!(byte, b':' | b'}'));
        if self.rest.is_empty() {
            return Err(self.unclosed());
        }
        let name = Key::new(Kind::Variable, name).map_err(|why| LineError::new(self.line, why))?;
        let default = if self.skip("}") {
            None
        } else if self.skip(":-") {
            Some(self.parts(depth + 1)?)
        } else {
            let variable = name.to_string();
            return Err(Error::MalformedDefault { variable }.at(self.line));
        };
        Ok(Part::Variable { name, default })
    }

    /// Reads what follows any other `${`.
    fn named_substitution(&mut self) -> LineResult<Part> {
        let word = self.take_until(|byte| byte == b'}');
        if !self.skip("}") {
            return Err(self.unclosed());
        }
        Part::named(word).ok_or_else(|| Error::UnknownSubstitution(word.into()).at(self.line))
    }

    fn take_until(&mut self, is_end: impl Fn(u8) -> bool) -> &'a str {
        let end = self.rest.bytes().position(is_end);
        let (taken, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    /// Moves past `prefix` if it comes next, and says whether it did.
    fn skip(&mut self, prefix: &str) -> bool {
        let Some(rest) = self.rest.strip_prefix(prefix) else {
            return false;
        };
        self.rest = rest;
        true
    }

    fn unclosed(&self) -> LineError {
        Error::UnclosedSubstitution.at(self.line)
    }
}

#[cfg(test)]
mod tests {
    use super::{Part, parse};

    /// Stands for a `$` that starts no substitution, so that it cannot join an escape after it.
    const LONE_DOLLAR: &str = "\u{e000}";

    #[test]
    fn fuzz_any_text_comes_back_whole_once_escaped() {
        let samples: [&[u8]; 2] = [b"${root}/a$b$${c}", b"${env:A:-${env:B:-${dir}}/x}${name}"];
        crate::fuzz::run(&samples, 20_000, |input| {
            let text = String::from_utf8_lossy(input).replace(LONE_DOLLAR, "$");
            let hidden = text.replace('$', LONE_DOLLAR);
            let escaped = hidden.replace(&format!("{LONE_DOLLAR}{{"), "$${");

            let parts = parse(&escaped, 1).ok().expect("escaped text parses");
            let literal: String = parts.iter().map(Part::text).collect();
            assert_eq!(literal.replace(LONE_DOLLAR, "$"), text);
            parse(&text, 1).is_ok()
        });
    }
}
