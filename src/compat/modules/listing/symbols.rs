//! The aliases and the symbolic versions that some files of rules define.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;

use super::item::{sort_words, split};
use crate::catalog::{Catalog, Rules, is_hidden_by_name};
use crate::index::Hidden;
use crate::modulefile::{AliasKind, Hiding, ModuleFile, Rule, Standing};
use crate::name::ModuleId;

/// Other names for modules, each with the name that it stands for.
#[derive(Clone, Default)]
pub struct OtherNames {
    pub aliases: BTreeMap<String, String>,
    /// `gcc/default` is one of these too.
    pub symbols: BTreeMap<String, String>,
    /// The modules that the rules define, with their files.
    pub virtual_files: BTreeMap<String, PathBuf>,
    /// Some rule hides, forbids or tags modules.
    pub has_verdicts: bool,
}

impl OtherNames {
    /// The names that the site's and the user's own files of rules define.
    pub fn outside_trees(catalog: &Catalog) -> Self {
        let mut names = OtherNames::default();
        names.add(catalog, &catalog.global_rules());
        names
    }

    /// The names that a tree's rules define.
    pub fn in_tree(catalog: &Catalog, places: &[Rc<Rules>]) -> Self {
        let global = catalog.global_rules();
        let mut names = OtherNames::default();
        for rules in places.iter().filter(|rules| !Rc::ptr_eq(rules, &global)) {
            if let Err(fault) = rules.check() {
                catalog.warn(fault);
            }
            names.add(catalog, rules);
        }
        names
    }

    /// Takes in those of the other names that are not defined here.
    pub fn extend(&mut self, other: &OtherNames) {
        let pairs = [
            (&mut self.aliases, &other.aliases),
            (&mut self.symbols, &other.symbols),
        ];
        for (own, others) in pairs {
            for (name, target) in others {
                own.entry(name.clone()).or_insert_with(|| target.clone());
            }
        }
        self.has_verdicts |= other.has_verdicts;
    }

    /// Follows a symbolic version to a name that is not one.
    pub fn behind_symbols<'a>(&'a self, name: &'a str) -> &'a str {
        self.chain(name).last().unwrap_or(name)
    }

    /// For each name, the last parts of the symbolic versions that lead to it or through it.
    pub fn symbols_by_target(
        &self,
        catalog: &Catalog,
        hidden: Hidden,
    ) -> BTreeMap<String, Vec<String>> {
        let mut by_target: BTreeMap<String, Vec<String>> = BTreeMap::new();
        for name in self.symbols.keys() {
            let is_left_out = match self.hiding(catalog, name) {
                Some(Hiding::Hard) => true,
                Some(Hiding::Plain) => hidden == Hidden::Omit,
                Some(Hiding::Soft) | None => false,
            };
            if is_left_out {
                continue;
            }
            let (directory, word) = split(name);
            for target in self.names_behind(name) {
                // A module is the default only of its own directory.
                if word != "default" || split(target).0 == directory {
                    let words = by_target.entry(target.to_owned()).or_default();
                    words.push(word.to_owned());
                }
            }
        }
        by_target.values_mut().for_each(sort_words);
        by_target
    }

    /// The names that a name leads through, by way of aliases, symbols and marked defaults.
    fn names_behind<'a>(&'a self, start: &'a str) -> Vec<&'a str> {
        let mut names = Vec::new();
        let mut name = start;
        while let Some(next) = (self.symbols.get(name))
            .or_else(|| self.aliases.get(name))
            .or_else(|| self.symbols.get(&format!("{name}/default")))
        {
            if next == start || names.contains(&next.as_str()) {
                break;
            }
            names.push(next.as_str());
            name = next;
        }
        names
    }

    /// How well an alias or a symbolic version is hidden.
    pub fn hiding(&self, catalog: &Catalog, name: &str) -> Option<Hiding> {
        self.standing(catalog, name).hiding
    }

    /// What the rules make of such a name.
    pub fn standing(&self, catalog: &Catalog, name: &str) -> Standing {
        if !self.has_verdicts {
            return Standing {
                hiding: is_hidden_by_name(name).then_some(Hiding::Plain),
                ..Standing::default()
            };
        }
        catalog.standing(&ModuleFile::new(ModuleId::from_full(name), PathBuf::new()))
    }

    /// The names that a symbolic version leads through. A circle is cut off.
    fn chain<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        let next = |name: &&str| self.symbols.get(*name).map(String::as_str);
        std::iter::successors(Some(name), next).take(self.symbols.len() + 1)
    }

    /// A stronger file comes first. Within one, a symbol keeps its first meaning, and an alias its
    /// last.
    fn add(&mut self, catalog: &Catalog, rules: &Rules) {
        let strongest_first = catalog.settings().dialect.markers;
        let mut files: Vec<_> = rules.files.iter().collect();
        files.sort_by_key(|file| strongest_first.iter().position(|it| *it == file.marker));
        for file in files {
            let mut aliases = BTreeMap::new();
            for rule in file.rules.all().rev() {
                match rule {
                    Rule::Default { directory, target } => {
                        self.add_symbol(format!("{directory}/default"), target);
                    }
                    Rule::Alias {
                        name, target, kind, ..
                    } => match kind {
                        AliasKind::Version => self.add_symbol(name.clone(), target.path()),
                        AliasKind::Name => drop(aliases.insert(name.clone(), target.to_string())),
                    },
                    Rule::Virtual { name, file } => {
                        self.virtual_files.insert(name.clone(), file.clone());
                    }
                    Rule::Judge { .. } => self.has_verdicts = true,
                }
            }
            for (name, target) in aliases {
                self.aliases.entry(name).or_insert(target);
            }
        }
    }

    fn add_symbol(&mut self, name: String, target: &str) {
        self.symbols
            .entry(name)
            .or_insert_with(|| target.to_owned());
    }
}
