//! One entry of a listing: a module, a directory, an alias or a symbolic version.

use std::path::PathBuf;

use crate::name::{Variants, VersionOrder};
use crate::state::Loaded;

/// One entry.
#[derive(Clone)]
pub struct Item {
    pub name: String,
    pub kind: Kind,
    /// The other words for its version, such as `default`.
    pub symbols: Vec<String>,
    pub tags: Vec<String>,
    /// Its variants, as they stand after its name.
    pub label: String,
    /// The same as data, if it is a loaded module.
    pub variants: Option<Variants>,
}

/// What an entry stands for.
#[derive(Clone, PartialEq, Eq)]
pub enum Kind {
    File(PathBuf),
    Directory,
    /// Another name for this one.
    Alias(String),
    Symbol,
}

impl Item {
    /// An entry with no marks.
    pub fn new(name: &str, kind: Kind) -> Self {
        Item {
            name: name.to_owned(),
            kind,
            symbols: Vec::new(),
            tags: Vec::new(),
            label: String::new(),
            variants: None,
        }
    }
}

/// Sorts words as Environment Modules does, and leaves each only once.
pub fn sort_words(words: &mut Vec<String>) {
    words.sort_by(|one, other| VersionOrder::Dictionary.compare(one, other));
    words.dedup();
}

/// The tags that a module has because of how it was loaded.
pub fn tags_of_loaded(module: &Loaded) -> Vec<String> {
    let mut tags = module.ties.tags.clone();
    if module.automatic {
        tags.push("auto-loaded".to_owned());
    }
    if module.ties.is_super_sticky {
        tags.push("super-sticky".to_owned());
    } else if module.sticky {
        tags.push("sticky".to_owned());
    }
    tags
}

/// The directory that a name lies in, and the name's last part.
pub fn split(name: &str) -> (&str, &str) {
    name.rsplit_once('/').unwrap_or(("", name))
}
