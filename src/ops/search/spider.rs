//! `spider`: finds modules by name, also those that lie behind others in a hierarchy.

use std::collections::BTreeSet;

use serde::Serialize;

use super::found::{Detail, FoundModule, SearchRequest, describe};
use super::fresh::{Shown, find_fresh, with_index};
use super::patterns::{Patterns, Syntax};
use crate::diagnostic::{Result, nearest};
use crate::index::{Depth, Entry, Hidden, Index};
use crate::ops::context::Context;
use crate::ops::error::Error;

/// What `spider` has found.
#[derive(Serialize)]
pub struct SpiderReport {
    /// The modules whose names match. Those of a name that was typed in full come first.
    pub modules: Vec<FoundModule>,
    /// Other modules, which provide a package that matches.
    pub providers: Vec<FoundModule>,
    /// The patterns that found them. An alias has given way to its target.
    #[serde(skip)]
    pub patterns: Patterns,
}

/// Searches the names of all modules, and of the packages that they provide.
pub fn spider(cx: &Context, mut request: SearchRequest) -> Result<SpiderReport> {
    with_index(cx, Depth::Everything, |index| {
        let mut found = find(cx, index, &request);
        if found.is_empty()
            && let Some(target) = alias_target(cx, &request.patterns)
        {
            request.patterns = Patterns::new(&[target], request.patterns.syntax())?;
            found = find(cx, index, &request);
        }
        let patterns = request.patterns;
        patterns.check()?;
        if found.is_empty() && !patterns.is_empty() {
            return Err(nothing_found(index, &patterns, request.hidden).into());
        }

        let (mut modules, providers): (Vec<_>, Vec<_>) = found
            .into_iter()
            .partition(|entry| patterns.matches_module(entry.full()));
        put_exact_matches_first(&mut modules, &patterns);
        Ok(SpiderReport {
            modules: describe(index, &modules, request.detail),
            providers: describe(index, &providers, request.detail),
            patterns,
        })
    })
}

fn find(cx: &Context, index: &mut Index, request: &SearchRequest) -> Vec<Entry> {
    let patterns = &request.patterns;
    let shown = match request.detail {
        Detail::Names if patterns.is_empty() => Shown::NamesOnly,
        Detail::Summary if patterns.is_empty() => Shown::HighestOfEachName,
        _ => Shown::All,
    };
    find_fresh(cx, index, shown, |index| {
        let mut candidates = index.find(request.hidden, |full_name, packages| {
            patterns.matches_module(full_name) || patterns.may_match_packages(packages)
        });
        candidates.retain(|entry| {
            patterns.matches_module(entry.full()) || provides_a_match(index, entry, patterns)
        });
        candidates
    })
}

fn provides_a_match(index: &Index, entry: &Entry, patterns: &Patterns) -> bool {
    let packages = index.details(entry).provides;
    packages
        .iter()
        .any(|package| patterns.matches_package(package))
}

/// The module that a single pattern would load, as it does if it is an alias.
fn alias_target(cx: &Context, patterns: &Patterns) -> Option<String> {
    let [word] = patterns.typed() else {
        return None;
    };
    let file = cx.catalog().best(&word.parse().ok()?).ok()?;
    Some(file.id.to_string())
}

/// One version that is named in full is the whole answer. A name that is typed in full leads it.
fn put_exact_matches_first(modules: &mut Vec<Entry>, patterns: &Patterns) {
    let is_named_version =
        |entry: &Entry| entry.version().is_some() && patterns.is_exactly(entry.full());
    if patterns.typed().len() == 1 && modules.iter().any(is_named_version) {
        modules.retain(|entry| patterns.is_exactly(entry.full()));
    }
    modules.sort_by_key(|entry| !patterns.is_exactly(entry.name()));
}

fn nothing_found(index: &Index, patterns: &Patterns, hidden: Hidden) -> Error {
    let everything = index.find(hidden, |_, _| true);
    let names = everything
        .iter()
        .flat_map(|entry| [entry.name(), entry.full()]);
    Error::NoModuleMatches {
        nearest: nearest(&patterns.typed()[0], names).map(String::from),
        patterns: patterns.typed().to_vec(),
    }
}

/// The packages that the visible modules provide, sorted, each with its version.
pub fn all_packages(cx: &Context, hidden: Hidden) -> BTreeSet<String> {
    with_index(cx, Depth::Everything, |index| {
        let providers = index.find(hidden, |_, packages| !packages.is_empty());
        let packages = providers.iter().flat_map(|entry| index.provides(entry));
        packages.collect()
    })
}

impl SpiderReport {
    /// The one word that was searched for, unless there were several or it was an expression.
    pub fn plain_word(&self) -> Option<&str> {
        match (self.patterns.typed(), self.patterns.syntax()) {
            ([word], Syntax::Substring) => Some(word),
            _ => None,
        }
    }
}
