//! Picks the modules, aliases, directories and symbolic versions that a pattern asks for.

use std::collections::{BTreeMap, BTreeSet};

use super::contents::Contents;
use super::item::split;
use super::member::Member;
use super::pattern::Pattern;
use super::request::Versions;
use crate::index::Hidden;
use crate::modulefile::Hiding;
use crate::name::directories_above;

/// How a listing picks, whatever its patterns are.
#[derive(Clone, Copy)]
pub struct Selector {
    pub hidden: Hidden,
    pub versions: Versions,
    /// Whether names that lie deeper than the pattern are listed, or only their directories.
    pub is_in_depth: bool,
    /// Whether a symbolic version is listed by itself, in place of the module that it stands for.
    pub lists_symbols: bool,
    /// Whether a directory with no marked default has its last member as one.
    pub has_implicit_defaults: bool,
}

/// What has been picked from one section.
#[derive(Default)]
pub struct Selection {
    /// Positions in the section's members.
    pub members: BTreeSet<usize>,
    pub directories: BTreeSet<String>,
    pub symbols: BTreeSet<String>,
}

impl Selector {
    /// Adds what one pattern asks for. `is_wanted` has the last word on each member that matches.
    pub fn pick(
        self,
        contents: &Contents,
        pattern: &Pattern,
        is_wanted: &mut dyn FnMut(usize) -> bool,
        selection: &mut Selection,
    ) {
        let members = &contents.members;
        let visible = (0..members.len()).filter(|at| self.is_visible(&members[*at], pattern));
        let visible: Vec<usize> = visible.collect();
        let matching = visible
            .iter()
            .filter(|at| pattern.matches(&members[**at].name));
        let mut found: Vec<usize> = matching.copied().collect();

        for (symbol, target) in self.matching_symbols(contents, pattern, &visible) {
            let targets = self.targets(contents, pattern, &symbol, &target);
            if !self.lists_symbols {
                found.extend(targets);
            } else if !targets.is_empty() && self.versions == Versions::All {
                selection.symbols.insert(symbol);
            }
        }
        found.sort_unstable();
        found.dedup();
        found.retain(|at| is_wanted(*at));

        let directories = found
            .iter()
            .flat_map(|at| directories_above(&members[*at].name));
        let is_listed = |directory: &&str| {
            let has_place = if self.is_in_depth {
                self.versions == Versions::All && contents.symbols.contains_key(*directory)
            } else {
                depth(directory) == pattern.depth()
            };
            has_place && pattern.matches(directory)
        };
        let directories = directories.filter(is_listed).map(String::from);
        selection.directories.extend(directories);

        if self.versions != Versions::All {
            found = self.one_of_each_directory(contents, &found);
        }
        if !self.is_in_depth {
            found.retain(|at| depth(&members[*at].name) <= pattern.depth());
            selection
                .symbols
                .retain(|name| depth(name) <= pattern.depth());
        }
        selection.members.extend(found);
    }

    fn is_visible(self, member: &Member, pattern: &Pattern) -> bool {
        match member.standing.hiding {
            None => true,
            Some(Hiding::Hard) => false,
            Some(hiding) => self.hidden == Hidden::Include || pattern.reveals(&member.name, hiding),
        }
    }

    /// The symbolic versions that match, with their targets. Every directory has `default` and
    /// `latest`, but a pattern for versions finds those only by spelling them out.
    fn matching_symbols(
        self,
        contents: &Contents,
        pattern: &Pattern,
        visible: &[usize],
    ) -> BTreeMap<String, String> {
        let mut symbols = BTreeMap::new();
        let may_be_spelt = pattern.text.contains("default") || pattern.text.contains("latest");
        if self.has_implicit_defaults && (may_be_spelt || self.lists_symbols) {
            for (directory, last) in last_members(contents, visible) {
                for word in ["default", "latest"] {
                    let name = format!("{directory}/{word}");
                    let is_deeper = depth(&name) != pattern.depth() && pattern.matches(&name);
                    if pattern.spells(&name) || (self.lists_symbols && is_deeper) {
                        symbols.insert(name, last.to_owned());
                    }
                }
            }
        }
        for name in contents.names.symbols.keys() {
            if pattern.matches(name) {
                let target = contents.names.behind_symbols(name);
                symbols.insert(name.clone(), target.to_owned());
            }
        }
        symbols
    }

    /// The members that a symbolic version stands for. To spell it out shows even a hidden one.
    fn targets(
        self,
        contents: &Contents,
        pattern: &Pattern,
        symbol: &str,
        target: &str,
    ) -> Vec<usize> {
        // The target matches too, and is found by its own name.
        if !self.lists_symbols && pattern.matches(target) && !pattern.spells(symbol) {
            return Vec::new();
        }
        let is_target = |member: &Member| match member.name.strip_prefix(target) {
            Some("") => pattern.spells(symbol) || self.is_visible(member, pattern),
            Some(rest) => rest.starts_with('/') && self.is_visible(member, pattern),
            None => false,
        };
        let members = &contents.members;
        (0..members.len())
            .filter(|at| is_target(&members[*at]))
            .collect()
    }

    /// Keeps each directory's default or its latest member, and whatever is in no directory.
    fn one_of_each_directory(self, contents: &Contents, found: &[usize]) -> Vec<usize> {
        let name_of = |at: &usize| contents.members[*at].name.as_str();
        let found_names: BTreeSet<&str> = found.iter().map(name_of).collect();
        let all_names: BTreeSet<&str> = contents.members.iter().map(|it| &*it.name).collect();
        let last = last_members(contents, found);
        let is_kept = |at: &&usize| {
            let name = name_of(at);
            let (directory, _) = split(name);
            let is_last = last.get(directory).is_none_or(|last| *last == name);
            if self.versions == Versions::Latest || directory.is_empty() {
                return is_last;
            }
            match contents.names.symbols.get(&format!("{directory}/default")) {
                // A default that the pattern leaves out gives way to the last one that matches.
                Some(marked) if found_names.contains(&**marked) => marked == name,
                Some(marked) if !all_names.contains(&**marked) => false,
                _ => is_last && self.has_implicit_defaults,
            }
        };
        found.iter().filter(is_kept).copied().collect()
    }
}

/// For each directory, the last of the members and the directories that lie directly in it.
fn last_members<'a>(contents: &'a Contents, positions: &[usize]) -> BTreeMap<&'a str, &'a str> {
    let mut last = BTreeMap::new();
    for at in positions {
        let mut name = contents.members[*at].name.as_str();
        for directory in directories_above(name) {
            last.insert(directory, name);
            name = directory;
        }
    }
    last
}

fn depth(name: &str) -> usize {
    name.matches('/').count()
}
