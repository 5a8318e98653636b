//! The modules that could meet a goal, in the order in which to try them.

use std::rc::Rc;

use super::picks::Picks;
use super::present::Presence;
use super::{Goal, Universe};
use crate::diagnostic::Result;
use crate::modulefile::{Manifest, ModuleFile};
use crate::name::{Fit, ModuleId, Request};

/// A module that could meet a goal.
pub struct Candidate {
    pub file: Rc<ModuleFile>,
    /// The manifest of a module that is present. Another file is read only when its turn comes.
    pub present_manifest: Option<Rc<Manifest>>,
}

/// Every file that a goal's requests mean.
pub fn all_candidates(universe: &dyn Universe, goal: &Goal) -> Result<Vec<Candidate>> {
    let mut candidates = Vec::new();
    for request in goal.requirement.any_of.iter() {
        let meaning = universe.meaning(request)?;
        candidates.extend(meaning.files.iter().map(|file| Candidate {
            file: file.clone(),
            present_manifest: None,
        }));
    }
    Ok(candidates)
}

/// The candidates for a goal: present modules first, and then each alternative's files.
///
/// Gives `None` if a pick, or a module that is being loaded, meets the goal already.
pub fn candidates(
    universe: &dyn Universe,
    present: &Presence,
    picks: &Picks,
    goal: &Goal,
) -> Result<Option<Vec<Candidate>>> {
    let is_decided = |request: &Request, answers: &dyn Fn(&ModuleId) -> bool| {
        let name = request.first_part();
        let mut loading = present.named(name).filter(|(_, module)| module.loading);
        picks.named(name).any(|pick| answers(&pick.file.id))
            || loading.any(|(_, module)| answers(&module.file.id))
    };

    // Names alone often tell, and then no tree is read.
    let order = universe.order();
    for request in goal.requirement.any_of.iter() {
        if is_decided(request, &|id| request.fit(id, order) == Fit::Sure) {
            return Ok(None);
        }
    }
    let meanings = goal
        .requirement
        .any_of
        .iter()
        .map(|request| universe.meaning(request));
    let meanings: Vec<_> = meanings.collect::<Result<_>>()?;
    if meanings
        .iter()
        .any(|meaning| is_decided(&meaning.request, &|id| meaning.accepts(id)))
    {
        return Ok(None);
    }

    let mut candidates = Vec::new();
    for meaning in &meanings {
        for (_, module) in present.named(meaning.request.first_part()) {
            // The older tools give a user the default of a script, whichever version is loaded.
            let may_keep = module.declared || !goal.is_users();
            if may_keep && meaning.accepts(&module.file.id) {
                candidates.push(Candidate {
                    file: module.file.clone(),
                    present_manifest: Some(module.manifest.clone()),
                });
            }
        }
    }
    let present_count = candidates.len();
    for file in meanings.iter().flat_map(|meaning| &meaning.files) {
        if candidates[..present_count]
            .iter()
            .all(|kept| kept.file.id != file.id)
        {
            candidates.push(Candidate {
                file: file.clone(),
                present_manifest: None,
            });
        }
    }
    Ok(Some(candidates))
}

/// Whether the answer to a goal could depend on which of the present modules have been picked.
///
/// It does not if only one module that is picked or present answers it, and that one is a candidate.
/// A present module that the user names is loaded again, so the plan must have what it needs.
pub fn depends_on_picks(
    universe: &dyn Universe,
    present: &Presence,
    picks: &Picks,
    goal: &Goal,
) -> bool {
    let mut answers = Vec::new();
    for request in goal.requirement.any_of.iter() {
        let Ok(meaning) = universe.meaning(request) else {
            return true;
        };
        // A name that is an alias also fits the module that it hides.
        let is_answer =
            |id: &ModuleId| meaning.accepts(id) || request.fit(id, universe.order()) == Fit::Sure;
        let mut names = vec![request.first_part(), meaning.request.first_part()];
        names.dedup();
        for name in names {
            for (_, module) in present.named(name).filter(|(_, it)| is_answer(&it.file.id)) {
                if !meaning.accepts(&module.file.id) || goal.is_users() {
                    return true;
                }
                answers.push(module.file.id.clone());
            }
        }
    }
    let Some(first) = answers.first() else {
        return false;
    };
    let is_met_by_another = |request: &Request| {
        universe.meaning(request).is_ok_and(|meaning| {
            let mut picked = picks.named(meaning.request.first_part());
            picked.any(|pick| meaning.accepts(&pick.file.id) && pick.file.id != *first)
        })
    };
    answers.iter().any(|id| id != first) || goal.requirement.any_of.iter().any(is_met_by_another)
}
