//! What a set of modules has to hold: one module for each request, and one for each loaded module.

use std::rc::Rc;

use foldhash::HashSet;

use super::error::Error;
use super::order::{Aim, Order};
use super::site::{Node, Nodes, Site};
use crate::diagnostic::{Diagnostic, Result};
use crate::name::Request;
use crate::state::Loaded;

/// One thing that the set has to have.
#[derive(Clone)]
pub struct Demand {
    pub source: Source,
    /// The modules that would do, in order of preference.
    pub candidates: Nodes,
    /// The loaded module among them, if it is to be left alone where it can be.
    pub present: Option<Rc<Node>>,
}

/// Where a demand comes from.
#[derive(Clone)]
pub enum Source {
    Typed(Request),
    /// The module is loaded, so some version of it has to stay.
    Loaded(Rc<Loaded>),
}

impl Demand {
    /// The request, if the user has typed it.
    pub fn typed(&self) -> Option<&Request> {
        match &self.source {
            Source::Typed(request) => Some(request),
            Source::Loaded(_) => None,
        }
    }

    /// How a message names the demand.
    pub fn label(&self) -> String {
        match &self.source {
            Source::Typed(request) => request.to_string(),
            Source::Loaded(module) if self.candidates.len() == 1 => {
                format!("the loaded {}", module.id)
            }
            Source::Loaded(module) => format!("the loaded {}", module.id.name()),
        }
    }
}

/// Whether a request is a pattern, and not a name.
pub fn is_wildcard(request: &Request) -> bool {
    !request.is_path() && request.text().contains(['*', '?'])
}

/// The user's requests in their order, and then the loaded modules in theirs.
pub fn demands(site: &Site, order: &Order) -> Result<Vec<Demand>> {
    let mut demands = Vec::new();
    for request in &order.requests {
        demands.push(Demand {
            candidates: in_order(site, order.aim, candidates(site, request)?),
            source: Source::Typed(request.clone()),
            present: None,
        });
    }
    let typed = demands.iter().flat_map(|demand| &demand.candidates);
    let typed_names: HashSet<_> = typed.map(|node| node.id.name().to_owned()).collect();
    let is_broken = site.shell.is_broken();
    for module in site.shell.roots() {
        let is_named = typed_names.contains(module.id.name());
        let present = site.node_at(&module.id, &module.file);
        let is_fixed = module.ties.is_super_sticky || (module.sticky && !is_named);
        let candidates = if is_fixed || module.asked.is_path() && !is_named {
            vec![present.clone()]
        } else {
            in_order(site, order.aim, versions_of(site, &present))
        };
        // Someone who names a module again after a clash wants it chosen afresh.
        let is_afresh = is_named && (is_broken || order.aim == Aim::Latest);
        let may_move = order.aim == Aim::Upgrade || is_afresh;
        demands.push(Demand {
            source: Source::Loaded(module.clone()),
            candidates,
            present: (!may_move).then_some(present),
        });
    }
    Ok(demands)
}

/// Every version of a module's name, itself included.
pub fn versions_of(site: &Site, node: &Rc<Node>) -> Nodes {
    let name = node.id.name().parse();
    let mut versions = name.map(|name| site.look_up(&name).1).unwrap_or_default();
    versions.retain(|version| version.id.same_name(&node.id));
    if !node.is_among(&versions) {
        versions.push(node.clone());
    }
    versions
}

fn in_order(site: &Site, aim: Aim, nodes: Nodes) -> Nodes {
    match aim {
        Aim::Default => nodes,
        Aim::Latest | Aim::Upgrade => site.highest_first(nodes),
    }
}

fn candidates(site: &Site, request: &Request) -> Result<Nodes> {
    let (_, nodes) = site.look_up(request);
    if !nodes.is_empty() {
        return Ok(nodes);
    }
    if is_wildcard(request) {
        return matches_of_one_name(site, request.text());
    }
    let file = site.catalog.best(request)?;
    let refusal = site.catalog.forbidden(&file);
    Err(refusal.unwrap_or_else(|| site.catalog.missing(request)))
}

fn matches_of_one_name(site: &Site, pattern: &str) -> Result<Nodes> {
    let nodes = site.matching(pattern);
    let mut names: Vec<_> = nodes.iter().map(|node| node.id.name().to_owned()).collect();
    names.dedup();
    let pattern = pattern.to_owned();
    match names.len() {
        1 => Ok(nodes),
        0 => Err(Diagnostic::from(Error::NothingMatches { pattern })),
        _ => Err(Error::SeveralNames { pattern, names }.into()),
    }
}
