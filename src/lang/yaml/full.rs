//! Builds the tree of any YAML text from the events of a complete parser.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};
use serde_saphyr::granit_parser::{
    ErrorKind, Event, Options, Parser, ScalarStyle, ScanError, Span, StrInput,
};

use super::error::{Error, LineError, LineResult, Slip};
use super::node::{Content, Node, Pair};

const NESTING_LIMIT: usize = 32;

/// How many nodes the aliases of one file may stand for. A few lines of them can make billions.
const ALIAS_LIMIT: usize = 100_000;

/// The key whose value is a map, or a list of maps, that supplies pairs to the map around it.
const MERGE_KEY: &str = "<<";

/// Parses a text that holds at most one document. An empty text gives an empty map.
pub fn parse(text: &str) -> LineResult<Node<'_>> {
    let mut reader = Reader::new(text);
    let mut root = Node {
        line: 1,
        content: Content::Map(Vec::new()),
    };
    loop {
        let (event, span) = reader.next_event()?;
        let document = match event {
            Event::StreamEnd { .. } => return Ok(root),
            Event::StreamStart { .. } | Event::DocumentStart { .. } | Event::DocumentEnd { .. } => {
                continue;
            }
            _ => reader.node(event, span)?,
        };
        if document.is_empty() {
            continue;
        }
        if !root.is_empty() {
            return Err(Error::SecondDocument.at(document.line));
        }
        root = document;
    }
}

struct Reader<'a> {
    text: &'a str,
    parser: Parser<'a, StrInput<'a>>,
    anchors: HashMap<usize, Anchored<'a>>,
    /// The number of nodes so far, with those that aliases stand for.
    node_count: usize,
    /// The number of nodes that aliases stand for.
    aliased_count: usize,
}

/// A node that an alias may name.
struct Anchored<'a> {
    node: Node<'a>,
    node_count: usize,
}

impl<'a> Reader<'a> {
    fn new(text: &'a str) -> Self {
        let mut options = Options::default();
        options.flow_nesting_limit = NESTING_LIMIT;
        options.block_nesting_limit = NESTING_LIMIT;
        Reader {
            text,
            parser: Parser::new_from_str_with_options(text, options),
            anchors: HashMap::default(),
            node_count: 0,
            aliased_count: 0,
        }
    }

    fn next_event(&mut self) -> LineResult<(Event<'a>, Span)> {
        match self.parser.next_event() {
            Some(event) => event.map_err(|error| syntax_error(self.text, &error)),
            None => Err(Error::UnexpectedEnd.at(1)),
        }
    }

    /// Reads the whole node that starts with this event.
    fn node(&mut self, event: Event<'a>, span: Span) -> LineResult<Node<'a>> {
        let line = span.start.line() as u32;
        if let Some(tag) = event.tag()
            && !tag.is_yaml_core_schema()
        {
            return Err(Error::Tag(tag.original().to_string()).at(line));
        }
        let anchor = event.anchor_id();
        let count_before = self.node_count;
        self.node_count += 1;

        let content = match event {
            Event::Scalar { value, style, .. } => self.scalar(value, style, span),
            Event::SequenceStart { .. } => Content::List(self.list()?),
            Event::MappingStart { .. } => Content::Map(self.map()?),
            Event::Alias { anchor_id, .. } => return self.alias(anchor_id, line),
            _ => return Err(Error::ValueExpected.at(line)),
        };
        let node = Node { line, content };
        if let Some(anchor) = anchor {
            let anchored = Anchored {
                node: node.clone(),
                node_count: self.node_count - count_before,
            };
            self.anchors.insert(anchor, anchored);
        }
        Ok(node)
    }

    fn scalar(&self, mut text: Cow<'a, str>, style: ScalarStyle, span: Span) -> Content<'a> {
        let is_quoted = !matches!(style, ScalarStyle::Plain { .. });
        // The parser supplies a `~` where nothing was written.
        if !is_quoted && text == "~" && span.slice(self.text) != Some("~") {
            text = Cow::Borrowed("");
        }
        Content::Text { text, is_quoted }
    }

    fn alias(&mut self, anchor: usize, line: u32) -> LineResult<Node<'a>> {
        // The parser has refused an unknown anchor, so one that is missing is still being read.
        let Some(anchored) = self.anchors.get(&anchor) else {
            return Err(Error::RecursiveAlias.at(line));
        };
        self.node_count += anchored.node_count;
        self.aliased_count += anchored.node_count;
        if self.aliased_count > ALIAS_LIMIT {
            return Err(Error::TooManyAliased { limit: ALIAS_LIMIT }.at(line));
        }
        Ok(anchored.node.clone())
    }

    fn list(&mut self) -> LineResult<Vec<Node<'a>>> {
        let mut items = Vec::new();
        loop {
            let (event, span) = self.next_event()?;
            if matches!(event, Event::SequenceEnd { .. }) {
                return Ok(items);
            }
            items.push(self.node(event, span)?);
        }
    }

    fn map(&mut self) -> LineResult<Vec<Pair<'a>>> {
        let mut pairs = Vec::new();
        let mut merged = Vec::new();
        let mut keys = HashSet::default();
        loop {
            let (event, span) = self.next_event()?;
            if matches!(event, Event::MappingEnd { .. }) {
                break;
            }
            let Node { line, content } = self.node(event, span)?;
            let Content::Text { text, is_quoted } = content else {
                return Err(Error::KeyNotText.at(line));
            };
            let (event, span) = self.next_event()?;
            let pair = Pair {
                key: text,
                line,
                value: self.node(event, span)?,
            };

            if pair.key == MERGE_KEY && !is_quoted {
                for map in pair.value.items() {
                    merged.extend_from_slice(map.pairs(MERGE_KEY)?);
                }
            } else if keys.insert(pair.key.clone()) {
                pairs.push(pair);
            } else {
                return Err(repeated_key(&pair, &pairs));
            }
        }
        // The map's own keys win over merged ones, and an earlier merge wins over a later one.
        merged.retain(|pair| keys.insert(pair.key.clone()));
        pairs.append(&mut merged);
        Ok(pairs)
    }
}

fn repeated_key(repeat: &Pair, earlier: &[Pair]) -> LineError {
    let first = earlier.iter().find(|pair| pair.key == repeat.key);
    let error = Error::RepeatedKey {
        key: repeat.key.to_string(),
        first_line: first.unwrap_or(repeat).line,
    };
    error.at(repeat.line)
}

fn syntax_error(text: &str, scan: &ScanError) -> LineError {
    let error = Error::Syntax {
        problem: scan.info().to_string(),
        likely_slip: likely_slip(text, scan),
    };
    error.at(scan.marker().line() as u32)
}

/// Guesses at the mistake behind a syntax error, mostly from the line on which it was noticed.
fn likely_slip(text: &str, scan: &ScanError) -> Option<Slip> {
    let index = scan.marker().line().saturating_sub(1);
    let line = text.lines().nth(index).unwrap_or_default();
    let before_substitution = line.split("${").next().unwrap_or_default();
    let is_in_brackets = before_substitution.contains(['[', '{'])
        || matches!(
            scan.kind(),
            ErrorKind::ExpectedFlowMappingSeparator | ErrorKind::ExpectedFlowSequenceSeparator
        );

    if text.contains(":\u{a0}") {
        Some(Slip::NoBreakSpace)
    } else if is_in_brackets && line.contains("${") {
        Some(Slip::SubstitutionInBrackets)
    } else if line.trim_start_matches(' ').starts_with('\t') {
        Some(Slip::TabIndent)
    } else if line.contains('@') {
        Some(Slip::UnquotedRange)
    } else if !is_in_brackets && line.matches(": ").count() > 1 {
        Some(Slip::UnquotedColon)
    } else {
        None
    }
}
