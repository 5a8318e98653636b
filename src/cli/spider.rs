//! `spider`: every module, the versions of one name, or one version with its routes.

use serde_json::json;

use super::Context;
use super::layout::{FAINT, HEADING, PLAIN, Page, STRONG, matches};
use crate::diagnostic::{Cause, Diagnostic, Result, nearest};
use crate::index::{Entry, Survey};
use crate::name::ModuleId;
use crate::solve::Universe;

pub fn run(cx: &Context, patterns: &[String]) -> Result<bool> {
    let survey = Survey::walk(cx.catalog, cx.options.show_hidden);
    let is_named =
        |entry: &&Entry| patterns.iter().any(|pattern| pattern == entry.file.id.full() && pattern.contains('/'));
    let mut found: Vec<_> = survey.entries.iter().filter(is_named).collect();
    if found.is_empty() || patterns.len() > 1 {
        found = survey.entries.iter().filter(|entry| matches(patterns, entry.file.id.full())).collect();
    }
    found.sort_by_cached_key(|Entry { file, .. }| {
        let (name, version) = (file.id.name(), file.id.version().map(|version| cx.catalog.order().key(version)));
        let is_exact = patterns.iter().any(|pattern| pattern.eq_ignore_ascii_case(name));
        (!is_exact, name.to_lowercase(), name.to_owned(), version)
    });
    if let ([pattern, ..], []) = (patterns, &found[..]) {
        let names = survey.entries.iter().flat_map(|entry| [entry.file.id.name(), entry.file.id.full()]);
        let hint = nearest(pattern, names).map(|name| format!("did you mean {name}?"));
        return Err(Diagnostic::new(Cause::Missing, format!("no module matches {}", patterns.join(" or "))).hint(hint));
    }
    if cx.options.json {
        return cx
            .console
            .json(&json!({ "modules": found.iter().map(|entry| describe(&survey, entry)).collect::<Vec<_>>() }));
    }
    let mut page = cx.console.page();
    let versions: Vec<_> = found.chunk_by(|a, b| a.file.id == b.file.id).collect();
    match versions[..] {
        _ if cx.options.terse => versions.iter().for_each(|copies| _ = page.line(PLAIN, copies[0].file.id.full())),
        [copies] if !patterns.is_empty() => one_version(&mut page, &survey, copies),
        _ => {
            for same in versions.chunk_by(|a, b| a[0].file.id.same_name(&b[0].file.id)) {
                let highest = same[same.len() - 1][0];
                let listed: Vec<_> = same.iter().map(|copies| (PLAIN, copies[0].file.id.to_string())).collect();
                page.gap().line(HEADING, highest.file.id.name()).paragraph(2, highest.description()).columns(&listed);
            }
            page.gap().line(FAINT, "`module spider NAME/VERSION` says how to load one.");
        }
    }
    cx.show_listing("spider", page)
}

fn one_version(page: &mut Page, survey: &Survey, copies: &[&Entry]) {
    let entry = copies[0];
    page.line(HEADING, entry.file.id.full()).paragraph(2, entry.description());
    page.gap().line(STRONG, "To load it:");
    let mut routes: Vec<_> = copies.iter().flat_map(|copy| survey.routes(copy)).collect();
    routes.dedup();
    for route in routes {
        let words: Vec<_> = route.into_iter().chain([&entry.file.id]).map(ModuleId::full).collect();
        page.line(PLAIN, &format!("  module load {}", words.join(" ")));
    }
    if !entry.provides.is_empty() {
        page.gap().line(STRONG, "Provides:").paragraph(2, &entry.provides.join(", "));
    }
    if !entry.help.trim().is_empty() {
        page.gap().line(STRONG, "Help:").line(PLAIN, textwrap::indent(entry.help.trim_matches('\n'), "  ").trim_end());
    }
}

fn describe(survey: &Survey, entry: &Entry) -> serde_json::Value {
    let routes =
        survey.routes(entry).into_iter().map(|route| route.into_iter().map(ModuleId::full).collect::<Vec<_>>());
    json!({
        "module": entry.file.id.full(),
        "name": entry.file.id.name(),
        "version": entry.file.id.version(),
        "file": entry.file.path.to_string_lossy(),
        "description": entry.description(),
        "provides": entry.provides,
        "routes": routes.collect::<Vec<_>>(),
    })
}
