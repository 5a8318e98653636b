//! `module --terse spider`: the versions of a name, or the routes to one version.

use std::collections::{BTreeMap, BTreeSet};

use super::description::Description;
use super::whole_site::{everything, name_of};
use crate::compat::lmod::listing::{Kind, Query};
use crate::diagnostic::Result;
use crate::index::{Depth, Entry, Hidden, Index, PackageNames, Refreshed};
use crate::name::canonical;
use crate::ops::context::Context;
use crate::ops::search::fresh::with_index;
use crate::ops::search::patterns::{Patterns, Syntax};
use crate::render::page::Render;

/// What one word gives.
enum Answer {
    Lines(Vec<String>),
    /// It is the full name of a module that has no route. Lmod then describes it.
    Direct(Box<Description>),
}

/// The listing. It is one empty line if nothing matches.
pub fn spider(cx: &Context, query: &Query) -> Result<Vec<Box<dyn Render>>> {
    let mut parts: Vec<Box<dyn Render>> = Vec::new();
    if query.words.is_empty() {
        let lines = everything(cx, query);
        if !lines.is_empty() {
            parts.push(Box::new(lines));
        }
    }
    let mut follows_description = false;
    for answer in answers(cx, query)? {
        let is_description = matches!(answer, Answer::Direct(_));
        let part: Box<dyn Render> = match answer {
            Answer::Lines(lines) if lines.is_empty() => continue,
            Answer::Lines(lines) => Box::new(lines),
            Answer::Direct(description) => description,
        };
        if follows_description {
            parts.push(Box::new(vec![String::new()]));
        }
        parts.push(part);
        follows_description = is_description;
    }
    if parts.is_empty() {
        parts.push(Box::new(vec![String::new()]));
    }
    Ok(parts)
}

/// The answer for each word.
fn answers(cx: &Context, query: &Query) -> Result<Vec<Answer>> {
    let mut searches = Vec::new();
    for word in query.words.chunks(1) {
        searches.push(Search {
            word: &word[0],
            patterns: query.patterns(cx, word)?,
            hidden: query.hidden(cx, Kind::Spider),
        });
    }
    if searches.is_empty() {
        return Ok(Vec::new());
    }
    with_index(cx, Depth::Everything, |index| {
        let answers = searches.iter().map(|search| search.answer(cx, index));
        answers.collect()
    })
}

struct Search<'a> {
    word: &'a str,
    patterns: Patterns,
    hidden: Hidden,
}

/// The modules and the extensions that a word may be about.
struct Candidates {
    /// The visible versions of each name. A name that has only hidden ones has none here.
    modules: BTreeMap<String, Vec<Entry>>,
    /// Those that a visible module provides, with their versions.
    packages: BTreeSet<String>,
}

impl Search<'_> {
    fn answer(&self, cx: &Context, index: &mut Index) -> Result<Answer> {
        let candidates = self.candidates(index);
        self.patterns.check()?;

        let exact = candidates.names_where(|text| text == self.word);
        let is_exact = !exact.is_empty() || candidates.modules.contains_key(self.word);
        // Lmod goes on to take even a name that was typed in full as a Lua pattern.
        let as_typed = Patterns::new(&[self.word.to_owned()], Syntax::Lua)?;
        let (names, key) = if is_exact {
            (exact, &as_typed)
        } else {
            let names = candidates.names_where(|text| self.patterns.matches(text));
            (names, &self.patterns)
        };

        let packages = self.narrowed(candidates.packages.iter().map(String::as_str), key);
        let package_names: BTreeSet<&str> = candidates
            .packages
            .iter()
            .map(|full| name_of(full))
            .collect();
        let mut lines = Vec::new();
        for name in names {
            let versions = candidates.modules.get(name).map_or(&[][..], Vec::as_slice);
            let modules = self.narrowed(versions.iter().map(Entry::full), key);
            let mut matches = modules.clone();
            if package_names.contains(name) {
                matches.extend(packages.iter().take(2));
            }
            match Vec::from_iter(matches)[..] {
                [only] if modules.is_empty() => lines.push(format!("{only} (E)")),
                [only] if only == self.word => return routes(cx, index, versions, only),
                [only] => lines.push(only.to_owned()),
                _ => lines.extend(all_versions(versions)),
            }
        }
        Ok(Answer::Lines(lines))
    }

    /// The full name that the word is, or else those that match the key.
    fn narrowed<'a>(
        &self,
        mut full_names: impl Iterator<Item = &'a str> + Clone,
        key: &Patterns,
    ) -> BTreeSet<&'a str> {
        match full_names.clone().find(|full| *full == self.word) {
            Some(named) => BTreeSet::from([named]),
            None => full_names
                .by_ref()
                .filter(|full| key.matches(full))
                .collect(),
        }
    }

    fn candidates(&self, index: &mut Index) -> Candidates {
        let mut providers = self.providers(index);
        let mut modules = self.modules(index);
        let is_stale = if providers.is_empty() && modules.is_empty() {
            index.refresh_all();
            true
        } else {
            index.refresh(&providers) == Refreshed::Changed
        };
        if is_stale {
            providers = self.providers(index);
            modules = self.modules(index);
        }
        let packages = providers.iter().flat_map(|entry| index.provides(entry));
        Candidates {
            modules,
            packages: packages.collect(),
        }
    }

    /// All versions of the names that have one that matches.
    fn modules(&self, index: &Index) -> BTreeMap<String, Vec<Entry>> {
        let mut matching = index.find(Hidden::Include, |full_name, _| {
            full_name.starts_with(self.word) || self.patterns.matches_module(full_name)
        });
        index.name_as_lmod_does(&mut matching);
        let names = matching.iter().map(|entry| entry.name().to_owned());
        let mut modules: BTreeMap<_, _> = names.map(|name| (name, Vec::new())).collect();

        let first_parts: BTreeSet<&str> =
            matching.iter().map(|entry| name_of(entry.full())).collect();
        let mut related = index.find(self.hidden, |full_name, _| {
            first_parts.contains(name_of(full_name))
        });
        related.retain(|entry| !entry.is_virtual());
        index.name_as_lmod_does(&mut related);
        for entry in related {
            if let Some(versions) = modules.get_mut(entry.name()) {
                versions.push(entry);
            }
        }
        modules
    }

    /// The modules that may provide an extension that matches. Only its name is quick to get at.
    fn providers(&self, index: &Index) -> Vec<Entry> {
        let start = name_of(self.word).to_lowercase();
        let is_part_of_a_name = self.patterns.syntax() == Syntax::Substring
            && start.contains(|letter: char| letter.is_alphabetic());
        index.find(self.hidden, |_, packages: PackageNames| {
            let mut names = packages.in_lower_case();
            names.any(|name| !is_part_of_a_name || name.contains(&start))
        })
    }
}

impl Candidates {
    /// The names of the modules and extensions whose name or full name passes the test.
    fn names_where(&self, test: impl Fn(&str) -> bool) -> BTreeSet<&str> {
        let modules = self.modules.values().flatten();
        let modules = modules.map(|entry| (entry.name(), entry.full()));
        let packages = self
            .packages
            .iter()
            .map(|full| (name_of(full), full.as_str()));
        let passing = modules
            .chain(packages)
            .filter(|(name, full)| test(name) || test(full));
        passing.map(|(name, _)| name).collect()
    }
}

/// Each route to any copy of a module, after an empty line.
fn routes(cx: &Context, index: &mut Index, versions: &[Entry], full_name: &str) -> Result<Answer> {
    let copies = || versions.iter().filter(|entry| entry.full() == full_name);
    let mut lines = BTreeSet::new();
    for copy in copies() {
        for route in index.whole_routes(copy) {
            let modules: Vec<&str> = route.iter().map(|module| module.full()).collect();
            lines.insert(modules.join("  "));
        }
    }
    if lines.is_empty()
        && let Some(first) = copies().min_by_key(|copy| index.path(copy))
    {
        let description = Description::of(cx, index, first)?;
        return Ok(Answer::Direct(Box::new(description)));
    }
    lines.insert(String::new());
    Ok(Answer::Lines(lines.into_iter().collect()))
}

/// Each version once, from the lowest to the highest.
fn all_versions(versions: &[Entry]) -> impl Iterator<Item = String> {
    let mut by_version = BTreeMap::new();
    for entry in versions {
        let key = canonical(entry.version().unwrap_or_default());
        by_version.entry(key).or_insert(entry.full().to_owned());
    }
    by_version.into_values()
}
