//! Which active module needs which, at one moment. A module is known here by its place in the list.

use std::collections::BTreeSet;
use std::rc::Rc;

use foldhash::HashMap;

use super::matching::lies_under;
use super::openers::OpenedTree;
use crate::engine::Session;
use crate::modulefile::Requirement;
use crate::name::ModuleId;
use crate::state::Loaded;

/// Some of the modules, in the order of the list.
pub(super) type Places = BTreeSet<usize>;

pub(super) struct Links {
    pub modules: Vec<Rc<Loaded>>,
    /// For each module, a link for each of its requirements.
    links: Vec<Vec<Link>>,
}

/// The modules that meet one requirement. Unlike an edge, it has all of them.
#[derive(Default)]
struct Link {
    /// Those that the file saw, since they were loaded before it.
    earlier: Vec<usize>,
    later: Vec<usize>,
    is_optional: bool,
}

impl Link {
    fn all(&self) -> impl Iterator<Item = &usize> {
        self.earlier.iter().chain(&self.later)
    }

    fn add(&mut self, holder: usize, target: usize) {
        if target <= holder {
            self.earlier.push(target);
        } else {
            self.later.push(target);
        }
    }
}

impl Session<'_> {
    pub(super) fn links(&mut self) -> Links {
        let trees = self.trees_with_openers();
        let modules = self.active().to_vec();
        let places: HashMap<_, _> = modules.iter().map(|module| &module.id).zip(0..).collect();
        let links = (0..modules.len()).map(|holder| self.links_of(holder, &places, &trees));
        let links = links.collect();
        Links { modules, links }
    }

    fn links_of(
        &self,
        holder: usize,
        places: &HashMap<&ModuleId, usize>,
        trees: &[OpenedTree],
    ) -> Vec<Link> {
        let module = &self.active()[holder];
        let mut links = Vec::new();
        for edge in &module.edges {
            let target = edge.target.as_ref().and_then(|id| places.get(id));
            links.push(self.link(holder, &edge.requirement, target.copied()));
        }
        for requirement in module.ties.optional() {
            links.push(self.link(holder, &requirement, None));
        }
        let holds_it = |tree: &&OpenedTree| {
            let tree = self.catalog().tree(&tree.root);
            !module.declared && tree.holds(&module.id, &module.file)
        };
        if let Some(tree) = trees.iter().find(holds_it) {
            let mut link = Link::default();
            let openers = tree.openers.iter().filter_map(|one| self.owned_by(*one));
            openers.for_each(|opener| link.add(holder, places[&opener.id]));
            links.push(link);
        }
        links
    }

    fn link(&self, holder: usize, requirement: &Requirement, target: Option<usize>) -> Link {
        let modules = self.active();
        let ties = &modules[holder].ties;
        let mut link = Link {
            is_optional: ties.is_optional(requirement),
            ..Link::default()
        };
        if let Some(target) = target {
            link.add(holder, target);
            // Most requirements give one full name, and then no other module need be looked at.
            let is_exact =
                matches!(&*requirement.any_of, [only] if only.text() == modules[target].id.full());
            if is_exact || modules[holder].declared {
                return link;
            }
        }
        let directories = ties.directories_for(requirement);
        for request in requirement.any_of.iter() {
            let meets = |place: &usize| {
                let module = &modules[*place];
                self.goes_by(module, request) && lies_under(&module.file, directories)
            };
            if !link.earlier.iter().any(meets) {
                link.earlier.extend((0..holder).rfind(meets));
            }
            link.later.extend((holder + 1..modules.len()).find(meets));
        }
        link
    }
}

impl Links {
    pub fn place(&self, id: &ModuleId) -> Option<usize> {
        self.modules.iter().position(|module| module.id == *id)
    }

    pub fn places(&self) -> std::ops::Range<usize> {
        0..self.modules.len()
    }

    /// Whether one of the holder's requirements is met now, and is not once those modules have gone.
    pub fn breaks_without(&self, holder: usize, going: &Places) -> bool {
        self.links[holder].iter().any(|link| {
            let is_met = link.all().next().is_some();
            is_met && !link.is_optional && link.all().all(|target| going.contains(target))
        })
    }

    /// Whether the holder's file saw one of the modules, as something that it requires.
    pub fn has_seen(&self, holder: usize, targets: &Places) -> bool {
        let mut seen = self.links[holder].iter().flat_map(|link| &link.earlier);
        seen.any(|target| targets.contains(target))
    }

    /// The modules that the holder's file saw, apart from those that a newcomer can stand in for.
    pub fn seen_by(&self, holder: usize, newcomer: Option<usize>) -> impl Iterator<Item = usize> {
        let is_replaced = move |link: &&Link| newcomer.is_some_and(|new| link.later.contains(&new));
        let kept = self.links[holder]
            .iter()
            .filter(move |link| !is_replaced(link));
        kept.flat_map(|link| &link.earlier).copied()
    }

    /// Whether one of the modules meets a requirement of the holder, whenever it was loaded.
    pub fn is_linked(&self, holder: usize, targets: &Places) -> bool {
        let mut linked = self.links[holder].iter().flat_map(Link::all);
        linked.any(|target| targets.contains(target))
    }

    /// Whether every requirement is met, of the module and of all that it needs.
    pub fn is_whole(&self, module: usize) -> bool {
        let needed = self.needed_by([module], &Places::new());
        let mut links = needed.iter().flat_map(|place| &self.links[*place]);
        links.all(|link| link.is_optional || link.all().next().is_some())
    }

    /// The roots and all that they need, without going through the modules that are left out.
    pub fn needed_by(&self, roots: impl IntoIterator<Item = usize>, left_out: &Places) -> Places {
        let mut is_needed = vec![false; self.modules.len()];
        let mut to_visit: Vec<_> = roots.into_iter().collect();
        while let Some(place) = to_visit.pop() {
            if std::mem::replace(&mut is_needed[place], true) {
                continue;
            }
            for link in &self.links[place] {
                let later = link.later.iter().filter(|_| self.modules[place].declared);
                let targets = link.earlier.iter().chain(later);
                to_visit.extend(targets.filter(|target| !left_out.contains(target)));
            }
        }
        self.places().filter(|place| is_needed[*place]).collect()
    }

    /// Adds scripts to a set for as long as there is one that `joins` it.
    pub fn grow(&self, mut set: Places, joins: impl Fn(usize, &Places) -> bool) -> Places {
        loop {
            let size = set.len();
            for place in self.places().filter(|place| !self.modules[*place].declared) {
                if !set.contains(&place) && joins(place, &set) {
                    set.insert(place);
                }
            }
            if set.len() == size {
                return set;
            }
        }
    }

    /// The modules in the order of the list, except that each follows those that it needs.
    pub fn in_loading_order(&self, set: &Places) -> Vec<usize> {
        let mut order = Vec::new();
        let mut waiting = set.clone();
        while let Some(first) = waiting.pop_first() {
            self.put_in_order(first, &mut waiting, &mut order);
        }
        order
    }

    fn put_in_order(&self, module: usize, waiting: &mut Places, order: &mut Vec<usize>) {
        let needed: Places = self.links[module]
            .iter()
            .flat_map(Link::all)
            .copied()
            .collect();
        for target in needed {
            if waiting.remove(&target) {
                self.put_in_order(target, waiting, order);
            }
        }
        order.push(module);
    }
}
