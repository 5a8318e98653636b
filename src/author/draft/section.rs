//! The maps and lists of a YAML modulefile, written as a person would write them.

use foldhash::HashMap;
use serde::{Serialize, Serializer};

use crate::author::placeholder::IF_DIRECTORY;

/// A map whose keys stay in the order in which they were given.
#[derive(Default)]
pub struct Section<T> {
    /// A key that has been removed leaves a gap.
    entries: Vec<Option<(String, T)>>,
    positions: HashMap<String, usize>,
}

impl<T: Default> Section<T> {
    /// The value for `key`, which is added if it is new.
    pub fn entry(&mut self, key: &str) -> &mut T {
        let position = *self.positions.entry(key.to_owned()).or_insert_with(|| {
            self.entries.push(None);
            self.entries.len() - 1
        });
        let new = || (key.to_owned(), T::default());
        &mut self.entries[position].get_or_insert_with(new).1
    }
}

impl<T> Section<T> {
    /// Removes `key`, if it is there.
    pub fn remove(&mut self, key: &str) {
        if let Some(position) = self.positions.remove(key) {
            self.entries[position] = None;
        }
    }

    /// Whether it has no keys.
    pub fn is_empty(&self) -> bool {
        self.positions.is_empty()
    }

    /// The keys in their order, each with its value.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &T)> {
        let entries = self.entries.iter().flatten();
        entries.map(|(key, value)| (key.as_str(), value))
    }

    /// The values, in the order of their keys.
    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.entries.iter_mut().flatten().map(|(_, value)| value)
    }
}

impl<T: Serialize> Serialize for Section<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(Vec::from_iter(self.iter()))
    }
}

/// A list of values, written as one value alone where it has only one.
#[derive(Default)]
pub struct Items(pub Vec<String>);

impl Serialize for Items {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0[..] {
            [only] => Item(only).serialize(serializer),
            all => serializer.collect_seq(all.iter().map(|item| Item(item))),
        }
    }
}

/// One value, written under `if_folder` if it bears that mark.
struct Item<'a>(&'a str);

impl Serialize for Item<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0.strip_prefix(IF_DIRECTORY) {
            Some(directory) => serializer.collect_map([("if_folder", directory)]),
            None => self.0.serialize(serializer),
        }
    }
}
