//! `lint`: faults in module trees, as file and line, with a status for CI.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde_json::json;

use super::Context;
use super::layout::{PLAIN, STRONG};
use crate::catalog::{Catalog, normal};
use crate::config::Settings;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::Session;
use crate::env::{Environment, Value};
use crate::lint::{Finding, lint};
use crate::name::{ModuleId, Request};
use crate::state::State;

pub fn run(cx: &Context, typed: &[PathBuf], is_strict: bool) -> Result<bool> {
    // A file is checked as a part of its tree.
    let tree = |path: &PathBuf| match path.is_file() {
        true => cx.catalog.tree_holding(&normal(path)).ok_or_else(|| {
            let message = format!(
                "{} is in no tree on MODULEPATH, so its name and dependencies are unknown",
                path.display()
            );
            Diagnostic::fault(message).hint("lint its tree, or `module use` that first".to_owned())
        }),
        false => Ok(path.clone()),
    };
    let trees = &typed.iter().map(tree).collect::<Result<Vec<_>>>()?;
    trees.iter().try_for_each(|tree| {
        std::fs::read_dir(tree)
            .map(drop)
            .map_err(|error| Diagnostic::io("list", tree, error))
    })?;
    let bare = cx.without_modules()?;
    let trial = |modulepath: &Value, ids: &[ModuleId]| {
        let mut env = Environment::clone(&bare);
        env.set("MODULEPATH", Some(modulepath.clone()));
        let mut settings = Settings {
            strict: true,
            ..Settings::clone(cx.catalog.settings())
        };
        settings.dialect.prereq_loads = true;
        let catalog = Catalog::new(Rc::new(env), settings, cx.catalog.languages().invocation);
        let mut session = Session::open(&catalog, State::default(), false);
        ids.iter()
            .try_for_each(|id| session.load(&[Request::exactly(id)]))?;
        session.finish().map(drop)
    };
    if !trees.is_empty()
        && cx.catalog.env().get("MODULEPATH").is_none()
        && cx.catalog.settings().modulepath.is_none()
    {
        cx.catalog.set_modulepath(Some("".into()));
    }
    let (mut findings, mut checked) = lint(cx.catalog, trees, &trial, &cx.progress("checking"));
    if trees != typed {
        let is_named = |file: &Path| typed.iter().any(|path| file.starts_with(normal(path)));
        findings.retain(|finding| {
            finding
                .what
                .place
                .as_ref()
                .is_some_and(|place| is_named(&place.file))
        });
        checked.retain(|file| is_named(file));
    }
    let modules = checked.len();
    if modules == 0 && findings.is_empty() && trees == typed {
        return Err(Diagnostic::fault("there are no modules to check")
            .hint("name a modulefile, or a tree: a folder of NAME/VERSION files".to_owned()));
    }
    // The findings say the same, each in its place.
    cx.catalog.take_warnings();
    findings.sort_by_cached_key(|finding| {
        (
            finding.is_error,
            finding
                .what
                .place
                .clone()
                .map(|place| (place.file, place.line)),
        )
    });
    let errors = findings.iter().filter(|finding| finding.is_error).count();
    let is_well = errors == 0 && (!is_strict || findings.is_empty());
    let level = |finding: &Finding| if finding.is_error { "error" } else { "warning" };
    if cx.options.json {
        let described = |finding: &Finding| {
            let Finding { check, what, .. } = finding;
            let (file, line) = what
                .place
                .as_ref()
                .map(|place| (place.file.to_string_lossy(), place.line))
                .unzip();
            json!({ "file": file, "line": line.flatten(), "level": level(finding), "check": check, "message": what.message, "details": what.chain, "fix": what.hint })
        };
        let findings: Vec<_> = findings.iter().map(described).collect();
        return cx
            .console
            .json(&json!({ "ok": is_well, "modules": modules, "findings": findings }))
            .map(|_| is_well);
    }
    let mut page = cx.console.page();
    for finding @ Finding { what, .. } in findings
        .iter()
        .filter(|finding| finding.is_error || !cx.catalog.settings().quiet)
    {
        let place = what
            .place
            .as_ref()
            .map(|place| format!("{}:{}: ", place.file.display(), place.line.unwrap_or(1)));
        page.put(
            STRONG,
            &format!("{}{}: ", place.unwrap_or_default(), level(finding)),
        );
        let hint = what.hint.iter().map(|hint| format!("  fix: {hint}"));
        let lines = what
            .message
            .lines()
            .map(String::from)
            .chain(what.chain.iter().map(|line| format!("  {line}")))
            .chain(hint);
        lines
            .take(if cx.options.terse { 1 } else { usize::MAX })
            .for_each(|line| _ = page.line(PLAIN, &line));
    }
    if !cx.options.terse {
        page.gap().line(
            PLAIN,
            &format!(
                "Modules: {modules}. Errors: {errors}. Warnings: {}.",
                findings.len() - errors
            ),
        );
    }
    cx.console.show(page).map(|_| is_well)
}
