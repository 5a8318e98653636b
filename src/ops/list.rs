//! `list` and `is-loaded`: questions about the loaded modules.

use std::rc::Rc;

use serde::Serialize;

use super::context::Context;
use super::names::{parse_requests, path_text};
use super::search::patterns::Patterns;
use crate::diagnostic::Result;
use crate::state::Loaded;

/// The loaded modules that match the patterns.
#[derive(Serialize)]
pub struct ListReport {
    /// In the order in which they were loaded.
    pub loaded: Vec<LoadedModule>,
    /// Modules that are waiting for MODULEPATH to reach them again.
    pub inactive: Vec<LoadedModule>,
    /// Some module is loaded, whether or not it matches.
    #[serde(skip)]
    pub is_any_loaded: bool,
}

/// One module of a [`ListReport`].
#[derive(Serialize)]
pub struct LoadedModule {
    pub module: String,
    pub name: String,
    pub version: Option<String>,
    pub file: String,
    /// It was loaded as a dependency.
    pub automatic: bool,
    pub sticky: bool,
    pub depends: Vec<String>,
}

/// Lists the loaded and the inactive modules.
pub fn list(cx: &Context, patterns: &Patterns) -> Result<ListReport> {
    let state = cx.state()?;
    Ok(ListReport {
        loaded: matching(&state.active, patterns),
        inactive: matching(&state.inactive, patterns),
        is_any_loaded: !state.active.is_empty(),
    })
}

fn matching(modules: &[Rc<Loaded>], patterns: &Patterns) -> Vec<LoadedModule> {
    modules
        .iter()
        .filter(|module| patterns.matches_module(module.id.full()))
        .map(|module| describe(module))
        .collect()
}

fn describe(module: &Loaded) -> LoadedModule {
    let dependencies = module.edges.iter().filter_map(|edge| edge.target.as_ref());
    LoadedModule {
        module: module.id.to_string(),
        name: module.id.name().to_owned(),
        version: module.id.version().map(String::from),
        file: path_text(&module.file),
        automatic: module.automatic,
        sticky: module.sticky,
        depends: dependencies.map(ToString::to_string).collect(),
    }
}

/// Whether the modules are loaded. With none named, whether any module is.
pub fn is_loaded(cx: &Context, modules: &[String]) -> Result<bool> {
    let session = cx.session_for_questions()?;
    if modules.is_empty() {
        return Ok(!session.active().is_empty());
    }
    let answers: Vec<bool> = parse_requests(modules)?
        .iter()
        .map(|request| session.loaded_by_any_name(request).is_some())
        .collect();
    Ok(cx.combine_answers(&answers))
}
