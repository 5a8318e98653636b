//! When nothing fits: the fewest demands that clash, and the nearest command that would work.

use foldhash::HashSet;

use super::choice::{any_set, choose};
use super::demands::{Demand, Source, versions_of};
use super::error::{Error, listed};
use super::order::{Aim, command_line};
use super::reasons::describe;
use super::site::Site;
use crate::diagnostic::Diagnostic;
use crate::solve::{DeadEnd, Failure};

/// How many smaller sets of demands are tried, once a set has been found of which none can go.
const SUBSET_LIMIT: usize = 300;

/// The error for demands that the solver could not meet.
pub fn refusal(site: &Site, demands: &[Demand], aim: Aim, failure: Failure) -> Diagnostic {
    match failure {
        Failure::Lookup(error) => return error,
        Failure::TooHard => return Error::SearchTooLong.into(),
        Failure::DeadEnds(_) => {}
    }
    let culprits = smallest_clash(site, demands);
    let dead_ends = dead_ends(site, demands, &culprits).unwrap_or_default();
    Diagnostic::from(Error::NothingFits {
        labels: culprits.iter().map(|&one| demands[one].label()).collect(),
        reason: dead_ends.first().and_then(|one| describe(site, one)),
        nearest: with_other_versions(site, demands, aim, &culprits)
            .or_else(|| with_fewer_modules(site, demands, aim)),
    })
}

/// The reasons why some of the demands clash. `None` unless they are shown to.
fn dead_ends(site: &Site, demands: &[Demand], numbers: &[usize]) -> Option<Vec<DeadEnd>> {
    let some: Vec<_> = numbers.iter().map(|&one| demands[one].clone()).collect();
    match any_set(site, &some) {
        Err(Failure::DeadEnds(dead_ends)) => Some(dead_ends),
        _ => None,
    }
}

/// The numbers of the fewest demands that clash.
fn smallest_clash(site: &Site, demands: &[Demand]) -> Vec<usize> {
    let clashes = |numbers: &Vec<usize>| dead_ends(site, demands, numbers).is_some();
    let mut culprits: Vec<_> = (0..demands.len()).collect();
    for place in (0..demands.len()).rev() {
        let mut without = culprits.clone();
        without.remove(place);
        if clashes(&without) {
            culprits = without;
        }
    }

    // None of those can go, but fewer may clash for another reason.
    let mut subsets = vec![Vec::new()];
    for _ in 1..culprits.len() {
        subsets = one_larger(&subsets, demands.len());
        if let Some(smaller) = subsets.iter().find(|subset| clashes(subset)) {
            return smaller.clone();
        }
    }
    culprits
}

/// The ways to add a higher number below `count` to each of some rising lists.
fn one_larger(subsets: &[Vec<usize>], count: usize) -> Vec<Vec<usize>> {
    let grown = subsets.iter().flat_map(|subset| {
        let first = subset.last().map_or(0, |last| last + 1);
        (first..count).map(move |next| [&subset[..], &[next]].concat())
    });
    grown.take(SUBSET_LIMIT).collect()
}

/// A command with other versions than were typed: for one of the culprits if that will do, or for all.
fn with_other_versions(
    site: &Site,
    demands: &[Demand],
    aim: Aim,
    culprits: &[usize],
) -> Option<String> {
    let singly = culprits.iter().rev().map(std::slice::from_ref);
    singly.chain([culprits]).find_map(|loosened| {
        let mut demands = demands.to_vec();
        let mut changed = Vec::new();
        for &number in loosened {
            if demands[number].typed().is_some() && loosen(site, &mut demands[number]) {
                changed.push(number);
            }
        }
        if changed.is_empty() {
            return None;
        }
        let set = choose(site, &mut demands, aim).ok()?;
        let words = demands.iter().enumerate().filter_map(|(number, demand)| {
            let typed = demand.typed()?.to_string();
            Some(if changed.contains(&number) {
                set.answer(demand).id.to_string()
            } else {
                typed
            })
        });
        let mut seen = HashSet::default();
        let words = words.filter(|word| seen.insert(word.clone()));
        Some(format!(
            "the nearest that fits is `{}`",
            command_line(aim, words)
        ))
    })
}

/// Lets a demand have any version, with those nearest to its own first. False if it has them all.
fn loosen(site: &Site, demand: &mut Demand) -> bool {
    let versions = site.highest_first(versions_of(site, &demand.candidates[0]));
    if versions.len() <= demand.candidates.len() {
        return false;
    }
    let own = versions
        .iter()
        .position(|one| one.is_among(&demand.candidates[..1]));
    let mut numbered: Vec<_> = versions.into_iter().enumerate().collect();
    numbered.sort_by_key(|(place, _)| place.abs_diff(own.unwrap_or(0)));
    demand.candidates = numbered.into_iter().map(|(_, node)| node).collect();
    true
}

/// A command that keeps as many of the demands as fit, with the earlier ones counting first.
fn with_fewer_modules(site: &Site, demands: &[Demand], aim: Aim) -> Option<String> {
    let is_sticky =
        |demand: &&Demand| matches!(&demand.source, Source::Loaded(module) if module.sticky);
    let (sticky, others): (Vec<_>, Vec<_>) = demands.iter().partition(is_sticky);
    let mut kept: Vec<Demand> = sticky.into_iter().cloned().collect();
    let mut left_out = Vec::new();
    let mut unloaded = Vec::new();
    for demand in others {
        kept.push(demand.clone());
        if any_set(site, &kept).is_ok() {
            continue;
        }
        kept.pop();
        match &demand.source {
            Source::Typed(request) => left_out.push(request.to_string()),
            Source::Loaded(module) => unloaded.push(module.id.name().to_owned()),
        }
    }

    let words: Vec<_> = kept
        .iter()
        .filter_map(|one| Some(one.typed()?.to_string()))
        .collect();
    if words.is_empty() && (aim != Aim::Upgrade || unloaded.is_empty()) {
        return None;
    }
    let mut command = command_line(aim, words);
    if !unloaded.is_empty() {
        command = format!("module unload {} && {command}", unloaded.join(" "));
    }
    if left_out.is_empty() {
        return Some(command);
    }
    Some(format!("without {}, `{command}` fits", listed(&left_out)))
}
