//! Checks what stands behind each module: its path entries, and all that its programs need in
//! order to start. Each module is really loaded, but none of its programs is run.

mod loader;
mod programs;
mod suppliers;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::site::{Module, Site};
use super::{Finding, Problem};
use crate::catalog::Catalog;
use crate::diagnostic::Result;
use crate::env::{Environment, Value};
use crate::name::ModuleId;
use crate::parallel::Progress;
use loader::{Lack, Loader};
use suppliers::Suppliers;

/// Really loads some modules into a shell that has none, with this MODULEPATH, on any thread.
pub type Load<'a> = &'a (dyn Fn(&Catalog, &Value, &[ModuleId]) -> Result<Shell> + Sync);

/// A shell after some modules have been loaded.
pub struct Shell {
    pub env: Environment,
    /// Each list variable to which the last module added, with one entry that it added.
    pub entries: BTreeSet<(String, PathBuf)>,
}

/// One module as plain data that another thread can read.
struct Job {
    modulepath: Vec<u8>,
    /// The full name, and the length of the name in it, of each module to load. This one is last.
    route: Vec<(String, usize)>,
    has_container: bool,
}

/// What one module's software lacks.
#[derive(Default)]
struct Faults {
    missing_entries: Vec<(String, PathBuf)>,
    /// Each lack, with the programs that it stops.
    lacks: BTreeMap<Lack, Vec<String>>,
}

/// Checks the software of every module that is checked, and whose file runs.
pub fn check(catalog: &Catalog, site: &Site, load: Load, progress: Progress) -> Vec<Finding> {
    let may_load = |one: &&Module| one.summary.fault.is_none() || one.summary.lacks_a_variable;
    let modules: Vec<&Module> = site.checked_modules().filter(may_load).collect();
    let jobs: Vec<Job> = modules.iter().map(|one| Job::new(site, one)).collect();
    let loader = Loader::of_node();
    let results = catalog.map_files(catalog.env(), &jobs, progress, |catalog, job| {
        let shell = job.load(catalog, load);
        shell.map(|shell| examine(&loader, &shell, job))
    });

    let mut suppliers = Suppliers::new(site);
    let mut findings = Vec::new();
    for (module, result) in modules.iter().zip(results) {
        let problems = match result {
            Ok(faults) => problems(faults, &mut suppliers),
            Err(failure) => vec![Problem::SoftwareUnchecked {
                reason: failure.message.clone(),
            }],
        };
        let place = |problem: Problem| problem.at(&module.file.path, None);
        findings.extend(problems.into_iter().map(place));
    }
    findings
}

impl Job {
    fn new(site: &Site, module: &Module) -> Self {
        let mut route = site.route_to(module.tree);
        route.push(module);
        let name = |step: &Module| (step.file.id.to_string(), step.file.id.name().len());
        Job {
            modulepath: site.modulepath_at_login(module.tree).to_vec(),
            route: route.into_iter().map(name).collect(),
            has_container: module.summary.has_container,
        }
    }

    fn load(&self, catalog: &Catalog, load: Load) -> Result<Shell> {
        let id = |(full, length): &(String, usize)| ModuleId::split_at(full, *length);
        let route: Vec<ModuleId> = self.route.iter().map(id).collect();
        load(catalog, &self.modulepath.clone().into(), &route)
    }
}

fn examine(loader: &Loader, shell: &Shell, job: &Job) -> Faults {
    let entries_of = |name| -> Vec<String> {
        let list = shell.env.text(name).unwrap_or_default();
        list.split(':').map(String::from).collect()
    };
    let (path, library_path) = (entries_of("PATH"), entries_of("LD_LIBRARY_PATH"));

    let mut faults = Faults::default();
    for (variable, entry) in &shell.entries {
        // The directory of a container's commands is written when a user loads the module.
        if !should_exist(variable, entry) || (job.has_container && variable == "PATH") {
            continue;
        }
        if !entry.exists() {
            let missing = (variable.clone(), entry.clone());
            faults.missing_entries.push(missing);
        } else if variable == "PATH" {
            for program in programs::programs_in(entry) {
                let mut lacks = loader.lacks(&program, &library_path);
                lacks.extend(programs::missing_interpreter(&program, &path).map(Lack::Interpreter));
                for lack in lacks {
                    let stopped = faults.lacks.entry(lack).or_default();
                    stopped.push(program.display().to_string());
                }
            }
        }
    }
    faults
}

/// Some lists hold patterns or flags, and a hierarchy may name a tree that has no modules yet.
fn should_exist(variable: &str, entry: &Path) -> bool {
    let suffixes = ["PATH", "_DIRS", "PERL5LIB", "R_LIBS", "R_LIBS_SITE"];
    let holds_paths = suffixes.iter().any(|suffix| variable.ends_with(suffix));
    let is_pattern = entry.to_string_lossy().contains(['*', '?', '%', '$']);
    holds_paths && variable != "MODULEPATH" && entry.is_absolute() && !is_pattern
}

fn problems(faults: Faults, suppliers: &mut Suppliers) -> Vec<Problem> {
    let mut problems = Vec::new();
    for (variable, entry) in faults.missing_entries {
        problems.push(Problem::MissingEntry { variable, entry });
    }
    for (lack, programs) in faults.lacks {
        problems.push(match lack {
            Lack::Interpreter(name) => Problem::MissingInterpreter { name, programs },
            Lack::Library(name) => Problem::MissingLibrary {
                suppliers: suppliers.of(&name),
                name,
                programs,
            },
            Lack::Glibc { needed, found } => Problem::OldGlibc {
                needed,
                found,
                programs,
            },
        });
    }
    problems
}
