//! The modules that could meet a goal, in the order in which to try them.

use std::rc::Rc;

use super::{Goal, Pick, Present, Universe};
use crate::diagnostic::Result;
use crate::modulefile::{Manifest, ModuleFile};
use crate::name::Fit;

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
    present: &[Present],
    picks: &[Rc<Pick>],
    goal: &Goal,
) -> Result<Option<Vec<Candidate>>> {
    let loading = present
        .iter()
        .filter(|module| module.loading)
        .map(|module| &module.file.id);
    let decided = picks.iter().map(|pick| &pick.file.id).chain(loading);

    // Names alone often tell, and then no tree is read.
    let order = universe.order();
    for request in goal.requirement.any_of.iter() {
        if decided
            .clone()
            .any(|id| request.fit(id, order) == Fit::Sure)
        {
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
        .any(|meaning| decided.clone().any(|id| meaning.accepts(id)))
    {
        return Ok(None);
    }

    let mut candidates = Vec::new();
    for meaning in &meanings {
        for module in present {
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
