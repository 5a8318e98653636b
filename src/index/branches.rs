//! Adds to a survey the trees that its modules open, each with the variables set on the way to it.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::Index;
use super::shelf::{Shelf, Slot};
use crate::env::{Environment, Value};

impl Index<'_> {
    pub(super) fn follow_routes(&mut self, index: usize) {
        let routings = self.shelves[index]
            .slots()
            .filter_map(|(slot, file)| Some((slot, file.routing.as_ref()?.opens.clone())));
        for (slot, opens) in routings.collect::<Vec<_>>() {
            for path in &opens {
                let opened = self.shelve(
                    &self.catalog.tree(Value::from(path).as_path()),
                    Some((index, slot)),
                );
                self.openers.resize(self.shelves.len(), Vec::new());
                self.openers[opened].push((index, slot));
            }
        }
    }

    pub(super) fn env_behind(&self, (index, slot): (usize, Slot)) -> Environment {
        let mut env = self.shelves[index].env.clone();
        let sets = self.shelves[index]
            .file(slot)
            .routing
            .iter()
            .flat_map(|routing| &routing.sets);
        sets.for_each(|(name, value)| env.set(name, Some(value.into())));
        env
    }

    /// Where a tree's own routes hang on variables that its openers set differently, each gets a shelf.
    pub(super) fn part_routes(&mut self, index: usize) {
        let (shelf, tree) = (&self.shelves[index], self.shelves[index].tree.clone());
        if index < self.catalog.trees().len() || shelf.is_variant {
            return;
        }
        let routings = shelf.slots().filter_map(|(_, file)| file.routing.as_ref());
        let names: BTreeSet<_> = routings
            .flat_map(|routing| &routing.reads)
            .map(|(name, _)| name.clone())
            .collect();
        if names.is_empty() {
            return;
        }
        for opener in self
            .openers
            .get_mut(index)
            .map(std::mem::take)
            .unwrap_or_default()
        {
            let env = self.env_behind(opener);
            let suits = |shelf: &Shelf| {
                Rc::ptr_eq(&shelf.tree, &tree)
                    && names
                        .iter()
                        .all(|name| shelf.env.get(name) == env.get(name))
            };
            let home = self.shelves.iter().position(suits).unwrap_or_else(|| {
                let mut variant = Shelf::open(self.catalog, tree.clone(), env, &mut self.allowance);
                variant.is_variant = true;
                self.shelves.push(variant);
                self.shelves.len() - 1
            });
            self.openers.resize(self.shelves.len(), Vec::new());
            self.openers[home].push(opener);
        }
    }
}
