//! The marks that follow a name in a listing, and the key that explains those that were used.

use std::collections::{BTreeMap, BTreeSet};

use super::elements::Elements;
use super::item::{Item, Kind, sort_words};
use crate::compat::modules::settings::known;
use crate::config::Settings;

/// Writes entries with their marks, and remembers which marks those were.
pub struct Marks<'a> {
    /// For each tag that has one, its short form. An empty one leaves the tag out.
    abbreviations: BTreeMap<&'a str, &'a str>,
    shows_symbols: bool,
    shows_tags: bool,
    /// The lines of the key, each after a number that gives its place.
    used: BTreeSet<(u8, String)>,
}

impl<'a> Marks<'a> {
    /// Marks for a listing with these elements.
    pub fn new(elements: &Elements, settings: &'a Settings) -> Self {
        let option = known::named("tag_abbrev").expect("the table has it");
        let list = match settings.older.get(option.variable) {
            Some(_) => settings.older.text(option.variable).unwrap_or_default(),
            None => option.default,
        };
        Marks {
            abbreviations: list
                .split(':')
                .filter_map(|it| it.split_once('='))
                .collect(),
            shows_symbols: elements.has("sym") && !elements.has("indesym"),
            shows_tags: elements.has("tag"),
            used: BTreeSet::new(),
        }
    }

    /// An entry, such as `gcc/12{+lto}(default) <L>`.
    pub fn cell(&mut self, item: &Item) -> String {
        let mut cell = quoted_name(item);
        if item.kind == Kind::Directory {
            cell.push('/');
        }
        cell.push_str(&item.label);
        self.explain_variants(&item.label);
        if self.shows_symbols {
            cell.push_str(&self.symbols(item));
        }
        if self.shows_tags && !item.tags.is_empty() {
            cell.push_str(&self.tags(item));
        }
        cell
    }

    /// The explanations of the marks that have been written.
    pub fn key(&self) -> Vec<String> {
        self.used.iter().map(|(_, text)| text.clone()).collect()
    }

    fn symbols(&mut self, item: &Item) -> String {
        let mut symbols = item.symbols.clone();
        if !symbols.is_empty() {
            self.explain(4, "(symbolic-version)");
        }
        if matches!(item.kind, Kind::Alias(_)) {
            symbols.push("@".into());
            self.explain(3, "(@)=module-alias");
        }
        if symbols.is_empty() {
            return String::new();
        }
        format!("({})", symbols.join(":"))
    }

    fn tags(&mut self, item: &Item) -> String {
        let mut words = Vec::new();
        for tag in &item.tags {
            match self.abbreviations.get(tag.as_str()).copied() {
                Some("") => {}
                Some(short) => {
                    self.explain(6, &format!("<{short}>={tag}"));
                    words.push(short.to_owned());
                }
                None => words.push(tag.clone()),
            }
        }
        if words.is_empty() {
            return String::new();
        }
        self.explain(5, "<module-tag>");
        sort_words(&mut words);
        format!(" <{}>", words.join(":"))
    }

    fn explain_variants(&mut self, label: &str) {
        for word in label.split(['{', ':', '}']).filter(|word| !word.is_empty()) {
            if word.starts_with('+') {
                self.explain(0, "{+variant}={variant=on}");
            } else if word.starts_with('-') {
                self.explain(1, "{-variant}={variant=off}");
            }
            self.explain(2, "{variant=value}");
        }
    }

    fn explain(&mut self, place: u8, text: &str) {
        self.used.insert((place, text.to_owned()));
    }
}

/// An entry's name, in quotes if it holds a blank.
pub fn quoted_name(item: &Item) -> String {
    if item.name.contains(' ') {
        return format!("'{}'", item.name);
    }
    item.name.clone()
}
