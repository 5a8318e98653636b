//! `lint`: finds faults in module trees.

mod baseline;
mod finding;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde::Serialize;

use super::context::Context;
use super::error::Error;
use super::names::path_text;
use crate::catalog::{Catalog, normal};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::{Force, Outcome, Session, Writing};
use crate::env::{Environment, Op, Value};
use crate::lint::{self, Level, Shell};
use crate::name::{ModuleId, Request};
use crate::state::State;
use baseline::Baseline;
pub use finding::Finding;
use finding::describe;

/// What to check, and how hard to judge it.
pub struct LintRequest {
    /// Trees, or files in trees. With none, the trees on MODULEPATH are checked.
    pub paths: Vec<PathBuf>,
    /// The lowest level of finding that makes the check fail.
    pub fails_at: Level,
    /// Whether the software behind each module is checked too.
    pub software: bool,
    /// An earlier JSON report, whose faults are left out.
    pub baseline: Option<PathBuf>,
}

/// What `lint` has found.
#[derive(Serialize)]
pub struct LintReport {
    pub ok: bool,
    /// The number of modulefiles checked.
    pub modules: usize,
    /// The warnings and then the errors, each by file and line.
    pub findings: Vec<Finding>,
    /// The number of findings that were left out, if there is a baseline.
    pub known: Option<usize>,
    /// The deepest directory that holds all the checked trees.
    pub base: Option<String>,
}

/// Checks the trees. A single file is checked as a part of its tree.
pub fn lint(cx: &Context, request: &LintRequest) -> Result<LintReport> {
    let baseline = request
        .baseline
        .as_deref()
        .map(Baseline::read)
        .transpose()?;
    let mut trees = Vec::new();
    for path in &request.paths {
        trees.push(tree_for(cx, path)?);
    }
    let mut found = check_trees(cx, &trees, request.software)?;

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
    let mut findings: Vec<Finding> = found.findings.iter().map(describe).collect();
    let base = found.base.as_deref().map(path_text);
    let known = baseline.map(|baseline| {
        baseline.excuse(&mut findings, base.as_deref());
        found.findings.len() - findings.len()
    });
    Ok(LintReport {
        ok: findings.iter().all(|one| one.level < request.fails_at),
        modules: found.files.len(),
        findings,
        known,
        base,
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

fn check_trees(cx: &Context, trees: &[PathBuf], software: bool) -> Result<lint::Report> {
    let bare_env = cx.env_without_modules()?;
    let has_modulepath = cx.env().get("MODULEPATH").is_some() || cx.settings().modulepath.is_some();
    if !trees.is_empty() && !has_modulepath {
        // The example site must not supply the dependencies of a real tree.
        cx.catalog().set_modulepath(Some("".into()));
    }
    let trial = |modulepath: &Value, modules: &[ModuleId]| {
        try_to_load(
            cx.catalog(),
            &bare_env,
            modulepath,
            modules,
            Strictness::Strict,
        )
        .map(drop)
    };
    // An environment cannot be shared between threads, but its bytes can.
    let variables = bare_env.iter().map(|(name, value)| (name, &value[..]));
    let variables: Vec<(&str, &[u8])> = variables.collect();
    let load = |catalog: &Catalog, modulepath: &Value, modules: &[ModuleId]| {
        let mut env = Environment::default();
        for (name, value) in &variables {
            env.set(name, Some(Value::from(*value)));
        }
        let outcome = try_to_load(catalog, &env, modulepath, modules, Strictness::AsSet)?;
        Ok(Shell {
            env: env.with(&outcome.difference.changes),
            entries: entries_added(&outcome.state, modules.last()),
        })
    };
    let progress = cx.progress("checking software");
    let software = software.then_some(lint::Software {
        load: &load,
        progress: &progress,
    });
    Ok(lint::check_trees(
        cx.catalog(),
        trees,
        &trial,
        software,
        &cx.progress("checking"),
    ))
}

/// Whether a load takes any broken requirement amiss, or does as the settings say.
#[derive(PartialEq)]
enum Strictness {
    Strict,
    AsSet,
}

/// Really loads the modules into a shell that has none.
fn try_to_load(
    catalog: &Catalog,
    bare_env: &Environment,
    modulepath: &Value,
    modules: &[ModuleId],
    strictness: Strictness,
) -> Result<Outcome> {
    let mut env = bare_env.clone();
    env.set("MODULEPATH", Some(modulepath.clone()));
    let mut settings = catalog.settings().clone();
    settings.strict |= strictness == Strictness::Strict;
    settings.dialect.prereq_loads = true;

    let catalog = catalog.for_trial(Rc::new(env), settings);
    let mut session = Session::new(&catalog, State::default(), Force::Off, Writing::Never);
    for module in modules {
        session.load(&[Request::exactly(module)])?;
    }
    session.finish()
}

/// The entries that a loaded module has added to lists, each with its variable.
fn entries_added(state: &State, module: Option<&ModuleId>) -> BTreeSet<(String, PathBuf)> {
    let loaded = state.active.iter().find(|one| Some(&one.id) == module);
    let mut added = BTreeSet::new();
    for (key, steps) in &state.histories {
        for (owner, op) in steps.iter().filter_map(|step| step.op()) {
            if let Op::Add { entries, .. } = op
                && loaded.is_some_and(|loaded| loaded.owner == owner)
            {
                let path = |entry: &[u8]| Value::from(entry).as_path().to_owned();
                added.extend(
                    entries
                        .iter()
                        .map(|entry| (key.name().to_owned(), path(entry))),
                );
            }
        }
    }
    added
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
