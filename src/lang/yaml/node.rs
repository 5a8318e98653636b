//! A YAML text as a tree in which every scalar is the text that was typed and knows its line.

use std::borrow::Cow;

use bstr::ByteSlice;
use foldhash::{HashMap, HashSet};
use serde_saphyr::granit_parser::{
    ErrorKind, Event, Options, Parser, ScalarStyle, ScanError, Span, StrInput,
};

use super::{Fault, Parsed};

const NESTING_LIMIT: usize = 32;
/// How many nodes the aliases of one file may stand for, since a few lines of them can stand for billions.
const ALIAS_LIMIT: usize = 100_000;

#[derive(Clone, Debug, PartialEq)]
pub struct Node<'a> {
    pub line: u32,
    pub shape: Shape<'a>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Shape<'a> {
    Text { text: Cow<'a, str>, quoted: bool },
    List(Vec<Node<'a>>),
    Map(Vec<Pair<'a>>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Pair<'a> {
    pub key: Cow<'a, str>,
    pub line: u32,
    pub value: Node<'a>,
}

pub fn parse(source: &[u8]) -> Parsed<Node<'_>> {
    let text = std::str::from_utf8(source).map_err(|error| {
        let line = source[..error.valid_up_to()].find_iter("\n").count() + 1;
        Fault::new(line as u32, "this is not UTF-8 text").hint("save the file as UTF-8")
    })?;
    super::plain::parse(text).map_or_else(|| parse_fully(text), Ok)
}

pub fn parse_fully(text: &str) -> Parsed<Node<'_>> {
    let mut options = Options::default();
    (options.flow_nesting_limit, options.block_nesting_limit) = (NESTING_LIMIT, NESTING_LIMIT);
    let parser = Parser::new_from_str_with_options(text, options);
    let mut reader = Reader {
        text,
        parser,
        anchors: HashMap::default(),
        nodes: 0,
        copied: 0,
    };
    let mut root = Node {
        line: 1,
        shape: Shape::Map(Vec::new()),
    };
    loop {
        match reader.next()? {
            (Event::StreamEnd { .. }, _) => return Ok(root),
            (
                Event::StreamStart { .. } | Event::DocumentStart { .. } | Event::DocumentEnd { .. },
                _,
            ) => {}
            (event, span) => match reader.node(event, span)? {
                node if node.is_empty() => {}
                node if root.is_empty() => root = node,
                node => {
                    return Err(Fault::new(node.line, "a second YAML document")
                        .hint("remove the `---` above it"));
                }
            },
        }
    }
}

struct Reader<'a> {
    text: &'a str,
    parser: Parser<'a, StrInput<'a>>,
    /// Each with the number of nodes in it.
    anchors: HashMap<usize, (Node<'a>, usize)>,
    nodes: usize,
    copied: usize,
}

impl<'a> Reader<'a> {
    fn next(&mut self) -> Parsed<(Event<'a>, Span)> {
        match self.parser.next_event() {
            Some(event) => event.map_err(|error| self.syntax_error(&error)),
            None => Err(Fault::new(1, "the YAML ends too soon")),
        }
    }

    fn node(&mut self, event: Event<'a>, span: Span) -> Parsed<Node<'a>> {
        let line = span.start.line() as u32;
        if let Some(tag) = event.tag().filter(|tag| !tag.is_yaml_core_schema()) {
            let fault = Fault::new(line, format!("YAML reads `{}` as a tag", tag.original()));
            return Err(fault.hint("put quotes around a value that starts with `!`"));
        }
        let (anchor, first) = (event.anchor_id(), self.nodes);
        self.nodes += 1;
        let shape = match event {
            Event::Scalar { value, style, .. } => {
                let quoted = !matches!(style, ScalarStyle::Plain { .. });
                // The parser writes `~` where nothing was typed.
                let absent = !quoted && value == "~" && span.slice(self.text) != Some("~");
                Shape::Text {
                    text: if absent { Cow::Borrowed("") } else { value },
                    quoted,
                }
            }
            Event::SequenceStart { .. } => Shape::List(self.list()?),
            Event::MappingStart { .. } => Shape::Map(self.map()?),
            Event::Alias { anchor_id, .. } => {
                let (node, size) = self
                    .anchors
                    .get(&anchor_id)
                    .ok_or_else(|| Fault::new(line, "an alias to itself"))?;
                (self.nodes, self.copied) = (self.nodes + size, self.copied + size);
                if self.copied > ALIAS_LIMIT {
                    return Err(Fault::new(
                        line,
                        format!("aliases stand for over {ALIAS_LIMIT} values"),
                    ));
                }
                return Ok(node.clone());
            }
            _ => return Err(Fault::new(line, "a value was expected here")),
        };
        let node = Node { line, shape };
        if let Some(anchor) = anchor {
            self.anchors
                .insert(anchor, (node.clone(), self.nodes - first));
        }
        Ok(node)
    }

    fn list(&mut self) -> Parsed<Vec<Node<'a>>> {
        let mut items = Vec::new();
        loop {
            match self.next()? {
                (Event::SequenceEnd { .. }, _) => return Ok(items),
                (event, span) => items.push(self.node(event, span)?),
            }
        }
    }

    fn map(&mut self) -> Parsed<Vec<Pair<'a>>> {
        let (mut pairs, mut merged) = (Vec::<Pair>::new(), Vec::new());
        let mut seen = HashSet::default();
        loop {
            let key = match self.next()? {
                (Event::MappingEnd { .. }, _) => break,
                (event, span) => self.node(event, span)?,
            };
            let Node {
                line,
                shape: Shape::Text { text: key, quoted },
            } = key
            else {
                return Err(Fault::new(key.line, "a key must be plain text").hint(QUOTE_HINT));
            };
            let (event, span) = self.next()?;
            let value = self.node(event, span)?;
            if key == "<<" && !quoted {
                for item in value.items() {
                    merged.extend_from_slice(item.pairs("<<")?);
                }
            } else if seen.insert(key.clone()) {
                pairs.push(Pair { key, line, value });
            } else {
                let first = pairs
                    .iter()
                    .find(|pair| pair.key == key)
                    .map_or(line, |pair| pair.line);
                return Err(Fault::new(
                    line,
                    format!("the key `{key}` is repeated: it is on line {first} too"),
                ));
            }
        }
        pairs.extend(
            merged
                .into_iter()
                .filter(|pair| seen.insert(pair.key.clone())),
        );
        Ok(pairs)
    }

    fn syntax_error(&self, error: &ScanError) -> Fault {
        let line = error.marker().line();
        let typed = self
            .text
            .lines()
            .nth(line.saturating_sub(1))
            .unwrap_or_default();
        let fault = Fault::new(line as u32, format!("not valid YAML: {}", error.info()));
        let in_brackets = matches!(
            error.kind(),
            ErrorKind::ExpectedFlowMappingSeparator | ErrorKind::ExpectedFlowSequenceSeparator
        ) || typed
            .split("${")
            .next()
            .is_some_and(|before| before.contains(['[', '{']));
        match typed {
            _ if self.text.contains(":\u{a0}") => {
                fault.hint("a no-break space follows a colon: type a plain one")
            }
            _ if in_brackets && typed.contains("${") => fault.hint(QUOTE_HINT),
            _ if typed.trim_start_matches(' ').starts_with('\t') => {
                fault.hint("indent with spaces, not tabs")
            }
            _ if typed.contains('@') => {
                fault.hint("put quotes around a request that has `:` at the end of a range")
            }
            _ if typed.matches(": ").count() > 1 && !in_brackets => {
                fault.hint("put quotes around a value that holds `: `")
            }
            _ => fault,
        }
    }
}

const QUOTE_HINT: &str = "inside [ ] or { }, put quotes around a value that holds ${…}";

impl<'a> Node<'a> {
    /// Whether the node, taken as a section, holds nothing.
    pub fn is_empty(&self) -> bool {
        match &self.shape {
            Shape::Text { text, quoted } => {
                text.is_empty() || !quoted && matches!(&**text, "~" | "null")
            }
            Shape::List(items) => items.is_empty(),
            Shape::Map(pairs) => pairs.is_empty(),
        }
    }

    /// `what` is the key under which the node stands.
    pub fn text(&self, what: &str) -> Parsed<&str> {
        match &self.shape {
            Shape::Text { text, .. } => Ok(text),
            Shape::List(_) => Err(Fault::new(
                self.line,
                format!("`{what}` takes text here, not a list"),
            )),
            Shape::Map(_) => Err(Fault::new(
                self.line,
                format!("`{what}` takes text here, not `key: value` pairs"),
            )
            .hint("put quotes around text that holds `: ` or starts with `{`")),
        }
    }

    pub fn optional_text(&self, what: &str) -> Parsed<Option<String>> {
        Ok(if self.is_empty() {
            None
        } else {
            Some(self.text(what)?.to_owned())
        })
    }

    /// A list, for which one item alone may stand.
    pub fn items(&self) -> &[Node<'a>] {
        match &self.shape {
            _ if self.is_empty() => &[],
            Shape::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn texts(&self, what: &str) -> Parsed<Vec<String>> {
        self.items()
            .iter()
            .map(|item| item.text(what).map(String::from))
            .collect()
    }

    pub fn pairs(&self, what: &str) -> Parsed<&[Pair<'a>]> {
        match &self.shape {
            Shape::Map(pairs) => Ok(pairs),
            _ if self.is_empty() => Ok(&[]),
            _ => Err(Fault::new(
                self.line,
                format!("`{what}` takes `key: value` pairs"),
            )),
        }
    }

    /// The pairs of a section with fixed keys, less the `x-*` ones.
    pub fn fields(
        &self,
        what: &str,
        keys: impl Iterator<Item = &'static str> + Clone,
    ) -> Parsed<impl Iterator<Item = &Pair<'a>>> {
        let pairs = self
            .pairs(what)?
            .iter()
            .filter(|pair| !pair.key.starts_with("x-"));
        match pairs
            .clone()
            .find(|pair| keys.clone().all(|key| key != pair.key))
        {
            Some(Pair { key, line, .. }) => {
                Err(Fault::new(*line, format!("unknown key `{key}` in {what}"))
                    .expected(key, &keys.collect::<Vec<_>>()))
            }
            None => Ok(pairs),
        }
    }

    /// One of some fixed words.
    pub fn choice<T: Copy>(&self, what: &str, choices: &[(&str, T)]) -> Parsed<T> {
        let word = self.text(what)?;
        let chosen = choices
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(word));
        chosen.map(|(_, value)| *value).ok_or_else(|| {
            let names: Vec<_> = choices.iter().map(|(name, _)| *name).collect();
            Fault::new(self.line, format!("`{what}` cannot be `{word}`")).expected(word, &names)
        })
    }

    /// A request as it was meant: YAML reads an unquoted `cudnn@7.4:` as a key with no value.
    pub fn request_text(&self, what: &str) -> Parsed<Cow<'_, str>> {
        match &self.shape {
            Shape::Map(pairs) if pairs.len() == 1 && pairs[0].key.contains('@') => {
                Ok(format!("{}:{}", pairs[0].key, pairs[0].value.request_text(what)?).into())
            }
            Shape::Map(_) => Err(Fault::new(
                self.line,
                format!("`{what}` takes module names, not `key: value` pairs"),
            )
            .hint("write NAME/VERSION or NAME@LOW:HIGH")),
            _ => self.text(what).map(Cow::Borrowed),
        }
    }
}
