//! The format `spiderT`, which Lmod reads as its cache: each tree's names, directories and files.

use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::module::{Module, titled_line};
use crate::catalog::{Catalog, Tree};
use crate::config::Marker;
use crate::ops::names::path_text;

/// The number by which Lmod 8 and 9 know this format.
const FORMAT: u8 = 5;

/// The markers that give defaults, from the strongest to the weakest, with their files.
const MARKERS: [(Marker, &str); 4] = [
    (Marker::Link, "default"),
    (Marker::LuaRules, ".modulerc.lua"),
    (Marker::TclRules, ".modulerc"),
    (Marker::VersionFile, ".version"),
];

/// A name, or a directory below it that is a part of its versions.
#[derive(Default, Serialize)]
struct Directory {
    #[serde(rename = "defaultA")]
    markers: Vec<Map<String, Value>>,
    #[serde(rename = "defaultT")]
    default: Map<String, Value>,
    #[serde(rename = "dirT")]
    directories: BTreeMap<String, Directory>,
    #[serde(rename = "fileT")]
    files: BTreeMap<String, Value>,
}

/// The table `spiderT`.
pub fn by_tree(catalog: &Catalog, modules: &[Module]) -> Value {
    let mut trees: BTreeMap<&str, BTreeMap<&str, Directory>> = BTreeMap::new();
    for module in modules {
        let tree = catalog.tree(Path::new(&module.facts.tree));
        let open = |path: &str| Directory::new(catalog, &tree, path);
        let names = trees.entry(&module.facts.tree).or_default();
        let named = names.entry(&module.name);
        let mut directory = named.or_insert_with(|| open(&module.name));
        for (slash, _) in module.version().match_indices('/') {
            let path = &module.full_name[..module.name.len() + 1 + slash];
            let below = directory.directories.entry(path.to_owned());
            directory = below.or_insert_with(|| open(path));
        }
        let name = module.full_name.clone();
        directory.files.insert(name, file_record(module));
    }
    let mut table = json!(trees);
    table["version"] = json!(FORMAT);
    table
}

/// The table `mpathMapT`: the modules that open each tree, each with its own tree.
pub fn openers(modules: &[Module]) -> Value {
    let mut trees: BTreeMap<&str, BTreeMap<&str, &str>> = BTreeMap::new();
    for module in modules {
        let own = &module.facts.tree;
        for opened in module.opened_trees.iter().filter(|tree| *tree != own) {
            let openers = trees.entry(opened).or_default();
            openers.insert(&module.full_name, own);
        }
    }
    json!(trees)
}

impl Directory {
    fn new(catalog: &Catalog, tree: &Rc<Tree>, path: &str) -> Self {
        let Some(default) = default_record(catalog, tree, path) else {
            return Directory::default();
        };
        Directory {
            markers: vec![default.clone()],
            default,
            ..Directory::default()
        }
    }
}

/// Describes the marker that gives a directory its default, if it has one.
fn default_record(
    catalog: &Catalog,
    tree: &Rc<Tree>,
    directory: &str,
) -> Option<Map<String, Value>> {
    let default = catalog.own_default(tree, directory)?;
    let listing = tree.listing(catalog, directory)?;
    let mut markers = MARKERS.iter().zip(1..);
    let ((marker, file), rank) =
        markers.find(|((marker, _), _)| listing.markers.contains(marker))?;
    let value = match marker {
        Marker::Link => default.rsplit('/').next()?,
        _ => &default,
    };
    let mut record = json!({
        "barefn": file,
        "defaultIdx": rank,
        "fn": path_text(&tree.root.join(directory).join(file)),
        "fullName": format!("{directory}/{}", file.trim_end_matches(".lua")),
        "mpath": path_text(&tree.root),
        "value": value,
    });
    add_extension(&mut record, file);
    record.as_object().cloned()
}

fn file_record(module: &Module) -> Value {
    let mut record = json!(module.facts);
    record["fn"] = json!(module.file);
    record["canonical"] = json!(module.version().rsplit('/').next());
    for title in ["Name", "Keyword"] {
        if let Some(text) = titled_line(&module.facts.whatis, title) {
            record[title] = json!(text);
        }
    }
    if !module.opened_trees.is_empty() {
        record["changeMPATH"] = json!(true);
    }
    let file_name = module.file.rsplit('/').next().unwrap_or_default();
    add_extension(&mut record, file_name);
    record
}

/// Lmod notes where `.lua` starts in a file's name, counting from 1.
fn add_extension(record: &mut Value, file_name: &str) {
    if let Some(stem) = file_name.strip_suffix(".lua") {
        record["luaExt"] = json!(stem.len() + 1);
    }
}
