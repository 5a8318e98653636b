//! `lint`: finds faults in module trees.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde::Serialize;

use super::context::Context;
use super::error::Error;
use super::names::path_text;
use crate::catalog::{Catalog, normal};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::{Force, Session, Writing};
use crate::env::{Environment, Value};
use crate::lint::{self, Check, Level};
use crate::name::{ModuleId, Request};
use crate::state::State;

/// What to check, and how hard to judge it.
pub struct LintRequest {
    /// Trees, or files in trees. With none, the trees on MODULEPATH are checked.
    pub paths: Vec<PathBuf>,
    /// The lowest level of finding that makes the check fail.
    pub fails_at: Level,
}

/// What `lint` has found.
#[derive(Serialize)]
pub struct LintReport {
    pub ok: bool,
    /// The number of modulefiles checked.
    pub modules: usize,
    /// The warnings and then the errors, each by file and line.
    pub findings: Vec<Finding>,
}

/// One fault, and where it is.
#[derive(Serialize)]
pub struct Finding {
    pub level: Level,
    pub check: Check,
    pub file: Option<String>,
    pub line: Option<u32>,
    pub message: String,
    pub details: Vec<String>,
    pub fix: Option<String>,
}

/// Checks the trees. A single file is checked as a part of its tree.
pub fn lint(cx: &Context, request: &LintRequest) -> Result<LintReport> {
    let mut trees = Vec::new();
    for path in &request.paths {
        trees.push(tree_for(cx, path)?);
    }
    let mut found = check_trees(cx, &trees)?;

    if trees != request.paths {
        let named: Vec<PathBuf> = request.paths.iter().map(|path| normal(path)).collect();
        keep_only(&mut found, &named);
    } else if found.files.is_empty() && found.findings.is_empty() {
        return Err(Error::NothingToLint.into());
    }
    // The findings say the same as the catalog's warnings, each in its place.
    cx.catalog().take_warnings();

    found.findings.sort_by_cached_key(|finding| {
        let place = finding.what.place.clone();
        (finding.level, place.map(|place| (place.file, place.line)))
    });
    Ok(LintReport {
        ok: found
            .findings
            .iter()
            .all(|finding| finding.level < request.fails_at),
        modules: found.files.len(),
        findings: found.findings.iter().map(describe).collect(),
    })
}

fn tree_for(cx: &Context, path: &Path) -> Result<PathBuf> {
    if path.is_file() {
        let tree = cx.catalog().tree_holding(&normal(path));
        let path = path.to_owned();
        return Ok(tree.ok_or(Error::FileOutsideTrees { path })?);
    }
    match std::fs::read_dir(path) {
        Ok(_) => Ok(path.to_owned()),
        Err(error) => Err(Diagnostic::io("list", path, error)),
    }
}

fn check_trees(cx: &Context, trees: &[PathBuf]) -> Result<lint::Report> {
    let bare_env = cx.env_without_modules()?;
    let has_modulepath = cx.env().get("MODULEPATH").is_some() || cx.settings().modulepath.is_some();
    if !trees.is_empty() && !has_modulepath {
        // The example site must not supply the dependencies of a real tree.
        cx.catalog().set_modulepath(Some("".into()));
    }
    let trial =
        |modulepath: &Value, modules: &[ModuleId]| try_to_load(cx, &bare_env, modulepath, modules);
    Ok(lint::check_trees(
        cx.catalog(),
        trees,
        &trial,
        &cx.progress("checking"),
    ))
}

/// Really loads the modules into a shell that has none, and takes any broken requirement amiss.
fn try_to_load(
    cx: &Context,
    bare_env: &Environment,
    modulepath: &Value,
    modules: &[ModuleId],
) -> Result<()> {
    let mut env = bare_env.clone();
    env.set("MODULEPATH", Some(modulepath.clone()));
    let mut settings = cx.settings().clone();
    settings.strict = true;
    settings.dialect.prereq_loads = true;

    let catalog = Catalog::new(Rc::new(env), settings, cx.setup().invocation);
    let mut session = Session::new(&catalog, State::default(), Force::Off, Writing::Never);
    for module in modules {
        session.load(&[Request::exactly(module)])?;
    }
    session.finish()?;
    Ok(())
}

/// Leaves out everything that is not at or under one of the paths.
fn keep_only(found: &mut lint::Report, paths: &[PathBuf]) {
    let is_named = |file: &Path| paths.iter().any(|path| file.starts_with(path));
    found.files.retain(|file| is_named(file));
    found.findings.retain(|finding| {
        let place = finding.what.place.as_ref();
        place.is_some_and(|place| is_named(&place.file))
    });
}

fn describe(finding: &lint::Finding) -> Finding {
    let place = finding.what.place.as_ref();
    Finding {
        level: finding.level,
        check: finding.check,
        file: place.map(|place| path_text(&place.file)),
        line: place.and_then(|place| place.line),
        message: finding.what.message.clone(),
        details: finding.what.chain.clone(),
        fix: finding.what.hint.clone(),
    }
}
