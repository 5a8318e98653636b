//! Tells a difference that comes only from where two sites lie.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::error::Error;
use super::graph::Graph;
use crate::ops::names::path_text;

/// The directories that hold the old site, each with the one in its place in the new site.
pub struct Relocation {
    moves: Vec<(String, String)>,
    old_trees: Vec<String>,
}

impl Relocation {
    /// From `live/Core` to `next/Core`, all that lies in `live` has moved to `next`.
    pub fn new(old_roots: &[PathBuf], new_roots: &[PathBuf], old: &Graph) -> Self {
        let pairs = old_roots.iter().zip(new_roots);
        let moved = pairs.filter(|(old, new)| old != new);
        let trees = old.trees.iter().filter(|tree| !tree.modules.is_empty());
        Relocation {
            moves: moved.map(|(old, new)| tops(old, new)).collect(),
            old_trees: trees.map(|tree| path_text(&tree.root)).collect(),
        }
    }

    /// Whether two calls are the same, or differ only in naming their own sites.
    pub fn is_same(&self, old: &str, new: &str, old_file: &Path) -> bool {
        old == new
            || self.moves.iter().any(|(from, to)| {
                // Software that a file names outright has really moved, also if it lies beside the tree.
                old.replace(from, to) == new && (self.names_a_tree(old) || !holds(old_file, from))
            })
    }

    /// A warning if the new modules lead back into the old site, past a copy of their own.
    pub fn passed_over(&self, new: &Graph) -> Option<Error> {
        let is_read = |root: &Path| new.trees.iter().any(|tree| tree.root == root);
        let mut opened = new.trees.iter().filter(|tree| !tree.openers.is_empty());
        opened.find_map(|tree| {
            self.moves.iter().find_map(|(from, to)| {
                let copy = Path::new(to).join(tree.root.strip_prefix(from).ok()?);
                let opened = tree.root.clone();
                (copy.is_dir() && !is_read(&copy)).then_some(Error::OpensOldTree { opened, copy })
            })
        })
    }

    fn names_a_tree(&self, call: &str) -> bool {
        self.old_trees.iter().any(|root| call.contains(root))
    }
}

/// Two paths, without the parts that they both end in.
fn tops(mut old: &Path, mut new: &Path) -> (String, String) {
    while old.file_name() == new.file_name()
        && let (Some(above_old), Some(above_new)) = (old.parent(), new.parent())
        && above_old.parent().is_some()
        && above_new.parent().is_some()
    {
        (old, new) = (above_old, above_new);
    }
    (path_text(old), path_text(new))
}

fn holds(file: &Path, text: &str) -> bool {
    std::fs::read(file).is_ok_and(|source| source.contains_str(text))
}
