//! `overview`: the names that can be loaded now, each with its number of versions.

use serde::Serialize;

use super::avail;
use super::context::Context;
use super::names::path_text;
use super::search::fresh::{by_name, with_index};
use super::search::patterns::Patterns;
use crate::index::{Depth, Hidden};

/// The names on MODULEPATH, tree by tree.
#[derive(Serialize)]
pub struct OverviewReport {
    pub names: Vec<NameCount>,
}

/// One name in one tree.
#[derive(Serialize)]
pub struct NameCount {
    pub name: String,
    pub versions: usize,
    pub tree: String,
}

/// Counts the versions of each name that matches.
pub fn overview(cx: &Context, patterns: &Patterns, hidden: Hidden) -> OverviewReport {
    with_index(cx, Depth::Names, |index| {
        let found = avail::find(index, patterns, hidden);
        let trees = found.chunk_by(|one, next| one.tree_index() == next.tree_index());
        let mut names = Vec::new();
        for versions in trees.flat_map(by_name) {
            names.push(NameCount {
                name: versions[0].name().to_owned(),
                versions: versions.len(),
                tree: path_text(index.tree(&versions[0])),
            });
        }
        OverviewReport { names }
    })
}
