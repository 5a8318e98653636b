//! What one modulefile asks for, as plain data that can leave the thread that evaluated it.

use std::path::PathBuf;

use bstr::ByteSlice;

use super::entries::{self, LooseEntry};
use super::roots::{Clues, MissingRoot};
use super::rules::is_world_writable;
use crate::catalog::{Catalog, Recorder};
use crate::diagnostic::{Category, Diagnostic};
use crate::env::{Op, Value};
use crate::lang::is_modulefile;
use crate::modulefile::{Bond, Directive, Effect, Evaluation, Mode, ModuleFile};
use crate::name::Request;
use crate::syntax::{self, Concern, Language};

/// A module's need for any one of some others.
pub struct Need {
    pub any_of: Vec<String>,
    pub line: Option<u32>,
    /// False for a `prereq` that is left to the user to load.
    pub is_loaded: bool,
}

/// All that the checks need to know of one modulefile.
#[derive(Default)]
pub struct Summary {
    /// Why the file does not parse or run.
    pub fault: Option<Diagnostic>,
    /// It read a variable that is not set, and that a dependency or an opener may set.
    pub lacks_a_variable: bool,
    /// Warnings about a YAML file itself. A script's own warnings are meant for its users.
    pub warnings: Vec<Diagnostic>,
    pub needs: Vec<Need>,
    /// Its conflicts, apart from the one with its own name.
    pub conflicts: Vec<String>,
    pub families: Vec<String>,
    /// It unloads other modules.
    pub unloads: bool,
    /// The trees that it puts on MODULEPATH.
    pub opens: Vec<PathBuf>,
    pub missing_root: Option<MissingRoot>,
    pub is_world_writable: bool,
    /// Why its help cannot be shown, although the file runs.
    pub help_fault: Option<Diagnostic>,
    pub loose_entries: Vec<LooseEntry>,
    pub library_directories: Vec<PathBuf>,
    pub has_container: bool,
}

impl Summary {
    /// Evaluates a file. It gives `None` for one that is no modulefile.
    pub fn of(catalog: &Catalog, file: &ModuleFile) -> Option<Self> {
        if !is_modulefile(file) {
            return None;
        }
        let (directives, evaluation) = evaluate(catalog, file);
        let mut variables = evaluation.effects.variables().iter();
        let failure = evaluation.outcome.err();
        let mut summary = Summary {
            fault: failure.filter(|error| error.category == Category::Fault),
            lacks_a_variable: variables.any(|name| is_unset(catalog, name)),
            is_world_writable: is_world_writable(&file.path),
            ..Summary::default()
        };
        if summary.fault.is_none() {
            summary.help_fault = help_fault(catalog, file);
        }
        let mut clues = Clues::default();
        for directive in directives {
            clues.note(file, &directive);
            let loose = entries::loose_entry(&directive, catalog.env());
            summary.loose_entries.extend(loose);
            let libraries = entries::library_directories(&directive);
            summary.library_directories.extend(libraries);
            summary.add(catalog, file, directive);
        }
        // A value that was made from a missing variable says nothing of where the software is.
        if summary.lacks_a_variable {
            clues.forget_guesses();
            summary
                .loose_entries
                .retain(|loose| !loose.entry.is_empty());
        }
        summary.missing_root = clues.missing_root();
        Some(summary)
    }

    /// Its conflicts as requests.
    pub fn conflicting_requests(&self) -> Vec<Request> {
        requests(&self.conflicts)
    }

    fn add(&mut self, catalog: &Catalog, file: &ModuleFile, directive: Directive) {
        match directive {
            Directive::Require(needed, bond) => self.needs.push(Need {
                any_of: needed.any_of.iter().map(ToString::to_string).collect(),
                line: needed.line,
                is_loaded: bond != Bond::Prereq || catalog.settings().dialect.prereq_loads,
            }),
            Directive::Conflict(conflict) => {
                let all = conflict.any_of.iter().map(ToString::to_string);
                self.conflicts
                    .extend(all.filter(|other| other != file.id.name()));
            }
            Directive::Warn(warning) if Language::of(&file.path).is_none() => {
                self.warnings.push(warning);
            }
            Directive::Container(_) => self.has_container = true,
            Directive::Family(family) => self.families.push(family),
            Directive::Unload(_) | Directive::Purge { .. } => self.unloads = true,
            Directive::Edit(key, Op::Add { entries, .. }) if key.is_variable("MODULEPATH") => {
                let roots = entries
                    .iter()
                    .map(|root| Value::from(root).as_path().to_owned());
                self.opens.extend(roots.filter(|root| root.is_absolute()));
            }
            _ => {}
        }
    }
}

impl Need {
    /// The modules that would each meet it, as requests.
    pub fn requests(&self) -> Vec<Request> {
        requests(&self.any_of)
    }
}

/// A script is also given its dialect's identity variables, such as `LMOD_VERSION`.
fn is_unset(catalog: &Catalog, name: &str) -> bool {
    let mut identity = catalog.settings().dialect.identity.iter();
    catalog.env().get(name).is_none() && !identity.any(|(variable, _)| *variable == name)
}

fn requests(texts: &[String]) -> Vec<Request> {
    texts.iter().filter_map(|text| text.parse().ok()).collect()
}

/// Evaluates the file for its syntax. A script that tests its mode may do more when it is loaded,
/// so it is run as if loaded too, where that can do no harm.
fn evaluate(catalog: &Catalog, file: &ModuleFile) -> (Vec<Directive>, Evaluation) {
    let run = |mode| {
        let mut recorder = Recorder::new(catalog, mode);
        let evaluation = catalog.languages().observe(file, &mut recorder);
        (recorder.directives, evaluation)
    };
    let (directives, evaluation) = run(Mode::CheckSyntax);
    if evaluation.outcome.is_ok() && evaluation.effects.has_unload_code() && is_harmless(file) {
        return run(Mode::Load);
    }
    (directives, evaluation)
}

/// Runs a script's own code for its help, where that can do no harm.
fn help_fault(catalog: &Catalog, file: &ModuleFile) -> Option<Diagnostic> {
    Language::of(&file.path)?;
    let source = file.source().ok()?;
    let signs = ["ModulesHelp", "mode help", "\"help\"", "'help'"];
    let only_reads = |effect: &Effect| {
        !matches!(
            effect,
            Effect::WritesFiles | Effect::RunsProgram | Effect::IncludesCode
        )
    };
    if !signs.iter().any(|sign| source.contains_str(sign)) || !has_only(file, only_reads) {
        return None;
    }
    let mut recorder = Recorder::new(catalog, Mode::Help);
    if let Err(failure) = catalog.languages().observe(file, &mut recorder).outcome {
        return (failure.category == Category::Fault).then_some(failure);
    }
    // A Tcl procedure that fails gives only a warning.
    recorder
        .directives
        .into_iter()
        .find_map(|directive| match directive {
            Directive::Warn(warning) => {
                let reason = warning.message.split_once("ModulesHelp: ")?.1.to_owned();
                Some(warning.reworded(reason))
            }
            _ => None,
        })
}

/// Whether no branch of the script reaches outside rmod.
fn is_harmless(file: &ModuleFile) -> bool {
    has_only(file, |effect| {
        matches!(effect, Effect::LoadedModules | Effect::AvailableModules)
    })
}

/// Whether every effect of every branch of the script is an allowed one.
fn has_only(file: &ModuleFile, is_allowed: impl Fn(&Effect) -> bool) -> bool {
    let (Some(language), Ok(source)) = (Language::of(&file.path), file.source()) else {
        return false;
    };
    let stays_inside = |concern: &Concern| match concern {
        Concern::Effect { effect, .. } => is_allowed(effect),
        // These are the very faults to find.
        Concern::UnknownName(_) | Concern::Syntax => true,
    };
    let analysis = syntax::analyse(language, source);
    analysis.package_commands.is_empty() && analysis.concerns.iter().all(stays_inside)
}
