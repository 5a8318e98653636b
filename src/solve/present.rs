//! The modules that are loaded already, and what a set of picks would do to them.

use std::rc::Rc;

use super::clash::{conflict, rivalry};
use super::{Pick, Universe, is_about};
use crate::modulefile::{Manifest, ModuleFile, Requirement};

/// What a plan must keep of the present modules.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Policy {
    /// Only a module that the user named may replace one.
    KeepLoaded,
    /// A dependency may too, if the requirements of the modules that stay still hold.
    ReplaceIfHarmless,
    ReplaceAnything,
}

impl Policy {
    pub fn looser(self) -> Self {
        match self {
            Policy::KeepLoaded => Policy::ReplaceIfHarmless,
            Policy::ReplaceIfHarmless | Policy::ReplaceAnything => Policy::ReplaceAnything,
        }
    }
}

/// A module that is loaded, or whose file is being evaluated.
pub struct Present {
    pub file: Rc<ModuleFile>,
    /// Its `depends` are the requirements that must go on holding.
    pub manifest: Rc<Manifest>,
    /// The indexes of the present modules that it keeps loaded.
    pub uses: Vec<usize>,
    /// It is unloaded once nothing needs it.
    pub automatic: bool,
    /// Its file has a manifest of its own, and is not a script.
    pub declared: bool,
    /// Its file is being evaluated.
    pub loading: bool,
}

impl Present {
    pub(super) fn is_replaced_by(&self, pick: &Pick) -> bool {
        self.file.id != pick.file.id && rivalry(self.into(), pick.into()).is_some()
    }
}

/// Whether each present module stays: it is not replaced, nor left with nothing that needs it.
pub(super) fn survivors(present: &[Present], picks: &[Rc<Pick>]) -> Vec<bool> {
    let is_picked = |module: &Present| picks.iter().any(|pick| pick.file.id == module.file.id);
    let is_root = |module: &Present| !module.automatic || module.loading || is_picked(module);
    let is_replaced = |module: &Present| picks.iter().any(|pick| module.is_replaced_by(pick));

    let mut stays = vec![false; present.len()];
    let mut to_visit: Vec<_> = (0..present.len()).collect();
    to_visit.retain(|&index| is_root(&present[index]));
    while let Some(index) = to_visit.pop() {
        if !stays[index] && !is_replaced(&present[index]) {
            stays[index] = true;
            to_visit.extend(&present[index].uses);
        }
    }
    stays
}

/// The picks that conflict with a module that stays, or take away what one requires.
pub(super) fn offenders<'p>(
    universe: &dyn Universe,
    present: &[Present],
    picks: &'p [Rc<Pick>],
) -> Vec<&'p Rc<Pick>> {
    let stays = survivors(present, picks);
    let staying = present.iter().zip(stays).filter(|(_, stays)| *stays);
    let staying: Vec<_> = staying.map(|(module, _)| module).collect();

    for pick in picks {
        let is_new = present.iter().all(|module| module.file.id != pick.file.id);
        let conflicts =
            |module: &&Present| conflict(universe, (*module).into(), (&**pick).into()).is_some();
        if is_new && staying.iter().any(conflicts) {
            return vec![pick];
        }
    }

    let staying_files = staying.iter().map(|module| &module.file);
    let files: Vec<_> = staying_files
        .chain(picks.iter().map(|pick| &pick.file))
        .collect();
    let is_met = |needed: &Requirement| {
        files
            .iter()
            .any(|file| is_about(universe, needed, &file.id))
    };
    for module in &staying {
        let replaces_a_dependency = |pick: &&Rc<Pick>| {
            module
                .uses
                .iter()
                .any(|&used| present[used].is_replaced_by(pick))
        };
        let suspects: Vec<_> = picks.iter().filter(replaces_a_dependency).collect();
        if !suspects.is_empty() && !module.manifest.depends.iter().all(is_met) {
            return suspects;
        }
    }
    Vec::new()
}
