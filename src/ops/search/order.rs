//! Lmod's order of modules, which compares `NAME/VERSION` as one string.

use std::cmp::Ordering;

use crate::index::Entry;
use crate::name::canonical;

/// Whether upper and lower case count when names are sorted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NameOrder {
    /// All capitals come before all small letters.
    CapitalsFirst,
    IgnoringCase,
}

impl NameOrder {
    /// Sorts items that each stand for an entry. Those of one tree must be in the index's order.
    pub fn sort<T>(self, items: &mut [T], entry_of: impl Fn(&T) -> &Entry) {
        let compare = |one: &T, other: &T| self.compare(entry_of(one), entry_of(other));
        items.sort_by(compare);
        for alike in items.chunk_by_mut(|one, next| compare(one, next).is_eq()) {
            // The index has sorted the versions that one name has in one tree.
            let first = place(entry_of(&alike[0]));
            if alike.iter().any(|item| place(entry_of(item)) != first) {
                alike.sort_by_cached_key(|item| version_key(entry_of(item)));
            }
        }
    }

    /// The slash counts, so `gcc-libs` comes before `gcc`.
    fn compare(self, one: &Entry, other: &Entry) -> Ordering {
        if one.name() == other.name() {
            return Ordering::Equal;
        }
        self.letters(one.name()).cmp(self.letters(other.name()))
    }

    fn letters(self, name: &str) -> impl Iterator<Item = u8> {
        name.bytes().chain([b'/']).map(move |byte| match self {
            NameOrder::CapitalsFirst => byte,
            NameOrder::IgnoringCase => byte.to_ascii_lowercase(),
        })
    }
}

fn place(entry: &Entry) -> (usize, &str) {
    (entry.tree_index(), entry.name())
}

fn version_key(entry: &Entry) -> (Option<String>, String) {
    (entry.version().map(canonical), entry.name().to_owned())
}
