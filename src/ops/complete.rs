//! The names that tab completion offers.
//!
//! Only the trees' top directories and one name's directory are read, so no index is needed.

use super::context::Context;
use super::names::path_text;

/// With more names than this, it is not worth reading each directory to see whether it is empty.
const NAMES_CHECKED: usize = 20;

/// Whether a candidate starts with the word so far, in any letter case.
pub fn completes(word: &str, candidate: &str) -> bool {
    candidate.to_lowercase().starts_with(&word.to_lowercase())
}

/// The names on MODULEPATH that start with `word`, and the versions once only one name is left.
pub fn available_modules(cx: &Context, word: &str) -> Vec<String> {
    let mut names = cx.catalog().first_parts();
    if let Some((typed, _)) = word.split_once('/') {
        let exact = versions(cx, typed);
        if !exact.is_empty() {
            return exact;
        }
        names.retain(|name| name.to_lowercase() == typed.to_lowercase());
        return names.iter().flat_map(|name| versions(cx, name)).collect();
    }
    names.retain(|name| completes(word, name));
    names.sort();
    names.dedup();
    if names.len() <= NAMES_CHECKED {
        names.retain(|name| can_be_loaded(cx, name));
    }
    if let [only] = &names[..] {
        names.extend(versions(cx, only));
    }
    names
}

/// The loaded modules. If their record is damaged there are none.
pub fn loaded_modules(cx: &Context) -> Vec<String> {
    let state = cx.state().unwrap_or_default();
    state
        .active
        .iter()
        .map(|module| module.id.to_string())
        .collect()
}

/// The entries of MODULEPATH.
pub fn trees(cx: &Context) -> Vec<String> {
    let trees = cx.catalog().trees();
    trees.iter().map(|tree| path_text(&tree.root)).collect()
}

fn versions(cx: &Context, name: &str) -> Vec<String> {
    let files = cx.catalog().versions(name);
    files.iter().map(|file| file.id.to_string()).collect()
}

fn can_be_loaded(cx: &Context, name: &str) -> bool {
    if !versions(cx, name).is_empty() {
        return true;
    }
    // A module may have no version.
    name.parse()
        .is_ok_and(|request| cx.catalog().available(&request).is_some())
}
