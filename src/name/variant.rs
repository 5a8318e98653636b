//! Variants: the options with which one modulefile can be loaded, such as `+debug` or `cc=intel`.

use std::fmt;
use std::rc::Rc;

use serde::ser::{Serialize, SerializeMap, Serializer};

/// One variant with its value.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Variant {
    pub name: String,
    /// `1` or `0` if the variant is a boolean.
    pub value: String,
    pub is_boolean: bool,
    pub source: VariantSource,
}

/// Where a variant's value came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum VariantSource {
    /// The request gave it.
    Request,
    /// The request gave it, and it is the file's default too.
    RequestAndDefault,
    /// The request gave none, so the file's default was taken.
    Default,
}

/// Some variants, in the order in which they were given. No name is there twice.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Variants(Option<Rc<Vec<Variant>>>);

impl Variant {
    /// Reads `+NAME`, `~NAME` or `NAME=VALUE`. A value such as `yes` or `off` is a boolean's.
    pub fn parse(word: &str) -> Option<Self> {
        let (name, value, is_boolean) = if let Some(name) = word.strip_prefix('+') {
            (name, "1", true)
        } else if let Some(name) = word.strip_prefix('~') {
            (name, "0", true)
        } else {
            let (name, value) = word.split_once('=')?;
            match Variant::truth_word(value) {
                Some(is_on) => (name, if is_on { "1" } else { "0" }, true),
                None => (name, value, false),
            }
        };
        Variant::is_name(name).then(|| Variant {
            name: name.to_owned(),
            value: value.to_owned(),
            is_boolean,
            source: VariantSource::Request,
        })
    }

    /// Whether a variant may have this name: letters, digits, `_` and `-`, and not just a number.
    pub fn is_name(text: &str) -> bool {
        let is_allowed = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-');
        let is_number = text.chars().all(|c| c.is_ascii_digit());
        text.chars().all(is_allowed) && !is_number && !text.starts_with('-')
    }

    /// What one of Tcl's words for true and false means. Tcl takes any start that is unambiguous.
    pub fn truth_word(text: &str) -> Option<bool> {
        let text = text.to_ascii_lowercase();
        let starts = |words: [&str; 3]| words.iter().any(|word| word.starts_with(&text));
        let may_be_true = starts(["true", "yes", "on"]);
        let may_be_false = starts(["false", "no", "off"]);
        (may_be_true != may_be_false).then_some(may_be_true)
    }

    /// Whether it is a boolean that is switched on.
    pub fn is_on(&self) -> bool {
        self.is_boolean && self.value == "1"
    }
}

impl Variants {
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Variant> {
        self.0.iter().flat_map(|list| list.iter())
    }

    pub fn get(&self, name: &str) -> Option<&Variant> {
        self.iter().find(|variant| variant.name == name)
    }

    /// Adds a variant, in place of any that has its name.
    pub fn set(&mut self, variant: Variant) {
        let list = Rc::make_mut(self.0.get_or_insert_default());
        list.retain(|other| other.name != variant.name);
        list.push(variant);
    }

    /// Whether each of the wanted variants has the same value here.
    #[inline]
    pub fn meet(&self, wanted: &Variants) -> bool {
        let value_of = |name| self.get(name).map(|own| &own.value);
        wanted.is_empty() || (wanted.iter()).all(|one| value_of(&one.name) == Some(&one.value))
    }
}

impl Extend<Variant> for Variants {
    fn extend<I: IntoIterator<Item = Variant>>(&mut self, list: I) {
        list.into_iter().for_each(|variant| self.set(variant));
    }
}

impl FromIterator<Variant> for Variants {
    fn from_iter<I: IntoIterator<Item = Variant>>(list: I) -> Self {
        let mut variants = Variants::default();
        variants.extend(list);
        variants
    }
}

/// In JSON each name has its value, which is `true` or `false` for a boolean.
impl Serialize for Variants {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        for variant in self.iter() {
            if variant.is_boolean {
                map.serialize_entry(&variant.name, &variant.is_on())?;
            } else {
                map.serialize_entry(&variant.name, &variant.value)?;
            }
        }
        map.end()
    }
}

/// The form that [`Variant::parse`] reads.
impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.is_boolean, self.is_on()) {
            (true, true) => write!(f, "+{}", self.name),
            (true, false) => write!(f, "~{}", self.name),
            (false, _) => write!(f, "{}={}", self.name, self.value),
        }
    }
}

/// The variants with spaces between them.
impl fmt::Display for Variants {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let words: Vec<_> = self.iter().map(Variant::to_string).collect();
        f.write_str(&words.join(" "))
    }
}

/// Parts `NAME +debug cc=intel` into the name and the variants' words. A value may hold spaces.
pub(super) fn split_off(text: &str) -> (&str, Vec<&str>) {
    let mut words = Vec::new();
    let mut rest = text;
    for (space, _) in text.rmatch_indices(' ') {
        let word = &rest[space + 1..];
        if Variant::parse(word).is_some() {
            words.insert(0, word);
            rest = &rest[..space];
        }
    }
    (rest, words)
}
