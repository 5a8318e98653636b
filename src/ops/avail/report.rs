//! What `avail` answers.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde::Serialize;

use crate::index::Entry;
use crate::modulefile::Properties;
use crate::ops::search::found::serialize_names;

/// The modules on MODULEPATH, tree by tree. `M` is what the report says of each.
#[derive(Serialize)]
pub struct AvailReport<M = AvailableModule> {
    pub modules: Vec<M>,
    pub aliases: Vec<Alias>,
    /// The MODULEPATH entries, in order. [`Entry::tree_index`] counts in this list.
    #[serde(skip)]
    pub trees: Vec<TreeName>,
    /// Whether any of those entries is a directory.
    #[serde(skip)]
    pub has_a_tree: bool,
    /// The names of the matching packages that modules on MODULEPATH provide.
    #[serde(skip)]
    pub packages: BTreeSet<String>,
    /// What matches, but has been taken out to fit a screen.
    #[serde(skip)]
    pub left_out: Option<LeftOut>,
}

/// The names that hold a pattern only as a part of themselves.
pub struct LeftOut {
    pub names: usize,
    pub patterns: Vec<String>,
}

/// A MODULEPATH entry, and what the site calls it.
pub struct TreeName {
    pub root: PathBuf,
    pub label: Option<String>,
    /// The number of the first tree of those that are listed together with this one.
    pub group: usize,
}

/// A module with its file, and its standing among its name's versions.
#[derive(Serialize)]
pub struct AvailableModule {
    #[serde(flatten, serialize_with = "serialize_names")]
    pub entry: Entry,
    pub file: String,
    pub tree: String,
    /// The name alone loads this file.
    pub default: bool,
    pub loaded: bool,
    #[serde(skip)]
    pub has_other_versions: bool,
    #[serde(skip)]
    pub properties: Properties,
}

/// A name that a rule has given to a module.
#[derive(Serialize)]
pub struct Alias {
    pub alias: String,
    pub target: String,
    pub tree: String,
    #[serde(skip)]
    pub tree_index: usize,
}
