//! Asks the solver for the set that meets some demands, in the order of preference.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::demands::{Demand, Source, versions_of};
use super::lookup::NodeSet;
use super::order::Aim;
use super::site::{Node, Nodes, Site};
use super::uses::Uses;
use crate::modulefile::Requirement;
use crate::solve::{self, Clash, DeadEnd, Failure, Pick, Preferences, Universe};

/// A set of modules that fit together.
pub struct Set {
    /// Each module comes after the one that first needed it.
    pub nodes: Nodes,
    members: NodeSet,
}

impl Set {
    pub fn has(&self, node: &Node) -> bool {
        self.members.has(node)
    }

    /// The module that meets a demand.
    pub fn answer(&self, demand: &Demand) -> Rc<Node> {
        let mut candidates = demand.candidates.iter();
        let answer = candidates.find(|node| self.has(node));
        answer.expect("a set meets its demands").clone()
    }
}

/// Finds the best set. A loaded module gives way to another of its family if it has to, and its
/// demand then gains that one as a candidate.
pub fn choose(site: &Site, demands: &mut [Demand], aim: Aim) -> Result<Set, Failure> {
    let mut wishes = wishes_not_to_go_down(site, demands, aim);
    wishes.extend(wishes_to_use_each_other(site, demands, aim));
    let keep = modules_to_keep(site, demands, aim);
    let mut preferences = Preferences { keep, wishes };
    let set = solve_admitting_families(site, demands, &preferences)?;
    if !could_be_better(site, demands, &set) {
        return Ok(set);
    }
    // This search is slower, since each version that is ruled out sends it back to the start.
    preferences.wishes.extend(wishes_for_best(site, demands));
    Ok(solve_with(site, demands, &preferences).unwrap_or(set))
}

/// Whether a demand may have lost its best version to a lesser choice that the search made earlier:
/// that of a dependency, or that of one build among several of the same version.
fn could_be_better(site: &Site, demands: &[Demand], set: &Set) -> bool {
    let has_lost = |demand: &Demand| {
        demand.present.is_none() && set.answer(demand).id != demand.candidates[0].id
    };
    let has_other_builds = |demand: &Demand| {
        let answer = set.answer(demand);
        let builds = demand.candidates.iter().filter(|node| node.id == answer.id);
        builds.count() > 1
    };
    let has_open_need = |node: &Rc<Node>| {
        let manifest = site.manifest_of(node);
        let mut needs = manifest.depends.iter();
        needs.any(|need| site.meeting(need).len() > 1)
    };
    demands.iter().any(has_lost)
        && (demands.iter().any(has_other_builds) || set.nodes.iter().any(has_open_need))
}

/// For each demand in turn, its best version, then its best two, and so on.
fn wishes_for_best(site: &Site, demands: &[Demand]) -> Vec<Requirement> {
    let mut wishes = Vec::new();
    for demand in demands.iter().filter(|demand| demand.present.is_none()) {
        let mut count = 0;
        for builds in demand.candidates.chunk_by(|one, next| one.id == next.id) {
            count += builds.len();
            wishes.push(site.one_of(&demand.candidates[..count]));
        }
    }
    wishes
}

fn solve_admitting_families(
    site: &Site,
    demands: &mut [Demand],
    preferences: &Preferences,
) -> Result<Set, Failure> {
    loop {
        let outcome = solve_with(site, demands, preferences);
        let Err(Failure::DeadEnds(dead_ends)) = &outcome else {
            return outcome;
        };
        if !admit_family_members(site, demands, dead_ends) {
            return outcome;
        }
    }
}

/// Finds any set that meets the demands.
pub fn any_set(site: &Site, demands: &[Demand]) -> Result<Set, Failure> {
    solve_with(site, demands, &Preferences::default())
}

fn solve_with(site: &Site, demands: &[Demand], preferences: &Preferences) -> Result<Set, Failure> {
    let goals: Vec<_> = demands
        .iter()
        .map(|demand| site.one_of(&demand.candidates))
        .collect();
    let picks = solve::fit(site, preferences, &goals)?;
    let nodes: Nodes = picks.iter().map(|pick| site.node(&pick.file)).collect();
    let members = nodes.iter().collect();
    Ok(Set { nodes, members })
}

/// The loaded modules that are to be left alone where they can be.
fn modules_to_keep(site: &Site, demands: &[Demand], aim: Aim) -> Vec<Requirement> {
    let mut keep: Vec<_> = demands.iter().flat_map(|demand| &demand.present).collect();
    // A dependency that is asked for by name stays too, unless a clash is being mended.
    if aim == Aim::Default && !site.shell.is_broken() {
        let named = demands.iter().filter(|demand| demand.typed().is_some());
        let candidates = named.flat_map(|demand| &demand.candidates);
        keep.extend(candidates.filter(|node| node.loaded.is_some()));
    }
    let only = |node| site.one_of(std::slice::from_ref(node));
    keep.into_iter().map(only).collect()
}

/// For each module of an upgrade, every build of its own version and of the higher ones.
fn wishes_not_to_go_down(site: &Site, demands: &[Demand], aim: Aim) -> Vec<Requirement> {
    let not_lower = |demand: &Demand| {
        let candidates = || demand.candidates.iter();
        let loaded = candidates().find(|node| node.loaded.is_some())?;
        let place = candidates().rposition(|node| node.id == loaded.id)?;
        Some(site.one_of(&demand.candidates[..=place]))
    };
    let upgraded = demands.iter().filter(|_| aim == Aim::Upgrade);
    upgraded.filter_map(not_lower).collect()
}

/// For each module that the user has named, the builds of each other one that use it.
fn wishes_to_use_each_other(site: &Site, demands: &[Demand], aim: Aim) -> Vec<Requirement> {
    let is_named = |demand: &&Demand| aim == Aim::Upgrade || demand.typed().is_some();
    let named: Vec<_> = demands.iter().filter(is_named).collect();
    if named.len() < 2 {
        return Vec::new();
    }
    let mut uses = Uses::new(site, &named);
    let mut wishes = Vec::new();
    for demand in named.iter().filter(|demand| demand.candidates.len() > 1) {
        let used: Vec<_> = demand.candidates.iter().map(|node| uses.of(node)).collect();
        let used_by_any: BTreeSet<_> = used.iter().flatten().collect();
        for other in used_by_any {
            let builds = demand.candidates.iter().zip(&used);
            let builds = builds.filter(|(_, used)| used.contains(other));
            let builds: Nodes = builds.map(|(node, _)| node.clone()).collect();
            if !builds.is_empty() && builds.len() < demand.candidates.len() {
                wishes.push(site.one_of(&builds));
            }
        }
    }
    wishes
}

/// Lets each loaded module be stood in for by a member of its family that it has clashed with.
fn admit_family_members(site: &Site, demands: &mut [Demand], dead_ends: &[DeadEnd]) -> bool {
    let mut has_admitted = false;
    for dead_end in dead_ends {
        let DeadEnd::Clash {
            first,
            second,
            clash: Clash::SameFamily(_),
        } = dead_end
        else {
            continue;
        };
        for (old, new) in [(first, second), (second, first)] {
            has_admitted |= admit(site, demands, old, new);
        }
    }
    has_admitted
}

fn admit(site: &Site, demands: &mut [Demand], old: &Pick, new: &Pick) -> bool {
    let new = site.node(&new.file);
    for demand in demands {
        let Source::Loaded(module) = &demand.source else {
            continue;
        };
        let is_old = module.id.same_name(&old.file.id) && !module.ties.is_super_sticky;
        if is_old && !new.is_among(&demand.candidates) && site.is_modulefile(&new.file) {
            demand.candidates.extend(versions_of(site, &new));
            return true;
        }
    }
    false
}
