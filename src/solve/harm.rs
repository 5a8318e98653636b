//! What a set of picks would do to the modules that are loaded already.

use std::rc::Rc;

use super::picks::Picks;
use super::present::Presence;
use super::{Pick, Universe};
use crate::name::{Multimap, Request};

/// Whether each present module stays: it is not replaced, nor left with nothing that needs it.
pub struct Survivors {
    is_picked: Vec<bool>,
    is_replaced: Vec<bool>,
    /// `None` when it has to be worked out again.
    stays: Option<Vec<bool>>,
}

impl Survivors {
    pub fn of(present: &Presence, picks: &[Rc<Pick>]) -> Self {
        let mut survivors = Survivors {
            is_picked: vec![false; present.count()],
            is_replaced: vec![false; present.count()],
            stays: None,
        };
        picks.iter().for_each(|pick| survivors.note(present, pick));
        survivors
    }

    /// Takes one more pick into account.
    pub fn note(&mut self, present: &Presence, pick: &Pick) {
        for index in present.replaced_by(pick) {
            self.is_replaced[index] = true;
            self.stays.take_if(|stays| stays[index]);
        }
        for index in present.with_id(&pick.file.id) {
            self.is_picked[index] = true;
            if let Some(stays) = &mut self.stays {
                keep(present, vec![index], &self.is_replaced, stays);
            }
        }
    }

    pub fn stays(&mut self, present: &Presence, index: usize) -> bool {
        let stays = self.stays.get_or_insert_with(|| {
            let is_root = |&index: &usize| {
                let module = present.get(index);
                !module.automatic || module.loading || self.is_picked[index]
            };
            let mut stays = vec![false; present.count()];
            let roots = (0..present.count()).filter(is_root).collect();
            keep(present, roots, &self.is_replaced, &mut stays);
            stays
        });
        stays[index]
    }
}

/// Marks some modules as staying, and all that they use.
fn keep(present: &Presence, mut to_visit: Vec<usize>, is_replaced: &[bool], stays: &mut [bool]) {
    while let Some(index) = to_visit.pop() {
        if !stays[index] && !is_replaced[index] {
            stays[index] = true;
            to_visit.extend(&present.get(index).uses);
        }
    }
}

/// The picks that conflict with a module that stays, or take away what one requires.
pub fn offenders<'p>(
    universe: &dyn Universe,
    present: &Presence,
    picks: &'p Picks,
) -> Vec<&'p Rc<Pick>> {
    let mut survivors = Survivors::of(present, picks);
    let mut stays = |index| survivors.stays(present, index);
    let mut replacers = Multimap::default();
    for (place, pick) in picks.iter().enumerate() {
        let is_new = present.with_id(&pick.file.id).next().is_none();
        if is_new && present.in_conflict_with((&**pick).into()).any(&mut stays) {
            return vec![pick];
        }
        for index in present.replaced_by(pick) {
            replacers.insert(index, place);
        }
    }

    let staying: Vec<bool> = (0..present.count()).map(stays).collect();
    let is_answered = |request: &Request| {
        universe.meaning(request).is_ok_and(|meaning| {
            let name = meaning.request.first_part();
            let mut kept = present.named(name).filter(|(index, _)| staying[*index]);
            kept.any(|(_, module)| meaning.accepts(&module.file.id))
                || picks.named(name).any(|pick| meaning.accepts(&pick.file.id))
        })
    };
    for index in (0..present.count()).filter(|&index| staying[index]) {
        let module = present.get(index);
        let suspects = replacers.get_all(module.uses.iter().copied());
        let mut needs = module.manifest.depends.iter();
        if !suspects.is_empty() && !needs.all(|needed| needed.any_of.iter().any(is_answered)) {
            return suspects.into_iter().map(|place| &picks[place]).collect();
        }
    }
    Vec::new()
}
