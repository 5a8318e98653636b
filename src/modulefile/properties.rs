//! The labels that a modulefile gives its module with `add_property`.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

/// A module's properties. Each has a name, such as `arch`, and a set of values, such as `gpu`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Properties(BTreeSet<(String, String)>);

impl Properties {
    /// The name and the value of the property that makes a module sticky.
    pub const STICKY: (&str, &str) = ("lmod", "sticky");

    /// Adds each value of a list with colons.
    pub fn add(&mut self, name: &str, values: &str) {
        for value in split(values) {
            self.0.insert((name.to_owned(), value.to_owned()));
        }
    }

    /// Removes each value of a list with colons.
    pub fn remove(&mut self, name: &str, values: &str) {
        for value in split(values) {
            self.0.remove(&(name.to_owned(), value.to_owned()));
        }
    }

    /// Whether the property has this value, among any others.
    pub fn has(&self, name: &str, value: &str) -> bool {
        self.iter().any(|pair| pair == (name, value))
    }

    /// Each name with each of its values, sorted.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0
            .iter()
            .map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

fn split(values: &str) -> impl Iterator<Item = &str> {
    let values = values.split(':').map(str::trim);
    values.filter(|value| !value.is_empty())
}
