//! `overview`: the names that can be loaded now, each with its number of versions.

use serde::Serialize;

use super::avail::{self, AvailRequest};
use super::context::Context;
use super::names::path_text;
use super::search::fresh::{by_name, with_index};
use crate::diagnostic::Result;
use crate::index::Depth;

/// The names on MODULEPATH, tree by tree.
#[derive(Serialize)]
pub struct OverviewReport {
    pub names: Vec<NameCount>,
    /// Whether any entry of MODULEPATH is a directory.
    #[serde(skip)]
    pub has_a_tree: bool,
}

/// One name in one tree.
#[derive(Serialize)]
pub struct NameCount {
    pub name: String,
    pub versions: usize,
    pub tree: String,
    #[serde(skip)]
    pub tree_index: usize,
}

/// Counts the versions of each name that matches.
pub fn overview(cx: &Context, request: &AvailRequest) -> Result<OverviewReport> {
    with_index(cx, Depth::Names, |index| {
        let found = avail::find(cx, index, request)?;
        let trees = found.chunk_by(|one, next| one.tree_index() == next.tree_index());
        let mut names = Vec::new();
        for versions in trees.flat_map(by_name) {
            names.push(NameCount {
                name: versions[0].name().to_owned(),
                versions: versions.len(),
                tree: path_text(index.tree(&versions[0])),
                tree_index: versions[0].tree_index(),
            });
        }
        let has_a_tree = index.has_a_tree();
        Ok(OverviewReport { names, has_a_tree })
    })
}
