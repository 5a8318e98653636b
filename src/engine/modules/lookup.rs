//! The questions that a list of modules answers from its indexes and its journal.

use std::hash::Hash;
use std::rc::Rc;

use super::index::{Topic, edges_of, names_asked_by, names_of, topics_of};
use super::layers::Layers;
use super::{Entry, ModuleList, Moment, Rank};
use crate::env::Owner;
use crate::name::{FirstPartHash, ModuleId, Multimap};
use crate::state::{Edge, Loaded};

/// Where an edge is: its holder's rank, and its index among the holder's edges.
pub type EdgeAt = (Rank, usize);

/// One edge of a module on the list.
pub struct EdgeOf {
    pub holder: Rc<Loaded>,
    pub at: EdgeAt,
}

impl EdgeOf {
    pub fn edge(&self) -> &Edge {
        &self.holder.edges[self.at.1]
    }
}

impl ModuleList {
    /// The places of the modules that may go by a name with this first part, in order.
    pub fn places_named(&self, name: FirstPartHash) -> impl DoubleEndedIterator<Item = usize> {
        self.places_of(self.names().get(&name))
    }

    /// The modules that may go by a name with this first part, in order.
    pub fn named(&self, name: FirstPartHash) -> impl DoubleEndedIterator<Item = &Rc<Loaded>> {
        self.places_named(name).map(|place| &self.modules[place])
    }

    /// The places of the modules that may go by any of several names, in order.
    pub fn places_named_any(&self, names: impl IntoIterator<Item = FirstPartHash>) -> Vec<usize> {
        self.places_of(&self.names().get_all(names)).collect()
    }

    pub fn places_of_versions(&self, id: &ModuleId) -> impl DoubleEndedIterator<Item = usize> {
        let places = self.places_named(id.first_part());
        places.filter(|&place| self.modules[place].id.same_name(id))
    }

    /// The modules that have the same name as this one, in order.
    pub fn versions(&self, id: &ModuleId) -> impl DoubleEndedIterator<Item = &Rc<Loaded>> {
        let places = self.places_of_versions(id);
        places.map(|place| &self.modules[place])
    }

    pub fn place(&self, id: &ModuleId) -> Option<usize> {
        let mut places = self.places_named(id.first_part());
        places.find(|&place| self.modules[place].id == *id)
    }

    pub fn with_id(&self, id: &ModuleId) -> Option<&Rc<Loaded>> {
        Some(&self.modules[self.place(id)?])
    }

    pub fn members_of<'l>(&'l self, family: &str) -> impl Iterator<Item = &'l Rc<Loaded>> {
        let modules = self.named(FirstPartHash::of(family));
        modules.filter(move |module| module.families.iter().any(|own| own == family))
    }

    pub fn place_of_owner(&self, owner: Owner) -> Option<usize> {
        let build = || self.index_by(|module| [module.owner]);
        let owners = self.indexes.owners.get_or_init(build);
        self.places_of(owners.get(&owner)).next()
    }

    /// The places of the modules that have any of the topics, in order.
    pub fn places_with(&self, topics: impl IntoIterator<Item = Topic>) -> Vec<usize> {
        let index = self.indexes.topics.get_or_init(|| self.index_by(topics_of));
        self.places_of(&index.get_all(topics)).collect()
    }

    /// The places of the modules with a requirement that may name this one, other than by an alias.
    pub fn places_asking_for(&self, module: &Loaded) -> Vec<usize> {
        let build = || self.index_by(names_asked_by);
        let askers = self.indexes.askers.get_or_init(build);
        self.places_of(&askers.get_all(names_of(module))).collect()
    }

    /// The edges that lead to a module, whether or not it is on the list, in order.
    pub fn edges_to(&self, target: &ModuleId) -> &[EdgeAt] {
        let edges = self.indexes.edges.get_or_init(|| {
            let mut edges = Multimap::with_capacity(self.len());
            for (module, &rank) in self.modules.iter().zip(&self.ranks) {
                edges_of(module).for_each(|(target, index)| edges.insert(target, (rank, index)));
            }
            edges
        });
        edges.get(target)
    }

    /// The place of the holder of each edge that leads to a module, in order.
    pub fn places_holding(&self, target: &ModuleId) -> impl DoubleEndedIterator<Item = usize> {
        let edges = self.edges_to(target).iter();
        edges.map(|&(rank, _)| self.place_for(rank))
    }

    /// An edge, if its holder is still on the list and still has one at that index.
    pub fn edge_at(&self, at: EdgeAt) -> Option<EdgeOf> {
        let holder = self.with_rank(at.0)?.clone();
        (at.1 < holder.edges.len()).then_some(EdgeOf { holder, at })
    }

    /// The wanted edges of the modules at some places.
    pub fn edges_where(
        &self,
        places: impl IntoIterator<Item = usize>,
        is_wanted: impl Fn(&Edge) -> bool,
    ) -> Vec<EdgeOf> {
        let mut found = Vec::new();
        for place in places {
            let holder = &self.modules[place];
            for (index, edge) in holder.edges.iter().enumerate() {
                if is_wanted(edge) {
                    let (holder, at) = (holder.clone(), (self.ranks[place], index));
                    found.push(EdgeOf { holder, at });
                }
            }
        }
        found
    }

    /// The places of the modules whose edges may lead off the list. A stored state has no such edge.
    pub fn unproven_places(&self) -> std::ops::Range<usize> {
        self.untouched..self.len()
    }

    pub fn may_have_cycle(&self) -> bool {
        let layers = self.indexes.layers.get_or_init(|| Layers::of(self));
        layers.is_none()
    }

    /// Whether two modules may be versions of one, or members of one family.
    pub fn may_have_rivals(&self) -> bool {
        *self.indexes.may_have_rivals.get_or_init(|| {
            let mut places = self
                .names()
                .shared()
                .flat_map(|ranks| self.places_of(ranks));
            places.any(|place| self.has_rival_of(&self.modules[place]))
        })
    }

    /// Whether the list has another version of a module, or another member of one of its families.
    pub fn has_rival_of(&self, module: &Loaded) -> bool {
        let kin = module
            .families
            .iter()
            .flat_map(|name| self.members_of(name));
        let mut alike = self.versions(&module.id).chain(kin);
        alike.any(|other| other.id != module.id)
    }

    pub fn has_automatic(&self) -> bool {
        self.indexes.automatic_count > 0
    }

    pub fn has_declared(&self) -> bool {
        self.indexes.declared_count > 0
    }

    /// The places of the modules that have been added or changed since a moment.
    pub fn places_new_since(&self, moment: Moment) -> impl Iterator<Item = usize> {
        let entries = self.journal[moment.entries..].iter();
        entries.filter_map(|entry| match entry {
            Entry::Added(rank) | Entry::Changed(rank, _) => self.ranks.binary_search(rank).ok(),
            Entry::Removed(..) => None,
        })
    }

    pub fn has_only_grown_since(&self, moment: Moment) -> bool {
        let mut entries = self.journal[moment.entries..].iter();
        entries.all(|entry| matches!(entry, Entry::Added(_)))
    }

    /// The modules that have been removed since a moment.
    pub fn removed_since(&self, moment: Moment) -> impl Iterator<Item = &Rc<Loaded>> {
        self.removals_since(moment).map(|(_, module)| module)
    }

    /// Whether some version of a module was on the list at a moment.
    pub fn had_version_at(&self, moment: Moment, id: &ModuleId) -> bool {
        let staying = self.places_of_versions(id).map(|place| self.ranks[place]);
        let removals = self.removals_since(moment);
        let gone = removals.filter_map(|(rank, module)| module.id.same_name(id).then_some(rank));
        staying.chain(gone).any(|rank| rank < moment.next_rank)
    }

    fn removals_since(&self, moment: Moment) -> impl Iterator<Item = (Rank, &Rc<Loaded>)> {
        let entries = self.journal[moment.entries..].iter();
        entries.filter_map(|entry| match entry {
            Entry::Removed(rank, module) => Some((*rank, module)),
            Entry::Added(_) | Entry::Changed(..) => None,
        })
    }

    fn names(&self) -> &Multimap<FirstPartHash, Rank> {
        self.indexes.names.get_or_init(|| self.index_by(names_of))
    }

    fn index_by<'l, K: Hash + Eq, Keys: IntoIterator<Item = K>>(
        &'l self,
        keys_of: impl Fn(&'l Loaded) -> Keys,
    ) -> Multimap<K, Rank> {
        let mut index = Multimap::with_capacity(self.len());
        for (module, &rank) in self.modules.iter().zip(&self.ranks) {
            let keys = keys_of(module).into_iter();
            keys.for_each(|key| index.insert(key, rank));
        }
        index
    }

    fn places_of(&self, ranks: &[Rank]) -> impl DoubleEndedIterator<Item = usize> {
        ranks.iter().map(|&rank| self.place_for(rank))
    }

    fn with_rank(&self, rank: Rank) -> Option<&Rc<Loaded>> {
        Some(&self.modules[self.ranks.binary_search(&rank).ok()?])
    }
}
