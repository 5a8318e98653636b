//! Says whether a list has an entry, without going through the list for each question.

use foldhash::{HashMap, HashSet};

use super::split;

/// The entries of one value. It is split once for each separator that is asked about.
pub struct Contents<'a> {
    value: &'a [u8],
    by_separator: HashMap<&'a [u8], HashSet<&'a [u8]>>,
}

impl<'a> Contents<'a> {
    pub fn of(value: &'a [u8]) -> Self {
        Contents {
            value,
            by_separator: HashMap::default(),
        }
    }

    pub fn has(&mut self, entry: &[u8], separator: &'a [u8]) -> bool {
        let split_value = || split(self.value, separator).collect();
        let entries = self.by_separator.entry(separator);
        entries.or_insert_with(split_value).contains(entry)
    }
}
