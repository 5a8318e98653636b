//! Finds modules in an index, and gives them as a listing has them: named, judged and in order.
//!
//! The index keeps no verdicts. Hiding and virtual modules come from the rules as they stand.

use std::borrow::Cow;
use std::rc::Rc;

use foldhash::HashSet;

use super::entry::Origin;
use super::tree_index::TreeIndex;
use super::{Entry, Index, PackageNames};
use crate::catalog::{NamesWithRules, Rules, is_hidden_by_name};
use crate::modulefile::{Hiding, Standing};
use crate::name::Request;
use crate::solve::Universe;

/// Whether a search gives hidden modules too.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hidden {
    Include,
    Omit,
}

impl Index<'_> {
    /// The modules that are `wanted`, tree by tree, then by name, and then by version.
    ///
    /// `wanted` is given a module's full name, and the names of the packages that it provides.
    pub fn find(&self, hidden: Hidden, wanted: impl Fn(&str, PackageNames) -> bool) -> Vec<Entry> {
        self.find_wanted(hidden, &wanted)
    }

    fn find_wanted(
        &self,
        hidden: Hidden,
        wanted: &dyn Fn(&str, PackageNames) -> bool,
    ) -> Vec<Entry> {
        let rules: Vec<_> = self.trees.iter().map(|tree| self.rules_of(tree)).collect();
        let with_rules = self.names_with_rules(&rules.concat());

        let mut found = Vec::new();
        for (number, rules) in rules.iter().enumerate() {
            let mut entries = self.entries_of_tree(number, rules, wanted);
            for entry in &mut entries {
                entry.is_ruled = with_rules.contains(entry.full());
            }
            self.apply_hiding(number, &mut entries);
            if hidden == Hidden::Omit {
                entries.retain(|entry| !entry.is_hidden());
            }
            self.sort(&mut entries);
            found.append(&mut entries);
        }
        found
    }

    /// The aliases that a tree's rules define, with their targets, sorted by name.
    pub fn aliases(&self, tree_index: usize) -> Vec<(String, Request)> {
        let rules = self.rules_of(&self.trees[tree_index]);
        self.catalog.aliases_in(&rules)
    }

    /// The rules that stand in a tree. Those outside any tree count as the first tree's.
    pub fn rules(&self, tree_index: usize) -> Vec<Rc<Rules>> {
        self.rules_of(&self.trees[tree_index])
    }

    /// Whether any entry of MODULEPATH is a directory that can be listed.
    pub fn has_a_tree(&self) -> bool {
        self.trees.iter().any(|tree| !tree.directories.is_empty())
    }

    /// The names of all the packages that modules provide, in lower case.
    pub fn packages(&self) -> HashSet<&str> {
        let mut packages = HashSet::default();
        for (_, file) in self.trees.iter().flat_map(TreeIndex::files) {
            packages.extend(PackageNames(&file.packages).in_lower_case());
        }
        packages
    }

    /// Sorts entries of one name from the lowest version to the highest.
    pub fn sort_versions(&self, versions: &mut [Entry]) {
        let order = self.catalog.order();
        versions.sort_by_cached_key(|entry| entry.version().map(|version| order.key(version)));
    }

    fn rules_of(&self, tree: &TreeIndex) -> Vec<Rc<Rules>> {
        self.catalog
            .rules_in(&tree.tree, &tree.marked_directories())
    }

    fn names_with_rules(&self, rules: &[Rc<Rules>]) -> NamesWithRules {
        let mut names = self.catalog.names_in_rules(rules);
        // A `default` link is no rule, but it too decides a default.
        for directory in self.trees.iter().flat_map(TreeIndex::marked_directories) {
            names.add(directory);
        }
        names
    }

    fn entries_of_tree(
        &self,
        number: usize,
        rules: &[Rc<Rules>],
        wanted: &dyn Fn(&str, PackageNames) -> bool,
    ) -> Vec<Entry> {
        let mut entries = Vec::new();
        for (position, file) in self.trees[number].files() {
            if file.is_module() && wanted(&file.full_name, PackageNames(&file.packages)) {
                let origin = Origin::InTree(position);
                entries.push(self.entry(number, file.full_name.clone(), origin));
            }
        }
        for file in self.catalog.virtual_modules(rules) {
            if wanted(file.id.full(), PackageNames::default()) {
                let origin = Origin::Virtual(file.path.as_path().into());
                entries.push(self.entry(number, file.id.to_string().into(), origin));
            }
        }
        entries
    }

    /// An entry to which no rule has been applied yet.
    pub(super) fn entry(&self, tree: usize, full_name: Cow<'static, str>, origin: Origin) -> Entry {
        Entry {
            name_len: self.trees[tree].name_len(self.catalog, &full_name),
            standing: Standing {
                hiding: is_hidden_by_name(&full_name).then_some(Hiding::Plain),
                ..Standing::default()
            },
            is_ruled: false,
            full_name,
            tree,
            origin,
        }
    }

    /// Marks the entries that rules hide or forbid, and removes those that they hide altogether.
    fn apply_hiding(&self, number: usize, entries: &mut Vec<Entry>) {
        let judge = |entry: &mut Entry| {
            if !entry.has_rules() {
                return true;
            }
            entry.standing = self.catalog.standing(&self.modulefile(entry));
            entry.standing.hiding != Some(Hiding::Hard)
        };
        let tree = &self.trees[number].tree;
        self.catalog
            .with_tree_first(tree, || entries.retain_mut(judge));
    }

    fn sort(&self, entries: &mut [Entry]) {
        entries.sort_by(Entry::compare_names);
        for versions in entries.chunk_by_mut(|one, other| one.name() == other.name()) {
            // The index keeps each directory's files in order, and the sort above is stable.
            if !lie_in_one_directory(versions) {
                self.sort_versions(versions);
            }
        }
    }
}

fn lie_in_one_directory(entries: &[Entry]) -> bool {
    let directory_of = |entry: &Entry| Some(entry.file_id()?.position.directory);
    let first = entries.first().and_then(directory_of);
    first.is_some() && entries.iter().all(|entry| directory_of(entry) == first)
}
