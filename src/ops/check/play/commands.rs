//! Decides whether each command of a script will be found, and reports those that will not.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use super::names::{self, Effect};
use super::suppliers::{self, Search, is_executable, paths_in};
use crate::container;
use crate::engine::Outcome;
use crate::env::Kind;
use crate::job::{Call, Doubt, Exported, Program, ShellState, Starter, UNKNOWN};
use crate::modulefile::Directive;
use crate::ops::check::checker::Checker;
use crate::ops::check::findings::{Attempt, Severity};
use crate::ops::check::problem::{Excuse, Problem};

/// What is known about the commands of one script.
#[derive(Default)]
pub struct Commands {
    /// The aliases and functions that the script or its modules define.
    defined: HashSet<String>,
    /// The commands that the script makes, or tests for before it uses them.
    provided_for: HashSet<String>,
    /// The commands of each container module. A trial load does not write their scripts.
    of_containers: HashMap<String, Vec<String>>,
    /// The directories that the script's loads have put on PATH.
    module_directories: HashSet<PathBuf>,
    /// An earlier line may have put programs in the script's own directories.
    has_built: bool,
    /// An earlier line may have put programs anywhere.
    has_installed: bool,
    /// The answers of the file system, so that a loop asks only once.
    is_program: HashMap<PathBuf, bool>,
    missing: Vec<Missing>,
}

/// A command that is not found at one place.
struct Missing {
    /// Its only word is the command's name.
    attempt: Attempt,
    is_tested: bool,
    env: Exported,
    /// The loaded modules have directories for PATH, and none of them is on this machine.
    is_software_absent: bool,
}

impl Commands {
    /// Notes the commands that a change of modules brings.
    pub fn learn(&mut self, outcome: &Outcome, before: &Exported, after: &Exported) {
        for change in &outcome.difference.changes {
            if matches!(
                change.key.kind(),
                Kind::Alias | Kind::Function | Kind::CshFunction
            ) {
                self.defined.insert(change.key.name().to_owned());
            }
        }
        for (module, fact) in &outcome.facts {
            if let Directive::Container(container) = fact {
                self.of_containers
                    .insert(module.to_string(), container.commands.clone());
            }
        }
        let old: HashSet<_> = paths_in(before, "PATH").into_iter().collect();
        let mut added = paths_in(after, "PATH");
        added.retain(|entry| !old.contains(entry));
        self.module_directories.extend(added);
    }

    /// Judges one program of a command, and notes what it does for later ones.
    pub fn visit(
        &mut self,
        checker: &mut Checker,
        call: &Call,
        program: &Program,
        state: &ShellState,
    ) {
        if names::is_looked_up(program.name) && !checker.header.is_in_container {
            let attempt = Attempt {
                place: call.place.clone(),
                words: vec![program.name.to_owned()],
            };
            if self.is_found(program, state) {
                checker.findings.add_success(attempt);
            } else if !self.may_appear(checker, program, state) {
                self.missing.push(Missing {
                    attempt,
                    is_tested: call.is_tested,
                    env: state.env.clone(),
                    is_software_absent: self.is_software_absent(state),
                });
            }
        }
        match names::effect_of(program) {
            Effect::Defines(names) => self.defined.extend(names),
            Effect::TestsFor(names) => self.provided_for.extend(names),
            Effect::Builds(names) => {
                self.provided_for.extend(names);
                self.has_built = true;
            }
            Effect::Installs => self.has_installed = true,
            Effect::None => {}
        }
    }

    /// Reports the missing commands. The site is searched for many of them at once.
    pub fn report(&self, checker: &mut Checker) {
        let is_alike = |one: &Missing, next: &Missing| {
            one.is_software_absent == next.is_software_absent
                && one.env.get("MODULEPATH") == next.env.get("MODULEPATH")
        };
        for group in self.missing.chunk_by(is_alike) {
            let names = group
                .iter()
                .map(|missing| missing.attempt.words[0].as_str());
            let search = Search {
                names: names.collect(),
                env: &group[0].env,
                is_software_absent: group[0].is_software_absent,
            };
            let suppliers = suppliers::find(checker.cx, &search);
            for missing in group {
                let command = missing.attempt.words[0].clone();
                let attempt = missing.attempt.clone();
                let advice = match suppliers.get(&command).cloned() {
                    Some(supplier) => {
                        let problem = Problem::CommandInModule { command, supplier };
                        let excuse = missing.is_tested.then_some(Excuse::FailureIsHandled);
                        checker
                            .findings
                            .add_failure(attempt, &problem.into(), excuse);
                        continue;
                    }
                    None if missing.is_software_absent => Problem::SoftwareAbsent { command },
                    None => Problem::CommandNotFound { command },
                };
                checker
                    .findings
                    .add(Severity::Advice, attempt.place, advice);
            }
        }
    }

    fn is_found(&mut self, program: &Program, state: &ShellState) -> bool {
        let name = program.name;
        let is_exported_function = state.env.get(&format!("BASH_FUNC_{name}%%")).is_some();
        let is_defined = is_exported_function || self.defined.contains(name);
        if is_defined && program.started_by == Starter::Shell {
            return true;
        }
        let loaded = state.env.text("LOADEDMODULES").unwrap_or_default();
        let mut containers = loaded
            .split(':')
            .filter_map(|id| self.of_containers.get(id));
        if containers.any(|commands| commands.iter().any(|command| command == name)) {
            return true;
        }
        let directories = searched_for(program, state).into_iter();
        let mut paths = directories.filter_map(|directory| state.resolve(&directory.join(name)));
        paths.any(|path| {
            let known = self.is_program.entry(path);
            *known.or_insert_with_key(|path| is_executable(path))
        })
    }

    /// Whether the running job may have a command that cannot be seen from here.
    fn may_appear(&self, checker: &Checker, program: &Program, state: &ShellState) -> bool {
        let is_path_unknown = state
            .env
            .text("PATH")
            .is_none_or(|path| path.contains(UNKNOWN));
        let has_own_directory = || {
            let inherited = paths_in(&Exported::new(checker.cx.env().clone()), "PATH");
            searched_for(program, state).iter().any(|directory| {
                let is_given =
                    inherited.contains(directory) || self.module_directories.contains(directory);
                directory.is_relative() || !is_given
            })
        };
        state.doubt != Doubt::None
            || state.may_have_other_commands
            || is_path_unknown
            || self.has_installed
            || self.provided_for.contains(program.name)
            || (self.has_built && has_own_directory())
    }

    fn is_software_absent(&self, state: &ShellState) -> bool {
        let mut directories = paths_in(&state.env, "PATH");
        directories.retain(|directory| self.module_directories.contains(directory));
        // A container's directory is missing only because the load was a trial.
        directories.retain(|directory| {
            !container::commands::is_directory(directory.as_os_str().as_encoded_bytes())
        });
        !directories.is_empty() && !directories.iter().any(|directory| directory.is_dir())
    }
}

/// The directories in which a program is looked for.
fn searched_for(program: &Program, state: &ShellState) -> Vec<PathBuf> {
    let mut directories = paths_in(&state.env, "PATH");
    if program.started_by == Starter::ParallelLauncher {
        directories.push(".".into());
    }
    directories
}
