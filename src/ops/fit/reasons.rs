//! Puts into a line or two why some modules clash, and why a default was passed over.

use std::rc::Rc;

use super::choice::{Set, any_set};
use super::demands::Demand;
use super::error::listed;
use super::order::Aim;
use super::site::{Node, Site};
use super::uses::Uses;
use crate::solve::{Clash, DeadEnd, Failure, Pick};

/// One line on a dead end. It names each side's outermost module, and leaves out the chain below.
pub fn describe(site: &Site, dead_end: &DeadEnd) -> Option<String> {
    let (first, second, clash) = match dead_end {
        DeadEnd::Clash {
            first,
            second,
            clash,
        } => (first, second, clash),
        DeadEnd::Missing(goal) => {
            let root = site.node(&goal.root()?.file);
            let needed = &goal.requirement;
            return Some(format!(
                "{} needs {needed}, which this site does not offer",
                root.id
            ));
        }
        DeadEnd::ReplacesLoading { .. } => return None,
    };
    let sides = format!("{}, and {}", side(site, first), side(site, second));
    Some(match clash {
        Clash::SameName => format!("the clash is over {}: {sides}", first.file.id.name()),
        Clash::SameFamily(family) => format!("the clash is over the family {family}: {sides}"),
        Clash::Conflict { holder, conflict }
            if first.goal.root().or(second.goal.root()).is_none() =>
        {
            format!("{} conflicts with {conflict}", holder.id)
        }
        Clash::Conflict { holder, conflict } => {
            format!("{} conflicts with {conflict}: {sides}", holder.id)
        }
    })
}

fn side(site: &Site, pick: &Pick) -> String {
    let id = &pick.file.id;
    match pick.goal.root() {
        Some(root) => format!("{} needs {id}", root.file.id),
        None if site.node(&pick.file).loaded.is_some() => format!("{id} is loaded"),
        None => format!("{id} is wanted"),
    }
}

/// The notes on the requests that have not got their first choice.
pub fn passed_over(site: &Site, demands: &[Demand], set: &Set, aim: Aim) -> Vec<String> {
    let answers: Vec<_> = demands.iter().map(|demand| set.answer(demand)).collect();
    let typed: Vec<_> = demands.iter().filter(|it| it.typed().is_some()).collect();
    let mut uses = None;
    let mut for_fit = Vec::new();
    let mut first_reason = None;
    let mut for_use = Vec::new();
    for (number, (demand, answer)) in demands.iter().zip(&answers).enumerate() {
        let default = &demand.candidates[0];
        if demand.typed().is_none() || answer.id == default.id || answer.loaded.is_some() {
            continue;
        }
        let uses = uses.get_or_insert_with(|| Uses::new(site, &typed));
        if let Some(used) = used_only_by(uses, &typed, answer, default) {
            for_use.push(format!(
                "{} over {}, because it uses {used}",
                answer.id, default.id
            ));
            continue;
        }
        for_fit.push(answer.id.to_string());
        first_reason = first_reason.or_else(|| clash_with_others(site, demands, &answers, number));
    }

    let mut notes = Vec::new();
    if !for_use.is_empty() {
        notes.push(format!("chose {}", for_use.join("; ")));
    }
    if !for_fit.is_empty() {
        let defaults = match (aim, for_fit.len()) {
            (Aim::Default, 1) => "its default",
            (Aim::Default, _) => "their defaults",
            (_, 1) => "its highest version",
            (_, _) => "their highest versions",
        };
        let reason = first_reason
            .map(|line| format!("\n  {line}"))
            .unwrap_or_default();
        notes.push(format!(
            "chose {} in place of {defaults}{reason}",
            listed(&for_fit)
        ));
    }
    notes
}

/// The first request that `chosen` depends on, and `default` does not.
fn used_only_by(
    uses: &mut Uses,
    typed: &[&Demand],
    chosen: &Node,
    default: &Node,
) -> Option<String> {
    let number = *uses.of(chosen).difference(&uses.of(default)).next()?;
    Some(typed[number].label())
}

/// Why one demand's first choice does not fit beside the answers to the others.
fn clash_with_others(
    site: &Site,
    demands: &[Demand],
    answers: &[Rc<Node>],
    number: usize,
) -> Option<String> {
    let default = &demands[number].candidates[0];
    let only = |node: &Rc<Node>| Demand {
        candidates: vec![node.clone()],
        ..demands[number].clone()
    };
    let others = answers
        .iter()
        .filter(|answer| !answer.id.same_name(&default.id));
    let fixed: Vec<_> = [default].into_iter().chain(others).map(only).collect();
    let Err(Failure::DeadEnds(dead_ends)) = any_set(site, &fixed) else {
        return None;
    };
    describe(site, dead_ends.first()?)
}
