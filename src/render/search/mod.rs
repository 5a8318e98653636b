//! The answers of `spider`, `keyword` and `provides`.

pub mod provides;

use super::avail::{name_line, version_lines};
use super::marks::{Legend, Look, Marked};
use super::page::{Cell, FAINT, HEADING, PLAIN, Page, Render, STRONG};
use crate::index::Entry;
use crate::ops::search::found::FoundModule;
use crate::ops::search::keyword::KeywordReport;
use crate::ops::search::spider::SpiderReport;

/// On a screen, the hundreds of names with an `r` in them would push R out of sight.
const OTHER_NAMES_ON_A_SCREEN: usize = 20;

impl Render for Marked<SpiderReport> {
    fn render(&self, page: &mut Page) {
        let Marked { report, look } = self;
        let is_exact = |module: &FoundModule| report.patterns.is_exactly(module.entry.name());
        let (exact, others) = report
            .modules
            .split_at(report.modules.partition_point(is_exact));
        let other_names = by_name(others).count();
        let is_too_long = page.medium().is_screen && other_names > OTHER_NAMES_ON_A_SCREEN;
        match report.plain_word() {
            Some(word) if is_too_long && !exact.is_empty() => {
                spider_answer(page, report, exact, look);
                let rest = format!(
                    "{other_names} other names hold `{word}`: `module -r spider {word}` lists them"
                );
                page.section(PLAIN, &rest);
            }
            _ => spider_answer(page, report, &report.modules, look),
        }
    }
}

/// The terse form.
impl Render for SpiderReport {
    fn render(&self, page: &mut Page) {
        let modules = if self.modules.is_empty() {
            &self.providers
        } else {
            &self.modules
        };
        for versions in by_name(modules) {
            if self.patterns.is_empty() {
                name_line(page, entries(versions));
            }
            version_lines(page, entries(versions));
        }
    }
}

fn spider_answer(page: &mut Page, report: &SpiderReport, modules: &[FoundModule], look: &Look) {
    let first_name = by_name(modules).next().unwrap_or_default();
    let (meant, rest) = modules.split_at(first_name.len());
    let is_meant =
        |module: &FoundModule| rest.is_empty() || report.patterns.is_exactly(module.entry.name());
    if !report.patterns.is_empty() && is_one_version(meant) && is_meant(&meant[0]) {
        one_version(page, meant, look);
        names_with_versions(page, rest, look);
    } else {
        names_with_versions(page, modules, look);
    }

    if report.providers.is_empty() {
        return;
    }
    let packages = report.patterns.typed().join(" or ");
    page.section(STRONG, &format!("Modules that provide {packages}:"));
    if modules.is_empty() && is_one_version(&report.providers) {
        one_version(page, &report.providers, look);
    } else {
        names_with_versions(page, &report.providers, look);
    }
}

/// Everything about one module, of which there may be a copy in each of several trees.
fn one_version(page: &mut Page, copies: &[FoundModule], look: &Look) {
    let name = copies[0].entry.full();
    let Some(about) = &copies[0].about else {
        return;
    };
    page.section(HEADING, name);
    page.paragraph(&about.description);
    let mut marks = look.standing_marks(copies[0].entry.standing());
    marks.extend(look.property_marks(&about.properties));
    if !marks.is_empty() {
        page.section(STRONG, "Properties:");
        for mark in marks {
            page.paragraph(&mark.meaning);
        }
    }

    let described = copies.iter().filter_map(|copy| copy.about.as_ref());
    let mut routes: Vec<&Vec<String>> = described.flat_map(|about| &about.routes).collect();
    routes.dedup();
    page.section(STRONG, "To load it:");
    for route in routes {
        let first: String = route.iter().map(|module| format!("{module} ")).collect();
        page.line(PLAIN, &format!("  module load {first}{name}"));
    }

    if !about.provides.is_empty() {
        page.section(STRONG, "Provides:");
        page.paragraph(&about.provides.join(", "));
    }
    if !about.help.trim().is_empty() {
        let help = textwrap::indent(about.help.trim_matches('\n'), "  ");
        page.section(STRONG, "Help:");
        page.line(PLAIN, help.trim_end());
    }
}

/// Each name with its description and its versions.
fn names_with_versions(page: &mut Page, modules: &[FoundModule], look: &Look) {
    let mut has_marks = false;
    let mut legend = Legend::default();
    for versions in by_name(modules) {
        let mut cells = Vec::new();
        for copies in versions.chunk_by(|one, next| one.entry.full() == next.entry.full()) {
            let is_behind_others = !copies.iter().any(|copy| copy.is_on_modulepath);
            let mark = if is_behind_others { " *" } else { "" };
            has_marks |= is_behind_others;
            let marks = look.standing_marks(copies[0].entry.standing());
            legend.add(&marks);
            let name = look.painted(copies[0].entry.full(), PLAIN, &marks);
            cells.push(Cell::painted(name + mark));
        }
        let highest = &versions[versions.len() - 1];
        page.section(HEADING, highest.entry.name());
        if let Some(about) = &highest.about {
            page.paragraph(&about.description);
        }
        page.columns(&cells);
    }
    legend.render(page);
    if has_marks {
        page.section(
            FAINT,
            "*: behind other modules; `module spider NAME/VERSION` says which",
        );
    }
}

fn by_name(modules: &[FoundModule]) -> impl Iterator<Item = &[FoundModule]> {
    modules.chunk_by(|one, next| one.entry.name() == next.entry.name())
}

fn entries(modules: &[FoundModule]) -> impl Iterator<Item = &Entry> {
    modules.iter().map(|module| &module.entry)
}

fn is_one_version(modules: &[FoundModule]) -> bool {
    let Some(first) = modules.first() else {
        return false;
    };
    entries(modules).all(|entry| entry.full() == first.entry.full())
}

impl Render for Marked<KeywordReport> {
    fn render(&self, page: &mut Page) {
        names_with_versions(page, &self.report.modules, &self.look);
    }
}

/// The terse form.
impl Render for KeywordReport {
    fn render(&self, page: &mut Page) {
        version_lines(page, entries(&self.modules));
    }
}
