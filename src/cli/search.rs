//! What the searches share: patterns, a survey that is checked before it is believed, and lists of modules.

use regex_lite::{Regex, RegexBuilder};
use serde_json::{Value, json};

use super::Context;
use super::layout::{FAINT, HEADING, PLAIN, Page};
use crate::diagnostic::{Diagnostic, Result};
use crate::index::{Effort, Entry, Survey};
use crate::name::{ModuleId, leads};

const WARNINGS_SHOWN: usize = 5;

/// Parts of a text, or with `--regexp` regular expressions. Case does not matter, and any one will do.
pub struct Patterns {
    pub typed: Vec<String>,
    lower: Vec<String>,
    expressions: Option<Vec<Regex>>,
}

impl Patterns {
    pub fn new(cx: &Context, typed: &[String]) -> Result<Self> {
        let typed: Vec<_> = typed
            .iter()
            .filter(|text| !text.is_empty())
            .cloned()
            .collect();
        let compile = |text: &String| {
            let built = RegexBuilder::new(text).case_insensitive(true).build();
            built.map_err(|error| {
                Diagnostic::fault(format!("`{text}` is not a regular expression: {error}"))
            })
        };
        let expressions = cx
            .options
            .regexp
            .then(|| typed.iter().map(compile).collect())
            .transpose()?;
        Ok(Patterns {
            lower: typed.iter().map(|text| text.to_lowercase()).collect(),
            typed,
            expressions,
        })
    }

    /// With no pattern, every text does.
    pub fn matches(&self, text: &str) -> bool {
        let holds = |pattern: &String| match pattern.is_ascii() {
            true => {
                let (pattern, last) = (pattern.as_bytes(), pattern.len() - 1);
                let ends = |part: &[u8]| [part[0] | 0x20, part[last] | 0x20];
                let wanted = ends(pattern);
                text.as_bytes()
                    .windows(pattern.len())
                    .any(|part| ends(part) == wanted && part.eq_ignore_ascii_case(pattern))
            }
            false => text.to_lowercase().contains(pattern),
        };
        self.typed.is_empty()
            || self.expressions.as_ref().map_or_else(
                || self.lower.iter().any(holds),
                |all| all.iter().any(|regex| regex.is_match(text)),
            )
    }

    /// So that `^gcc$` finds the name as well as a version.
    pub fn matches_module(&self, full: &str) -> bool {
        self.matches(full)
            || self.expressions.is_some()
                && full
                    .rsplit_once('/')
                    .is_some_and(|(name, _)| self.matches(name))
    }

    pub fn is_exactly(&self, text: &str) -> bool {
        self.typed
            .iter()
            .any(|typed| typed.eq_ignore_ascii_case(text))
    }

    /// Whether a package, in the index's list of a module's, may be one that [`Self::is_package`].
    pub fn names_a_package(&self, packages: &str) -> bool {
        let is_in = |pattern: &String| {
            let name = pattern.split('/').next().unwrap_or_default();
            packages.contains(name) && packages.split('\n').any(|package| package == name)
        };
        !packages.is_empty() && (self.expressions.is_some() || self.lower.iter().any(is_in))
    }

    /// Unlike a module, a package must be named in full, with or without the start of its version.
    pub fn is_package(&self, package: &str) -> bool {
        let is_it = |pattern: &String| {
            let package = package.to_lowercase();
            package.split('/').next() == Some(pattern)
                || pattern.contains('/') && leads(pattern, &package)
        };
        match self.expressions {
            Some(_) => self.matches_module(package),
            None => self
                .lower
                .iter()
                .filter(|pattern| package.len() >= pattern.len())
                .any(is_it),
        }
    }
}

/// Surveys the trees, with a progress bar if that takes long, and keeps what was learnt.
pub fn with_survey<T>(cx: &Context, effort: Effort, act: impl FnOnce(&mut Survey) -> T) -> T {
    let progress = cx.progress("indexing");
    let mut survey = Survey::open(cx.catalog, effort, &progress);
    let answer = act(&mut survey);
    if effort != Effort::Routes {
        let _ = survey.save();
    }
    // The process is about to end.
    std::mem::forget(survey);
    answer
}

/// The files whose contents an answer will show.
#[derive(Clone, Copy)]
pub enum Shown {
    NamesOnly,
    HighestOfEach,
    All,
}

/// What `find` finds, once the files that will be `shown` are known to be as the index has them; or, if it
/// finds nothing, once all are. By name and version, whichever tree they are in.
pub fn find_fresh(
    cx: &Context,
    survey: &mut Survey,
    shown: Shown,
    find: impl Fn(&Survey) -> Vec<Entry>,
) -> Vec<Entry> {
    let sorted = |survey: &Survey| {
        let mut found = find(survey);
        if found
            .iter()
            .any(|entry| entry.tree_index() != found[0].tree_index())
        {
            found.sort_by(Entry::compare_names);
            found
                .chunk_by_mut(|a, b| a.name() == b.name())
                .for_each(|versions| survey.sort_versions(versions));
        }
        found
    };
    let mut found = sorted(survey);
    let to_check: Vec<_> = match shown {
        Shown::NamesOnly => Vec::new(),
        Shown::HighestOfEach => found
            .chunk_by(|a, b| a.name() == b.name())
            .filter_map(<[Entry]>::last)
            .collect(),
        Shown::All => found.iter().collect(),
    };
    if survey.check(to_check) {
        found = sorted(survey);
    }
    if found.is_empty() {
        survey.check_all();
        found = sorted(survey);
    }
    warn_of_failures(cx, survey, &found);
    found
}

pub fn warn_of_failures(cx: &Context, survey: &Survey, entries: &[Entry]) {
    let failed: Vec<_> = entries
        .iter()
        .filter(|entry| survey.has_failed(entry) && !cx.catalog.settings().quiet)
        .collect();
    for fault in failed
        .iter()
        .take(WARNINGS_SHOWN)
        .filter_map(|entry| survey.details(entry).fault)
    {
        cx.console.warning(&Diagnostic::fault(fault));
    }
    if failed.len() > WARNINGS_SHOWN {
        cx.console.warning(&Diagnostic::fault(format!(
            "{} more files fail when they are read",
            failed.len() - WARNINGS_SHOWN
        )));
    }
}

/// Each name with its description and versions.
pub fn list_names(page: &mut Page, survey: &Survey, entries: &[Entry]) {
    let mut has_marks = false;
    for versions in entries.chunk_by(|a, b| a.name() == b.name()) {
        let cell = |copies: &[Entry]| {
            let is_behind = !copies.iter().any(|copy| survey.is_within_reach(copy));
            has_marks |= is_behind;
            (
                PLAIN,
                format!("{}{}", copies[0].full(), if is_behind { " *" } else { "" }),
            )
        };
        let cells: Vec<_> = versions
            .chunk_by(|a, b| a.full() == b.full())
            .map(cell)
            .collect();
        let highest = &versions[versions.len() - 1];
        page.gap()
            .line(HEADING, highest.name())
            .paragraph(2, survey.details(highest).description())
            .columns(&cells);
    }
    if has_marks {
        page.gap().line(
            FAINT,
            "*: behind other modules; `module spider NAME/VERSION` says which",
        );
    }
}

pub fn list_tersely(page: &mut Page, entries: &[Entry], with_names: bool) {
    for versions in entries.chunk_by(|a, b| a.name() == b.name()) {
        if with_names && versions.iter().any(|entry| entry.version().is_some()) {
            page.put(PLAIN, versions[0].name()).line(PLAIN, "/");
        }
        versions
            .chunk_by(|a, b| a.full() == b.full())
            .for_each(|copies| _ = page.line(PLAIN, copies[0].full()));
    }
}

/// The keys that every listing gives a module.
pub fn identify(survey: &Survey, entry: &Entry) -> Value {
    json!({
        "module": entry.full(),
        "name": entry.name(),
        "version": entry.version(),
        "file": survey.path(entry).to_string_lossy(),
        "tree": survey.tree(entry).to_string_lossy(),
        "hidden": entry.hidden,
    })
}

pub fn describe(survey: &Survey, entry: &Entry) -> Value {
    let (mut described, details) = (identify(survey, entry), survey.details(entry));
    let routes = survey.routes(entry);
    described["routes"] = json!(
        routes
            .iter()
            .map(|route| route.iter().map(ModuleId::full).collect::<Vec<_>>())
            .collect::<Vec<_>>()
    );
    described["description"] = details.description().into();
    described["provides"] = details.provides.into();
    described["error"] = details.fault.into();
    described
}
