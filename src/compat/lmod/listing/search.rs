//! `spider` and `keyword` for people, with Lmod's exit statuses where the caller expects them.

use std::collections::BTreeSet;

use super::look::look;
use super::{Kind, Query, hooks};
use crate::config::Manners;
use crate::diagnostic::{Category, Result};
use crate::ops::context::Context;
use crate::ops::search::found::{Detail, FoundModule, SearchRequest};
use crate::ops::search::keyword::{self, KeywordReport};
use crate::ops::search::order::NameOrder;
use crate::ops::search::spider::{self, SpiderReport, all_packages};
use crate::render::extensions::Extensions;
use crate::render::marks::{Look, Marked};
use crate::render::page::Render;

/// Searches all modules by name.
pub fn spider(cx: &Context, query: &Query) -> Result<Box<dyn Render>> {
    if cx.manners() != Manners::Lmod {
        return spider_for(cx, query, &query.words);
    }
    // Lmod answers each word by itself, and fails if any of them finds nothing.
    let mut answers = Vec::new();
    for word in query.words.chunks(1) {
        answers.push(spider_for(cx, query, word)?);
    }
    if query.words.is_empty() {
        answers.push(spider_for(cx, query, &[])?);
        let packages = all_packages(cx, query.hidden(cx, Kind::Spider));
        answers.push(Box::new(Extensions(packages)));
    }
    Ok(Box::new(answers))
}

/// The answer to some of the query's words.
fn spider_for(cx: &Context, query: &Query, words: &[String]) -> Result<Box<dyn Render>> {
    let is_decorated = !words.is_empty() && cx.catalog().has_hook(hooks::DECORATION_HOOK);
    let mut request = request(cx, query, words)?;
    if is_decorated {
        request.detail = Detail::Full;
    }
    let mut report = match spider::spider(cx, request) {
        Err(error) if error.category == Category::Missing && cx.manners() == Manners::Lmod => {
            by_parts_of_packages(cx, query, words).map_err(|_| error)?
        }
        other => other?,
    };
    let mut look = look_for(cx, &report.modules)?;
    if words.is_empty() {
        sort_names(&mut report.modules, &look);
    }
    if is_decorated {
        look.remarks = hooks::decorations(cx, &report.modules);
    }
    Ok(Box::new(Marked { report, look }))
}

/// Lmod also finds a package by a part of its name.
fn by_parts_of_packages(cx: &Context, query: &Query, words: &[String]) -> Result<SpiderReport> {
    let mut request = request(cx, query, words)?;
    request.patterns.match_parts_of_packages();
    spider::spider(cx, request)
}

/// Searches what all modules say of themselves. To Lmod, finding nothing is no failure.
pub fn keyword(cx: &Context, query: &Query) -> Result<Box<dyn Render>> {
    let request = request(cx, query, &query.words)?;
    let mut report: KeywordReport = match keyword::keyword(cx, &request) {
        Err(error) if error.category == Category::Missing && cx.manners() == Manners::Lmod => {
            return Ok(Box::new(vec![error.message.clone()]));
        }
        other => other?,
    };
    let mut packages = BTreeSet::new();
    if cx.manners() == Manners::Lmod {
        let described = report.modules.iter().flat_map(|module| &module.about);
        let provided = described.flat_map(|about| &about.provides);
        let matching = provided.filter(|package| request.patterns.matches(package));
        packages.extend(matching.cloned());
    }
    let look = look_for(cx, &report.modules)?;
    sort_names(&mut report.modules, &look);
    let parts: Vec<Box<dyn Render>> = vec![
        Box::new(Marked { report, look }),
        Box::new(Extensions(packages)),
    ];
    Ok(Box::new(parts))
}

fn request(cx: &Context, query: &Query, words: &[String]) -> Result<SearchRequest> {
    Ok(SearchRequest {
        patterns: query.patterns(cx, words)?,
        hidden: query.hidden(cx, Kind::Spider),
        detail: Detail::Summary,
    })
}

fn look_for(cx: &Context, modules: &[FoundModule]) -> Result<Look> {
    let described = modules.iter().flat_map(|module| &module.about);
    look(cx, described.map(|about| &about.properties))
}

/// A search has sorted its modules without regard to case.
fn sort_names(modules: &mut [FoundModule], look: &Look) {
    if look.order == Some(NameOrder::CapitalsFirst) {
        modules.sort_by(|one, other| one.entry.name().cmp(other.entry.name()));
    }
}
