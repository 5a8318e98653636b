//! Turns what the user typed into requests for modules, and paths into text for a report.

use std::path::{Path, PathBuf};

use crate::catalog::{Catalog, normal};
use crate::diagnostic::Result;
use crate::name::Request;

/// Sorts words into one text for each module, which holds the variants that follow its name.
pub fn specs(catalog: &Catalog, typed: &[String]) -> Vec<String> {
    let Some(syntax) = &catalog.settings().dialect.variants else {
        return typed.to_vec();
    };
    let loaded = catalog.env().text("LOADEDMODULES").unwrap_or_default();
    syntax.specs(typed, |word| {
        let is_available = |request| catalog.available(&request).is_some();
        loaded.split(':').any(|name| name == word) || parse_request(word).is_ok_and(is_available)
    })
}

/// Parses the names of modules. An empty word, which an unset variable leaves, asks for nothing.
///
/// This is not left to the argument parser, because a bad name is a failure to find a module
/// (status 1) and not a fault of usage (status 2).
pub fn parse_requests(typed: &[String]) -> Result<Vec<Request>> {
    let words = typed.iter().filter(|word| !word.is_empty());
    words.map(|word| parse_request(word)).collect()
}

fn parse_request(word: &str) -> Result<Request> {
    // `ml +name` is the counterpart of `ml -name`.
    let name = word.strip_prefix('+').unwrap_or(word);
    if name.starts_with("./") {
        let absolute = normal(Path::new(name));
        return Ok(path_text(&absolute).parse()?);
    }
    if name.starts_with("../") {
        return Ok(path_text(&from_parent(Path::new(name))).parse()?);
    }
    Ok(name.parse()?)
}

/// The absolute path of a file that is reached through `..`. The file itself may be a link.
fn from_parent(path: &Path) -> PathBuf {
    let directory = path.parent().and_then(|parent| parent.canonicalize().ok());
    match (directory, path.file_name()) {
        (Some(directory), Some(name)) => directory.join(name),
        _ => path.to_owned(),
    }
}

/// A path as text. JSON cannot hold bytes that are not UTF-8, so those are replaced.
pub fn path_text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}
