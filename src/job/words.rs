//! Expands the words of a command, as far as plain variables decide them.

use tree_sitter::Node;

use super::shell::{Items, unknown};
use super::syntax::{Source, children};
use super::{ShellState, UNKNOWN};

/// Expands a command's words. The value of an unquoted variable is split at blanks.
pub fn split(nodes: &[Node], source: &Source, shell: &ShellState) -> Vec<String> {
    let mut expander = Expander::new(source, shell);
    for node in nodes {
        expander.add(*node, Quoting::Unquoted);
        expander.end_word();
    }
    expander.words
}

/// Expands one word that is never split, such as the value in an assignment.
pub fn unsplit(node: Node, source: &Source, shell: &ShellState) -> String {
    let mut expander = Expander::new(source, shell);
    expander.add(node, Quoting::Quoted);
    expander.end_word();
    expander.words.join(" ")
}

/// Whether splitting and patterns apply to a part of a word.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Quoting {
    Unquoted,
    Quoted,
}

/// Puts words together from their parts.
struct Expander<'a> {
    source: &'a Source,
    shell: &'a ShellState,
    words: Vec<String>,
    /// The word that is being put together. `""` starts one, but an empty variable does not.
    current: Option<String>,
}

impl<'a> Expander<'a> {
    fn new(source: &'a Source, shell: &'a ShellState) -> Self {
        Expander {
            source,
            shell,
            words: Vec::new(),
            current: None,
        }
    }

    fn add(&mut self, node: Node, quoting: Quoting) {
        let text = self.source.text(node);
        match node.kind() {
            "word" | "number" | "extglob_pattern" | "regex" => self.add_bare(text, quoting),
            "raw_string" => self.push(text.trim_matches('\'')),
            "string" => self.add_double_quoted(node),
            "concatenation" if self.may_have_bare_subscript(node) => self.push_unknown(),
            "concatenation" | "command_name" => {
                for part in children(node) {
                    self.add(part, quoting);
                }
            }
            "simple_expansion" | "expansion" => self.add_items(&self.parameter(node), quoting),
            _ => self.push_unknown(),
        }
    }

    /// Adds text that stands in no quotes.
    fn add_bare(&mut self, text: &str, quoting: Quoting) {
        let is_pattern = text.contains(['*', '?']) || text == "{";
        if is_pattern && quoting == Quoting::Unquoted {
            self.push(text);
            self.push_unknown();
            return;
        }
        let starts_word = self.current.is_none();
        match text.strip_prefix('~') {
            Some(path) if starts_word && (path.is_empty() || path.starts_with('/')) => {
                let home = self.shell.value("HOME").unwrap_or_else(unknown);
                self.push(&home.concat());
                self.push(&unescape(path, |_| true));
            }
            // This is another user's home.
            Some(_) if starts_word => self.push_unknown(),
            _ => self.push(&unescape(text, |_| true)),
        }
    }

    fn add_double_quoted(&mut self, string: Node) {
        let mut position = string.start_byte() + 1;
        for part in children(string) {
            if part.kind() == "string_content" {
                continue;
            }
            // The parser counts the blanks before a `$` as a part of what follows.
            let start = part.end_byte() - self.source.text(part).trim_start().len();
            self.add_quoted_text(position..start);
            self.add(part, Quoting::Quoted);
            position = part.end_byte();
        }
        self.add_quoted_text(position..string.end_byte() - 1);
    }

    fn add_quoted_text(&mut self, range: std::ops::Range<usize>) {
        let text = self.source.script.text.get(range).unwrap_or_default();
        self.push(&unescape(text, |c| matches!(c, '$' | '`' | '"' | '\\')));
    }

    /// zsh and csh read `$name[1]` as a subscript, but the parser does not.
    fn may_have_bare_subscript(&self, concatenation: Node) -> bool {
        let opens_bracket = |part| self.source.text(part).starts_with('[');
        self.shell.first_index == 1 && children(concatenation).into_iter().any(opens_bracket)
    }

    /// Adds a variable's value. Each item of an array after the first starts a new word.
    fn add_items(&mut self, items: &[String], quoting: Quoting) {
        for (index, item) in items.iter().enumerate() {
            if index > 0 {
                self.end_word();
            }
            match quoting {
                Quoting::Quoted => self.push(item),
                Quoting::Unquoted => self.push_splitting(item),
            }
        }
    }

    /// The value of `$NAME`, `${NAME}`, `${NAME[INDEX]}`, or `${NAME:-DEFAULT}` and its like.
    fn parameter(&self, node: Node) -> Items {
        let (name, modifier) = split_parameter(self.source.text(node));
        let value = self.shell.value(name);
        if let Some(index) = subscript(modifier) {
            let items = value.and_then(|items| self.select(items, index));
            return items.unwrap_or_else(unknown);
        }

        // With a colon, a value that is empty counts as missing.
        let after_colon = modifier.strip_prefix(':');
        let operator = after_colon.unwrap_or(modifier).chars().next();
        let is_missing = |items: &Items| after_colon.is_some() && items.concat().is_empty();
        match (operator, value) {
            (None | Some('?'), Some(items)) => items,
            (Some('-' | '='), Some(items)) if !is_missing(&items) => items,
            (Some('-' | '='), _) => self.default_of(node),
            _ => unknown(),
        }
    }

    fn select(&self, items: Items, index: &str) -> Option<Items> {
        if matches!(index, "@" | "*") {
            return Some(items);
        }
        let index: usize = index.parse().ok()?;
        let item = items.get(index.checked_sub(self.shell.first_index)?)?;
        Some(vec![item.clone()])
    }

    fn default_of(&self, expansion: Node) -> Items {
        match children(expansion).split_first() {
            Some((_name, default)) => vec![split(default, self.source, self.shell).join(" ")],
            None => unknown(),
        }
    }

    fn push(&mut self, text: &str) {
        self.current.get_or_insert_default().push_str(text);
    }

    fn push_unknown(&mut self) {
        self.current.get_or_insert_default().push(UNKNOWN);
    }

    fn push_splitting(&mut self, text: &str) {
        for character in text.chars() {
            if character.is_ascii_whitespace() {
                self.end_word();
            } else {
                self.current.get_or_insert_default().push(character);
            }
        }
    }

    fn end_word(&mut self) {
        self.words.extend(self.current.take());
    }
}

/// Splits `$NAME` or `${NAME…}` into the name and whatever follows it.
fn split_parameter(written: &str) -> (&str, &str) {
    let written = written.trim_start();
    let inside = match written.strip_prefix("${") {
        Some(rest) if rest.ends_with('}') => &rest[..rest.len() - 1],
        _ => written.strip_prefix('$').unwrap_or(written),
    };
    // A special parameter such as `@` is one character of any kind.
    if inside.len() == 1 {
        return (inside, "");
    }
    let end = inside.find(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    inside.split_at(end.unwrap_or(inside.len()))
}

fn subscript(modifier: &str) -> Option<&str> {
    modifier.strip_prefix('[')?.strip_suffix(']')
}

/// Joins continued lines, and removes the backslash before each character that it can escape.
fn unescape(text: &str, can_escape: fn(char) -> bool) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        if character != '\\' {
            plain.push(character);
        } else if characters.next_if_eq(&'\n').is_none() {
            let escaped = characters.next_if(|next| can_escape(*next));
            plain.push(escaped.unwrap_or('\\'));
        }
    }
    plain
}
