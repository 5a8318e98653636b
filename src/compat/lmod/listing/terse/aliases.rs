//! The aliases on MODULEPATH, in the two kinds that Lmod's terse `avail` tells apart.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::catalog::Rules;
use crate::index::Index;
use crate::modulefile::{AliasKind, Rule};
use crate::ops::context::Context;

/// Each alias with its target, as the rule has it.
type Targets = BTreeMap<String, String>;

/// For each full name, the words for its version, sorted.
pub type VersionWords<'a> = BTreeMap<&'a str, Vec<&'a str>>;

/// The aliases of all trees, and of the rules outside any tree.
#[derive(Default)]
pub struct Aliases {
    names: Targets,
    /// The words for versions that the rules outside any tree give.
    global_versions: Targets,
    /// Those that each tree's rules give.
    versions_by_tree: Vec<Targets>,
}

impl Aliases {
    /// Gathers the aliases. Of two definitions, the stronger counts.
    pub fn gather(cx: &Context, index: &Index) -> Self {
        let mut aliases = Aliases::default();
        for (number, tree) in cx.catalog().trees().iter().enumerate() {
            let outside = cx.catalog().rules_in(tree, &[]);
            let mut inside = index.rules(number);
            inside.retain(|rules| !outside.iter().any(|global| Rc::ptr_eq(global, rules)));

            let global_versions = aliases.add_names(cx, &outside);
            aliases.global_versions.extend(global_versions);
            let versions = aliases.add_names(cx, &inside);
            aliases.versions_by_tree.push(versions);
        }
        aliases
    }

    /// Keeps the aliases that are names, and gives those that are words for versions.
    fn add_names(&mut self, cx: &Context, places: &[Rc<Rules>]) -> Targets {
        let mut versions = Targets::new();
        for rules in places {
            if let Err(fault) = rules.check() {
                cx.catalog().warn(fault);
            }
            for (_, rule) in rules.iter() {
                let Rule::Alias {
                    name, target, kind, ..
                } = rule
                else {
                    continue;
                };
                let targets = match kind {
                    AliasKind::Name => &mut self.names,
                    AliasKind::Version => &mut versions,
                };
                targets.entry(name.clone()).or_insert(target.to_string());
            }
        }
        versions
    }

    /// The aliases that are names, sorted.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.names.keys().map(String::as_str)
    }

    /// The words for the versions in one tree. Those of the rules outside it displace its own.
    pub fn version_words(&self, tree_index: usize) -> VersionWords<'_> {
        let mut words = self.by_target(&self.versions_by_tree[tree_index]);
        words.extend(self.by_target(&self.global_versions));
        words
    }

    fn by_target<'a>(&'a self, versions: &'a Targets) -> VersionWords<'a> {
        let mut words = VersionWords::new();
        for (alias, target) in versions {
            words.entry(self.resolve(target)).or_default().push(alias);
        }
        words
    }

    /// What stands at the end of a chain of aliases. A word that is no alias stands for itself.
    pub fn resolve<'a>(&'a self, word: &'a str) -> &'a str {
        let mut followed = Vec::new();
        let mut name = word;
        while let Some(target) = self.target_of(name)
            && !followed.contains(&name)
        {
            followed.push(name);
            name = target;
        }
        name
    }

    fn target_of(&self, name: &str) -> Option<&String> {
        let mut places = [&self.names, &self.global_versions]
            .into_iter()
            .chain(&self.versions_by_tree);
        places.find_map(|targets| targets.get(name))
    }

    /// An alias as a terse listing has it.
    pub fn line(&self, alias: &str) -> String {
        format!("{alias}(@{})", self.resolve(alias))
    }
}
