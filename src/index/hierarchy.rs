//! Adds to an index the trees that its modules open, each with the variables set on the way to it.

use std::rc::Rc;

use super::tree_index::TreeIndex;
use super::update::{Edits, TREE_LIMIT};
use super::{FileId, Index};
use crate::env::{Environment, Value};

impl Index<'_> {
    /// Adds the trees that the stored indexes know to lie behind others. No modulefile is read.
    pub fn add_known_routes(&mut self) {
        let mut number = 0;
        while number < self.trees.len().min(TREE_LIMIT) {
            self.add_opened_trees(number);
            number += 1;
        }
    }

    /// Adds the trees that the modules of one tree open, and notes those modules as their openers.
    pub(super) fn add_opened_trees(&mut self, number: usize) {
        let mut openings = Vec::new();
        for (position, file) in self.trees[number].files() {
            if let Some(opening) = &file.opening {
                openings.push((position, opening.trees.clone()));
            }
        }
        for (position, roots) in openings {
            let opener = FileId {
                tree: number,
                position,
            };
            for root in roots {
                let opened = self.find_or_open(&root.into(), opener);
                self.trees[opened].openers.push(opener);
            }
        }
    }

    /// The number of the tree at `root`. A new one gets the environment behind its first opener.
    fn find_or_open(&mut self, root: &Value, opener: FileId) -> usize {
        let tree = self.catalog.tree(root.as_path());
        let views = self.views.entry(Rc::as_ptr(&tree)).or_default();
        if let Some(&original) = views.first() {
            return original;
        }
        views.push(self.trees.len());
        let env = self.env_behind(opener);
        let opened = TreeIndex::open(
            self.catalog,
            tree,
            env,
            self.other_places,
            &mut self.allowance,
        );
        self.trees.push(opened);
        self.trees.len() - 1
    }

    /// The environment once a module, and those on the way to it, have set their variables.
    fn env_behind(&self, opener: FileId) -> Rc<Environment> {
        let tree = &self.trees[opener.tree];
        let mut env = tree.env.clone();
        if let Some(opening) = &tree.file(opener.position).opening {
            for (name, value) in &opening.variables {
                Rc::make_mut(&mut env).set(name, Some(value.into()));
            }
        }
        env
    }

    /// Two compilers may open one tree, in which an MPI then opens another that is named after the
    /// compiler. Such a tree gets one variant for each way in which it leads on.
    pub(super) fn share_openers_among_variants(&mut self, number: usize) {
        let is_on_modulepath = number < self.catalog.trees().len();
        if is_on_modulepath || self.trees[number].is_variant {
            return;
        }
        for opener in std::mem::take(&mut self.trees[number].openers) {
            let variant = self.variant_for(number, self.env_behind(opener));
            self.trees[variant].openers.push(opener);
        }
    }

    /// The number of the view of a tree that holds in an environment. It is added if need be.
    fn variant_for(&mut self, number: usize, env: Rc<Environment>) -> usize {
        let original = &self.trees[number];
        let tree = Rc::as_ptr(&original.tree);
        let holds = |view: &&usize| reads_the_same_in(&self.trees[**view], &env);
        if let Some(&known) = self.views[&tree].iter().find(holds) {
            return known;
        }
        // Only evaluating the files shows whether the variables that differ matter.
        let variant = self.trees.len();
        self.trees.push(original.variant(env));
        self.update_files(variant, Edits::InOpeners);
        if lead_on_alike(&self.trees[number], &self.trees[variant]) {
            self.trees.pop();
            return number;
        }
        self.views.entry(tree).or_default().push(variant);
        variant
    }
}

/// Whether every variable that a tree's files read has the same value in `env` as in the tree's.
fn reads_the_same_in(tree: &TreeIndex, env: &Environment) -> bool {
    let mut inputs = tree.files().flat_map(|(_, file)| &file.inputs);
    !inputs.any(|input| input.source.differs_between(&tree.env, env))
}

/// Whether, in two views of one tree, the same files fail and the same trees are opened.
fn lead_on_alike(one: &TreeIndex, other: &TreeIndex) -> bool {
    one.files()
        .zip(other.files())
        .all(|((_, one), (_, other))| {
            one.opening == other.opening && one.has_failed == other.has_failed
        })
}
