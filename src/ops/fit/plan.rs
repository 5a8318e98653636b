//! Chooses a set, and turns it into what the engine has to be told.

use std::path::PathBuf;
use std::rc::Rc;

use foldhash::HashSet;

use super::choice::{Set, choose};
use super::demands::{Demand, Source, demands, is_wildcard};
use super::lessons::{Belief, Lessons};
use super::lookup::NodeSet;
use super::order::{Aim, Order};
use super::shell::Shell;
use super::site::{Node, Site, checked};
use super::{reasons, refusal};
use crate::catalog::Catalog;
use crate::diagnostic::Result;
use crate::engine::{Pin, Pins};
use crate::index::Index;
use crate::name::{Fit, ModuleId, Request};
use crate::solve::Universe;

/// A set that has been chosen, in the form in which it outlives the index.
pub struct Plan {
    pub pins: Pins,
    pub beliefs: Vec<Belief>,
    pub notes: Vec<String>,
    /// The full name that each request gets.
    pub answers: Vec<String>,
}

/// The plan for the best set, or else the reason why there is none.
pub fn find_plan(
    catalog: &Catalog,
    index: &mut Index,
    shell: &Shell,
    order: &Order,
    lessons: &mut Lessons,
) -> Result<Plan> {
    loop {
        let (plan, unwanted) = checked(catalog, index, shell, lessons, |site| -> Result<_> {
            let mut demands = demands(site, order)?;
            let set = choose(site, &mut demands, order.aim)
                .map_err(|failure| refusal::refusal(site, &demands, order.aim, failure))?;
            let unwanted = hidden_and_unasked(site, &demands, &set);
            Ok((make_plan(site, &demands, &set, order.aim), unwanted))
        })?;
        if !unwanted.is_some_and(|file| lessons.note_unwanted(file)) {
            return Ok(plan);
        }
    }
}

/// The file of a hidden module that is in the set only because no visible version would fit.
fn hidden_and_unasked(site: &Site, demands: &[Demand], set: &Set) -> Option<PathBuf> {
    let is_hidden = |node: &&Rc<Node>| node.is_hidden() && node.loaded.is_none();
    let mut hidden = set.nodes.iter().filter(is_hidden).peekable();
    hidden.peek()?;

    let mut first_choices = HashSet::default();
    for holder in &set.nodes {
        for need in &site.manifest_of(holder).depends {
            first_choices.extend(site.meeting(need).first().map(|node| node.id.clone()));
        }
    }
    let typed = demands.iter().filter_map(Demand::typed);
    let typed: HashSet<_> = typed.map(Request::path).collect();
    let is_wanted = |id: &ModuleId| first_choices.contains(id) || typed.contains(id.full());
    let unasked = hidden.find(|node| !is_wanted(&node.id))?;
    Some(unasked.file.path.clone())
}

fn make_plan(site: &Site, demands: &[Demand], set: &Set, aim: Aim) -> Plan {
    let pin = |node: &Rc<Node>| {
        let openers = site.openers(node);
        let opener = openers.iter().find(|opener| set.has(opener));
        Pin {
            id: node.id.clone(),
            file: node.file.path.clone(),
            opener: opener.map(|opener| opener.id.clone()),
        }
    };
    let belief = |node: &Rc<Node>| Belief {
        id: node.id.clone(),
        file: node.file.path.clone(),
        relations: node.relations.clone(),
        is_suspect: node
            .entry
            .as_ref()
            .is_some_and(|entry| site.index.has_failed(entry)),
    };
    let mut pins = Pins {
        modules: set.nodes.iter().map(pin).collect(),
        kept: Vec::new(),
        lacking: lacking(site, set),
        requests: Vec::new(),
    };
    let (typed, loaded): (Vec<_>, Vec<_>) = demands.iter().partition(|one| one.typed().is_some());
    let candidates_of = |demands: &[&Demand]| -> NodeSet {
        demands.iter().flat_map(|one| &one.candidates).collect()
    };
    let (for_typed, for_loaded) = (candidates_of(&typed), candidates_of(&loaded));
    for demand in demands {
        let answer = set.answer(demand);
        // To name a loaded module in an upgrade only limits it. In a load, that loads it again.
        match &demand.source {
            Source::Typed(_) if aim == Aim::Upgrade && for_loaded.has(&answer) => {}
            Source::Typed(request) => pins.requests.push(request_for(site, request, &answer)),
            Source::Loaded(_) if aim != Aim::Upgrade && for_typed.has(&answer) => {}
            Source::Loaded(module) => pins.kept.push(request_for(site, &module.asked, &answer)),
        }
    }
    let answers = typed
        .iter()
        .map(|demand| set.answer(demand).id.to_string())
        .collect();
    Plan {
        pins,
        beliefs: set.nodes.iter().map(belief).collect(),
        notes: match aim {
            Aim::Default | Aim::Latest => reasons::passed_over(site, demands, set, aim),
            Aim::Upgrade => Vec::new(),
        },
        answers,
    }
}

/// The modules that are not loaded yet, although one that is needs them.
fn lacking(site: &Site, set: &Set) -> Vec<ModuleId> {
    let mut lacking = Vec::new();
    for holder in set.nodes.iter().filter(|node| node.loaded.is_some()) {
        for requirement in &site.manifest_of(holder).depends {
            let mut chosen = site.meeting(requirement);
            chosen.retain(|node| set.has(node));
            if chosen.iter().all(|node| node.loaded.is_none()) {
                lacking.extend(chosen.first().map(|node| node.id.clone()));
            }
        }
    }
    lacking
}

/// What a module is recorded as having been asked for: the user's own words, if they name it.
fn request_for(site: &Site, asked: &Request, answer: &Node) -> Request {
    let names_it = asked.fit(&answer.id, site.order()) == Fit::Sure && !is_wildcard(asked);
    if names_it || (asked.is_path() && answer.entry.is_none()) {
        return asked.clone();
    }
    Request::exactly(&answer.id).with_variants(asked.variants())
}
