//! The modules that answer a request in any tree of a site, in order of preference.
//!
//! Those on MODULEPATH come first, as a plain load ranks them. Those behind other modules follow.

use std::cmp::Reverse;
use std::path::Path;
use std::rc::Rc;

use foldhash::HashSet;

use super::site::{Node, Nodes, Site};
use crate::glob;
use crate::index::Entry;
use crate::modulefile::{Ban, Meaning, Requirement};
use crate::name::{Fit, Request};
use crate::solve::Universe;

impl Site<'_> {
    /// The request with its aliases followed, and the modules that answer it.
    pub(super) fn look_up(&self, request: &Request) -> (Request, Nodes) {
        let mut named = self.entries_named(request.path());
        named.retain(|_| !request.has_range());
        // Nearly every need is for a full name, and the index alone can answer that.
        if !named.is_empty() && !named.iter().any(|entry| entry.has_rules()) {
            return (
                request.clone(),
                self.with_loaded(request, self.builds(named)),
            );
        }

        let here = self.catalog.meaning_anywhere(request).ok();
        let meant = here.as_ref().map_or(request, |meaning| &meaning.request);
        let mut nodes = Vec::new();
        for file in here.iter().flat_map(|meaning| &meaning.files) {
            let mut reachable = self.entries_named(file.id.full());
            reachable.retain(|entry| self.index.is_on_modulepath(entry));
            let listed = self.builds(reachable);
            if listed.is_empty() && self.catalog.is_modulefile(file) {
                nodes.push(self.node_at(&file.id, &file.path));
            }
            nodes.extend(listed);
        }
        nodes.extend(self.behind_others(meant));

        // A hidden version will do if another module needs that very one.
        let is_last_resort = |entry: &&Entry| {
            let fits = meant.fit(&entry.id(), self.order()) == Fit::Sure;
            entry.is_hidden() && fits && !self.lessons.is_unwanted(&self.index.path(entry))
        };
        let hidden = self
            .entries_like(meant.path())
            .iter()
            .filter(is_last_resort);
        extend_without_repeats(&mut nodes, self.builds(hidden.collect()));
        nodes.retain(|node| node.loaded.is_some() || !self.is_forbidden(node));
        (meant.clone(), self.with_loaded(meant, nodes))
    }

    /// The modules whose full names or names match a pattern with `*` or `?`.
    pub(super) fn matching(&self, pattern: &str) -> Nodes {
        let matches = |text: &str| glob::matches(pattern.as_bytes(), text.as_bytes());
        let found = self.all_entries().filter(|entry| !entry.is_hidden());
        let found = found.filter(|entry| matches(entry.full()) || matches(entry.name()));
        let mut names: Vec<_> = found.map(Entry::name).collect();
        names.sort_unstable();
        names.dedup();

        let requests = names.into_iter().filter_map(|name| name.parse().ok());
        let mut nodes: Nodes = requests.flat_map(|name| self.look_up(&name).1).collect();
        nodes.retain(|node| matches(node.id.full()) || matches(node.id.name()));
        nodes
    }

    /// The modules of which one has to be loaded for a node's tree to be on MODULEPATH.
    pub(super) fn openers(&self, node: &Node) -> Nodes {
        let Some(entry) = &node.entry else {
            return Vec::new();
        };
        let mut openers = Vec::new();
        if self.index.is_on_modulepath(entry) {
            let loaded = self.shell.openers_of(self.index.tree(entry));
            openers.extend(loaded.map(|module| self.node_at(&module.id, &module.file)));
            if openers.is_empty() {
                return openers;
            }
        } else if node.loaded.is_some() {
            return openers;
        }
        let others = self.index.openers(entry);
        extend_without_repeats(
            &mut openers,
            others.iter().map(|entry| self.node_of_entry(entry)),
        );
        openers.retain(|opener| opener.loaded.is_some() || !self.is_forbidden(opener));
        openers
    }

    /// A module behind another finds the modules of its own tree before the others.
    pub(super) fn as_seen_from(&self, holder: &Node, requirement: Requirement) -> Requirement {
        let Some(own) = holder
            .entry
            .as_ref()
            .filter(|own| !self.index.is_on_modulepath(own))
        else {
            return requirement;
        };
        let mut trees: Vec<_> = self
            .index
            .openers(own)
            .iter()
            .map(Entry::tree_index)
            .collect();
        trees.insert(0, own.tree_index());
        let distance = |node: &Rc<Node>| {
            let tree = node.entry.as_ref().map(Entry::tree_index);
            let place = trees.iter().position(|near| Some(*near) == tree);
            (node.loaded.is_none(), place.unwrap_or(usize::MAX))
        };
        let mut nodes = self.meeting(&requirement);
        if nodes.is_sorted_by_key(distance) {
            return requirement;
        }
        nodes.sort_by_key(distance);
        self.one_of(&nodes)
    }

    /// The same nodes, from the highest version to the lowest.
    pub(super) fn highest_first(&self, mut nodes: Nodes) -> Nodes {
        nodes.sort_by_cached_key(|node| {
            let version = node.id.version().map(|version| self.order().key(version));
            (node.is_hidden(), Reverse(version))
        });
        nodes
    }

    /// The nodes of some entries, without those that an earlier tree hides for good.
    fn builds(&self, mut entries: Vec<&Entry>) -> Nodes {
        let is_always_there = |entry: &Entry| {
            let mut openers = self.shell.openers_of(self.index.tree(entry));
            self.index.is_on_modulepath(entry) && openers.next().is_none()
        };
        let mut in_reach = Vec::new();
        entries.retain(|entry| {
            if !is_always_there(entry) {
                return true;
            }
            let is_first = !in_reach.contains(&entry.full());
            in_reach.push(entry.full());
            is_first
        });
        if entries.len() > 1 {
            entries.sort_by_cached_key(|entry| self.index.rank_by_route(entry));
        }
        entries
            .into_iter()
            .map(|entry| self.node_of_entry(entry))
            .collect()
    }

    /// The answers in the trees that are not on MODULEPATH. Each tree's default comes before the rest.
    fn behind_others(&self, request: &Request) -> Nodes {
        let entries = self.entries_like(request.path());
        let mut found = Vec::new();
        for tree in entries.chunk_by(|one, next| one.tree_index() == next.tree_index()) {
            if self.index.is_on_modulepath(&tree[0]) {
                continue;
            }
            let meaning = self.meaning_in(self.index.tree(&tree[0]), request);
            let files = meaning.iter().flat_map(|meaning| &meaning.files);
            for (place, file) in files.enumerate() {
                let entry = tree.iter().find(|entry| entry.full() == file.id.full());
                found.extend(entry.map(|entry| (place > 0, entry)));
            }
        }
        found.sort_by_cached_key(|(is_not_default, entry)| {
            let version = entry.version().map(|version| self.order().key(version));
            (
                *is_not_default,
                Reverse(version),
                self.index.rank_by_route(entry),
            )
        });
        found
            .into_iter()
            .map(|(_, entry)| self.node_of_entry(entry))
            .collect()
    }

    fn meaning_in(&self, tree: &Path, request: &Request) -> Option<Rc<Meaning>> {
        self.catalog
            .with_modulepath(tree, || self.catalog.meaning(request).ok())
    }

    /// Adds a loaded module that answers the request, even if its file is out of reach by now.
    fn with_loaded(&self, request: &Request, mut nodes: Nodes) -> Nodes {
        let loaded = self.shell.related_to(request);
        let answers = loaded.filter(|module| module.answers(request, self.order()));
        extend_without_repeats(
            &mut nodes,
            answers.map(|module| self.node_at(&module.id, &module.file)),
        );
        nodes
    }

    fn is_forbidden(&self, node: &Node) -> bool {
        match &node.entry {
            Some(entry) => entry.standing().ban == Some(Ban::InForce),
            None => self.catalog.forbidden(&node.file).is_some(),
        }
    }
}

impl Node {
    /// Whether listings leave the module out.
    pub fn is_hidden(&self) -> bool {
        self.entry.as_ref().is_some_and(Entry::is_hidden)
    }

    /// Whether it is among some nodes.
    pub fn is_among(&self, nodes: &[Rc<Node>]) -> bool {
        nodes.iter().any(|node| std::ptr::eq(&**node, self))
    }
}

/// Some nodes, in no order.
pub struct NodeSet(HashSet<*const Node>);

impl NodeSet {
    pub fn has(&self, node: &Node) -> bool {
        self.0.contains(&std::ptr::from_ref(node))
    }
}

impl<'n> FromIterator<&'n Rc<Node>> for NodeSet {
    fn from_iter<I: IntoIterator<Item = &'n Rc<Node>>>(nodes: I) -> Self {
        NodeSet(nodes.into_iter().map(Rc::as_ptr).collect())
    }
}

fn extend_without_repeats(nodes: &mut Nodes, more: impl IntoIterator<Item = Rc<Node>>) {
    for node in more {
        if !node.is_among(nodes) {
            nodes.push(node);
        }
    }
}
