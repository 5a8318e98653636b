//! The two plainest listings: `aliases`, and `use` with no directory.

use std::collections::BTreeMap;

use super::contents::gather;
use super::grid;
use super::item::sort_words;
use super::request::ListingRequest;
use super::symbols::OtherNames;
use crate::diagnostic::Result;
use crate::index::{Depth, Hidden};
use crate::modulefile::Hiding;
use crate::ops::context::Context;
use crate::ops::search::fresh::with_index;

/// Lists the aliases and the symbolic versions that rules define.
pub fn aliases(cx: &Context, request: &ListingRequest) -> Result<String> {
    let sections = with_index(cx, Depth::Names, |index| {
        gather(cx, index, Vec::new(), request.hidden)
    })?;
    let mut names = OtherNames::default();
    for contents in &sections {
        names.extend(&contents.names);
    }
    let is_visible = |name: &str| match names.hiding(cx.catalog(), name) {
        None => true,
        Some(hiding) => hiding != Hiding::Hard && request.hidden == Hidden::Include,
    };
    let mut symbols = names.symbols.clone();
    symbols.retain(|_, target| is_visible(target));

    let section = |title: &str, targets: &BTreeMap<String, String>| {
        let mut shown: Vec<String> = targets
            .keys()
            .filter(|it| is_visible(it))
            .cloned()
            .collect();
        sort_words(&mut shown);
        let line = |name: &String| format!("{name} -> {}\n", targets[name]);
        let lines: String = shown.iter().map(line).collect();
        (!lines.is_empty()).then(|| grid::titled_rule(title, request.width) + &lines)
    };
    let sections = [
        section("Aliases", &names.aliases),
        section("Versions", &symbols),
    ];
    Ok(Vec::from_iter(sections.into_iter().flatten()).join("\n"))
}

/// Lists the entries of MODULEPATH.
pub fn modulepath(cx: &Context) -> String {
    let trees = cx.catalog().trees();
    if trees.is_empty() {
        return "WARNING: No directories on module search path\n".into();
    }
    let mut text = String::from("Search path for module files (in search order):\n");
    for tree in trees.iter() {
        text.push_str(&format!("  {}\n", tree.root.display()));
    }
    text
}
