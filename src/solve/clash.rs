//! The reasons why two modules cannot be loaded together.

use std::rc::Rc;

use super::{Pick, Present, Universe, is_about};
use crate::modulefile::{Manifest, ModuleFile, Requirement};
use crate::name::FirstPartHash;

/// Why two modules cannot be loaded together.
#[derive(Clone, Debug)]
pub enum Clash {
    /// They are versions of one module.
    SameName,
    SameFamily(String),
    /// One of them declares a conflict with the other.
    Conflict {
        holder: Rc<ModuleFile>,
        conflict: Requirement,
    },
}

/// What the solver knows of a module, whether it is picked or present.
#[derive(Clone, Copy)]
pub struct Module<'m> {
    pub file: &'m Rc<ModuleFile>,
    pub manifest: Option<&'m Manifest>,
}

impl Module<'_> {
    /// The first parts of its name and of its families. A rival shares one of them.
    pub fn names(self) -> impl Iterator<Item = FirstPartHash> {
        let families = self.manifest.into_iter().flat_map(|known| &known.families);
        let families = families.map(|family| FirstPartHash::of(family));
        std::iter::once(self.file.id.first_part()).chain(families)
    }

    /// The first parts of the names that its conflicts are about.
    pub fn names_in_conflicts(
        self,
        universe: &dyn Universe,
    ) -> impl Iterator<Item = FirstPartHash> {
        let conflicts = self.manifest.into_iter().flat_map(|known| &known.conflicts);
        let requests = conflicts.flat_map(|conflict| conflict.any_of.iter());
        requests.filter_map(|request| Some(universe.meaning(request).ok()?.request.first_part()))
    }
}

impl<'m> From<&'m Pick> for Module<'m> {
    fn from(pick: &'m Pick) -> Self {
        Module {
            file: &pick.file,
            manifest: pick.manifest.as_deref(),
        }
    }
}

impl<'m> From<&'m Present> for Module<'m> {
    fn from(present: &'m Present) -> Self {
        Module {
            file: &present.file,
            manifest: Some(&present.manifest),
        }
    }
}

/// Why one of the modules would replace the other, if it would.
pub fn rivalry(one: Module, other: Module) -> Option<Clash> {
    if one.file.id.same_name(&other.file.id) {
        return Some(Clash::SameName);
    }
    let others_families = &other.manifest?.families;
    let mut families = one.manifest?.families.iter();
    let shared = families.find(|family| others_families.contains(family))?;
    Some(Clash::SameFamily(shared.clone()))
}

/// The conflict that either module declares with the other, if there is one.
pub fn conflict(universe: &dyn Universe, one: Module, other: Module) -> Option<Clash> {
    declared_conflict(universe, one, other).or_else(|| declared_conflict(universe, other, one))
}

fn declared_conflict(universe: &dyn Universe, holder: Module, other: Module) -> Option<Clash> {
    let mut conflicts = holder.manifest?.conflicts.iter();
    let conflict = conflicts.find(|conflict| is_about(universe, conflict, &other.file.id))?;
    Some(Clash::Conflict {
        holder: holder.file.clone(),
        conflict: conflict.clone(),
    })
}
