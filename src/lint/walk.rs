//! Walks one module's dependencies as a load would: depth first, taking the best version of each.

use foldhash::HashMap;

use super::needs::Edge;
use super::site::{Module, Site};
use super::{Finding, Problem};

/// A module, and what led to it.
#[derive(Clone, Copy)]
pub struct Step {
    module: usize,
    /// `None` for the module at which the walk starts.
    needed_by: Option<Dependent>,
}

/// A module, and the index of one of its edges.
#[derive(Clone, Copy)]
struct Dependent {
    module: usize,
    edge: usize,
}

/// The state of the latest walk. One value serves every walk, to save clearing a table for each.
pub struct Walk<'a> {
    site: &'a Site,
    edges: &'a [Vec<Edge>],
    /// For each module, a number that it shares with the other versions of its name.
    name_of: Vec<usize>,
    /// For each name, the step that chose its version.
    chosen: Vec<Option<Step>>,
    /// The modules that have been chosen, in order.
    members: Vec<usize>,
}

impl<'a> Walk<'a> {
    /// Prepares to walk the graph whose edges, for each module of the site, are `edges`.
    pub fn new(site: &'a Site, edges: &'a [Vec<Edge>]) -> Self {
        let mut numbers = HashMap::default();
        let mut name_of = Vec::new();
        for module in &site.modules {
            let next = numbers.len();
            name_of.push(*numbers.entry(module.file.id.name()).or_insert(next));
        }
        Walk {
            site,
            edges,
            name_of,
            chosen: vec![None; numbers.len()],
            members: Vec::new(),
        }
    }

    /// Walks from `start`, and stops at the first module that is a second version of its name.
    pub fn find_second_version(&mut self, start: usize) -> Option<Step> {
        for module in self.members.drain(..) {
            self.chosen[self.name_of[module]] = None;
        }
        let mut waiting = vec![Step {
            module: start,
            needed_by: None,
        }];
        while let Some(step) = waiting.pop() {
            if step
                .needed_by
                .is_some_and(|dependent| self.is_met(dependent))
            {
                continue;
            }
            if let Some(first) = self.choice_for(step.module) {
                // A script that loads another version of its own name is a signpost to that one.
                let is_from_start = step.needed_by.is_some_and(|by| by.module == start);
                let is_signpost = first.module == start && is_from_start;
                return (!is_signpost).then_some(step);
            }
            self.chosen[self.name_of[step.module]] = Some(step);
            self.members.push(step.module);
            waiting.extend(self.steps_from(step.module).rev());
        }
        None
    }

    fn steps_from(&self, module: usize) -> impl DoubleEndedIterator<Item = Step> {
        let edges = self.edges[module].iter().enumerate();
        edges.map(move |(edge, Edge { targets, .. })| Step {
            module: targets[0],
            needed_by: Some(Dependent { module, edge }),
        })
    }

    /// The step that chose a version of the module's name.
    fn choice_for(&self, module: usize) -> Option<Step> {
        self.chosen[self.name_of[module]]
    }

    fn edge(&self, dependent: Dependent) -> &Edge {
        &self.edges[dependent.module][dependent.edge]
    }

    fn is_met(&self, dependent: Dependent) -> bool {
        let is_chosen = |target: &usize| {
            self.choice_for(*target)
                .is_some_and(|choice| choice.module == *target)
        };
        self.edge(dependent).targets.iter().any(is_chosen)
    }

    /// The modules that the walk chose.
    pub fn members(&self) -> impl Iterator<Item = &'a Module> {
        self.members.iter().map(|index| &self.site.modules[*index])
    }

    /// Whether a load would have had no other choice on the way.
    pub fn had_no_choice(&self) -> bool {
        let mut edges = self.members.iter().flat_map(|index| &self.edges[*index]);
        let is_in_hierarchy = |module: &Module| self.site.trees[module.tree].opener.is_some();
        edges.all(|edge| edge.targets.len() == 1) && !self.members().any(is_in_hierarchy)
    }

    /// The finding that the walk's start needs two versions of one name.
    pub fn report_clash(&self, second: Step) -> Finding {
        let first = self.choice_for(second.module).unwrap_or(second);
        let chains = [self.chain_to(first), self.chain_to(second)];
        let start = chains[1][0];
        let first_edge = chains[1].get(1).and_then(|step| step.needed_by);
        let line = first_edge.and_then(|dependent| self.edge(dependent).line);

        let name = |step: Step| self.site.modules[step.module].file.id.to_string();
        let problem = Problem::Clash {
            module: name(start),
            versions: [first, second].map(name),
            chains: chains.map(|chain| chain.into_iter().map(name).collect()),
        };
        problem.at(&self.site.modules[start.module].file.path, line)
    }

    /// The steps from the walk's start to `end`.
    fn chain_to(&self, end: Step) -> Vec<Step> {
        let previous = |step: &Step| self.choice_for(step.needed_by?.module);
        let mut chain: Vec<Step> = std::iter::successors(Some(end), previous).collect();
        chain.reverse();
        chain
    }
}
