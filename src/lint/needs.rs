//! Looks up what each module needs, which gives the graph of dependencies, and reports the needs
//! that cannot be met.

use std::path::Path;
use std::rc::Rc;

use foldhash::HashMap;

use super::site::{Module, Site};
use super::summary::Need;
use super::{Finding, Problem};
use crate::catalog::{Advice, Catalog, NotFound};
use crate::modulefile::ModuleFile;
use crate::name::Fit;
use crate::solve::Universe;

/// Looking for a near name is slow, so only a tree's first findings get advice.
const MOST_WITH_ADVICE: usize = 100;

/// A need that a load meets by loading another module.
pub struct Edge {
    /// The modules that would meet it, the best first. There is at least one.
    pub targets: Vec<usize>,
    pub line: Option<u32>,
}

/// Builds the graph, a tree at a time.
pub struct Resolver<'a> {
    catalog: &'a Catalog,
    site: &'a Site,
    module_at: HashMap<&'a Path, usize>,
    /// The edges of each module that has been resolved.
    pub edges: Vec<Vec<Edge>>,
}

impl<'a> Resolver<'a> {
    /// A resolver with no edges yet.
    pub fn new(catalog: &'a Catalog, site: &'a Site) -> Self {
        let paths = site.modules.iter().map(|module| &*module.file.path);
        Resolver {
            catalog,
            site,
            module_at: paths.zip(0..).collect(),
            edges: Vec::new(),
        }
    }

    /// Resolves the modules of the next tree. It leaves the catalog with another MODULEPATH.
    pub fn resolve_tree(&mut self, tree: usize) -> Vec<Finding> {
        let mut findings = Vec::new();
        let unresolved = &self.site.modules[self.edges.len()..];
        let modules = unresolved.iter().take_while(|module| module.tree == tree);
        // A lookup asks every tree on MODULEPATH, and a large hierarchy has hundreds.
        let modulepath = self.site.modulepath_behind(tree);
        self.catalog.set_modulepath(Some(modulepath));
        let mut needs = modules.clone().flat_map(|module| &module.summary.needs);
        if !needs.all(|need| self.names_files_in_reach(need)) {
            let modulepath = self.site.widest_modulepath(tree);
            self.catalog.set_modulepath(Some(modulepath));
        }
        for module in modules {
            let mut edges = Vec::new();
            for need in &module.summary.needs {
                let candidates = self.candidates(need);
                if self.site.is_checked(module) {
                    self.check_need(module, need, &candidates, &mut findings);
                }
                edges.extend(self.edge(need, &candidates));
            }
            self.edges.push(edges);
        }
        findings
    }

    /// Whether the present MODULEPATH has each module under its full name, so that no further tree
    /// could offer another.
    fn names_files_in_reach(&self, need: &Need) -> bool {
        need.requests().iter().all(|request| {
            let found = self.catalog.available(request);
            found.is_some_and(|id| id.full() == request.text())
        })
    }

    fn candidates(&self, need: &Need) -> Vec<Rc<ModuleFile>> {
        let mut files = Vec::new();
        for request in need.requests() {
            if let Ok(meaning) = self.catalog.meaning_anywhere(&request) {
                files.extend(meaning.files.iter().cloned());
            }
        }
        files
    }

    fn edge(&self, need: &Need, candidates: &[Rc<ModuleFile>]) -> Option<Edge> {
        let index_of = |file: &Rc<ModuleFile>| self.module_at.get(&*file.path).copied();
        let targets: Vec<usize> = candidates.iter().filter_map(index_of).collect();
        let line = need.line;
        (need.is_loaded && !targets.is_empty()).then_some(Edge { targets, line })
    }

    fn check_need(
        &self,
        module: &Module,
        need: &Need,
        candidates: &[Rc<ModuleFile>],
        findings: &mut Vec<Finding>,
    ) {
        let wants_advice = findings.len() < MOST_WITH_ADVICE;
        let mut report = |problem: Problem| findings.push(problem.at(&module.file.path, need.line));
        let any_of = || need.any_of.clone();
        if candidates.is_empty() {
            return report(Problem::MissingDependency {
                any_of: any_of(),
                advice: wants_advice.then(|| self.advice(need)).flatten(),
            });
        }
        if candidates
            .iter()
            .all(|file| self.catalog.forbidden(file).is_some())
        {
            report(Problem::ForbiddenDependency { any_of: any_of() });
        }
        // Conflicts among modules that are loaded together are found by walking the graph.
        if !need.is_loaded && candidates.iter().all(|file| self.excludes(module, file)) {
            report(Problem::ExcludedDependency { any_of: any_of() });
        }
    }

    fn advice(&self, need: &Need) -> Option<String> {
        let failure = self.catalog.missing(need.requests().first()?);
        match &failure.cause::<NotFound>()?.advice {
            // Every tree has been looked in already.
            Advice::TrySpider { .. } => None,
            advice => Some(advice.to_string()),
        }
    }

    fn excludes(&self, module: &Module, other: &ModuleFile) -> bool {
        let conflicts = module.summary.conflicting_requests();
        let order = self.catalog.order();
        conflicts
            .iter()
            .any(|conflict| conflict.fit(&other.id, order) == Fit::Sure)
    }
}
