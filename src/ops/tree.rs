//! `tree`: the dependencies of the loaded modules, or those that a load would bring.

use std::collections::{HashMap, HashSet};

use serde::Serialize;

use super::context::Context;
use super::names::{parse_requests, specs};
use crate::diagnostic::Result;
use crate::engine::Force;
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
pub fn tree(cx: &Context, modules: &[String]) -> Result<TreeReport> {
    // What is loaded guides the choice of versions, but never stands in the way.
    let mut session = cx.trial_session(Force::On)?;
    session.load(&parse_requests(&specs(cx.catalog(), modules))?)?;
    let roots: Vec<&ModuleId> = if modules.is_empty() {
        let asked_for = session.active().iter().filter(|module| !module.automatic);
        asked_for.map(|module| &module.id).collect()
    } else {
        session.named().iter().collect()
    };
    let graph: HashMap<&ModuleId, Vec<&ModuleId>> = session
        .active()
        .iter()
        .map(|module| (&module.id, dependencies(module)))
        .collect();

    let mut nodes = Vec::new();
    let mut seen = HashSet::new();
    let mut waiting: Vec<&ModuleId> = roots.iter().rev().copied().collect();
    while let Some(id) = waiting.pop() {
        if !seen.insert(id) {
            continue;
        }
        let below = graph.get(id).map_or(&[][..], Vec::as_slice);
        waiting.extend(below.iter().rev());
        nodes.push(Node {
            module: id.to_string(),
            depends: names(below),
        });
    }
    Ok(TreeReport {
        roots: names(&roots),
        modules: nodes,
    })
}

fn dependencies(module: &Loaded) -> Vec<&ModuleId> {
    module
        .edges
        .iter()
        .filter_map(|edge| edge.target.as_ref())
        .collect()
}

fn names(ids: &[&ModuleId]) -> Vec<String> {
    ids.iter().map(ToString::to_string).collect()
}
