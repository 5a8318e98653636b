//! Chooses among the files that several trees have under one full name.

use std::rc::Rc;

use super::rule_list::About;
use super::rules::virtual_files;
use super::{Catalog, Tree};
use crate::modulefile::{Hiding, ModuleFile};
use crate::solve::Universe;

impl Catalog {
    /// The module of exactly this name: the first tree's, or else a virtual one. A directory of the
    /// name in an earlier tree wins over a file, and a file that is hidden altogether does not count.
    pub(super) fn exact(&self, full_name: &str) -> Option<Rc<ModuleFile>> {
        let trees = self.trees_that_may_hold(full_name);
        for (position, tree) in trees.iter().enumerate() {
            let Some(file) = self.copy_in(tree, full_name) else {
                continue;
            };
            let (earlier, others) = trees.split_at(position);
            if earlier.iter().any(|tree| tree.has_directory(full_name)) {
                return None;
            }
            return Some(self.marked_copy(&file, others).unwrap_or(file));
        }
        let rules = self.rules_about(full_name);
        let mut files = virtual_files(&rules, About::Name(full_name)).into_iter();
        files.next().filter(|file| !self.is_hidden_altogether(file))
    }

    fn copy_in(&self, tree: &Tree, full_name: &str) -> Option<Rc<ModuleFile>> {
        let file = tree.probe(self, full_name)?;
        (!self.is_hidden_altogether(&file)).then_some(file)
    }

    fn is_hidden_altogether(&self, file: &ModuleFile) -> bool {
        self.hiding_by_rule(file) == Some(Hiding::Hard)
    }

    /// The first copy of a script that its own tree marks as the default. `trees` starts with the
    /// tree of `first`. No directory is listed unless there is a second copy.
    fn marked_copy(&self, first: &ModuleFile, trees: &[Rc<Tree>]) -> Option<Rc<ModuleFile>> {
        let id = &first.id;
        let has_plain_version = id.version().is_some_and(|version| !version.contains('/'));
        if trees.len() < 2 || !self.settings().dialect.marked_copy_wins || !has_plain_version {
            return None;
        }
        let copy_with_tree = |tree| Some((tree, self.copy_in(tree, id.full())?));
        let trees = trees.iter().map(Rc::as_ref);
        let copies: Vec<_> = trees.filter_map(copy_with_tree).collect();
        if copies.len() < 2 || self.manifest(first).is_some() {
            return None;
        }
        let is_marked =
            |tree: &Tree| tree.default_of(self, id.name()).as_deref() == Some(id.full());
        let (_, marked) = copies.into_iter().find(|(tree, _)| is_marked(tree))?;
        Some(marked)
    }
}
