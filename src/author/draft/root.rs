//! Finds the directory that a draft's paths share, and writes them in terms of `${root}`.

use std::path::Path;

use foldhash::HashMap;

use crate::author::placeholder::{self, IF_DIRECTORY};
use crate::name::{at_or_below, directories_above};

/// `/` and `/opt` hold everything, and are nobody's root.
const FEWEST_COMPONENTS: usize = 3;

/// The deepest of the directories that hold most of the values, if two or more lie in one.
pub fn likely_root(values: &[String]) -> Option<String> {
    let unmarked = values.iter().map(|value| split_mark(value).1);
    let paths: Vec<&str> = unmarked.filter(|path| path.starts_with('/')).collect();
    let mut counts: HashMap<&str, usize> = HashMap::default();
    for path in &paths {
        for directory in directories_above(path).chain([*path]) {
            *counts.entry(directory).or_default() += 1;
        }
    }
    let count_in = |directory| counts.get(directory).copied().unwrap_or(0);
    let candidates = paths.iter().flat_map(|path| possible_roots(path));
    let best = candidates.max_by_key(|&root| (count_in(root), root.len(), root))?;
    (count_in(best) > 1).then(|| best.to_owned())
}

fn possible_roots(path: &str) -> impl Iterator<Item = &str> {
    Path::new(path)
        .ancestors()
        .filter(|directory| directory.components().count() >= FEWEST_COMPONENTS)
        .filter_map(Path::to_str)
        .filter(|directory| !placeholder::has_variable(directory))
}

/// The value as a YAML template, which starts with `${root}` if the value lies in `root`.
pub fn to_template(value: &str, root: Option<&str>) -> String {
    let (mark, path) = split_mark(value);
    match root.and_then(|root| at_or_below(path, root)) {
        Some(rest) => format!("{mark}${{root}}{}", placeholder::to_template(rest)),
        None => placeholder::to_template(value),
    }
}

/// A value's [`IF_DIRECTORY`] mark, which may be empty, and the rest.
fn split_mark(value: &str) -> (&str, &str) {
    match value.strip_prefix(IF_DIRECTORY) {
        Some(path) => (IF_DIRECTORY, path),
        None => ("", value),
    }
}
