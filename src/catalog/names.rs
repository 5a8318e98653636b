//! Questions about many names at once, which listings, completion and hints ask.

use std::rc::Rc;

use foldhash::HashSet;

use super::rank::Ranking;
use super::rule_list::About;
use super::rules::{each_rule, virtual_files};
use super::{Catalog, Recorder, Rules, Tree, without_extension};
use crate::lang::is_modulefile;
use crate::modulefile::{ModuleFile, Rule, Subject};
use crate::name::{Request, top_directory};

/// The names that rules might hide or choose a default for. A listing of thousands of modules
/// needs to ask the catalog only about these.
pub enum NamesWithRules {
    /// A pattern or a hook could apply to any name.
    All,
    /// The names that have one of these as their first part.
    Under(HashSet<String>),
}

impl NamesWithRules {
    /// Whether a rule might apply to the module.
    pub fn contains(&self, full_name: &str) -> bool {
        match self {
            Self::All => true,
            Self::Under(parts) => !parts.is_empty() && parts.contains(top_directory(full_name)),
        }
    }

    /// Adds every name that has the same first part as this one.
    pub fn add(&mut self, name: &str) {
        if let Self::Under(parts) = self {
            parts.insert(top_directory(name).to_owned());
        }
    }

    fn add_rule(&mut self, rule: &Rule) {
        match rule {
            Rule::Default { directory, .. } => self.add(directory),
            Rule::Virtual { name, .. } | Rule::Alias { name, .. } => self.add(name),
            Rule::Judge { subject, .. } => self.add_subject(subject),
        }
    }

    fn add_subject(&mut self, subject: &Subject) {
        match subject {
            Subject::Modules(request) => {
                self.add(request.path());
                // A file may have `@` in its name.
                self.add(request.text());
            }
            // Any part of the path could be the first one under a tree's root.
            Subject::File(path) => {
                for part in path.iter().filter_map(|part| part.to_str()) {
                    self.add(without_extension(part));
                }
            }
            Subject::Pattern(_) => *self = Self::All,
        }
    }
}

impl Catalog {
    /// The file that the name alone would load.
    pub fn default_file(&self, name: &str) -> Option<Rc<ModuleFile>> {
        if self.settings().dialect.naming.tree_by_tree {
            let best = self.best_by_tree(name).map_err(|error| self.warn(error));
            return best.ok()?.filter(|file| file.id.name() == name);
        }
        let ranked = match self.ranked(name, Ranking::DefaultFirst) {
            Ok(ranked) => ranked,
            Err(error) => {
                self.warn(error);
                return None;
            }
        };
        let mut of_this_name = ranked.into_iter().filter(|file| file.id.name() == name);
        of_this_name.find(|file| is_modulefile(file))
    }

    /// The visible modules below a directory, starting with the highest version.
    pub fn versions(&self, directory: &str) -> Vec<Rc<ModuleFile>> {
        let ranked = self.ranked(directory, Ranking::HighestFirst);
        let mut files = ranked.unwrap_or_default();
        files.retain(|file| self.hiding(file).is_none() && is_modulefile(file));
        files
    }

    /// The visible names on MODULEPATH, as far as their first slash. A name may come up twice.
    pub fn first_parts(&self) -> Vec<String> {
        let mut names = Vec::new();
        for tree in self.trees().iter() {
            let Some(root) = tree.listing(self, "") else {
                continue;
            };
            names.extend_from_slice(&root.subdirectories);
            names.extend(root.files.iter().map(|file| file.stem.clone()));
            for (_, rule) in tree.rules(self, "").iter() {
                if let Rule::Alias { name, .. } = rule {
                    names.push(top_directory(name).to_owned());
                }
            }
        }
        names.retain(|name| !name.starts_with('.'));
        names
    }

    /// The rules in some of a tree's directories. The global rules count as the first tree's.
    pub fn rules_in(&self, tree: &Rc<Tree>, directories: &[&str]) -> Vec<Rc<Rules>> {
        let mut places = Vec::new();
        let trees = self.trees();
        if trees.first().is_some_and(|first| Rc::ptr_eq(first, tree)) {
            places.push(self.global_rules());
        }
        for directory in directories {
            // Listing a name's directory brings its `.version` in. A root has no use for one.
            if directory.is_empty() || tree.listing(self, directory).is_some() {
                places.push(tree.rules(self, directory));
            }
        }
        places
    }

    /// The names to which some rules, or the site's hooks, might apply.
    pub fn names_in_rules(&self, places: &[Rc<Rules>]) -> NamesWithRules {
        if self.has_visibility_hook() {
            return NamesWithRules::All;
        }
        let mut names = NamesWithRules::Under(HashSet::default());
        for (_, rule) in each_rule(places) {
            names.add_rule(rule);
        }
        names
    }

    fn has_visibility_hook(&self) -> bool {
        let Some(site) = self.languages().site_package() else {
            return false;
        };
        let hooks = site.hooks(&mut Recorder::without_lookups(self));
        hooks.is_ok_and(|hooks| hooks.iter().any(|hook| hook == "isVisibleHook"))
    }

    /// The virtual modules that some rules define.
    pub fn virtual_modules(&self, places: &[Rc<Rules>]) -> Vec<Rc<ModuleFile>> {
        virtual_files(places, About::Below(""))
    }

    /// Each alias that some rules define, with its target, sorted by name.
    pub fn aliases_in(&self, places: &[Rc<Rules>]) -> Vec<(String, Request)> {
        for rules in places {
            self.warn_of_fault(rules);
        }
        let mut aliases = Vec::new();
        for (_, rule) in each_rule(places) {
            if let Rule::Alias { name, target, .. } = rule {
                aliases.push((name.clone(), target.clone()));
            }
        }
        // The sort is stable, so of two definitions the stronger stays.
        aliases.sort_by(|(one, _), (other, _)| one.cmp(other));
        aliases.dedup_by(|(one, _), (other, _)| one == other);
        aliases
    }
}
