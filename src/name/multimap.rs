//! A map from each key to an ordered set, from which the indexes of modules are built.

use std::collections::hash_map::Entry;
use std::hash::Hash;

use foldhash::HashMap;

/// For each key, some values in ascending order and without repeats.
pub struct Multimap<K, V> {
    map: HashMap<K, Values<V>>,
}

/// Nearly every key has one value, which needs no allocation.
enum Values<V> {
    One(V),
    Many(Vec<V>),
}

impl<K: Hash + Eq, V: Ord + Copy> Multimap<K, V> {
    pub fn with_capacity(keys: usize) -> Self {
        let map = HashMap::with_capacity_and_hasher(keys, Default::default());
        Multimap { map }
    }

    pub fn get(&self, key: &K) -> &[V] {
        match self.map.get(key) {
            None => &[],
            Some(Values::One(value)) => std::slice::from_ref(value),
            Some(Values::Many(values)) => values,
        }
    }

    /// The values of several keys, in ascending order and without repeats.
    pub fn get_all(&self, keys: impl IntoIterator<Item = K>) -> Vec<V> {
        let mut values = Vec::new();
        for key in keys {
            values.extend_from_slice(self.get(&key));
        }
        values.sort_unstable();
        values.dedup();
        values
    }

    /// The values of each key that may have more than one.
    pub fn shared(&self) -> impl Iterator<Item = &[V]> {
        self.map.values().filter_map(|values| match values {
            Values::One(_) => None,
            Values::Many(values) => Some(values.as_slice()),
        })
    }

    pub fn insert(&mut self, key: K, value: V) {
        let values = self.map.entry(key).or_insert(Values::One(value));
        match values {
            Values::One(only) if *only == value => {}
            Values::One(only) => *values = Values::Many(vec![value.min(*only), value.max(*only)]),
            Values::Many(many) => {
                if let Err(place) = many.binary_search(&value) {
                    many.insert(place, value);
                }
            }
        }
    }

    pub fn remove(&mut self, key: K, value: V) {
        let Entry::Occupied(mut entry) = self.map.entry(key) else {
            return;
        };
        match entry.get_mut() {
            Values::One(only) if *only == value => drop(entry.remove()),
            Values::One(_) => {}
            Values::Many(many) => {
                if let Ok(place) = many.binary_search(&value) {
                    many.remove(place);
                }
            }
        }
    }

    /// Removes a key, and gives its values.
    pub fn take(&mut self, key: &K) -> Vec<V> {
        match self.map.remove(key) {
            None => Vec::new(),
            Some(Values::One(value)) => vec![value],
            Some(Values::Many(values)) => values,
        }
    }
}

impl<K, V> Default for Multimap<K, V> {
    fn default() -> Self {
        let map = HashMap::default();
        Multimap { map }
    }
}

impl<K: Hash + Eq, V: Ord + Copy> FromIterator<(K, V)> for Multimap<K, V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(pairs: I) -> Self {
        let pairs = pairs.into_iter();
        let mut map = Multimap::with_capacity(pairs.size_hint().0);
        pairs.for_each(|(key, value)| map.insert(key, value));
        map
    }
}
