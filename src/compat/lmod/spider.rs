//! Lmod's `spider` program, whose output Open OnDemand and other tools read.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::diagnostic::{Cause, Result};
use crate::index::{Depth, Entry, Hidden, Index};
use crate::name::canonical;
use crate::ops::context::Context;
use crate::ops::names::path_text;
use crate::ops::search::found::routes_as_text;
use crate::ops::search::fresh::{Shown, find_fresh, with_index};

/// The program has been asked for one of Lmod's other output formats.
#[derive(Debug, thiserror::Error)]
#[error("rmod's spider has no output `{format}`")]
struct UnknownFormat {
    format: String,
}

impl Cause for UnknownFormat {
    fn hint(&self) -> Option<String> {
        Some("there are `spider-json` and `list`; rmod needs no cache to be made".to_owned())
    }
}

/// One module in `spider-json`, under Lmod's keys. Like Lmod, it leaves out what is empty.
#[derive(Serialize)]
struct Module {
    #[serde(rename = "Category", skip_serializing_if = "String::is_empty")]
    category: String,
    #[serde(rename = "Description", skip_serializing_if = "String::is_empty")]
    description: String,
    #[serde(rename = "URL", skip_serializing_if = "String::is_empty")]
    url: String,
    #[serde(rename = "Version", skip_serializing_if = "Option::is_none")]
    version: Option<String>,
    #[serde(rename = "fullName")]
    full_name: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    help: String,
    hidden: bool,
    #[serde(rename = "mpath")]
    tree: String,
    /// The version in a form that sorts as text.
    #[serde(rename = "pV", skip_serializing_if = "Option::is_none")]
    parsed_version: Option<String>,
    #[serde(rename = "parentAA", skip_serializing_if = "Vec::is_empty")]
    routes: Vec<Vec<String>>,
    /// A set of the directories that the module puts on PATH, each with the value 1.
    #[serde(rename = "pathA", skip_serializing_if = "BTreeMap::is_empty")]
    paths: BTreeMap<String, u8>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    provides: Vec<String>,
    /// Lmod adds a mark for the default here. rmod gives the same as `pV`.
    #[serde(rename = "wV", skip_serializing_if = "Option::is_none")]
    weighted_version: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    whatis: Vec<String>,
}

/// The program's output for some trees. With none, it is for those on MODULEPATH.
pub fn run(cx: &Context, format: &str, trees: &[String]) -> Result<String> {
    let (write, hidden): (fn(&Index, &[Entry]) -> String, _) = match format {
        "list" => (as_list, Hidden::Omit),
        "spider-json" => (as_json, Hidden::Include),
        _ => {
            let format = format.to_owned();
            return Err(UnknownFormat { format }.into());
        }
    };
    if !trees.is_empty() {
        cx.catalog().set_modulepath(Some(trees.join(":").into()));
    }
    Ok(with_index(cx, Depth::Everything, |index| {
        let entries = find_fresh(cx, index, Shown::All, |index| {
            index.find(hidden, |_, _| true)
        });
        write(index, &entries)
    }))
}

fn as_list(index: &Index, entries: &[Entry]) -> String {
    let paths = entries.iter().map(|entry| index.path(entry));
    paths.map(|path| format!("{}\n", path.display())).collect()
}

/// An object of names, each of which is an object of files.
fn as_json(index: &Index, entries: &[Entry]) -> String {
    let mut names: BTreeMap<&str, BTreeMap<String, Module>> = BTreeMap::new();
    for entry in entries {
        let files = names.entry(entry.name()).or_default();
        files.insert(path_text(&index.path(entry)), describe(index, entry));
    }
    serde_json::to_string(&names).expect("the keys are all text") + "\n"
}

fn describe(index: &Index, entry: &Entry) -> Module {
    let details = index.details(entry);
    let mut routes = routes_as_text(index, entry);
    routes.retain(|route| !route.is_empty());
    let paths = details
        .paths
        .iter()
        .map(|path| String::from_utf8_lossy(path).into_owned());
    Module {
        category: titled_line(&details.whatis, "Category"),
        description: details.description().to_owned(),
        url: titled_line(&details.whatis, "URL"),
        version: entry.version().map(String::from),
        full_name: entry.full().to_owned(),
        hidden: entry.is_hidden(),
        tree: path_text(index.tree(entry)),
        parsed_version: entry.version().map(canonical),
        weighted_version: entry.version().map(canonical),
        routes,
        paths: paths.map(|path| (path, 1)).collect(),
        help: details.help,
        provides: details.provides,
        whatis: details.whatis,
    }
}

/// The text of the last `whatis` line that has this title, as in `URL: …`.
fn titled_line(whatis: &[String], title: &str) -> String {
    let mut lines = whatis.iter().rev();
    let text = lines.find_map(|line| line.strip_prefix(title)?.strip_prefix(':'));
    text.unwrap_or_default().trim().to_owned()
}
