//! Splits the software list into the data files that `page/data.js` loads.
//!
//! `start.js` has the first screen, and `search.js` has a row for every name. The versions lie in
//! at most 256 parts. A name's part follows from the name alone, so a page that is open while the
//! catalogue is written again still finds it.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::software::{Software, count_modules};
use crate::digest;

/// How many names the page shows before a search.
const FIRST_ROWS: usize = 60;

/// How many hexadecimal digits name a part.
const PART_DIGITS: usize = 2;

/// A script that hands data to the page.
pub struct DataFile {
    pub name: String,
    pub text: String,
}

#[derive(Serialize)]
struct Start<'a> {
    title: &'a str,
    names: usize,
    modules: usize,
    rows: Vec<Row<'a>>,
}

/// What the list shows of a name, and what a search looks through.
#[derive(Serialize)]
struct Row<'a> {
    name: &'a str,
    description: &'a str,
    versions: usize,
    extensions: BTreeSet<&'a str>,
    part: String,
}

impl<'a> Row<'a> {
    fn of(software: &'a Software) -> Self {
        let versions = &software.versions;
        let mut descriptions = versions.iter().map(|version| version.description.as_str());
        let extensions = versions.iter().flat_map(|version| &version.extensions);
        let extension_names = extensions.filter_map(|extension| extension.split('/').next());
        let digits = digest::of_bytes(software.name.as_bytes());
        Row {
            name: &software.name,
            description: descriptions
                .find(|text| !text.is_empty())
                .unwrap_or_default(),
            versions: versions.len(),
            extensions: extension_names.collect(),
            part: format!("part-{}", &digits[..PART_DIGITS]),
        }
    }

    fn without_extensions(mut self) -> Self {
        self.extensions.clear();
        self
    }
}

/// All the data files. Each comes after those that it refers to.
pub fn files(title: &str, software: &[Software]) -> Vec<DataFile> {
    let rows: Vec<Row> = software.iter().map(Row::of).collect();
    let mut parts: BTreeMap<&str, Vec<&Software>> = BTreeMap::new();
    for (row, one) in rows.iter().zip(software) {
        parts.entry(&row.part).or_default().push(one);
    }
    let mut files: Vec<_> = parts
        .iter()
        .map(|(name, part)| script(name, part))
        .collect();
    files.push(script("search", &rows));

    let first_rows = rows.into_iter().take(FIRST_ROWS);
    let start = Start {
        title,
        names: software.len(),
        modules: count_modules(software),
        rows: first_rows.map(Row::without_extensions).collect(),
    };
    files.push(script("start", &start));
    files
}

/// Whether a file has a name that a part could have.
pub fn is_part(file_name: &str) -> bool {
    let digits = file_name
        .strip_prefix("part-")
        .and_then(|rest| rest.strip_suffix(".js"));
    digits.is_some_and(|digits| {
        digits.len() == PART_DIGITS && digits.bytes().all(|digit| digit.is_ascii_hexdigit())
    })
}

fn script(name: &str, data: &impl Serialize) -> DataFile {
    let json = serde_json::to_string(data).expect("texts, numbers and lists have a JSON form");
    // No markup is left, whatever type a server gives the file.
    let json = json.replace('<', "\\u003c");
    DataFile {
        name: format!("{name}.js"),
        text: format!("catalogueData(\"{name}\", {json});\n"),
    }
}
