//! Tells which of the modules that the user has named a build uses.
//!
//! A build that reaches CUDA through its toolchain is a GPU build. But an old R that happens to
//! reach SciPy-bundle is no better for someone who names that for PyTorch's sake. So a module that
//! some default needs anyway counts only where a build depends on it directly.

use std::collections::BTreeSet;
use std::rc::Rc;

use foldhash::HashMap;

use super::demands::Demand;
use super::site::{Node, Site};
use crate::modulefile::ModuleFile;

/// A chain of dependencies is followed on the stack, which grows by this much when it runs low.
const STACK_SIZE: usize = 4 << 20;
const STACK_RESERVE: usize = 64 << 10;

/// Some of the named modules, by their numbers.
type Numbers = BTreeSet<usize>;

/// The named modules, and what has been found out about those that depend on them.
pub struct Uses<'a> {
    site: &'a Site<'a>,
    /// The named modules that each file is a candidate for.
    numbers: HashMap<*const ModuleFile, Numbers>,
    reached: HashMap<*const ModuleFile, Rc<Numbers>>,
    needed_anyway: Numbers,
}

impl<'a> Uses<'a> {
    pub fn new(site: &'a Site<'a>, named: &[&Demand]) -> Self {
        let mut uses = Uses {
            site,
            numbers: HashMap::default(),
            reached: HashMap::default(),
            needed_anyway: Numbers::new(),
        };
        for (number, demand) in named.iter().enumerate() {
            for node in &demand.candidates {
                uses.numbers
                    .entry(Rc::as_ptr(&node.file))
                    .or_default()
                    .insert(number);
            }
        }
        uses.follow_defaults(named);
        uses
    }

    /// Notes all that the defaults need. None of it counts as reached, so no sets are built for it.
    fn follow_defaults(&mut self, named: &[&Demand]) {
        let mut to_visit: Vec<_> = named.iter().map(|it| it.candidates[0].clone()).collect();
        while let Some(node) = to_visit.pop() {
            let key = Rc::as_ptr(&node.file);
            if self.reached.insert(key, Rc::default()).is_some() {
                continue;
            }
            for requirement in &self.site.manifest_of(&node).depends {
                let needed = self.site.meeting(requirement);
                let numbers: Vec<_> = self.numbers_of(&needed).collect();
                self.needed_anyway.extend(numbers);
                to_visit.extend(needed.into_iter().next());
            }
        }
    }

    /// The named modules that a build uses.
    pub fn of(&mut self, build: &Node) -> Numbers {
        let mut used = Numbers::clone(&self.reached_from(build));
        for requirement in &self.site.manifest_of(build).depends {
            used.extend(self.numbers_of(&self.site.meeting(requirement)));
        }
        used
    }

    fn numbers_of(&self, nodes: &[Rc<Node>]) -> impl Iterator<Item = usize> {
        let sets = nodes
            .iter()
            .filter_map(|node| self.numbers.get(&Rc::as_ptr(&node.file)));
        sets.flatten().copied()
    }

    /// The named modules that a module depends on, directly or through its best dependencies, and
    /// that no default needs.
    fn reached_from(&mut self, node: &Node) -> Rc<Numbers> {
        let key = Rc::as_ptr(&node.file);
        if let Some(known) = self.reached.get(&key) {
            return known.clone();
        }
        // A cycle ends at this empty set.
        self.reached.insert(key, Rc::default());
        let mut reached = Numbers::new();
        for requirement in &self.site.manifest_of(node).depends {
            let needed = self.site.meeting(requirement);
            let numbers = self.numbers_of(&needed);
            reached.extend(numbers.filter(|number| !self.needed_anyway.contains(number)));
            if let Some(best) = needed.first() {
                let below =
                    stacker::maybe_grow(STACK_RESERVE, STACK_SIZE, || self.reached_from(best));
                reached.extend(below.iter());
            }
        }
        let reached = Rc::new(reached);
        self.reached.insert(key, reached.clone());
        reached
    }
}
