//! Finds the modules and the packages on MODULEPATH that match a request.

use std::collections::BTreeSet;

use foldhash::HashSet;

use super::request::{AvailRequest, Company};
use crate::diagnostic::Result;
use crate::index::{Entry, Index};
use crate::ops::context::Context;
use crate::ops::fit::beside::fitting;

/// The matching modules, tree by tree. Before the answer is "nothing", every file is checked.
pub fn find(cx: &Context, index: &mut Index, request: &AvailRequest) -> Result<Vec<Entry>> {
    let mut found = matching(index, request);
    if found.is_empty() {
        index.refresh_all();
        found = matching(index, request);
    }
    request.patterns.check()?;
    if request.company == Company::Loaded {
        let files: Vec<_> = found.iter().map(|entry| index.modulefile(entry)).collect();
        let fitting = fitting(cx, &files)?;
        found.retain(|entry| fitting.contains(&index.path(entry)));
    }
    Ok(found)
}

fn matching(index: &Index, request: &AvailRequest) -> Vec<Entry> {
    let patterns = &request.patterns;
    if request.whole_trees.is_empty() {
        return index.find(request.hidden, |name, _| patterns.matches_module(name));
    }
    let mut found = index.find(request.hidden, |_, _| true);
    found.retain(|entry| {
        request.whole_trees.contains(&entry.tree_index()) || patterns.matches_module(entry.full())
    });
    found
}

/// The names of the matching packages that the modules provide.
pub(super) fn matching_packages(index: &Index, request: &AvailRequest) -> BTreeSet<String> {
    let patterns = &request.patterns;
    let providers = index.find(request.hidden, |_, packages| !packages.is_empty());
    let mut names: HashSet<&str> = HashSet::default();
    for provider in &providers {
        names.extend(index.package_names(provider).as_spelt());
    }
    names.retain(|name| patterns.matches(name));
    let mut names: BTreeSet<String> = names.into_iter().map(String::from).collect();

    // The versions are slower to get at, and only such a pattern can be meant for them.
    if patterns.typed().iter().any(|word| word.contains('/')) {
        for package in providers.iter().flat_map(|entry| index.provides(entry)) {
            if patterns.matches(&package) {
                names.extend(package.split('/').next().map(String::from));
            }
        }
    }
    names
}
