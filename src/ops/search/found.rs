//! A module as a search reports it.

use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use super::fresh::by_name;
use super::patterns::Patterns;
use crate::index::{Entry, Hidden, Index};
use crate::modulefile::Properties;
use crate::ops::names::path_text;

/// What to search for.
pub struct SearchRequest {
    pub patterns: Patterns,
    pub hidden: Hidden,
    pub detail: Detail,
}

/// How much a report has to say of each module. A site has tens of thousands, so less is quicker.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// Only its name and version.
    Names,
    /// Also everything about the highest version of each name.
    Summary,
    /// Everything about every module.
    Full,
}

/// A module that a search has found.
#[derive(Serialize)]
pub struct FoundModule {
    #[serde(flatten, serialize_with = "serialize_names")]
    pub entry: Entry,
    /// It can be loaded without loading another module first.
    #[serde(skip)]
    pub is_on_modulepath: bool,
    /// `None` if the request's [`Detail`] did not ask for it.
    #[serde(flatten)]
    pub about: Option<Box<About>>,
}

/// Where a module is, and what it says of itself.
#[derive(Serialize)]
pub struct About {
    pub file: String,
    pub tree: String,
    /// Each route is the modules to load first. An empty one means that none is needed.
    pub routes: Vec<Vec<String>>,
    pub description: String,
    pub provides: Vec<String>,
    /// Why the file failed when it was evaluated.
    pub error: Option<String>,
    #[serde(skip)]
    pub help: String,
    #[serde(skip)]
    pub category: String,
    #[serde(skip)]
    pub properties: Properties,
}

impl About {
    fn of(index: &Index, entry: &Entry) -> Self {
        let details = index.details(entry);
        About {
            file: path_text(&index.path(entry)),
            tree: path_text(index.tree(entry)),
            routes: routes_as_text(index, entry),
            description: details.description().to_owned(),
            category: details.category().to_owned(),
            properties: details.properties,
            provides: details.provides,
            error: details.fault,
            help: details.help,
        }
    }
}

/// The ways to a module, each as the names of the modules to load first.
pub fn routes_as_text(index: &Index, entry: &Entry) -> Vec<Vec<String>> {
    let routes = index.routes(entry);
    routes
        .iter()
        .map(|route| route.iter().map(ToString::to_string).collect())
        .collect()
}

/// Turns entries that are sorted by name and version into the modules of a report.
pub fn describe(index: &Index, entries: &[Entry], detail: Detail) -> Vec<FoundModule> {
    let mut modules = Vec::with_capacity(entries.len());
    for versions in by_name(entries) {
        let highest = versions[versions.len() - 1].full();
        for entry in versions {
            let is_described = match detail {
                Detail::Names => false,
                Detail::Summary => entry.full() == highest,
                Detail::Full => true,
            };
            modules.push(FoundModule {
                entry: entry.clone(),
                is_on_modulepath: index.is_on_modulepath(entry),
                about: is_described.then(|| Box::new(About::of(index, entry))),
            });
        }
    }
    modules
}

/// Writes the keys by which every listing names a module.
pub fn serialize_names<S: Serializer>(entry: &Entry, serializer: S) -> Result<S::Ok, S::Error> {
    let mut keys = serializer.serialize_struct("Entry", 4)?;
    keys.serialize_field("module", entry.full())?;
    keys.serialize_field("name", entry.name())?;
    keys.serialize_field("version", &entry.version())?;
    keys.serialize_field("hidden", &entry.is_hidden())?;
    keys.end()
}
