//! Finds the modules that cannot be loaded.
//!
//! Loading each of 20,000 modules would take minutes, so their graph is walked. A module is really
//! loaded only where that leaves a doubt, as when a version could be chosen otherwise.

use super::error::FailureElsewhere;
use super::needs::Edge;
use super::site::{Module, Site};
use super::walk::Walk;
use super::{Check, Finding, Level, Trial};
use crate::catalog::{Catalog, NotFound};
use crate::diagnostic::{Category, Diagnostic};
use crate::lang::UnsetVariable;
use crate::name::{Fit, ModuleId, Request};
use crate::solve::Universe;

/// Gives at most one finding for each module that is checked.
pub fn check(catalog: &Catalog, site: &Site, edges: &[Vec<Edge>], trial: Trial) -> Vec<Finding> {
    let mut checker = Checker {
        catalog,
        site,
        trial,
        walk: Walk::new(site, edges),
    };
    let mut findings = Vec::new();
    for (index, module) in site.modules.iter().enumerate() {
        if site.is_checked(module) {
            findings.extend(match &module.summary.fault {
                Some(fault) => checker.check_fault(module, fault),
                None => checker.check_dependencies(index),
            });
        }
    }
    findings
}

struct Checker<'a> {
    catalog: &'a Catalog,
    site: &'a Site,
    trial: Trial<'a>,
    walk: Walk<'a>,
}

impl Checker<'_> {
    /// A file that failed alone may only have lacked a variable that its dependencies set.
    fn check_fault(&self, module: &Module, fault: &Diagnostic) -> Option<Finding> {
        // No variable mends a fault that has a remedy of its own, such as an unknown function.
        let has_other_remedy = fault.hint.is_some() && fault.cause::<UnsetVariable>().is_none();
        if !module.summary.lacks_a_variable || has_other_remedy {
            return Some(finding(Level::Error, Check::Syntax, module, fault.clone()));
        }
        let failure = self.try_to_load(module)?;
        let lacks_own_dependency = failure.category == Category::Refused
            && failure.cause::<NotFound>().is_some()
            && failure.chain.len() == 1;
        let level = if lacks_own_dependency {
            Level::Error
        } else {
            Level::Warning
        };
        Some(finding(level, Check::Load, module, failure))
    }

    fn check_dependencies(&mut self, index: usize) -> Option<Finding> {
        let second_version = self.walk.find_second_version(index);
        // The graph cannot tell what is left after an unload.
        if self.walk.members().any(|member| member.summary.unloads) {
            return None;
        }
        match second_version {
            Some(step) if self.walk.had_no_choice() => return Some(self.walk.report_clash(step)),
            None if !self.has_rivals() => return None,
            _ => {}
        }
        let module = &self.site.modules[index];
        let failure = self.try_to_load(module)?;
        let is_clash = failure.category == Category::Refused;
        is_clash.then(|| finding(Level::Error, Check::Clash, module, failure))
    }

    /// Whether some of the modules in the latest walk may conflict, or share a family.
    fn has_rivals(&self) -> bool {
        self.walk.members().any(|member| self.has_rival(member))
    }

    fn has_rival(&self, one: &Module) -> bool {
        let conflicts = one.summary.conflicting_requests();
        let families = &one.summary.families;
        if conflicts.is_empty() && families.is_empty() {
            return false;
        }
        let mut others = self
            .walk
            .members()
            .filter(|other| other.file.path != one.file.path);
        others.any(|other| {
            let may_fit =
                |conflict: &Request| conflict.fit(&other.file.id, self.catalog.order()) != Fit::No;
            let is_shared = |family| other.summary.families.contains(family);
            conflicts.iter().any(may_fit) || families.iter().any(is_shared)
        })
    }

    /// Really loads the module, after those that open the way to it, and gives any failure.
    fn try_to_load(&self, module: &Module) -> Option<Diagnostic> {
        let mut route = self.site.route_to(module.tree);
        route.push(module);
        let ids: Vec<ModuleId> = route.iter().map(|step| step.file.id.clone()).collect();
        (self.trial)(&self.site.modulepath_at_login(module.tree), &ids).err()
    }
}

/// A finding in the module's own file, wherever the failure lies.
fn finding(level: Level, check: Check, module: &Module, failure: Diagnostic) -> Finding {
    let path = &module.file.path;
    let what = match &failure.place {
        Some(place) if place.file == *path => failure,
        _ => Diagnostic::from(FailureElsewhere(failure)).at(path, None),
    };
    Finding::new(level, check, what)
}
