//! A quick reader for the plainest YAML, which nearly every modulefile is written in.
//!
//! The full parser takes 40% of a load's instructions. This reader returns `None` for anything that
//! it is not sure of, faults included, and the full parser then reads the whole file. A test holds
//! the two to the same trees.

use std::borrow::Cow;

use bstr::ByteSlice;

use super::node::{Content, Node, Pair};

const NESTING_LIMIT: usize = 8;
/// The full parser limits the length of a key, so long ones are left to it.
const KEY_LENGTH_LIMIT: usize = 200;
/// Each key of a map is compared with all the others, so a large map would be slow.
const KEY_COUNT_LIMIT: usize = 200;

/// Reads a text that is one map.
pub fn parse(text: &str) -> Option<Node<'_>> {
    if has_special_character(text) {
        return None;
    }
    let mut reader = Reader {
        rest: text,
        line: 1,
    };
    let root = reader.map(0, 0)?;
    reader.next_indent().is_none().then_some(root)
}

fn has_special_character(text: &str) -> bool {
    // This has no branch and no early exit, so the compiler checks many bytes at once.
    let is_printable_ascii = text.bytes().fold(true, |so_far, byte| {
        so_far & ((b' '..=b'~').contains(&byte) | (byte == b'\n'))
    });
    !is_printable_ascii && text.contains(is_special)
}

fn is_special(character: char) -> bool {
    match character {
        '\n' => false,
        '\u{a0}' | '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}' => true,
        _ => character.is_control(),
    }
}

struct Reader<'a> {
    /// The text that is still to be read. It always starts at the start of a line.
    rest: &'a str,
    /// The number of that line.
    line: u32,
}

impl<'a> Reader<'a> {
    fn take_line(&mut self) -> &'a str {
        let length = self.line_length().unwrap_or(self.rest.len());
        let line = &self.rest[..length];
        self.rest = self.rest.get(length + 1..).unwrap_or_default();
        self.line += 1;
        line
    }

    /// The length of the next line, or `None` if no newline ends it.
    fn line_length(&self) -> Option<usize> {
        self.rest.as_bytes().find_byte(b'\n')
    }

    /// The indent of the next line, or `None` at the end of the text.
    fn indent(&self) -> Option<usize> {
        self.rest.bytes().position(|byte| byte != b' ')
    }

    /// Skips blank lines and comments, and returns the indent of the line after them.
    fn next_indent(&mut self) -> Option<usize> {
        loop {
            let indent = self.indent()?;
            if !matches!(self.rest.as_bytes()[indent], b'\n' | b'#') {
                return Some(indent);
            }
            self.take_line();
        }
    }

    fn is_at_item(&mut self, indent: usize) -> bool {
        self.next_indent() == Some(indent) && self.rest[indent..].starts_with("- ")
    }

    /// Whether the next line is indented further, and so would continue the last value.
    fn is_continued(&mut self, indent: usize) -> bool {
        self.next_indent().is_some_and(|next| next > indent)
    }

    fn map(&mut self, indent: usize, depth: usize) -> Option<Node<'a>> {
        let mut pairs: Vec<Pair> = Vec::with_capacity(8);
        while self.next_indent() == Some(indent) {
            let line = self.line;
            let (key, written) = split_pair(&self.take_line()[indent..])?;
            if pairs.len() > KEY_COUNT_LIMIT || pairs.iter().any(|pair| pair.key == key) {
                return None;
            }
            let value = match written {
                "" => self.nested(indent, depth)?,
                "|" => self.literal_block(indent, "\n")?,
                "|-" => self.literal_block(indent, "")?,
                _ if written.starts_with('[') => bracketed_list(written, line)?,
                _ => scalar(written, line)?,
            };
            let key = key.into();
            pairs.push(Pair { key, line, value });
        }
        if self.is_continued(indent) {
            return None;
        }
        Some(Node {
            line: pairs.first()?.line,
            content: Content::Map(pairs),
        })
    }

    /// The list or the map on the lines below a key. A list need not be indented.
    fn nested(&mut self, outer: usize, depth: usize) -> Option<Node<'a>> {
        let indent = self.next_indent()?;
        if indent >= outer && self.is_at_item(indent) {
            self.list(indent)
        } else if indent > outer && depth < NESTING_LIMIT {
            self.map(indent, depth + 1)
        } else {
            None
        }
    }

    fn list(&mut self, indent: usize) -> Option<Node<'a>> {
        let mut items = Vec::with_capacity(8);
        while self.is_at_item(indent) {
            let line = self.line;
            let written = &self.take_line()[indent + "- ".len()..];
            items.push(scalar(written.trim_matches(' '), line)?);
        }
        if self.is_continued(indent) {
            return None;
        }
        Some(Node {
            line: items.first()?.line,
            content: Content::List(items),
        })
    }

    /// The lines after `|` or `|-`. `ending` takes the place of the line breaks at their end.
    fn literal_block(&mut self, outer: usize, ending: &str) -> Option<Node<'a>> {
        let line = self.line;
        let indent = self.indent().filter(|&indent| indent > outer)?;
        let mut text = String::new();
        while !self.rest.is_empty() {
            let own_indent = self.indent()?;
            let length = self.line_length()?;
            if length == 0 {
                self.take_line();
            } else if length == own_indent {
                // YAML's rules for a line of spaces are not plain.
                return None;
            } else if own_indent >= indent {
                text.push_str(&self.take_line()[indent..]);
            } else if own_indent > outer {
                return None;
            } else {
                break;
            }
            text.push('\n');
        }
        text.truncate(text.trim_end_matches('\n').len());
        text.push_str(ending);
        let content = Content::Text {
            text: text.into(),
            is_quoted: true,
        };
        Some(Node { line, content })
    }
}

/// Splits `key: value` into the key and the value.
fn split_pair(line: &str) -> Option<(&str, &str)> {
    let is_in_key = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
    let key_length = line.bytes().position(|byte| !is_in_key(byte))?;
    let (key, rest) = line.split_at(key_length);
    if key.is_empty() || key.len() >= KEY_LENGTH_LIMIT || key.starts_with('-') {
        return None;
    }
    let value = rest.strip_prefix(':')?;
    if !value.is_empty() && !value.starts_with(' ') {
        return None;
    }
    Some((key, value.trim_matches(' ')))
}

/// A list such as `[a, b]`, whose items are unquoted text.
fn bracketed_list(written: &str, line: u32) -> Option<Node<'_>> {
    let inside = written.strip_prefix('[')?.strip_suffix(']')?;
    if inside.contains(['[', ']', '{', '}', ':', '#', '?', '"', '\'']) {
        return None;
    }
    let mut items = Vec::new();
    for item in inside.split(',') {
        items.push(scalar(item.trim_matches(' '), line)?);
    }
    let content = Content::List(items);
    Some(Node { line, content })
}

fn scalar(written: &str, line: u32) -> Option<Node<'_>> {
    let first = *written.as_bytes().first()?;
    let is_quoted = matches!(first, b'"' | b'\'');
    let text = if is_quoted {
        inside_quotes(written, first)?
    } else if is_plain_word_start(first) && !has_syntax(written) {
        written
    } else {
        return None;
    };
    let content = Content::Text {
        text: Cow::Borrowed(text),
        is_quoted,
    };
    Some(Node { line, content })
}

/// The text between a pair of quotes, if it holds no escape.
fn inside_quotes(written: &str, quote: u8) -> Option<&str> {
    let inside = written[1..].strip_suffix(char::from(quote))?;
    let has_escape = inside.bytes().any(|byte| byte == quote || byte == b'\\');
    (!has_escape).then_some(inside)
}

fn is_plain_word_start(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'/' | b'$' | b'_')
}

/// Whether unquoted text holds the end of a key, or the start of a comment.
fn has_syntax(written: &str) -> bool {
    let mut byte_pairs = written.as_bytes().windows(2);
    byte_pairs.any(|pair| pair == b": " || pair == b" #") || written.ends_with(':')
}

#[cfg(test)]
mod tests {
    use super::parse;
    use crate::lang::yaml::full;

    const SAMPLES: [&str; 3] = [
        "# a\ndescription: \"A: b\"\nroot: /a/${name}\ndepends:\n  - a/1\n  - b@1:2 | c\n\
         env:\n  set:\n    A: 1.10\n\n  prepend:\n    P: ${root}/bin\n",
        "help: |\n  One\n\n    two: #3\nkeywords: [a b, c]\nconflicts:\n- 'x'\nmessage: |-\n  hi\n",
        "a: b",
    ];

    #[test]
    fn fuzz_agrees_with_the_full_parser() {
        for sample in SAMPLES {
            assert!(parse(sample).is_some(), "{sample}");
        }
        crate::fuzz::run(&SAMPLES.map(str::as_bytes), 20_000, |input| {
            let Ok(text) = std::str::from_utf8(input) else {
                return false;
            };
            let Some(tree) = parse(text) else {
                return false;
            };
            assert_eq!(Some(tree), full::parse(text).ok());
            true
        });
    }
}
