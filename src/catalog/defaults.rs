//! Decides which of the defaults that are given for a directory counts.

use std::rc::Rc;

use super::rules::RuleFile;
use super::{Catalog, Tree};
use crate::config::Marker;
use crate::name::leads;

impl Catalog {
    /// The full name, or its leading part, that is marked as the default of a directory in a tree.
    pub(super) fn marked_default(&self, tree: &Tree, directory: &str) -> Option<String> {
        let global = || self.existing_default(self.global_rules().files.iter(), directory);
        let in_trees = || self.default_in_trees(tree, directory);
        if self.settings().dialect.global_defaults_win {
            global().or_else(in_trees)
        } else {
            in_trees().or_else(global)
        }
    }

    /// The default that a directory's own marker gives, followed through any aliases. The tree need
    /// not be on MODULEPATH.
    pub fn own_default(&self, tree: &Rc<Tree>, directory: &str) -> Option<String> {
        let target = tree.default_of(self, directory)?;
        Some(self.with_tree_first(tree, || self.behind_aliases(&target)))
    }

    /// A marker in the directory itself wins over a rule above it in any tree.
    fn default_in_trees(&self, tree: &Tree, directory: &str) -> Option<String> {
        if let Some(target) = tree.default_of(self, directory) {
            return Some(self.behind_aliases(&target));
        }
        let mut above = self.rules_about(directory);
        above.retain(|rules| !Rc::ptr_eq(rules, &self.global_rules()));
        let counts = |file: &&RuleFile| {
            let is_at_top = file.path.parent() == file.root.as_deref();
            let is_script = file.marker != Marker::YamlRules;
            !(is_at_top && is_script) || self.settings().dialect.top_scripts_give_defaults
        };
        let files = above.iter().flat_map(|rules| &rules.files);
        self.existing_default(files.filter(counts), directory)
    }

    /// Rules that stand outside a directory speak of many trees, and may give a default for each.
    /// So among them, the first default that exists counts.
    pub(super) fn existing_default<'a>(
        &self,
        files: impl Iterator<Item = &'a RuleFile>,
        directory: &str,
    ) -> Option<String> {
        for file in files {
            for target in file.defaults_of(directory) {
                let target = self.behind_aliases(target);
                if self.has_version(directory, &target) {
                    return Some(target);
                }
            }
        }
        None
    }

    fn has_version(&self, directory: &str, target: &str) -> bool {
        self.trees().iter().any(|tree| {
            let files = tree.files_below(self, directory);
            files.iter().any(|file| leads(target, file.id.full()))
        })
    }

    fn behind_aliases(&self, target: &str) -> String {
        if let Ok(request) = target.parse()
            && let Ok(followed) = self.follow_aliases(&request)
        {
            return followed.path().to_owned();
        }
        target.to_owned()
    }
}
