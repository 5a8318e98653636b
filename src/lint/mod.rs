//! Finds the faults in module trees, from what each file asks for.
//!
//! [`check_trees`] evaluates every modulefile once (`summary`), and follows the trees that modules
//! open (`site`). It then checks the directories and their rules (`rules`), what each module needs
//! (`needs`), whether it can be loaded (`loading`), and whether its software is there (`roots`).
//! On request, it also checks that the programs can start (`software`).

mod entries;
mod error;
mod finding;
mod loading;
mod needs;
mod roots;
mod rule_lines;
mod rules;
mod site;
mod software;
mod summary;
mod walk;

use std::path::PathBuf;

use crate::catalog::Catalog;
use crate::diagnostic::Result;
use crate::env::Value;
use crate::name::ModuleId;
use crate::parallel::Progress;
pub use error::NotABaseline;
use error::Problem;
pub use finding::{Check, Finding, Level};
use needs::Resolver;
use site::{Module, Site};
pub use software::Shell;

/// Really loads some modules into a shell that has none, with this MODULEPATH.
pub type Trial<'a> = &'a dyn Fn(&Value, &[ModuleId]) -> Result<()>;

/// What the check of the software needs.
pub struct Software<'a> {
    pub load: software::Load<'a>,
    pub progress: Progress<'a>,
}

/// What a check of some trees found.
pub struct Report {
    pub findings: Vec<Finding>,
    /// The modulefiles that were checked.
    pub files: Vec<PathBuf>,
    /// The deepest directory that holds all the trees that were checked.
    pub base: Option<PathBuf>,
}

/// Checks the trees at `roots`, while those on MODULEPATH supply dependencies. With no roots, it
/// checks those on MODULEPATH. It leaves the catalog with another MODULEPATH.
pub fn check_trees(
    catalog: &Catalog,
    roots: &[PathBuf],
    trial: Trial,
    software: Option<Software>,
    progress: Progress,
) -> Report {
    let site = Site::read(catalog, roots, progress);
    let mut findings = Vec::new();
    for module in site.checked_modules() {
        findings.extend(faults_in_file(module));
    }

    let mut resolver = Resolver::new(catalog, &site);
    let mut rule_checker = rules::Checker::new(catalog, &site);
    for (index, tree) in site.trees.iter().enumerate() {
        if tree.is_checked() {
            findings.extend(rule_checker.check_tree(index));
        }
        findings.extend(resolver.resolve_tree(index));
    }
    findings.extend(loading::check(catalog, &site, &resolver.edges, trial));
    findings.extend(roots::check(&site));
    findings.extend(rules::check_parents(&site));
    if let Some(Software { load, progress }) = software {
        findings.extend(software::check(catalog, &site, load, progress));
    }

    let modules = site.checked_modules();
    let files = modules.map(|module| module.file.path.clone()).collect();
    Report {
        findings,
        files,
        base: site.base(),
    }
}

/// The faults that a modulefile has by itself.
fn faults_in_file(module: &Module) -> Vec<Finding> {
    let mut findings = Vec::new();
    let path = &module.file.path;
    if module.summary.is_world_writable {
        findings.push(Problem::WorldWritable { path: path.clone() }.at(path, None));
    }
    for warning in &module.summary.warnings {
        findings.push(Finding::new(
            Level::Warning,
            Check::Literal,
            warning.clone(),
        ));
    }
    for entry in &module.summary.loose_entries {
        findings.push(Problem::Loose(entry.clone()).at(path, None));
    }
    if let Some(fault) = &module.summary.help_fault {
        let place = fault.place.as_ref().filter(|place| place.file == *path);
        let problem = Problem::BrokenHelp {
            reason: fault.message.clone(),
            is_sure: !module.summary.lacks_a_variable,
        };
        findings.push(problem.at(path, place.and_then(|place| place.line)));
    }
    findings
}
