//! `keyword` and `provides`: searches in what modules say of themselves, and in what they supply.

use std::cell::RefCell;
use std::collections::HashMap;
use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use super::Context;
use super::layout::{FAINT, PLAIN, STRONG};
use super::search::{Patterns, Shown, describe, find_fresh, list_names, list_tersely, with_survey};
use crate::diagnostic::{Category, Diagnostic, Result, nearest};
use crate::env::Value;
use crate::index::{Effort, Entry, Survey};

pub fn keyword(cx: &Context, typed: &[String]) -> Result<bool> {
    let patterns = Patterns::new(cx, typed)?;
    with_survey(cx, Effort::Everything, |survey| {
        let found = find_fresh(cx, survey, Shown::All, |survey| {
            let mentions = |entry: &Entry| {
                let details = survey.details(entry);
                details
                    .whatis
                    .iter()
                    .chain([&details.help])
                    .chain(&details.provides)
                    .any(|text| patterns.matches(text))
            };
            let all = survey.entries(cx.options.show_hidden, |_, _| true);
            all.into_iter()
                .filter(|entry| patterns.matches_module(entry.full()) || mentions(entry))
                .collect()
        });
        if found.is_empty() {
            return Err(Diagnostic::new(
                Category::Missing,
                format!("no module mentions {}", typed.join(" or ")),
            ));
        }
        if cx.options.json {
            return cx
                .console
                .json(&json!({ "modules": found.iter().map(|entry| describe(survey, entry)).collect::<Vec<_>>() }));
        }
        let mut page = cx.console.page();
        if cx.options.terse {
            list_tersely(&mut page, &found, false)
        } else {
            list_names(&mut page, survey, &found)
        }
        cx.console.show(page)
    })
}

/// Commands are looked for where they lie, so one that was installed a moment ago is found.
pub fn provides(cx: &Context, wanted: &str) -> Result<bool> {
    let (patterns, has_command) = (
        Patterns::new(cx, &[wanted.to_owned()])?,
        RefCell::new(HashMap::new()),
    );
    let supplies = |survey: &Survey, entry: &Entry| {
        let details = survey.details(entry);
        let packages = details
            .provides
            .iter()
            .filter(|package| patterns.is_package(package));
        let mut supplied: Vec<_> = packages
            .map(|package| ("package", package.clone()))
            .collect();
        supplied.extend(
            details
                .commands
                .iter()
                .filter(|command| *command == wanted)
                .map(|command| ("container command", command.clone())),
        );
        for folder in details
            .paths
            .into_iter()
            .filter(|folder| folder.starts_with(b"/") && !wanted.contains('/'))
        {
            let path = Value::from(&folder).as_path().join(wanted);
            let is_command = || {
                path.metadata()
                    .is_ok_and(|found| found.is_file() && found.permissions().mode() & 0o111 != 0)
            };
            if *has_command
                .borrow_mut()
                .entry(folder)
                .or_insert_with(is_command)
            {
                supplied.push(("command", path.to_string_lossy().into_owned()));
            }
        }
        supplied
    };
    with_survey(cx, Effort::Everything, |survey| {
        let all = |survey: &Survey| survey.entries(cx.options.show_hidden, |_, _| true);
        let found = find_fresh(cx, survey, Shown::All, |survey| {
            all(survey)
                .into_iter()
                .filter(|entry| !supplies(survey, entry).is_empty())
                .collect()
        });
        if found.is_empty() {
            let hint = nearest(wanted, survey.packages())
                .map(|package| format!("did you mean {package}?"));
            return Err(Diagnostic::new(
                Category::Missing,
                format!("no module provides a package or a command {wanted}"),
            )
            .hint(hint));
        }
        if cx.options.json {
            let described = |entry: &Entry| {
                let mut described = describe(survey, entry);
                described["supplies"] = supplies(survey, entry)
                    .into_iter()
                    .map(|(kind, what)| json!({ "kind": kind, "what": what }))
                    .collect();
                described
            };
            return cx
                .console
                .json(&json!({ "modules": found.iter().map(described).collect::<Vec<_>>() }));
        }
        let mut page = cx.console.page();
        if cx.options.terse {
            list_tersely(&mut page, &found, false);
            return cx.console.show(page);
        }
        let width = found
            .iter()
            .map(|entry| entry.full().chars().count())
            .max()
            .unwrap_or(0);
        for entry in &found {
            let what: Vec<_> = supplies(survey, entry)
                .into_iter()
                .map(|(kind, what)| format!("{kind} {what}"))
                .collect();
            let route = survey.routes(entry).into_iter().next().unwrap_or_default();
            let after: String = route.iter().map(|id| format!(" {id}")).collect();
            page.put(STRONG, &format!("{:width$}  ", entry.full()))
                .put(PLAIN, &what.join(", "));
            page.line(
                FAINT,
                &if route.is_empty() {
                    after
                } else {
                    format!("  (after{after})")
                },
            );
        }
        cx.console.show(page)
    })
}
