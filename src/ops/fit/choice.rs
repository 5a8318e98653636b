//! Asks the solver for the set that meets some demands, in the order of preference.

use std::rc::Rc;

use super::demands::{Demand, Source, versions_of};
use super::order::Aim;
use super::site::{Node, Nodes, Site};
use super::uses::Uses;
use crate::modulefile::Requirement;
use crate::solve::{self, Clash, DeadEnd, Failure, Pick, Preferences, Universe};

/// A set of modules that fit together.
pub struct Set {
    /// Each module comes after the one that first needed it.
    pub nodes: Nodes,
}

impl Set {
    /// The module that meets a demand.
    pub fn answer(&self, demand: &Demand) -> Rc<Node> {
        let mut candidates = demand.candidates.iter();
        let answer = candidates.find(|node| node.is_among(&self.nodes));
        answer.expect("a set meets its demands").clone()
    }
}

/// Finds the best set. A loaded module gives way to another of its family if it has to, and its
/// demand then gains that one as a candidate.
pub fn choose(site: &Site, demands: &mut [Demand], aim: Aim) -> Result<Set, Failure> {
    let mut wishes = wishes_not_to_go_down(site, demands, aim);
    wishes.extend(wishes_to_use_each_other(site, demands, aim));
    let keep = modules_to_keep(site, demands, aim);
    let preferences = Preferences { keep, wishes };
    loop {
        let outcome = solve_with(site, demands, &preferences);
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
    let nodes = picks.iter().map(|pick| site.node(&pick.file)).collect();
    Ok(Set { nodes })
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

/// For each module of an upgrade, its own version and the higher ones.
fn wishes_not_to_go_down(site: &Site, demands: &[Demand], aim: Aim) -> Vec<Requirement> {
    let not_lower = |demand: &Demand| {
        let mut candidates = demand.candidates.iter();
        let place = candidates.position(|node| node.loaded.is_some())?;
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
        for other in 0..named.len() {
            let builds = demand.candidates.iter().zip(&used);
            let builds = builds.filter(|(_, used)| used.contains(&other));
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
