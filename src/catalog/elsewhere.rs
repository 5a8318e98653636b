//! Finds the aliases and virtual modules that one name's directory defines for another name.

use std::rc::Rc;

use super::rule_list::About;
use super::rules::each_rule_about;
use super::view::{AliasSearch, Definitions};
use super::{Catalog, Rules};
use crate::modulefile::Rule;

impl Catalog {
    /// From here on, looks for aliases in every name's directory. Returns true if that can change
    /// an answer, so that asking again is worthwhile.
    ///
    /// An alias may be defined in another name's directory. Those are too many to read for every
    /// load, so this is done only for a name that is otherwise missing.
    pub fn widen(&self) -> bool {
        if self.view.alias_search() == AliasSearch::Everywhere {
            return false;
        }
        self.view.set_alias_search(AliasSearch::Everywhere);
        let has_aliases = self.definitions().iter().any(|(name, places)| {
            let mut rules = each_rule_about(places, About::Name(name));
            rules.any(|(_, rule)| matches!(rule, Rule::Alias { .. }))
        });
        if has_aliases {
            self.view.forget_meanings();
        }
        has_aliases
    }

    /// The rules in any name's directory that define a name, once the search has been widened.
    pub(super) fn rules_from_elsewhere(&self, name: &str) -> Vec<Rc<Rules>> {
        if self.view.alias_search() != AliasSearch::Everywhere {
            return Vec::new();
        }
        self.definitions().get(name).cloned().unwrap_or_default()
    }

    fn definitions(&self) -> Rc<Definitions> {
        self.view.definitions(self.trees(), || {
            let mut definitions = Definitions::default();
            for rules in self.rules_of_every_name() {
                for (_, rule) in rules.iter() {
                    if let Rule::Alias { name, .. } | Rule::Virtual { name, .. } = rule {
                        let places = definitions.entry(name.clone()).or_default();
                        if places.last().is_none_or(|last| !Rc::ptr_eq(last, &rules)) {
                            places.push(rules.clone());
                        }
                    }
                }
            }
            definitions
        })
    }

    /// The rules in every directory just under the root of a tree. This lists all of those.
    fn rules_of_every_name(&self) -> Vec<Rc<Rules>> {
        let mut found = Vec::new();
        for tree in self.trees().iter() {
            let Some(root) = tree.listing(self, "") else {
                continue;
            };
            for name in &root.subdirectories {
                // One listing costs less than a look for each kind of rule file.
                if tree.listing(self, name).is_some() {
                    found.push(tree.rules(self, name));
                }
            }
        }
        found
    }
}
