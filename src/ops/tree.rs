//! `tree`: the dependencies of the loaded modules, or those that a load would bring.

use std::collections::{HashMap, HashSet};

use serde::Serialize;

use super::change::request::{Change, ChangeRequest, Fitting};
use super::change::versions;
use super::context::Context;
use super::names::specs;
use crate::diagnostic::Result;
use crate::engine::{Force, Session};
use crate::index::relations_of;
use crate::modulefile::Need;
use crate::name::ModuleId;
use crate::state::Loaded;

/// A graph of dependencies.
#[derive(Serialize)]
pub struct TreeReport {
    /// The modules that the user named, or else those that the user has loaded.
    pub roots: Vec<String>,
    /// Each module that the roots lead to, once, in depth-first order.
    pub modules: Vec<Node>,
}

/// A module, and the modules that it needs directly.
#[derive(Serialize)]
pub struct Node {
    pub module: String,
    pub depends: Vec<String>,
}

/// Loads the modules in a session that is then thrown away, and reports what they needed.
pub fn tree(cx: &Context, modules: &[String], fitting: Fitting) -> Result<TreeReport> {
    let modules = specs(cx.catalog(), modules);
    let load = Change::Load {
        modules: modules.clone(),
        unload: Vec::new(),
    };
    let request = ChangeRequest {
        fitting,
        ..load.into()
    };
    // In a plain load, what is loaded guides the choice of versions, but never stands in the way.
    let mut session = cx.trial_session(Force::from(!versions::is_fitting(cx, &request)))?;
    versions::load(cx, &mut session, &modules, &request)?;
    let roots: Vec<&ModuleId> = if modules.is_empty() {
        let asked_for = session.active().iter().filter(|module| !module.automatic);
        asked_for.map(|module| &module.id).collect()
    } else {
        session.named().iter().collect()
    };
    let active = session.active().iter();
    let by_id: HashMap<_, _> = active.map(|module| (&module.id, module)).collect();

    let mut nodes = Vec::new();
    let mut seen = HashSet::new();
    let mut waiting: Vec<&ModuleId> = roots.iter().rev().copied().collect();
    while let Some(id) = waiting.pop() {
        if !seen.insert(id) {
            continue;
        }
        let below = by_id
            .get(id)
            .map(|module| dependencies(cx, &session, module));
        let below = below.unwrap_or_default();
        waiting.extend(below.iter().rev());
        nodes.push(Node {
            module: id.to_string(),
            depends: names(&below),
        });
    }
    Ok(TreeReport {
        roots: names(&roots),
        modules: nodes,
    })
}

/// The modules that meet a module's requirements, with those whose guarded load it skipped.
fn dependencies<'s>(cx: &Context, session: &'s Session, module: &'s Loaded) -> Vec<&'s ModuleId> {
    let recorded = module.edges.iter().filter_map(|edge| edge.target.as_ref());
    if !module.guarded {
        return recorded.collect();
    }
    let needs = relations_of(cx.catalog(), &module.modulefile()).needs;
    let met_by = |need: &Need| need.requests().find_map(|request| session.loaded(&request));
    let in_file = needs.iter().filter_map(met_by).map(|found| &found.id);

    let mut seen = HashSet::from([&module.id]);
    in_file
        .chain(recorded)
        .filter(|id| seen.insert(id))
        .collect()
}

fn names(ids: &[&ModuleId]) -> Vec<String> {
    ids.iter().map(ToString::to_string).collect()
}
