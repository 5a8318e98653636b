//! Which active module needs which. A module is known here by its place in the list.
//!
//! A module's links are worked out when they are first needed, so a step looks only at its neighbours.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::matching::lies_under;
use super::openers::OpenedTree;
use crate::engine::Session;
use crate::engine::modules::ModuleList;
use crate::modulefile::Requirement;

/// Some of the modules, in the order of the list.
pub(super) type Places = BTreeSet<usize>;

pub(super) struct Links<'s> {
    session: &'s Session<'s>,
    pub modules: &'s ModuleList,
    trees: Vec<OpenedTree>,
    /// For each module, a link for each of its requirements.
    known: RefCell<HashMap<usize, Rc<[Link]>>>,
    /// The modules that have been found to be whole.
    whole: RefCell<HashSet<usize>>,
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

impl<'s> Links<'s> {
    pub fn new(session: &'s Session<'s>, trees: Vec<OpenedTree>) -> Self {
        Links {
            session,
            modules: &session.active,
            trees,
            known: RefCell::default(),
            whole: RefCell::default(),
        }
    }

    fn of(&self, holder: usize) -> Rc<[Link]> {
        let mut known = self.known.borrow_mut();
        let work_out = || self.work_out(holder).into();
        known.entry(holder).or_insert_with(work_out).clone()
    }

    fn work_out(&self, holder: usize) -> Vec<Link> {
        let module = &self.modules[holder];
        let mut links = Vec::new();
        for edge in &module.edges {
            let target = edge.target.as_ref().and_then(|id| self.modules.place(id));
            links.push(self.link(holder, &edge.requirement, target));
        }
        for requirement in module.ties.optional() {
            links.push(self.link(holder, &requirement, None));
        }
        let holds_it = |tree: &&OpenedTree| {
            let tree = self.session.catalog().tree(&tree.root);
            !module.declared && tree.holds(&module.id, &module.file)
        };
        if let Some(tree) = self.trees.iter().find(holds_it) {
            let mut link = Link::default();
            let owners = tree.openers.iter();
            let openers = owners.filter_map(|owner| self.modules.place_of_owner(*owner));
            openers.for_each(|opener| link.add(holder, opener));
            links.push(link);
        }
        links
    }

    fn link(&self, holder: usize, requirement: &Requirement, target: Option<usize>) -> Link {
        let modules = self.modules;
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
                self.session.goes_by(module, request) && lies_under(&module.file, directories)
            };
            let meeting = || modules.places_named(request.first_part()).filter(meets);
            if !link.earlier.iter().any(meets) {
                link.earlier
                    .extend(meeting().rfind(|place| *place < holder));
            }
            link.later.extend(meeting().find(|place| *place > holder));
        }
        link
    }

    /// At least those modules that have a link to this one.
    pub fn possible_holders(&self, target: usize) -> Places {
        let module = &self.modules[target];
        let mut openers = self.trees.iter().flat_map(|tree| &tree.openers);
        if openers.any(|owner| *owner == module.owner) {
            return (0..self.modules.len()).collect();
        }
        let by_name = self.modules.places_asking_for(module).into_iter();
        by_name
            .chain(self.modules.places_holding(&module.id))
            .collect()
    }

    /// Whether one of the holder's requirements is met now, and is not once those modules have gone.
    pub fn breaks_without(&self, holder: usize, going: &Places) -> bool {
        self.of(holder).iter().any(|link| {
            let is_met = link.all().next().is_some();
            is_met && !link.is_optional && link.all().all(|target| going.contains(target))
        })
    }

    /// Whether the holder's file saw one of the modules, as something that it requires.
    pub fn has_seen(&self, holder: usize, targets: &Places) -> bool {
        let links = self.of(holder);
        let mut seen = links.iter().flat_map(|link| &link.earlier);
        seen.any(|target| targets.contains(target))
    }

    /// The modules that the holder's file saw, apart from those that a newcomer can stand in for.
    pub fn seen_by(&self, holder: usize, newcomer: Option<usize>) -> Vec<usize> {
        let is_replaced = |link: &&Link| newcomer.is_some_and(|new| link.later.contains(&new));
        let links = self.of(holder);
        let kept = links.iter().filter(|link| !is_replaced(link));
        kept.flat_map(|link| &link.earlier).copied().collect()
    }

    /// Whether one of the modules meets a requirement of the holder, whenever it was loaded.
    pub fn is_linked(&self, holder: usize, targets: &Places) -> bool {
        let links = self.of(holder);
        let mut linked = links.iter().flat_map(Link::all);
        linked.any(|target| targets.contains(target))
    }

    /// Whether every requirement is met, of the module and of all that it needs.
    pub fn is_whole(&self, module: usize) -> bool {
        let mut whole = self.whole.borrow_mut();
        let needed = self.needed_by([module], |place| !whole.contains(&place));
        let is_met = |link: &Link| link.is_optional || link.all().next().is_some();
        let is_whole = needed
            .iter()
            .all(|place| self.of(*place).iter().all(is_met));
        if is_whole {
            whole.extend(needed);
        }
        is_whole
    }

    /// The roots and all that they need, going only through the modules that count.
    pub fn needed_by(
        &self,
        roots: impl IntoIterator<Item = usize>,
        counts: impl Fn(usize) -> bool,
    ) -> Places {
        let mut needed = Places::new();
        let mut to_visit: Vec<_> = roots.into_iter().collect();
        while let Some(place) = to_visit.pop() {
            if !needed.insert(place) {
                continue;
            }
            for link in self.of(place).iter() {
                let later = link.later.iter().filter(|_| self.modules[place].declared);
                let targets = link.earlier.iter().chain(later).copied();
                to_visit.extend(targets.filter(|target| counts(*target)));
            }
        }
        needed
    }

    /// Adds scripts to a set for as long as there is one that `joins` it. Only one of the `first`
    /// can do so without a link to a member.
    pub fn grow(
        &self,
        mut set: Places,
        first: &Places,
        joins: impl Fn(usize, &Places) -> bool,
    ) -> Places {
        let mut waiting = first.clone();
        waiting.extend(set.iter().flat_map(|place| self.possible_holders(*place)));
        while let Some(place) = waiting.pop_first() {
            if !self.modules[place].declared && !set.contains(&place) && joins(place, &set) {
                set.insert(place);
                waiting.extend(self.possible_holders(place));
            }
        }
        set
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
        let links = self.of(module);
        let needed: Places = links.iter().flat_map(Link::all).copied().collect();
        for target in needed {
            if waiting.remove(&target) {
                self.put_in_order(target, waiting, order);
            }
        }
        order.push(module);
    }
}
