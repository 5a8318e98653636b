//! `tree --reverse`: everything on the site that needs some modules, directly or not.

use serde::Serialize;

use super::graph::{Build, Graph};
use super::links::with_graph;
use crate::catalog::Catalog;
use crate::diagnostic::Result;
use crate::name::{Fit, Request, first_part};
use crate::ops::context::Context;
use crate::ops::names::{parse_requests, specs};
use crate::solve::Universe;

/// What needs some modules.
#[derive(Serialize)]
pub struct DependentsReport {
    /// The modules that the user's words mean.
    pub roots: Vec<String>,
    /// Sorted by name.
    pub modules: Vec<Dependent>,
}

/// A module that needs one of the roots.
#[derive(Serialize)]
pub struct Dependent {
    #[serde(flatten)]
    pub build: Build,
    pub direct: bool,
    /// The first step of the shortest way from this module to a root.
    pub needs: String,
}

/// Lists what needs any of the modules. A name without a version stands for all its versions.
pub fn dependents(cx: &Context, modules: &[String]) -> Result<DependentsReport> {
    let requests = parse_requests(&specs(cx.catalog(), modules))?;
    with_graph(cx, |_, graph| {
        let mut roots = Vec::new();
        for request in &requests {
            roots.extend(meant_by(cx.catalog(), graph, request)?);
        }
        Ok(report(graph, &roots))
    })?
}

fn meant_by(catalog: &Catalog, graph: &Graph, request: &Request) -> Result<Vec<usize>> {
    let first_part = first_part(request.path());
    let all = || graph.entries.iter().enumerate();
    for fit in [Fit::Sure, Fit::Leading] {
        let alike = all().filter(|(_, entry)| entry.full().starts_with(first_part));
        let fitting = alike.filter(|(_, entry)| request.fit(&entry.id(), catalog.order()) == fit);
        let found: Vec<usize> = fitting.map(|(module, _)| module).collect();
        if !found.is_empty() {
            return Ok(found);
        }
    }
    // It may be an alias.
    let file = catalog.best(request)?;
    let named = all().filter(|(_, entry)| entry.full() == file.id.full());
    Ok(named.map(|(module, _)| module).collect())
}

fn report(graph: &Graph, roots: &[usize]) -> DependentsReport {
    let name = |module: usize| graph.entries[module].full().to_owned();
    let dependents = graph.dependents();
    let mut is_listed = vec![false; graph.entries.len()];
    let mut modules = Vec::new();
    let mut level = roots.to_vec();
    let mut direct = true;
    while !level.is_empty() {
        for needed in std::mem::take(&mut level) {
            for &module in &dependents[needed] {
                if std::mem::replace(&mut is_listed[module], true) {
                    continue;
                }
                level.push(module);
                modules.push(Dependent {
                    build: graph.build(module),
                    direct,
                    needs: name(needed),
                });
            }
        }
        direct = false;
    }
    modules.sort_unstable_by(|one, other| one.build.cmp(&other.build));

    let mut roots: Vec<String> = roots.iter().copied().map(name).collect();
    roots.sort();
    roots.dedup();
    DependentsReport { roots, modules }
}
