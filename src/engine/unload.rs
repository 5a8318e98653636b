//! Takes modules out, and with them the dependencies that nothing else needs.

use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::Session;
use crate::name::ModuleId;
use crate::state::{Edge, Loaded};

impl Session<'_> {
    /// Unloads an active module or forgets an inactive one, whatever needs it.
    pub(super) fn remove(&mut self, id: &ModuleId) {
        self.inactive.retain(|module| module.id != *id);
        let own = self.needed_by([id]);
        self.withdraw(|module| module.id == *id);
        self.relink();
        let loading = self.frames.iter().flat_map(|frame| &frame.module.edges).filter_map(|edge| edge.target.as_ref());
        let is_root = |module: &&Rc<Loaded>| !module.automatic || module.sticky || !own.contains(&module.id);
        let needed = self.needed_by(self.active.iter().filter(is_root).map(|module| &module.id).chain(loading));
        self.withdraw(|module| !needed.contains(&module.id));
    }

    pub(super) fn remove_all(&mut self, sticky_too: bool) {
        self.inactive.clear();
        let needed = self.needed_by(self.active.iter().filter(|m| m.sticky && !sticky_too).map(|module| &module.id));
        // A sticky module would go inactive without the one that opened its tree.
        let opens_tree = |opener: &Loaded| {
            let added = self.ledger.ops(&self.modulepath_key).filter(|(owner, _)| *owner == opener.owner);
            let mut trees = added.filter_map(|(_, op)| op.entries()).flat_map(|entries| entries.iter());
            trees.any(|tree| {
                let tree = self.catalog.tree(crate::env::Value::from(tree).as_path());
                self.active.iter().any(|module| needed.contains(&module.id) && tree.holds(&module.id, &module.file))
            })
        };
        let kept: Vec<_> = self.active.iter().filter(|m| !needed.is_empty() && (m.sticky || opens_tree(m))).collect();
        let kept = self.needed_by(kept.iter().map(|module| &module.id));
        self.withdraw(|module| !kept.contains(&module.id));
    }

    fn withdraw(&mut self, goes: impl Fn(&Loaded) -> bool) {
        for module in self.active.extract_if(.., |module| goes(module)) {
            self.ledger.withdraw(module.owner);
        }
        self.sync_modulepath();
    }

    /// The roots, and all that they depend on. Edges rather than counts, so a cycle leaves as a whole.
    pub(super) fn needed_by<'r>(&self, roots: impl IntoIterator<Item = &'r ModuleId>) -> HashSet<ModuleId> {
        let edges: HashMap<_, _> = self.active.iter().map(|module| (&module.id, &module.edges)).collect();
        let mut needed = HashSet::default();
        let mut reached: Vec<&ModuleId> = roots.into_iter().collect();
        while let Some(id) = reached.pop() {
            if needed.insert(id.clone()) {
                reached.extend(edges.get(id).into_iter().copied().flatten().filter_map(|edge| edge.target.as_ref()));
            }
        }
        needed
    }

    /// The edges whose targets are gone: each with its module, and its index there.
    pub(super) fn dangling(&self) -> Vec<(Rc<Loaded>, usize)> {
        let loading = self.frames.iter().map(|frame| &frame.module.id);
        let present: HashSet<_> = self.active.iter().map(|module| &module.id).chain(loading).collect();
        let dangles = |edge: &Edge| edge.target.as_ref().is_some_and(|target| !present.contains(target));
        let edges = self.active.iter().flat_map(|module| (0..module.edges.len()).map(move |index| (module, index)));
        edges.filter(|(module, index)| dangles(&module.edges[*index])).map(|(m, index)| (m.clone(), index)).collect()
    }

    /// Points each such edge at another module that meets its requirement, if one is loaded.
    pub(super) fn relink(&mut self) {
        for (module, index) in self.dangling() {
            let any_of = &module.edges[index].requirement.any_of;
            if let Some(target) = any_of.iter().find_map(|request| self.loaded(request)).map(|other| other.id.clone()) {
                self.edit(&module.id, |module| module.edges[index].target = Some(target));
            }
        }
    }
}
