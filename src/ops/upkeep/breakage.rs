//! Finds the modules that a roll-out breaks, directly or through what they need.

use super::effects::is_forbidden;
use super::graph::Link;
use super::snapshot::Snapshot;

/// For each module of the new site, why it no longer loads. A fault that it had before is left out.
pub fn reasons(old: &Snapshot, new: &Snapshot) -> Vec<Option<String>> {
    let mut reasons = vec![None; new.graph.entries.len()];
    for (build, &module) in &new.builds {
        let known = old.builds.get(build).map(|&before| faults(old, before));
        let known = known.unwrap_or_default();
        let is_new = |fault: &Fault| !known.iter().any(|other| other.is_like(fault));
        if let Some(fault) = faults(new, module).into_iter().find(is_new) {
            reasons[module] = Some(fault.to_text());
        }
    }

    let dependents = new.graph.dependents();
    let mut waiting: Vec<usize> = (0..reasons.len()).collect();
    waiting.retain(|&module| reasons[module].is_some());
    while let Some(broken) = waiting.pop() {
        for &module in &dependents[broken] {
            if reasons[module].is_none() && has_no_way_round(new, module, &reasons) {
                let name = new.graph.entries[broken].full();
                reasons[module] = Some(format!("needs {name}, which breaks"));
                waiting.push(module);
            }
        }
    }
    reasons
}

/// What is wrong with a module itself.
enum Fault<'a> {
    Fails(&'a str),
    Lacks(&'a Link),
}

impl Fault<'_> {
    /// Messages name files, so those of two sites cannot be compared.
    fn is_like(&self, other: &Fault) -> bool {
        match (self, other) {
            (Fault::Fails(_), Fault::Fails(_)) => true,
            (Fault::Lacks(one), Fault::Lacks(other)) => one.need == other.need,
            _ => false,
        }
    }

    fn to_text(&self) -> String {
        match self {
            Fault::Fails(message) => format!("fails: {message}"),
            Fault::Lacks(link) => {
                let is_missing = link.targets.is_empty();
                let state = if is_missing { "missing" } else { "forbidden" };
                format!("needs {}, which is {state}", link.need.any_of.join(" or "))
            }
        }
    }
}

fn faults(site: &Snapshot, module: usize) -> Vec<Fault<'_>> {
    let is_refused = |&target: &usize| is_forbidden(&site.graph.entries[target]);
    let links = site.graph.links[module].iter();
    let unmet = links.filter(|link| !link.need.is_optional && link.targets.iter().all(is_refused));
    let failure = site.effects[module].fault.as_deref().map(Fault::Fails);
    failure.into_iter().chain(unmet.map(Fault::Lacks)).collect()
}

/// Whether every module that could meet one of its needs, or open its tree, is broken.
fn has_no_way_round(site: &Snapshot, module: usize, reasons: &[Option<String>]) -> bool {
    let are_broken = |modules: &[usize]| {
        !modules.is_empty() && modules.iter().all(|&other| reasons[other].is_some())
    };
    let mut links = site.graph.links[module].iter();
    are_broken(&site.graph.tree_of(module).openers)
        || links.any(|link| !link.need.is_optional && are_broken(&link.targets))
}
