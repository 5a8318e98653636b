//! A list in which the items that a name may mean are found without a search.

use std::ops::{Deref, DerefMut};

use super::{FirstPartHash, ModuleId, Multimap};

/// Something that stands for one module.
pub trait Named {
    fn id(&self) -> &ModuleId;
}

/// A list that changes only at its end. An item must keep its name while it is on the list.
pub struct NameList<T> {
    items: Vec<T>,
    places: Multimap<FirstPartHash, usize>,
}

impl<T: Named> NameList<T> {
    pub fn push(&mut self, item: T) {
        self.places.insert(item.id().first_part, self.items.len());
        self.items.push(item);
    }

    pub fn pop(&mut self) -> Option<T> {
        let item = self.items.pop()?;
        self.places.remove(item.id().first_part, self.items.len());
        Some(item)
    }

    /// The places of the items whose names may have this first part, in order.
    pub fn places(&self, name: FirstPartHash) -> &[usize] {
        self.places.get(&name)
    }

    /// The items whose names may have this first part, in order.
    pub fn related(&self, name: FirstPartHash) -> impl Iterator<Item = &T> {
        self.places(name).iter().map(|&place| &self.items[place])
    }

    /// The first item that stands for a module.
    pub fn with_id(&self, id: &ModuleId) -> Option<&T> {
        self.related(id.first_part).find(|item| item.id() == id)
    }
}

impl<T> Default for NameList<T> {
    fn default() -> Self {
        NameList {
            items: Vec::new(),
            places: Multimap::default(),
        }
    }
}

impl<T: Named> FromIterator<T> for NameList<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let items: Vec<T> = items.into_iter().collect();
        let names = items.iter().map(|item| item.id().first_part);
        let places = names.zip(0..).collect();
        NameList { items, places }
    }
}

impl<T> Deref for NameList<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T> DerefMut for NameList<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}

impl<T: Named> Named for std::rc::Rc<T> {
    fn id(&self) -> &ModuleId {
        T::id(self)
    }
}
