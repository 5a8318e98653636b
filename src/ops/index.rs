//! `index build`, `index status` and `index clear`.

use std::path::Path;

use serde::Serialize;

use super::context::Context;
use super::error::Error;
use super::names::path_text;
use super::search::fresh::{older_caches, warn_of_failures, with_index};
use crate::diagnostic::Result;
use crate::index::{self, Depth, Hidden, Index};

/// Whose index is meant.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// The user's, in the cache directory.
    Own,
    /// The site's, in the `shared_index` directory.
    Shared,
}

/// What `index build` has read.
pub struct BuildReport {
    pub modules: usize,
    pub trees: usize,
}

/// How many indexes `index clear` has removed.
pub struct ClearReport {
    pub indexes: usize,
}

/// What is indexed, and where.
#[derive(Serialize)]
pub struct StatusReport {
    pub trees: Vec<IndexedTree>,
}

/// The index of one tree.
#[derive(Serialize)]
pub struct IndexedTree {
    pub tree: String,
    /// The file that holds it, once there is one.
    pub index: Option<String>,
    pub modules: usize,
    /// So many of the modules have yet to be evaluated.
    pub unread: usize,
    /// So many failed when they were evaluated.
    pub failed: usize,
}

/// Evaluates every modulefile again, and stores the index. A dry run stores nothing.
pub fn build(cx: &Context, scope: Scope) -> Result<BuildReport> {
    let shared_directory = match scope {
        Scope::Own => None,
        Scope::Shared => Some(shared_directory(cx)?),
    };
    with_index(cx, Depth::Everything, |index| {
        index.rebuild();
        if shared_directory.is_some()
            && !cx.is_dry_run()
            && let Some(wait) = index.time_to_settle()
        {
            std::thread::sleep(wait);
            index.stamp_again();
        }
        let modules = index.find(Hidden::Include, |_, _| true);
        warn_of_failures(cx, index, &modules);
        match shared_directory {
            _ if cx.is_dry_run() => {}
            Some(directory) => index.publish(directory)?,
            None => index.save()?,
        }
        Ok(BuildReport {
            modules: modules.len(),
            trees: index.status().len(),
        })
    })
}

/// Removes the stored indexes. A dry run only counts them.
pub fn clear(cx: &Context, scope: Scope) -> Result<ClearReport> {
    let directory = match scope {
        Scope::Own => cx.settings().cache_dir.as_deref(),
        Scope::Shared => Some(shared_directory(cx)?),
    };
    let indexes = match directory {
        None => 0,
        Some(directory) if cx.is_dry_run() => index::count(directory),
        Some(directory) => index::clear(directory)?,
    };
    Ok(ClearReport { indexes })
}

/// Describes the index of each tree. It evaluates nothing and writes nothing.
pub fn status(cx: &Context) -> StatusReport {
    let other_places = || older_caches(cx);
    let mut index = Index::open(cx.catalog(), Depth::Names, &|_, _| (), &other_places);
    index.add_known_routes();
    let mut trees = Vec::new();
    for status in index.status() {
        trees.push(IndexedTree {
            tree: path_text(status.tree),
            index: status.index.map(path_text),
            modules: status.modules,
            unread: status.unread,
            failed: status.failed,
        });
    }
    StatusReport { trees }
}

fn shared_directory<'a>(cx: &'a Context) -> Result<&'a Path> {
    let directory = cx.settings().shared_index.as_deref();
    Ok(directory.ok_or(Error::NoSharedIndex)?)
}
