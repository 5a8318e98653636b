//! One module, as Lmod's `spider` describes it.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Serialize;
use serde_json::{Value, json};

use super::patterns::Patterns;
use crate::catalog::Catalog;
use crate::diagnostic::Result;
use crate::index::{Details, Entry, Index, Route};
use crate::name::canonical;
use crate::ops::context::Context;
use crate::ops::names::path_text;

/// What stands for the version of a module that has none, in the forms that sort.
const NO_VERSION: &str = "M.*zfinal";

/// It replaces the first character of a part of a version that is marked as the default.
pub const DEFAULT_MARK: &str = "^";

/// A set, as Lmod writes one: each member is a key with the value 1.
pub type Set = BTreeMap<String, u8>;

/// A module, and where it stands.
pub struct Module {
    pub name: String,
    pub full_name: String,
    pub file: String,
    pub is_hidden: bool,
    /// The lists of modules that each make this one available. It is empty if none is needed.
    pub routes: Vec<Vec<String>>,
    /// The trees that it puts on MODULEPATH.
    pub opened_trees: Vec<String>,
    pub facts: Facts,
}

/// The fields that all of Lmod's formats give a module. Like Lmod, they leave out what is empty.
#[derive(Serialize)]
pub struct Facts {
    #[serde(rename = "Category", skip_serializing_if = "Option::is_none")]
    pub category: Option<String>,
    #[serde(rename = "Description", skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    #[serde(rename = "URL", skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// The version that the file gives itself, or else that of its name, or else false.
    #[serde(rename = "Version")]
    pub version: Value,
    #[serde(rename = "dirA", skip_serializing_if = "Set::is_empty")]
    pub directories: Set,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub family: Option<String>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub help: String,
    #[serde(rename = "lpathA", skip_serializing_if = "Set::is_empty")]
    pub libraries: Set,
    #[serde(rename = "mpath")]
    pub tree: String,
    /// The version in a form that sorts as text.
    #[serde(rename = "pV")]
    pub parsed_version: String,
    /// The directories that the module puts on PATH.
    #[serde(rename = "pathA", skip_serializing_if = "Set::is_empty")]
    pub programs: Set,
    #[serde(rename = "propT", skip_serializing_if = "BTreeMap::is_empty")]
    pub properties: BTreeMap<String, Set>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub provides: Vec<String>,
    /// The same as `pV`, but a version that is marked as the default sorts last.
    #[serde(rename = "wV")]
    pub weighted_version: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub whatis: Vec<String>,
}

impl Module {
    /// Describes one module of the index.
    pub fn describe(
        cx: &Context,
        index: &Index,
        entry: &Entry,
        patterns: &Patterns,
    ) -> Result<Self> {
        let details = index.details(entry);
        let places = index.places(entry, &details);
        let mut facts = Facts::new(index, entry, details);
        facts.parsed_version = sorting_form(entry, |_, _| false);
        facts.weighted_version = sorting_form(entry, |directory, full_name| {
            entry.has_rules() && marks(cx.catalog(), index.tree(entry), directory, full_name)
        });

        for library in &places.libraries {
            add_paths(&mut facts.libraries, &path_text(library));
        }
        for (variable, value) in &places.variables {
            let meaning = patterns.meaning(variable)?;
            if meaning.is_directory {
                add_paths(&mut facts.directories, &path_text(value));
            }
            if meaning.is_library {
                add_paths(&mut facts.libraries, &path_text(value));
            }
        }

        let as_text = |route: &Route| route.iter().map(ToString::to_string).collect();
        let mut routes: Vec<Vec<String>> = index.whole_routes(entry).iter().map(as_text).collect();
        routes.sort_by(|one, other| other.cmp(one));
        Ok(Module {
            name: entry.name().to_owned(),
            full_name: entry.full().to_owned(),
            file: path_text(&index.path(entry)),
            is_hidden: entry.is_hidden(),
            routes,
            opened_trees: places.trees.iter().map(|tree| plain(tree)).collect(),
            facts,
        })
    }

    /// What follows the name in the full name. It is empty if there is no version.
    pub fn version(&self) -> &str {
        let start = self.name.len() + 1;
        self.full_name.get(start..).unwrap_or_default()
    }
}

impl Facts {
    fn new(index: &Index, entry: &Entry, mut details: Details) -> Self {
        let titled = |title| titled_line(&details.whatis, title);
        let version = titled("Version").or_else(|| entry.version().map(String::from));
        // rmod ends all help with a newline. Under Lmod, only Tcl's `puts` does that.
        let is_lua = index.path(entry).extension() == Some("lua".as_ref());
        if is_lua && details.help.ends_with('\n') {
            details.help.pop();
        }
        let mut programs = Set::new();
        for path in details.paths.iter().filter(|path| *path != b".") {
            add_paths(&mut programs, &String::from_utf8_lossy(path));
        }
        let mut properties: BTreeMap<String, Set> = BTreeMap::new();
        for (name, value) in details.properties.iter() {
            let values = properties.entry(name.to_owned()).or_default();
            values.insert(value.to_owned(), 1);
        }
        Facts {
            category: titled("Category"),
            description: titled("Description"),
            url: titled("URL"),
            version: version.map_or(json!(false), Value::from),
            directories: Set::new(),
            family: details.relations.families.pop(),
            help: details.help,
            libraries: Set::new(),
            tree: path_text(index.tree(entry)),
            parsed_version: String::new(),
            programs,
            properties,
            provides: details.provides,
            weighted_version: String::new(),
            whatis: details.whatis,
        }
    }
}

/// The text of the last `whatis` line that has this title, as in `URL: …`.
pub fn titled_line(whatis: &[String], title: &str) -> Option<String> {
    whatis.iter().rev().find_map(|line| {
        let (own, text) = line.split_once(':')?;
        (own.trim() == title).then(|| text.trim_start().to_owned())
    })
}

fn add_paths(set: &mut Set, list: &str) {
    for path in list.split(':').filter(|path| !path.is_empty()) {
        set.insert(plain(Path::new(path)), 1);
    }
}

/// A path with no doubled or trailing slash.
fn plain(path: &Path) -> String {
    path_text(&path.components().collect::<std::path::PathBuf>())
}

/// The version in a form that sorts as text. `is_marked` is asked about each part of it, with the
/// directory that the part is in, and the path of the part.
fn sorting_form(entry: &Entry, is_marked: impl Fn(&str, &str) -> bool) -> String {
    let Some(version) = entry.version() else {
        return NO_VERSION.to_owned();
    };
    let mut directory = entry.name().to_owned();
    let mut parts = Vec::new();
    for part in version.split('/') {
        let path = format!("{directory}/{part}");
        let mut form = canonical(part);
        if is_marked(&directory, &path) {
            form.replace_range(..1, DEFAULT_MARK);
        }
        parts.push(form);
        directory = path;
    }
    // Only the last part keeps the word that ends a version.
    parts.join("/").replace(".*zfinal/", "/")
}

fn marks(catalog: &Catalog, tree: &Path, directory: &str, path: &str) -> bool {
    let default = catalog.own_default(&catalog.tree(tree), directory);
    default.is_some_and(|default| default == path)
}
