//! Tells which variables a script may still read, so that the others can be forgotten.
//!
//! Paths that differ only in forgotten variables become one again. Without that, each condition of
//! a long script would have to copy all the variables that came before it.

use std::collections::HashMap;

use super::syntax::Source;

/// The variables that are read without being named, as HOME is for `~`.
const ALWAYS_READ: [&str; 2] = ["HOME", "PATH"];

/// Where each word of a script is last written.
pub struct Mentions {
    last: HashMap<&'static str, usize>,
    /// Where the last command starts that runs another file, which may read any variable.
    last_sourcing: usize,
}

impl Mentions {
    /// Looks through a script. A word in a function counts until the end, since that may run later.
    pub fn of(source: &'static Source) -> Self {
        let mut mentions = Mentions {
            last: ALWAYS_READ.map(|name| (name, usize::MAX)).into(),
            last_sourcing: 0,
        };
        mentions.note_words(source.text(source.root()), source.root().start_byte());

        let mut waiting = vec![(source.root(), false)];
        while let Some((node, is_in_function)) = waiting.pop() {
            let is_function = node.kind() == "function_definition";
            if is_function && !is_in_function {
                mentions.note_words(source.text(node), usize::MAX);
            }
            if node.kind() == "word" && matches!(source.text(node), "source" | ".") {
                let place = if is_in_function {
                    usize::MAX
                } else {
                    node.end_byte()
                };
                mentions.last_sourcing = mentions.last_sourcing.max(place);
            }
            let mut cursor = node.walk();
            let children = node.named_children(&mut cursor);
            waiting.extend(children.map(|child| (child, is_in_function || is_function)));
        }
        mentions
    }

    /// Whether the script may read a variable after a place in its text.
    pub fn may_read(&self, name: &str, place: usize) -> bool {
        self.last_sourcing > place || self.last.get(name).is_none_or(|last| *last > place)
    }

    fn note_words(&mut self, text: &'static str, place: usize) {
        for word in text.split(|one: char| !one.is_ascii_alphanumeric() && one != '_') {
            let start = word.as_ptr().addr() - text.as_ptr().addr();
            let end = place.saturating_add(start + word.len());
            let last = self.last.entry(word).or_default();
            *last = end.max(*last);
        }
    }
}
