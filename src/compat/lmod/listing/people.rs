//! The listings for people: rmod's layout, with all that a site has set up for Lmod applied to it.

use std::collections::BTreeMap;

use super::error::NoTree;
use super::loaded::loaded_modules;
use super::look::{chosen_order, labels, look};
use super::{Kind, Query, hooks, tree_paths};
use crate::config::Manners;
use crate::diagnostic::Result;
use crate::index::Hidden;
use crate::ops::avail::Versions;
use crate::ops::context::Context;
use crate::ops::list::LoadedModule;
use crate::ops::overview::NameCount;
use crate::ops::search::order::NameOrder;
use crate::ops::search::patterns::Patterns;
use crate::ops::{avail, overview};
use crate::render::avail::nothing_available;
use crate::render::marks::Marked;
use crate::render::page::{Medium, Render};

/// What scripts look for when `avail` finds nothing. It must not hold the word that they asked for.
const NOTHING_AVAILABLE: [&str; 2] = [
    "No module(s) or extension(s) found!",
    "`module spider NAME` also looks behind other modules.",
];

/// What scripts look for when `list` finds nothing.
const NOTHING_MATCHES: &str = "None found.";

/// Lists the modules on MODULEPATH.
pub fn avail(
    cx: &Context,
    query: &Query,
    versions: Versions,
    medium: Medium,
) -> Result<Box<dyn Render>> {
    let paths = tree_paths(cx);
    let headings = hooks::headings(cx, &paths);
    let request = query.request(cx, query.patterns(cx, &query.words)?, versions, &headings);
    let mut report = avail::avail(cx, &request, labels(cx))?;
    require_tree(cx, report.has_a_tree)?;
    if report.modules.is_empty() && report.aliases.is_empty() && report.packages.is_empty() {
        return Ok(nothing_found(cx, &request.patterns));
    }
    if medium.is_screen && request.whole_trees.is_empty() {
        report.narrow(&request.patterns);
    }

    for (number, tree) in report.trees.iter_mut().enumerate() {
        if tree.label.is_none() && headings[number] != paths[number] {
            tree.label = Some(headings[number].clone());
        }
    }
    for number in 0..report.trees.len() {
        let is_alike = |other: &usize| {
            headings[*other] == headings[number]
                && report.trees[*other].label == report.trees[number].label
        };
        report.trees[number].group = (0..number).find(is_alike).unwrap_or(number);
    }

    let mut look = look(cx, report.modules.iter().map(|module| &module.properties))?;
    let entries = report.modules.iter().map(|module| &module.entry);
    look.names = hooks::painted_names(cx, entries.map(|entry| (entry.full(), entry.name())));
    Ok(Box::new(Marked { report, look }))
}

/// Lists the names on MODULEPATH, each with the number of its versions.
pub fn overview(cx: &Context, query: &Query) -> Result<Box<dyn Render>> {
    let paths = tree_paths(cx);
    let headings = hooks::headings(cx, &paths);
    let patterns = query.patterns(cx, &query.words)?;
    let request = query.request(cx, patterns, Versions::All, &headings);
    let mut report = overview::overview(cx, &request)?;
    require_tree(cx, report.has_a_tree)?;
    if report.names.is_empty() {
        return Ok(nothing_found(cx, &request.patterns));
    }
    let order = chosen_order(cx).unwrap_or(NameOrder::IgnoringCase);
    if headings != paths || order == NameOrder::CapitalsFirst {
        report.names = under_headings(report.names, &headings, order);
    }
    Ok(Box::new(report))
}

/// Adds up the counts of the trees that share a heading.
fn under_headings(names: Vec<NameCount>, headings: &[String], order: NameOrder) -> Vec<NameCount> {
    let mut merged = BTreeMap::new();
    for count in names {
        let heading = &headings[count.tree_index];
        let group = headings.iter().position(|other| other == heading);
        let lowercase = (order == NameOrder::IgnoringCase).then(|| count.name.to_lowercase());
        let sum = merged
            .entry((group, lowercase, count.name.clone()))
            .or_insert(NameCount {
                versions: 0,
                tree: heading.clone(),
                ..count
            });
        sum.versions += count.versions;
    }
    merged.into_values().collect()
}

fn require_tree(cx: &Context, has_a_tree: bool) -> Result<()> {
    if !has_a_tree && cx.manners() == Manners::Lmod {
        return Err(NoTree.into());
    }
    Ok(())
}

fn nothing_found(cx: &Context, patterns: &Patterns) -> Box<dyn Render> {
    if cx.manners() == Manners::Lmod {
        return Box::new(NOTHING_AVAILABLE.map(String::from).to_vec());
    }
    cx.note(&nothing_available(patterns));
    Box::new(Vec::<String>::new())
}

/// Lists the loaded modules.
pub fn list(cx: &Context, query: &Query) -> Result<Box<dyn Render>> {
    let mut report = loaded_modules(cx)?;
    let patterns = query.patterns(cx, &query.words)?;
    let matches = |module: &LoadedModule| {
        let alias = module.alias.as_deref();
        patterns.matches_module(&module.module) || alias.is_some_and(|name| patterns.matches(name))
    };
    report.loaded.retain(matches);
    report.inactive.retain(matches);
    patterns.check()?;
    if query.hidden(cx, Kind::List) == Hidden::Omit {
        report.leave_out_hidden();
    }

    let is_empty = report.loaded.is_empty() && report.inactive.is_empty();
    let is_unmatched = is_empty && report.is_any_loaded && !report.has_left_out_hidden;
    if is_unmatched && cx.manners() == Manners::Lmod {
        return Ok(Box::new(vec![NOTHING_MATCHES.to_owned()]));
    }
    let modules = || report.loaded.iter().chain(&report.inactive);
    let mut look = look(cx, modules().map(|module| &module.properties))?;
    let names = modules().map(|module| (module.module.as_str(), module.name.as_str()));
    look.names = hooks::painted_names(cx, names);
    Ok(Box::new(Marked { report, look }))
}
