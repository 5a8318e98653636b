//! The indexes of a list of modules. Each is built when it is first asked for, and then kept up.

use std::cell::OnceCell;
use std::rc::Rc;

use super::Rank;
use super::layers::Layers;
use crate::env::Owner;
use crate::modulefile::Requirement;
use crate::name::{FirstPartHash, ModuleId, Multimap};
use crate::state::{Edge, Loaded};

/// Something that few modules have, and that makes them matter when others come or go.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Topic {
    AnyConflict,
    ConflictWith(FirstPartHash),
    /// A conflict that may name an alias, and so may be about any module.
    ConflictWithAlias,
    /// Its values were made from other modules' variables.
    Reads,
    /// It has a requirement that is optional. In a script, one that is not met or that has
    /// alternatives counts too.
    OpenRequirement,
    /// It has loaded modules that it does not need.
    Companions,
}

#[derive(Default)]
pub(super) struct Indexes {
    pub names: OnceCell<Multimap<FirstPartHash, Rank>>,
    pub owners: OnceCell<Multimap<Owner, Rank>>,
    pub topics: OnceCell<Multimap<Topic, Rank>>,
    /// For each target, the rank of each holder and the index of its edge.
    pub edges: OnceCell<Multimap<ModuleId, (Rank, usize)>>,
    /// The modules that have a requirement with this name in it.
    pub askers: OnceCell<Multimap<FirstPartHash, Rank>>,
    /// It holds `None` if there may be a cycle.
    pub layers: OnceCell<Option<Layers>>,
    /// Once it is true it stays so.
    pub may_have_rivals: OnceCell<bool>,
    pub automatic_count: usize,
    pub declared_count: usize,
}

impl Indexes {
    pub fn of(modules: &[Rc<Loaded>]) -> Self {
        Indexes {
            automatic_count: modules.iter().filter(|module| module.automatic).count(),
            declared_count: modules.iter().filter(|module| module.declared).count(),
            ..Indexes::default()
        }
    }

    pub fn add(&mut self, rank: Rank, module: &Loaded) {
        self.automatic_count += usize::from(module.automatic);
        self.declared_count += usize::from(module.declared);
        if let Some(names) = self.names.get_mut() {
            names_of(module).for_each(|name| names.insert(name, rank));
        }
        if let Some(owners) = self.owners.get_mut() {
            owners.insert(module.owner, rank);
        }
        if let Some(topics) = self.topics.get_mut() {
            topics_of(module).for_each(|topic| topics.insert(topic, rank));
        }
        if let Some(edges) = self.edges.get_mut() {
            edges_of(module).for_each(|(target, index)| edges.insert(target, (rank, index)));
        }
        if let Some(askers) = self.askers.get_mut() {
            names_asked_by(module).for_each(|name| askers.insert(name, rank));
        }
        if matches!(self.layers.get(), Some(Some(layers)) if !layers.allow(module)) {
            self.layers.take();
        }
    }

    pub fn remove(&mut self, rank: Rank, module: &Loaded) {
        self.automatic_count -= usize::from(module.automatic);
        self.declared_count -= usize::from(module.declared);
        if let Some(names) = self.names.get_mut() {
            names_of(module).for_each(|name| names.remove(name, rank));
        }
        if let Some(owners) = self.owners.get_mut() {
            owners.remove(module.owner, rank);
        }
        if let Some(topics) = self.topics.get_mut() {
            topics_of(module).for_each(|topic| topics.remove(topic, rank));
        }
        if let Some(edges) = self.edges.get_mut() {
            edges_of(module).for_each(|(target, index)| edges.remove(target, (rank, index)));
        }
        if let Some(askers) = self.askers.get_mut() {
            names_asked_by(module).for_each(|name| askers.remove(name, rank));
        }
    }
}

/// The first parts of all the names that a module may go by, apart from aliases in the trees.
pub fn names_of(module: &Loaded) -> impl Iterator<Item = FirstPartHash> {
    let own = module.id.first_part();
    let asked = Some(module.asked.first_part()).filter(|asked| *asked != own);
    let others = module.families.iter().chain(&module.ties.provides);
    let others = others.map(|name| FirstPartHash::of(name));
    std::iter::once(own).chain(asked).chain(others)
}

pub(super) fn topics_of(module: &Loaded) -> impl Iterator<Item = Topic> {
    let mut topics = Vec::new();
    for conflict in &module.conflicts {
        topics.push(Topic::AnyConflict);
        topics.extend(topics_of_conflict(module, conflict));
    }
    if !module.reads.is_empty() {
        topics.push(Topic::Reads);
    }
    let is_open = |edge: &Edge| edge.target.is_none() || edge.requirement.any_of.len() > 1;
    if module.ties.has_optional() || (!module.declared && module.edges.iter().any(is_open)) {
        topics.push(Topic::OpenRequirement);
    }
    if !module.ties.companions.is_empty() {
        topics.push(Topic::Companions);
    }
    topics.into_iter()
}

/// What one conflict may be about. A script's conflict with its own name never means an alias.
pub fn topics_of_conflict(holder: &Loaded, conflict: &Requirement) -> impl Iterator<Item = Topic> {
    conflict.any_of.iter().map(|request| {
        if holder.declared || request.path() != holder.id.name() {
            Topic::ConflictWithAlias
        } else {
            Topic::ConflictWith(request.first_part())
        }
    })
}

pub(super) fn edges_of(module: &Loaded) -> impl Iterator<Item = (ModuleId, usize)> {
    let edges = module.edges.iter().zip(0..);
    edges.filter_map(|(edge, index)| Some((edge.target.clone()?, index)))
}

pub(super) fn names_asked_by(module: &Loaded) -> impl Iterator<Item = FirstPartHash> {
    let required = module.edges.iter().map(|edge| edge.requirement.clone());
    required.chain(module.ties.optional()).flat_map(|one| {
        (0..one.any_of.len()).map(move |alternative| one.any_of[alternative].first_part())
    })
}
