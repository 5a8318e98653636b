//! Finds the modules that have put a tree on MODULEPATH, for a site at which its modules need them.

use std::path::PathBuf;

use crate::engine::Session;
use crate::env::{Entries, Owner, Value};

/// A tree that would not be on MODULEPATH without certain modules.
pub(super) struct OpenedTree {
    pub root: PathBuf,
    pub openers: Vec<Owner>,
}

impl Session<'_> {
    /// The trees whose modules need their openers.
    pub(super) fn trees_with_openers(&mut self) -> Vec<OpenedTree> {
        if !self.handling().is_some_and(|site| site.requires_opener) {
            return Vec::new();
        }
        let mut trees: Vec<OpenedTree> = Vec::new();
        let steps = self.ledger.ops(&self.context.modulepath_key);
        for (owner, op) in steps.filter(|(owner, _)| self.owned_by(*owner).is_some()) {
            for entry in op.entries().into_iter().flat_map(Entries::iter) {
                let root = Value::from(entry).as_path().to_owned();
                match trees.iter_mut().find(|tree| tree.root == root) {
                    Some(tree) => tree.openers.push(owner),
                    None => trees.push(OpenedTree {
                        root,
                        openers: vec![owner],
                    }),
                }
            }
        }
        trees.retain(|tree| !self.stays_without_openers(tree));
        trees
    }

    /// A tree stays if the site or the user has put it on MODULEPATH too.
    fn stays_without_openers(&mut self, tree: &OpenedTree) -> bool {
        let mark = self.ledger.mark();
        for opener in &tree.openers {
            self.ledger.withdraw(*opener);
        }
        let rest = self.modulepath().unwrap_or_default();
        self.ledger.roll_back(mark);
        std::env::split_paths(rest.as_path()).any(|root| root == tree.root)
    }
}
