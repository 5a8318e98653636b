//! Opens the index, and checks it against the files before an answer is believed.

use std::cell::LazyCell;
use std::path::PathBuf;

use crate::index::{Depth, Entry, Index, Refreshed};
use crate::lang::Data;
use crate::ops::context::Context;
use crate::ops::error::Warning;

/// More files than this that fail to evaluate are only counted.
const FAILURES_SHOWN: usize = 5;

/// The files whose contents an answer will show, and which must therefore be checked.
#[derive(Clone, Copy)]
pub enum Shown {
    NamesOnly,
    HighestOfEachName,
    All,
}

/// Runs `search` on the index, and then stores what the index has learnt.
pub fn with_index<T>(cx: &Context, depth: Depth, search: impl FnOnce(&mut Index) -> T) -> T {
    if cx.catalog().languages().site_package().is_some() {
        // A hook may hide modules by what is loaded. A damaged state need not stop a search.
        let _ = cx.state();
    }
    let progress = cx.progress("indexing");
    let caches = LazyCell::new(|| match depth {
        Depth::Names | Depth::Routes => Vec::new(),
        Depth::Labels | Depth::Everything => older_caches(cx),
    });
    let other_places = || caches.clone();
    let mut index = Index::open(cx.catalog(), depth, &progress, &other_places);
    let shows_contents = matches!(depth, Depth::Labels | Depth::Everything);
    if shows_contents && (cx.setup().older_tools.distrusts_caches)(cx.settings()) {
        index.refresh_all();
    }
    let answer = search(&mut index);
    if depth != Depth::Routes && !cx.is_dry_run() && site_allows_storing(cx) {
        // A search that cannot store the index is only slower the next time.
        let _ = index.save();
    }
    // The process is about to end, and freeing a large index takes longer than searching it.
    std::mem::forget(index);
    answer
}

/// The directories in which the site has had an older tool keep its caches.
pub fn older_caches(cx: &Context) -> Vec<PathBuf> {
    (cx.setup().older_tools.cache_directories)(cx.catalog())
}

/// A site's hook can keep caches out of users' homes, as it may on compute nodes.
fn site_allows_storing(cx: &Context) -> bool {
    const KEY: &str = "dontWriteCache";
    let wishes = Data::table([(KEY, false.into())]);
    match cx.catalog().call_hook("writeCache", &[wishes]) {
        Ok(answer) => answer.is_none_or(|left| !left.arguments[0].field(KEY).is_true()),
        Err(error) => {
            cx.warn(error);
            false
        }
    }
}

/// What `find` finds, sorted by name and version, once the files that will be shown are checked.
/// Before the answer is "nothing", every file is checked.
pub fn find_fresh(
    cx: &Context,
    index: &mut Index,
    shown: Shown,
    find: impl Fn(&Index) -> Vec<Entry>,
) -> Vec<Entry> {
    let mut found = sorted(index, find(index));
    let to_check: Vec<&Entry> = match shown {
        Shown::NamesOnly => Vec::new(),
        Shown::HighestOfEachName => by_name(&found).filter_map(<[Entry]>::last).collect(),
        Shown::All => found.iter().collect(),
    };
    if index.refresh(to_check) == Refreshed::Changed {
        found = sorted(index, find(index));
    }
    if found.is_empty() {
        index.refresh_all();
        found = sorted(index, find(index));
    }
    warn_of_failures(cx, index, &found);
    found
}

/// Splits entries that are sorted by name into the versions of each name.
pub fn by_name(entries: &[Entry]) -> impl Iterator<Item = &[Entry]> {
    entries.chunk_by(|one, next| one.name() == next.name())
}

/// The entries of one tree are in order already. Those of several trees have to be merged.
fn sorted(index: &Index, mut entries: Vec<Entry>) -> Vec<Entry> {
    let first_tree = entries.first().map(Entry::tree_index);
    if entries
        .iter()
        .all(|entry| Some(entry.tree_index()) == first_tree)
    {
        return entries;
    }
    entries.sort_by(Entry::compare_names);
    for versions in entries.chunk_by_mut(|one, next| one.name() == next.name()) {
        index.sort_versions(versions);
    }
    entries
}

/// Warns of the entries whose files failed when they were evaluated.
pub fn warn_of_failures(cx: &Context, index: &Index, entries: &[Entry]) {
    let failed: Vec<_> = entries
        .iter()
        .filter(|entry| index.has_failed(entry))
        .collect();
    for entry in failed.iter().take(FAILURES_SHOWN) {
        if let Some(fault) = index.details(entry).fault {
            cx.warn(Warning::IndexedFailure { fault });
        }
    }
    if failed.len() > FAILURES_SHOWN {
        let count = failed.len() - FAILURES_SHOWN;
        cx.warn(Warning::MoreFailures { count });
    }
}
