//! The modules that a search has picked so far, indexed by name and by what they conflict with.

use std::ops::Deref;
use std::rc::Rc;

use super::clash::Module;
use super::{Pick, Universe};
use crate::name::{FirstPartHash, Multimap};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    /// A pick's name, or one of its families.
    Name(FirstPartHash),
    ConflictWith(FirstPartHash),
}

/// The picks, in the order in which they were made.
#[derive(Default)]
pub struct Picks {
    list: Vec<Rc<Pick>>,
    places: Multimap<Key, usize>,
    /// Every entry of `places`, oldest first.
    entries: Vec<(Key, usize)>,
}

impl Picks {
    pub fn push(&mut self, universe: &dyn Universe, pick: Rc<Pick>) {
        let module = Module::from(&*pick);
        let conflicts = module.names_in_conflicts(universe).map(Key::ConflictWith);
        for key in module.names().map(Key::Name).chain(conflicts) {
            self.places.insert(key, self.list.len());
            self.entries.push((key, self.list.len()));
        }
        self.list.push(pick);
    }

    pub fn truncate(&mut self, count: usize) {
        self.list.truncate(count);
        while let Some((key, place)) = self.entries.pop_if(|(_, place)| *place >= count) {
            self.places.remove(key, place);
        }
    }

    /// The picks whose names may have this first part.
    pub fn named(&self, name: FirstPartHash) -> impl Iterator<Item = &Rc<Pick>> {
        let places = self.places.get(&Key::Name(name));
        places.iter().map(|&place| &self.list[place])
    }

    /// The picks that could clash with a module, in order.
    pub fn near(&self, universe: &dyn Universe, new: Module) -> impl Iterator<Item = &Rc<Pick>> {
        let names = new.names().chain(new.names_in_conflicts(universe));
        let against_it = Key::ConflictWith(new.file.id.first_part());
        let places = self
            .places
            .get_all(names.map(Key::Name).chain([against_it]));
        places.into_iter().map(|place| &self.list[place])
    }
}

impl Deref for Picks {
    type Target = [Rc<Pick>];

    fn deref(&self) -> &[Rc<Pick>] {
        &self.list
    }
}
