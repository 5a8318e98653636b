//! An ordered list of loaded modules, with indexes and a journal of its changes.
//!
//! No question about one module goes through the list, and a savepoint is a length of the journal.
//! So the work on one module costs the same however many are loaded.
//!
//! This file has the ways of changing the list, and `lookup` has the questions.

mod index;
mod layers;
mod lookup;

use std::ops::Deref;
use std::rc::Rc;

use crate::name::ModuleId;
use crate::state::Loaded;
use index::Indexes;
pub use index::{Topic, names_of, topics_of_conflict};
pub use lookup::{EdgeAt, EdgeOf};

/// A number that rises along the list. Unlike its place, a module keeps it when others go.
type Rank = usize;

/// Modules in the order in which they were added.
#[derive(Default)]
pub struct ModuleList {
    modules: Vec<Rc<Loaded>>,
    ranks: Vec<Rank>,
    next_rank: Rank,
    journal: Vec<Entry>,
    indexes: Indexes,
    /// How many modules at the front are as the list began. It is 0 once any module has gone.
    untouched: usize,
}

/// One change. It holds the record that it has taken off the list.
enum Entry {
    Added(Rank),
    Changed(Rank, Rc<Loaded>),
    Removed(Rank, Rc<Loaded>),
}

/// A moment in the life of a list.
#[derive(Clone, Copy)]
pub struct Moment {
    entries: usize,
    next_rank: Rank,
}

impl ModuleList {
    pub fn new(modules: Vec<Rc<Loaded>>) -> Self {
        ModuleList {
            ranks: (0..modules.len()).collect(),
            next_rank: modules.len(),
            journal: Vec::new(),
            indexes: Indexes::of(&modules),
            untouched: modules.len(),
            modules,
        }
    }

    pub fn push(&mut self, module: Rc<Loaded>) {
        let rank = self.next_rank;
        self.next_rank += 1;
        self.put_in(self.modules.len(), rank, module);
        self.journal.push(Entry::Added(rank));
    }

    pub fn remove(&mut self, place: usize) -> Rc<Loaded> {
        let (rank, module) = self.take_out(place);
        self.journal.push(Entry::Removed(rank, module.clone()));
        self.untouched = 0;
        module
    }

    /// Removes those versions of a module for which `is_unwanted` holds.
    pub fn remove_versions(&mut self, id: &ModuleId, is_unwanted: impl Fn(&Loaded) -> bool) {
        let mut places: Vec<_> = self.places_of_versions(id).collect();
        places.retain(|&place| is_unwanted(&self.modules[place]));
        for place in places.into_iter().rev() {
            self.remove(place);
        }
    }

    pub fn retain(&mut self, is_wanted: impl Fn(&Loaded) -> bool) {
        for place in (0..self.modules.len()).rev() {
            if !is_wanted(&self.modules[place]) {
                self.remove(place);
            }
        }
    }

    /// Empties the list, and gives what it held.
    pub fn take_all(&mut self) -> Vec<Rc<Loaded>> {
        let modules = self.modules.clone();
        self.retain(|_| false);
        modules
    }

    /// Puts other modules, or the same ones in another order, in place of all.
    pub fn replace_all(&mut self, modules: Vec<Rc<Loaded>>) {
        let pointers = modules.iter().map(Rc::as_ptr);
        if !pointers.eq(self.modules.iter().map(Rc::as_ptr)) {
            self.take_all();
            self.extend(modules);
        }
    }

    /// Puts another record at a place.
    pub fn replace(&mut self, place: usize, module: Loaded) {
        let old = self.exchange(place, Rc::new(module));
        self.journal.push(Entry::Changed(self.ranks[place], old));
        self.untouched = self.untouched.min(place);
    }

    /// Changes the record of a module, if it is on the list.
    pub fn change(&mut self, id: &ModuleId, change: impl FnOnce(&mut Loaded)) {
        if let Some(place) = self.place(id) {
            let mut module = Loaded::clone(&self.modules[place]);
            change(&mut module);
            self.replace(place, module);
        }
    }

    /// Says whether a module is to be unloaded once nothing needs it.
    pub fn set_automatic(&mut self, id: &ModuleId, automatic: bool) {
        if self.with_id(id).is_some_and(|it| it.automatic != automatic) {
            self.change(id, |module| module.automatic = automatic);
        }
    }

    /// Stops taking for granted that the first modules' edges lead to modules on the list.
    pub fn distrust(&mut self) {
        self.untouched = 0;
    }

    pub fn now(&self) -> Moment {
        Moment {
            entries: self.journal.len(),
            next_rank: self.next_rank,
        }
    }

    /// Undoes every change since a moment.
    pub fn roll_back(&mut self, moment: Moment) {
        for entry in self.journal.split_off(moment.entries).into_iter().rev() {
            match entry {
                Entry::Added(rank) => drop(self.take_out(self.place_for(rank))),
                Entry::Changed(rank, old) => drop(self.exchange(self.place_for(rank), old)),
                Entry::Removed(rank, old) => self.put_in(self.place_for(rank), rank, old),
            }
        }
        self.next_rank = moment.next_rank;
    }

    fn put_in(&mut self, place: usize, rank: Rank, module: Rc<Loaded>) {
        self.watch_for_rivals(&module);
        self.indexes.add(rank, &module);
        self.modules.insert(place, module);
        self.ranks.insert(place, rank);
    }

    fn take_out(&mut self, place: usize) -> (Rank, Rc<Loaded>) {
        let (rank, module) = (self.ranks.remove(place), self.modules.remove(place));
        self.indexes.remove(rank, &module);
        (rank, module)
    }

    fn exchange(&mut self, place: usize, module: Rc<Loaded>) -> Rc<Loaded> {
        self.watch_for_rivals(&module);
        let rank = self.ranks[place];
        self.indexes.remove(rank, &self.modules[place]);
        self.indexes.add(rank, &module);
        std::mem::replace(&mut self.modules[place], module)
    }

    fn watch_for_rivals(&mut self, new: &Loaded) {
        if self.indexes.may_have_rivals.get() == Some(&false) && self.has_rival_of(new) {
            self.indexes.may_have_rivals = true.into();
        }
    }

    /// The place at which the module of a rank is, or would be.
    fn place_for(&self, rank: Rank) -> usize {
        // The two are the same until a module goes.
        if self.ranks.get(rank) == Some(&rank) {
            return rank;
        }
        self.ranks.partition_point(|&other| other < rank)
    }
}

impl Extend<Rc<Loaded>> for ModuleList {
    fn extend<I: IntoIterator<Item = Rc<Loaded>>>(&mut self, modules: I) {
        modules.into_iter().for_each(|module| self.push(module));
    }
}

impl Deref for ModuleList {
    type Target = [Rc<Loaded>];

    fn deref(&self) -> &[Rc<Loaded>] {
        &self.modules
    }
}
