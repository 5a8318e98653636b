//! `is-used` and `info-loaded`: small questions that scripts ask about the shell.

use std::path::PathBuf;

use super::context::Context;
use super::names::{parse_requests, specs};
use crate::catalog::normal;
use crate::diagnostic::Result;

/// Whether any of the directories is on MODULEPATH. With none named, whether it has any entry.
pub fn is_used(cx: &Context, directories: &[PathBuf]) -> bool {
    let trees = cx.catalog().trees();
    if directories.is_empty() {
        return !trees.is_empty();
    }
    let is_tree = |directory: PathBuf| trees.iter().any(|tree| normal(&tree.root) == directory);
    directories.iter().map(|typed| normal(typed)).any(is_tree)
}

/// The names of the loaded modules that answer a request, in their order.
pub fn info_loaded(cx: &Context, words: &[String]) -> Result<Vec<String>> {
    let session = cx.session_for_questions()?;
    let order = cx.settings().dialect.order;
    let mut names = Vec::new();
    for request in parse_requests(&specs(cx.catalog(), words))? {
        let by_any_name = session.loaded_by_any_name(&request);
        for module in session.active() {
            if module.answers(&request, order) || by_any_name == Some(module) {
                names.push(module.id.to_string());
            }
        }
    }
    Ok(names)
}
