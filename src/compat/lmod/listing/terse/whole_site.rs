//! The terse list of all modules and extensions, which `spider` and `keyword` print.

use std::collections::BTreeMap;

use super::decorations::Decorations;
use crate::compat::lmod::listing::{Kind, Query};
use crate::diagnostic::Result;
use crate::index::{Depth, Entry, Hidden, Index, Refreshed};
use crate::name::canonical;
use crate::ops::context::Context;
use crate::ops::search::fresh::with_index;
use crate::ops::search::patterns::Patterns;

/// The lines of `spider` with no word.
pub fn everything(cx: &Context, query: &Query) -> Vec<String> {
    with_index(cx, Depth::Everything, |index| {
        let entries = index.find(query.hidden(cx, Kind::Spider), |_, _| true);
        lines(cx, index, entries)
    })
}

/// The lines of `keyword`. Lmod lists every extension, whether or not it matches.
pub fn keyword(cx: &Context, query: &Query) -> Result<Vec<String>> {
    let patterns = query.patterns(cx, &query.words)?;
    let hidden = query.hidden(cx, Kind::Spider);
    with_index(cx, Depth::Everything, |index| {
        let find = |index: &Index| {
            let mut entries = index.find(hidden, |_, _| true);
            entries.retain(|entry| mentions(index, entry, &patterns));
            entries
        };
        let mut entries = find(index);
        if entries.is_empty() {
            index.refresh_all();
            entries = find(index);
        } else if index.refresh(&entries) == Refreshed::Changed {
            entries = find(index);
        }
        patterns.check()?;
        Ok(lines(cx, index, entries))
    })
}

/// Lmod searches a module's name without its version, and its `whatis` in lower case.
fn mentions(index: &Index, entry: &Entry, patterns: &Patterns) -> bool {
    if patterns.matches(entry.name()) {
        return true;
    }
    let details = index.details(entry);
    let mut properties = details.properties.iter();
    patterns.matches(&details.whatis.join("\n").to_lowercase())
        || patterns.matches(&details.help)
        || properties.any(|(_, value)| patterns.matches(value))
}

/// The entries and all extensions, each name before its versions, in the order of Lmod's keys.
/// Lmod's searches do not see virtual modules.
fn lines(cx: &Context, index: &Index, mut entries: Vec<Entry>) -> Vec<String> {
    entries.retain(|entry| !entry.is_virtual());
    index.name_as_lmod_does(&mut entries);
    let decorations = Decorations::of(cx);
    let mut lines = BTreeMap::new();
    for entry in entries {
        let name = entry.name();
        let line = decorations.line(entry.full(), entry.standing());
        let key = match entry.version() {
            Some(version) => {
                lines.insert(name.to_owned(), format!("{name}/"));
                format!("{name}/{}", canonical(version))
            }
            None => name.to_owned(),
        };
        lines.insert(key, line);
    }
    for provider in index.find(Hidden::Include, |_, packages| !packages.is_empty()) {
        for package in index.provides(&provider) {
            let name = name_of(&package);
            if !lines.contains_key(name) {
                lines.insert(name.to_owned(), format!("{name}/"));
            }
            lines.entry(package).or_insert_with_key(String::clone);
        }
    }
    lines.into_values().collect()
}

/// An extension's name, without its version.
pub fn name_of(package: &str) -> &str {
    package.split_once('/').map_or(package, |(name, _)| name)
}
