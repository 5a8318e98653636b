//! The maps and lists of a YAML modulefile, written as a person would write them.

use serde::{Serialize, Serializer};

use crate::author::placeholder::IF_DIRECTORY;

/// A map whose keys stay in the order in which they were given.
#[derive(Default)]
pub struct Section<T>(Vec<(String, T)>);

impl<T: Default> Section<T> {
    /// The value for `key`, which is added if it is new.
    pub fn entry(&mut self, key: &str) -> &mut T {
        let known = self.0.iter().position(|(known, _)| known == key);
        let index = known.unwrap_or(self.0.len());
        if known.is_none() {
            self.0.push((key.to_owned(), T::default()));
        }
        &mut self.0[index].1
    }

    /// Removes `key`, if it is there.
    pub fn remove(&mut self, key: &str) {
        self.0.retain(|(known, _)| known != key);
    }

    /// Whether it has no keys.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The keys in their order, each with its value.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &T)> {
        self.0.iter().map(|(key, value)| (key.as_str(), value))
    }

    /// The values, in the order of their keys.
    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.0.iter_mut().map(|(_, value)| value)
    }
}

impl<T: Serialize> Serialize for Section<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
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
