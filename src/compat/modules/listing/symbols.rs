//! The aliases and the symbolic versions that some files of rules define.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;

use super::item::{sort_words, split};
use crate::catalog::{Catalog, Rules, is_hidden_by_name};
use crate::modulefile::{AliasKind, Hiding, ModuleFile, Rule};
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
        names.add(&catalog.global_rules());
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
            names.add(rules);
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

    /// For each name, the last parts of the visible symbolic versions that lead to it.
    pub fn symbols_by_target(&self, catalog: &Catalog) -> BTreeMap<String, Vec<String>> {
        let mut by_target: BTreeMap<String, Vec<String>> = BTreeMap::new();
        for name in self.symbols.keys() {
            if self
                .hiding(catalog, name)
                .is_some_and(|it| it > Hiding::Soft)
            {
                continue;
            }
            let target = self.behind_symbols(name);
            let words = by_target.entry(target.to_owned()).or_default();
            words.push(split(name).1.to_owned());
        }
        by_target.values_mut().for_each(sort_words);
        by_target
    }

    /// How well an alias or a symbolic version is hidden.
    pub fn hiding(&self, catalog: &Catalog, name: &str) -> Option<Hiding> {
        if !self.has_verdicts {
            return is_hidden_by_name(name).then_some(Hiding::Plain);
        }
        catalog.hiding(&ModuleFile::new(ModuleId::from_full(name), PathBuf::new()))
    }

    /// The names that a symbolic version leads through. A circle is cut off.
    fn chain<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        let next = |name: &&str| self.symbols.get(*name).map(String::as_str);
        std::iter::successors(Some(name), next).take(self.symbols.len() + 1)
    }

    /// A stronger file comes first. Within one, a symbol keeps its first meaning, and an alias its
    /// last.
    fn add(&mut self, rules: &Rules) {
        for file in &rules.files {
            let mut aliases = BTreeMap::new();
            for rule in &file.rules {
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
