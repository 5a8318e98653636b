//! The modules that are loaded already, and what a set of picks would do to them.

use std::rc::Rc;

use super::{Pick, Universe, names, rivalry};
use crate::modulefile::{Manifest, ModuleFile, Requirement};
use crate::name::ModuleId;

pub struct Held {
    pub file: Rc<ModuleFile>,
    /// Its `depends` are the requirements that must go on holding.
    pub manifest: Rc<Manifest>,
    /// The held modules that it keeps loaded, by index.
    pub uses: Vec<usize>,
    pub automatic: bool,
    pub declared: bool,
    /// Its file is being evaluated.
    pub loading: bool,
}

impl Held {
    pub(super) fn is_replaced_by(&self, pick: &Pick) -> bool {
        let (own, other) = (&self.file.id, &pick.file.id);
        own != other
            && rivalry(own, Some(&self.manifest), other, pick.manifest.as_deref()).is_some()
    }
}

/// Which held modules stay: those that are not replaced, nor left with nothing that needs them.
pub(super) fn survivors(held: &[Held], picks: &[Rc<Pick>]) -> Vec<bool> {
    let replaced: Vec<_> = held
        .iter()
        .map(|module| picks.iter().any(|pick| module.is_replaced_by(pick)))
        .collect();
    let is_root = |module: &Held| {
        !module.automatic || module.loading || picks.iter().any(|p| p.file.id == module.file.id)
    };
    let mut stays = vec![false; held.len()];
    let mut reached: Vec<_> = (0..held.len())
        .filter(|&index| is_root(&held[index]))
        .collect();
    while let Some(index) = reached.pop() {
        if !replaced[index] && !std::mem::replace(&mut stays[index], true) {
            reached.extend(&held[index].uses);
        }
    }
    stays
}

/// The depths of the picks that conflict with a surviving module, or take away what one requires.
pub(super) fn offenders(universe: &dyn Universe, held: &[Held], picks: &[Rc<Pick>]) -> Vec<usize> {
    let staying: Vec<_> = held
        .iter()
        .zip(survivors(held, picks))
        .filter(|(_, stays)| *stays)
        .map(|(m, _)| m)
        .collect();
    let clashes = |pick: &Pick, module: &Held| {
        let any_names = |conflicts: &[Requirement], id| {
            conflicts
                .iter()
                .any(|conflict| names(universe, conflict, id))
        };
        pick.file.id != module.file.id
            && (any_names(&module.manifest.conflicts, &pick.file.id)
                || pick
                    .manifest
                    .as_ref()
                    .is_some_and(|manifest| any_names(&manifest.conflicts, &module.file.id)))
    };
    let is_new = |pick: &Pick| held.iter().all(|module| module.file.id != pick.file.id);
    if let Some(pick) = picks
        .iter()
        .find(|pick| is_new(pick) && staying.iter().any(|module| clashes(pick, module)))
    {
        return vec![pick.depth];
    }

    let present: Vec<&ModuleId> = staying
        .iter()
        .map(|m| &m.file.id)
        .chain(picks.iter().map(|p| &p.file.id))
        .collect();
    let replaces = |pick: &Pick, used: &usize| held[*used].is_replaced_by(pick);
    for module in &staying {
        let suspects: Vec<_> = picks
            .iter()
            .filter(|pick| module.uses.iter().any(|used| replaces(pick, used)))
            .collect();
        let is_met = |needed: &Requirement| present.iter().any(|id| names(universe, needed, id));
        if !suspects.is_empty() && !module.manifest.depends.iter().all(is_met) {
            return suspects.iter().map(|pick| pick.depth).collect();
        }
    }
    Vec::new()
}
