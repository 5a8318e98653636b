//! Tells which variables a script may still read, so that the others can be forgotten.
//!
//! Paths that differ only in forgotten variables become one again, which leaves room to tell apart
//! those that matter.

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

    /// Each word, with the place after which the script cannot read it. The earliest comes first.
    pub fn into_last_places(self) -> Vec<(usize, &'static str)> {
        let with_place = |(word, last): (_, usize)| (last.max(self.last_sourcing), word);
        let mut places: Vec<_> = self.last.into_iter().map(with_place).collect();
        places.sort_unstable();
        places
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
