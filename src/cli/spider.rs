//! `spider`: every module, the versions of one name, or one version with its routes.

use serde_json::json;

use super::Context;
use super::layout::{HEADING, PLAIN, Page, STRONG};
use super::search::{self, Patterns, Shown, describe, find_fresh, list_names, list_tersely};
use crate::diagnostic::{Category, Diagnostic, Result, nearest};
use crate::index::{Effort, Entry, Survey};
use crate::name::ModuleId;

const OTHER_NAMES_ON_A_SCREEN: usize = 20;

pub fn run(cx: &Context, typed: &[String]) -> Result<bool> {
    let mut patterns = Patterns::new(cx, typed)?;
    search::with_survey(cx, Effort::Everything, |survey| {
        let mut found = find(cx, survey, &patterns);
        if let ([typed], true) = (&patterns.typed[..], found.is_empty())
            && let Some(file) = typed
                .parse()
                .ok()
                .and_then(|alias| cx.catalog.best(&alias).ok())
        {
            patterns = Patterns::new(cx, &[file.id.to_string()])?;
            found = find(cx, survey, &patterns);
        }
        let (mut modules, providers): (Vec<_>, Vec<_>) = found
            .into_iter()
            .partition(|entry| patterns.matches_module(entry.full()));
        if let ([first, ..], true) = (
            &patterns.typed[..],
            modules.is_empty() && providers.is_empty(),
        ) {
            let all = survey.entries(cx.options.show_hidden, |_, _| true);
            let hint = nearest(
                first,
                all.iter().flat_map(|entry| [entry.name(), entry.full()]),
            )
            .map(|name| format!("did you mean {name}?"));
            let hint = hint.unwrap_or_else(|| {
                format!("`module keyword {first}` searches descriptions, and `module provides {first}` commands")
            });
            return Err(Diagnostic::new(
                Category::Missing,
                format!("no module matches {}", patterns.typed.join(" or ")),
            )
            .hint(hint));
        }
        // One version that is named in full is the whole answer.
        if patterns.typed.len() == 1
            && modules
                .iter()
                .any(|entry| entry.version().is_some() && patterns.is_exactly(entry.full()))
        {
            modules.retain(|entry| patterns.is_exactly(entry.full()));
        }
        modules.sort_by_key(|entry| !patterns.is_exactly(entry.name()));
        if cx.options.json {
            let described = |entries: &[Entry]| {
                entries
                    .iter()
                    .map(|entry| describe(survey, entry))
                    .collect::<Vec<_>>()
            };
            return cx.console.json(
                &json!({ "modules": described(&modules), "providers": described(&providers) }),
            );
        }
        let mut page = cx.console.page();
        // On a screen, the hundreds of names with an `r` in them would push R out of sight.
        let exact = modules
            .iter()
            .take_while(|entry| patterns.is_exactly(entry.name()))
            .count();
        let others = modules[exact..]
            .chunk_by(|a, b| a.name() == b.name())
            .count();
        let is_plain = !cx.options.terse && !cx.options.regexp && patterns.typed.len() == 1;
        if is_plain
            && exact > 0
            && others > OTHER_NAMES_ON_A_SCREEN
            && cx.console.stdout_is_terminal()
        {
            let word = &patterns.typed[0];
            report(&mut page, survey, &patterns, &modules[..exact], &providers);
            page.gap().line(
                PLAIN,
                &format!(
                    "{others} other names hold `{word}`: `module -r spider {word}` lists them"
                ),
            );
            return cx.show_listing("spider", page);
        }
        match cx.options.terse {
            true => list_tersely(
                &mut page,
                if modules.is_empty() {
                    &providers
                } else {
                    &modules
                },
                patterns.typed.is_empty(),
            ),
            false => report(&mut page, survey, &patterns, &modules, &providers),
        }
        cx.show_listing("spider", page)
    })
}

fn find(cx: &Context, survey: &mut Survey, patterns: &Patterns) -> Vec<Entry> {
    // The whole list shows one description for each name, and a terse one none.
    let shown = match patterns.typed.is_empty() && !cx.options.json {
        true if cx.options.terse => Shown::NamesOnly,
        true => Shown::HighestOfEach,
        false => Shown::All,
    };
    let wanted = |full: &str, packages: &str| {
        patterns.matches_module(full) || patterns.names_a_package(packages)
    };
    find_fresh(cx, survey, shown, |survey| {
        let provides = |entry: &Entry| {
            survey
                .details(entry)
                .provides
                .iter()
                .any(|package| patterns.is_package(package))
        };
        let mut found = survey.entries(cx.options.show_hidden, wanted);
        found.retain(|entry| patterns.matches_module(entry.full()) || provides(entry));
        found
    })
}

fn report(
    page: &mut Page,
    survey: &Survey,
    patterns: &Patterns,
    modules: &[Entry],
    providers: &[Entry],
) {
    let first = modules
        .chunk_by(|a, b| a.name() == b.name())
        .next()
        .unwrap_or_default();
    let is_one_version =
        first.iter().all(|entry| entry.full() == first[0].full()) && !patterns.typed.is_empty();
    let is_meant = first
        .first()
        .is_some_and(|entry| first.len() == modules.len() || patterns.is_exactly(entry.name()));
    let rest = if is_one_version && is_meant {
        &modules[first.len()..]
    } else {
        modules
    };
    if rest.len() < modules.len() {
        one_version(page, survey, first);
    }
    list_names(page, survey, rest);
    if !providers.is_empty() {
        page.gap().line(
            STRONG,
            &format!("Modules that provide {}:", patterns.typed.join(" or ")),
        );
        match providers
            .iter()
            .all(|entry| entry.full() == providers[0].full())
            && modules.is_empty()
        {
            true => one_version(page, survey, providers),
            false => list_names(page, survey, providers),
        }
    }
}

fn one_version(page: &mut Page, survey: &Survey, copies: &[Entry]) {
    let (entry, details) = (&copies[0], survey.details(&copies[0]));
    page.gap()
        .line(HEADING, entry.full())
        .paragraph(2, details.description());
    page.gap().line(STRONG, "To load it:");
    let mut routes: Vec<_> = copies.iter().flat_map(|copy| survey.routes(copy)).collect();
    routes.dedup();
    for route in routes {
        let words: Vec<_> = route
            .iter()
            .map(ModuleId::full)
            .chain([entry.full()])
            .collect();
        page.line(PLAIN, &format!("  module load {}", words.join(" ")));
    }
    if !details.provides.is_empty() {
        page.gap()
            .line(STRONG, "Provides:")
            .paragraph(2, &details.provides.join(", "));
    }
    if !details.help.trim().is_empty() {
        page.gap().line(STRONG, "Help:").line(
            PLAIN,
            textwrap::indent(details.help.trim_matches('\n'), "  ").trim_end(),
        );
    }
}
