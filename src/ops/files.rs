//! `path`, `paths`, `edit` and `test`: the commands that are about a module's file.

use std::ffi::OsString;
use std::path::Path;
use std::rc::Rc;

use serde::Serialize;

use super::context::Context;
use super::names::{parse_requests, path_text, specs};
use super::search::fresh::with_index;
use crate::catalog::Recorder;
use crate::diagnostic::{Diagnostic, Result};
use crate::env::Environment;
use crate::glob;
use crate::index::{Depth, Hidden};
use crate::modulefile::{Directive, Mode, ModuleFile};
use crate::name::{Fit, ModuleId, Request};
use crate::process::CommandLine;

/// What a module's own test has shown.
#[derive(Serialize)]
pub struct TestReport {
    pub module: String,
    pub file: String,
    /// What the file printed.
    pub output: String,
    /// `None` if the file has no test.
    pub passed: Option<bool>,
    /// What stopped the file.
    #[serde(skip)]
    pub failure: Option<Diagnostic>,
}

/// The modules that some words name.
pub fn requests(cx: &Context, words: &[String]) -> Result<Vec<Request>> {
    parse_requests(&specs(cx.catalog(), words))
}

/// The file that a load would take, unless a rule forbids it.
pub fn file_of(cx: &Context, request: &Request) -> Result<Rc<ModuleFile>> {
    // Rule files may ask what is loaded. A damaged record is no reason not to find a file.
    let _ = cx.state();
    let file = cx.catalog().best(request)?;
    cx.catalog().admit(&file)?;
    Ok(file)
}

/// The paths of all the files on MODULEPATH that answer a request or match a pattern, sorted.
pub fn paths(cx: &Context, pattern: &str) -> Vec<String> {
    let order = cx.settings().dialect.order;
    let request = pattern.parse::<Request>().ok();
    let is_meant = |id: &ModuleId| {
        let fits = |request: &Request| request.fit(id, order) != Fit::No;
        let mut directories = Path::new(id.full()).ancestors();
        let matches = |path: &Path| glob::matches(pattern.as_bytes(), path_text(path).as_bytes());
        request.as_ref().is_some_and(fits) || (!pattern.is_empty() && directories.any(matches))
    };
    let mut paths: Vec<_> = with_index(cx, Depth::Names, |index| {
        let mut entries = index.find(Hidden::Omit, |_, _| true);
        entries.retain(|entry| is_meant(&entry.id()));
        entries.iter().map(|entry| index.path(entry)).collect()
    });
    // An alias, or the full name of a hidden module, leads to a file that the index does not offer.
    let named = request.and_then(|request| file_of(cx, &request).ok());
    paths.extend(named.map(|file| file.path.clone()));

    let mut paths: Vec<_> = paths.iter().map(|path| path_text(path)).collect();
    paths.sort_by(|one, other| order.compare(one, other).then_with(|| one.cmp(other)));
    paths.dedup();
    paths
}

/// The command that opens a file in the user's editor.
pub fn editor_for(cx: &Context, file: &ModuleFile) -> CommandLine {
    let env = cx.env();
    let editor = cx.settings().editor.as_deref();
    let editor = editor.or(env.text("VISUAL")).or(env.text("EDITOR"));
    let editor = editor.filter(|editor| !editor.trim().is_empty());
    let editor = editor.unwrap_or("vi");
    // The setting may hold options, as in `emacs -nw`.
    let words = if Path::new(editor).is_file() {
        vec![editor.into()]
    } else {
        editor.split_whitespace().map(OsString::from).collect()
    };
    let env = Environment::clone(env);
    let mut line = CommandLine { words, env };
    line.push([&file.path]);
    line
}

/// Runs a module's file, and then its `ModulesTest` procedure. Nothing is loaded.
pub fn test(cx: &Context, request: &Request) -> Result<TestReport> {
    let file = file_of(cx, request)?;
    let mut recorder = Recorder::new(cx.catalog(), Mode::Test);
    recorder.asked = Some(request.clone());
    let outcome = cx.catalog().languages().evaluate(&file, &mut recorder);
    let mut report = TestReport {
        module: file.id.to_string(),
        file: path_text(&file.path),
        output: String::new(),
        passed: None,
        failure: outcome.err(),
    };
    for directive in recorder.directives {
        match directive {
            Directive::Say(text) => report.output.push_str(&text),
            Directive::Warn(warning) => cx.warn(warning),
            Directive::Tested { passed } => report.passed = Some(passed),
            _ => {}
        }
    }
    Ok(report)
}
