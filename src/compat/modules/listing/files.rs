//! Finds the files that whole names stand for, for `paths` and `whatis`.

use std::collections::BTreeSet;

use super::contents::{Contents, all_entries, gather};
use super::item::sort_words;
use super::member::Source;
use super::pattern::{self, Extent, Pattern};
use super::request::{ListingRequest, Versions};
use super::scan::Scan;
use super::select::{Selection, Selector};
use crate::diagnostic::Result;
use crate::index::{Depth, Hidden, Index};
use crate::modulefile::ModuleFile;
use crate::name::VersionOrder;
use crate::ops::context::Context;
use crate::ops::names::path_text;
use crate::ops::search::fresh::with_index;

/// The paths of the matching modules' files, sorted.
pub fn paths(cx: &Context, request: &ListingRequest) -> Result<Vec<String>> {
    let patterns = pattern::parse(request.words, Extent::Whole, cx.catalog())?;
    let found = with_index(cx, Depth::Names, |index| {
        matching_files(cx, index, request.hidden, &patterns)
    })?;
    let files = found.iter().flat_map(|(_, files)| files);
    let mut paths = files.map(|file| path_text(&file.path)).collect();
    sort_words(&mut paths);
    Ok(paths)
}

/// For each tree, the files of the matching modules, and those that matching aliases lead to.
pub fn matching_files(
    cx: &Context,
    index: &Index,
    hidden: Hidden,
    patterns: &[Pattern],
) -> Result<Vec<(String, Vec<ModuleFile>)>> {
    let sections = gather(cx, index, all_entries(index), hidden)?;
    let mut paths = BTreeSet::new();
    let mut found = Vec::new();
    for contents in &sections {
        let mut files = Vec::new();
        for at in pick(cx, index, contents, hidden, patterns) {
            let member = &contents.members[at];
            if let Source::Alias(target) = &member.source {
                let file = target
                    .parse()
                    .ok()
                    .and_then(|it| cx.catalog().best(&it).ok());
                paths.extend(file.map(|file| (file.id.to_string(), file.path.clone())));
            }
            files.extend(member.file(index));
        }
        found.push((contents.heading.clone(), files));
    }

    for (contents, (_, files)) in sections.iter().zip(&mut found) {
        for (name, path) in &paths {
            let members = contents
                .members
                .iter()
                .filter(|member| member.name == *name);
            let targets = members.filter_map(|member| member.file(index));
            files.extend(targets.filter(|file| file.path == *path));
        }
        files
            .sort_by(|one, other| VersionOrder::Dictionary.compare(one.id.full(), other.id.full()));
        files.dedup_by(|one, other| one.id.full() == other.id.full());
    }
    Ok(found)
}

fn pick(
    cx: &Context,
    index: &Index,
    contents: &Contents,
    hidden: Hidden,
    patterns: &[Pattern],
) -> BTreeSet<usize> {
    let selector = Selector {
        hidden,
        versions: Versions::All,
        is_in_depth: true,
        lists_symbols: false,
        has_implicit_defaults: true,
    };
    let mut selection = Selection::default();
    for pattern in patterns {
        let mut is_wanted = |at: usize| {
            let meets = |file: ModuleFile| {
                Scan::of(cx.catalog(), &file).meets(pattern, &cx.catalog().tags(&file))
            };
            !pattern.looks_inside() || contents.members[at].file(index).is_some_and(meets)
        };
        selector.pick(contents, pattern, &mut is_wanted, &mut selection);
    }
    selection.members
}
