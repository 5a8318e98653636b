//! A table of variables that is quick to copy, change and compare, however many it holds.
//!
//! Every condition of a script copies and compares the variables of each path. So the table is a
//! tree whose copies share all the nodes that neither has changed, and each node has a fingerprint
//! of the variables below it.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

/// The tree has this many levels of branches, and a name's hash chooses its way through them.
const LEVELS: usize = 4;
const BRANCHES: usize = 8;

/// How many agreements a node remembers: more than there are paths to compare it with.
const AGREEMENTS_KEPT: usize = 32;

/// Values by name. Two tables count as equal if their 64-bit fingerprints are.
#[derive(Clone, Default)]
pub struct Table<V>(Rc<Node<V>>);

#[derive(Clone, Default)]
struct Node<V> {
    /// The sum of the fingerprints of all the entries below.
    fingerprint: u64,
    children: [Option<Table<V>>; BRANCHES],
    /// Only the nodes of the last level have entries.
    entries: Vec<Rc<Entry<V>>>,
    /// The fingerprints of the nodes against which `disagreements` has lately found nothing.
    agrees_with: RefCell<VecDeque<u64>>,
}

struct Entry<V> {
    name: String,
    value: V,
    fingerprint: u64,
}

impl<V> PartialEq for Table<V> {
    fn eq(&self, other: &Self) -> bool {
        self.0.fingerprint == other.0.fingerprint
    }
}

impl<V> Eq for Table<V> {}

impl<V: Clone + Default + Hash + PartialEq> Table<V> {
    /// The value of a name, if it has one.
    pub fn get(&self, name: &str) -> Option<&V> {
        let mut node = &self.0;
        for branch in way_to(name) {
            node = &node.children[branch].as_ref()?.0;
        }
        let entry = node.entries.iter().find(|entry| entry.name == name)?;
        Some(&entry.value)
    }

    /// Gives a name a value, or with `None` takes it out.
    pub fn set(&mut self, name: &str, value: Option<V>) {
        if self.get(name) == value.as_ref() {
            return;
        }
        let entry = value.map(|value| Entry {
            name: name.to_owned(),
            fingerprint: hash_of((name, &value)),
            value,
        });
        self.replace(&way_to(name), name, entry);
    }

    fn replace(&mut self, way: &[usize], name: &str, entry: Option<Entry<V>>) {
        let node = Rc::make_mut(&mut self.0);
        if let Some((&branch, rest)) = way.split_first() {
            let child = node.children[branch].get_or_insert_default();
            child.replace(rest, name, entry);
        } else {
            node.entries.retain(|old| old.name != name);
            node.entries.extend(entry.map(Rc::new));
        }
        let children = node.children.iter().flatten();
        let below = children.map(|child| child.0.fingerprint);
        let own = node.entries.iter().map(|entry| entry.fingerprint);
        node.fingerprint = below.chain(own).fold(0, u64::wrapping_add);
        node.agrees_with.get_mut().clear();
    }

    /// Shows each name and its value to `visit`, in no particular order.
    pub fn for_each(&self, visit: &mut impl FnMut(&str, &V)) {
        for child in self.0.children.iter().flatten() {
            child.for_each(visit);
        }
        for entry in &self.0.entries {
            visit(&entry.name, &entry.value);
        }
    }

    /// The names whose values here are not those in `other`. A value that is `wildcard` agrees with
    /// any, and every call must give the same wildcard.
    pub fn disagreements(&self, other: Option<&Self>, wildcard: &V) -> Vec<String> {
        let node = &self.0;
        let theirs = other.map_or(0, |other| other.0.fingerprint);
        let mut names = Vec::new();
        if node.fingerprint == theirs || node.agrees_with.borrow().contains(&theirs) {
            return names;
        }

        for (branch, child) in node.children.iter().enumerate() {
            if let Some(child) = child {
                let counterpart = other.and_then(|other| other.0.children[branch].as_ref());
                names.extend(child.disagreements(counterpart, wildcard));
            }
        }
        for entry in &node.entries {
            let mut counterparts = other.iter().flat_map(|other| &other.0.entries);
            let is_shared = counterparts.any(|one| one.fingerprint == entry.fingerprint);
            if !is_shared && entry.value != *wildcard {
                names.push(entry.name.clone());
            }
        }

        if names.is_empty() {
            let mut agreements = node.agrees_with.borrow_mut();
            agreements.truncate(AGREEMENTS_KEPT - 1);
            agreements.push_front(theirs);
        }
        names
    }
}

/// The branch that leads to a name at each level.
fn way_to(name: &str) -> [usize; LEVELS] {
    let bytes = hash_of(name).to_le_bytes();
    std::array::from_fn(|level| usize::from(bytes[level]) % BRANCHES)
}

fn hash_of(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::Table;

    #[test]
    fn copies_behave_as_plain_maps_do() {
        const WILDCARD: u8 = 0;
        let mut random = fastrand::Rng::with_seed(1);
        let mut copies = vec![(Table::default(), BTreeMap::new()); 4];
        for _ in 0..5000 {
            let (one, other) = (random.usize(..4), random.usize(..4));
            if random.u8(..10) == 0 {
                copies[one] = copies[other].clone();
            }
            let name = format!("v{}", random.u8(..60));
            let value = random.u8(..4).checked_sub(1);
            let (table, map) = &mut copies[one];
            table.set(&name, value);
            match value {
                Some(value) => map.insert(name.clone(), value),
                None => map.remove(&name),
            };

            let ((table, map), (other_table, other_map)) = (&copies[one], &copies[other]);
            assert_eq!(other_table.get(&name), other_map.get(&name));
            assert_eq!(table == other_table, map == other_map);
            let mut expected = map.clone();
            expected.retain(|name, value| *value != WILDCARD && other_map.get(name) != Some(value));
            let mut found = table.disagreements(Some(other_table), &WILDCARD);
            found.sort();
            assert_eq!(found, Vec::from_iter(expected.into_keys()));
        }
    }
}
