//! A quick reader for YAML in its plainest form, as nearly all modulefiles are: the full parser takes 40% of a load's instructions.
//!
//! It gives up on anything else, faults included, and the full parser takes over. A test holds the two to the same trees.

use std::borrow::Cow;

use super::node::{Node, Pair, Shape};

const NESTING_LIMIT: usize = 8;
/// Keys are compared with each other one by one, and the full parser limits their length.
const KEYS_LIMIT: usize = 200;

struct Reader<'a> {
    rest: &'a str,
    /// The number of the line at the start of `rest`.
    number: u32,
}

pub fn parse(text: &str) -> Option<Node<'_>> {
    let is_odd = |c: char| {
        c.is_control() && c != '\n'
            || matches!(
                c,
                '\u{a0}' | '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}'
            )
    };
    let is_all_plain = text.bytes().fold(true, |is_plain, byte| {
        is_plain & ((b' '..=b'~').contains(&byte) | (byte == b'\n'))
    });
    let mut reader = Reader {
        rest: text,
        number: 1,
    };
    let root = (is_all_plain || !text.contains(is_odd)).then(|| reader.map(0, 0))??;
    reader.peek().is_none().then_some(root)
}

impl<'a> Reader<'a> {
    fn take_line(&mut self) -> &'a str {
        let (line, rest) = self.rest.split_once('\n').unwrap_or((self.rest, ""));
        (self.rest, self.number) = (rest, self.number + 1);
        line
    }

    /// Goes to the next line with content, and gives its indent.
    fn peek(&mut self) -> Option<usize> {
        loop {
            let indent = self.rest.bytes().position(|byte| byte != b' ')?;
            match self.rest.as_bytes()[indent] {
                b'\n' | b'#' => _ = self.take_line(),
                _ => return Some(indent),
            }
        }
    }

    fn is_at_item(&mut self, indent: usize) -> bool {
        self.peek() == Some(indent) && self.rest[indent..].starts_with("- ")
    }

    fn map(&mut self, indent: usize, depth: usize) -> Option<Node<'a>> {
        let mut pairs: Vec<Pair> = Vec::with_capacity(8);
        while self.peek() == Some(indent) {
            let (line, text) = (self.number, &self.take_line()[indent..]);
            let length = text
                .bytes()
                .position(|byte| !byte.is_ascii_alphanumeric() && !matches!(byte, b'_' | b'-'))?;
            let (key, value) = (&text[..length], text[length..].strip_prefix(':')?);
            let is_fit = (1..KEYS_LIMIT).contains(&length)
                && !key.starts_with('-')
                && (value.is_empty() || value.starts_with(' '));
            if !is_fit || pairs.len() > KEYS_LIMIT || pairs.iter().any(|pair| pair.key == key) {
                return None;
            }
            let value = match value.trim_matches(' ') {
                "" => match self.peek()? {
                    inner if inner >= indent && self.is_at_item(inner) => self.list(inner)?,
                    inner if inner > indent && depth < NESTING_LIMIT => {
                        self.map(inner, depth + 1)?
                    }
                    _ => return None,
                },
                header @ ("|" | "|-") => self.block(indent, header == "|")?,
                text => match text
                    .strip_prefix('[')
                    .and_then(|inside| inside.strip_suffix(']'))
                {
                    Some(inside)
                        if inside.contains(['[', ']', '{', '}', ':', '#', '?', '"', '\'']) =>
                    {
                        return None;
                    }
                    Some(inside) => {
                        let items = inside
                            .split(',')
                            .map(|item| scalar(item.trim_matches(' '), line));
                        Node {
                            line,
                            shape: Shape::List(items.collect::<Option<_>>()?),
                        }
                    }
                    None => scalar(text, line)?,
                },
            };
            pairs.push(Pair {
                key: key.into(),
                line,
                value,
            });
        }
        (self.peek() < Some(indent)).then_some(Node {
            line: pairs.first()?.line,
            shape: Shape::Map(pairs),
        })
    }

    fn list(&mut self, indent: usize) -> Option<Node<'a>> {
        let mut items = Vec::with_capacity(8);
        while self.is_at_item(indent) {
            let line = self.number;
            items.push(scalar(
                self.take_line()[indent + 2..].trim_matches(' '),
                line,
            )?);
        }
        (self.peek() <= Some(indent)).then_some(Node {
            line: items.first()?.line,
            shape: Shape::List(items),
        })
    }

    /// The lines after `|`, or `|-`.
    fn block(&mut self, outer: usize, keeps_newline: bool) -> Option<Node<'a>> {
        let indent_of = |text: &str| {
            text.bytes()
                .position(|byte| byte != b' ')
                .map(|indent| (indent, text.as_bytes()[indent] == b'\n'))
        };
        let (line, mut text) = (self.number, String::new());
        let (indent, _) =
            indent_of(self.rest).filter(|(indent, is_blank)| *indent > outer && !is_blank)?;
        while !self.rest.is_empty() {
            match indent_of(self.rest).filter(|_| self.rest.contains('\n'))? {
                (0, true) => text.push_str(self.take_line()),
                (_, true) => return None,
                (own, _) if own >= indent => text.push_str(&self.take_line()[indent..]),
                (own, _) if own > outer => return None,
                _ => break,
            }
            text.push('\n');
        }
        text.truncate(text.trim_end_matches('\n').len() + usize::from(keeps_newline));
        Some(Node {
            line,
            shape: Shape::Text {
                text: text.into(),
                quoted: true,
            },
        })
    }
}

fn scalar(typed: &str, line: u32) -> Option<Node<'_>> {
    let bytes = typed.as_bytes();
    let (text, quoted) = match *bytes.first()? {
        quote @ (b'"' | b'\'') => {
            let inside = typed[1..].strip_suffix(char::from(quote))?;
            (
                Some(inside)
                    .filter(|inside| !inside.bytes().any(|byte| byte == quote || byte == b'\\'))?,
                true,
            )
        }
        first if first.is_ascii_alphanumeric() || matches!(first, b'/' | b'$' | b'_') => {
            let has_syntax =
                bytes.windows(2).any(|pair| pair == b": " || pair == b" #") || typed.ends_with(':');
            (Some(typed).filter(|_| !has_syntax)?, false)
        }
        _ => return None,
    };
    Some(Node {
        line,
        shape: Shape::Text {
            text: Cow::Borrowed(text),
            quoted,
        },
    })
}

#[test]
fn fuzz_agrees_with_the_full_parser() {
    let samples: [&[u8]; 3] = [
        b"# a\ndescription: \"A: b\"\nroot: /a/${name}\ndepends:\n  - a/1\n  - b@1:2 | c\nenv:\n  set:\n    A: 1.10\n\n  prepend:\n    P: ${root}/bin\n",
        b"help: |\n  One\n\n    two: #3\nkeywords: [a b, c]\nconflicts:\n- 'x'\nmessage: |-\n  hi\n",
        b"a: b",
    ];
    assert!(
        samples
            .iter()
            .all(|sample| parse(std::str::from_utf8(sample).unwrap()).is_some())
    );
    crate::fuzz::run(&samples, 20_000, |input| {
        let Some((text, quick)) = std::str::from_utf8(input)
            .ok()
            .and_then(|text| Some((text, parse(text)?)))
        else {
            return false;
        };
        assert_eq!(Some(quick), super::node::parse_fully(text).ok());
        true
    });
}
