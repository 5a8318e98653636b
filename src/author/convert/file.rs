//! One Lua or Tcl modulefile as YAML, or the reason why YAML cannot say the same.
//!
//! YAML must do what the script does in every shell and on every day. There are three kinds of
//! evidence for that:
//!
//! 1. The script's syntax has only harmless commands, in all of its branches.
//! 2. Its runs under the probes have no effect that YAML would freeze, and agree with each other.
//! 3. The YAML, when it is run in its turn, makes the same changes.

use super::outline::Outline;
use super::probe::{Probe, Shell};
use super::rewrite::{self, Packages};
use super::steps;
use super::trials::{BEYOND_LIBRARY_SEARCH, Trials, is_prose};
use crate::author::{Draft, Reason, placeholder};
use crate::catalog::Catalog;
use crate::env::Op;
use crate::modulefile::{Directive, Effect, Mode, ModuleFile};
use crate::name::Request;
use crate::syntax::{Analysis, CATCH, Concern, Language, SyntaxFault};

/// What a script does in every shell.
struct Behaviour {
    /// The directives of a load.
    steps: Vec<Directive>,
    /// Its help and descriptions.
    prose: Vec<Directive>,
    /// The modules that it loads only if they are not loaded.
    guarded: Vec<Request>,
}

/// Converts a modulefile, of whose source `analysis` is the analysis.
pub fn into_yaml(
    catalog: &Catalog,
    file: &ModuleFile,
    language: Language,
    analysis: &Analysis,
) -> Result<(String, Outline), Reason> {
    let source = file.source().map_err(|error| Reason::Unreadable {
        message: error.message.clone(),
    })?;
    check_syntax(analysis)?;
    let trials_with = |packages| {
        let rewritten = rewrite::for_trial(source, language, analysis, packages);
        Trials::new(catalog, file, &rewritten)
    };

    let mut trials = trials_with(Packages::Remove);
    let behaviour = observe(&mut trials, analysis);
    trials.check_effects()?;
    let behaviour = behaviour?;
    if !analysis.package_commands.is_empty() {
        check_packages_unused(catalog, trials_with(Packages::Keep), &behaviour)?;
    }
    steps::check_conflicts(catalog, &behaviour.steps)?;
    steps::check_directory_tests(&behaviour.steps)?;

    let yaml = draft(file, &behaviour)?;
    check_yaml(catalog, file, &yaml, &behaviour)?;
    let dialect = &catalog.settings().dialect;
    let outline = Outline::new(&file.id, &behaviour.steps, &behaviour.guarded, dialect);
    Ok((yaml, outline))
}

fn check_syntax(analysis: &Analysis) -> Result<(), Reason> {
    // What else is seen in a script that does not parse may be only a result of that.
    if let Some(SyntaxFault { line, reason }) = analysis.syntax_fault.clone() {
        return Err(match reason {
            Some(reason) => Reason::UnparsableBecause { line, reason },
            None => Reason::UnparsableAt { line },
        });
    }
    let Some(concern) = analysis.concerns.first().cloned() else {
        return Ok(());
    };
    Err(match concern {
        Concern::Effect {
            effect: Effect::AvailableModules,
            word,
        } if word == CATCH => Reason::CatchesFailure,
        Concern::Effect { effect, word } => Reason::MayHaveEffect { effect, word },
        Concern::UnknownName(_) if !analysis.package_commands.is_empty() => Reason::UsesPackage,
        Concern::UnknownName(name) => Reason::UnknownName { name },
        Concern::Syntax => Reason::Unparsable,
    })
}

/// Runs the script in each of the ways that it can tell apart.
fn observe(trials: &mut Trials, analysis: &Analysis) -> Result<Behaviour, Reason> {
    let load = match trials.run(Mode::Load, Shell::Usual) {
        Err(_) if !analysis.package_commands.is_empty() => return Err(Reason::UsesPackage),
        outcome => outcome?,
    };
    check_questions(&load, analysis)?;
    check_variables_needed(trials, &load)?;
    steps::check_order(&load)?;

    let mut asked_about = load.asked_about.clone();
    if !load.asked_about.is_empty() {
        let reload = trials.run(Mode::Load, Shell::AllLoaded)?;
        check_questions(&reload, analysis)?;
        check_guards(&load, &reload)?;
    }
    if trials.effects.has_unload_code() {
        for shell in [Shell::AllLoaded, Shell::Usual] {
            let unload = trials.run(Mode::Unload, shell)?;
            check_questions(&unload, analysis)?;
            check_unload(&load, &unload)?;
            if unload.asked_about.is_empty() {
                break;
            }
            asked_about.extend(unload.asked_about);
        }
    }
    // Trying "none loaded" and "all loaded" covers every case only for one module.
    asked_about.dedup();
    if analysis.tests_loaded_modules && asked_about.len() > 1 {
        return Err(Reason::DependsOnLoaded);
    }
    Ok(Behaviour {
        steps: load.directives,
        guarded: load.asked_about,
        prose: trials.prose(Shell::Usual),
    })
}

/// A placeholder stands for every value only if the script never looks into it.
fn check_questions(run: &Probe, analysis: &Analysis) -> Result<(), Reason> {
    if let Some(reason) = run.unanswerable.get() {
        return Err(reason.clone());
    }
    if run.reads_variables && analysis.has_logic {
        return Err(Reason::DecidesByVariable);
    }
    Ok(())
}

/// YAML fails where a variable that it reads is not set, so the script must fail there too.
fn check_variables_needed(trials: &mut Trials, load: &Probe) -> Result<(), Reason> {
    let mut names = load.variables.clone();
    names.retain(|name| trials.run(Mode::Load, Shell::Without(name.clone())).is_ok());
    if names.is_empty() {
        return Ok(());
    }
    Err(Reason::OptionalVariables { names })
}

/// `if not isloaded(x) then load(x) end` is a dependency. Any other use of the answer is not.
fn check_guards(none_loaded: &Probe, all_loaded: &Probe) -> Result<(), Reason> {
    let was_asked = |request: &Request| none_loaded.asked_about.contains(request);
    let is_unguarded = |directive: &&Directive| match directive {
        Directive::Require(needed, _) => !needed.any_of.iter().all(was_asked),
        _ => true,
    };
    let first_steps = none_loaded.directives.iter().filter(is_unguarded);
    let second_steps = all_loaded.directives.iter().filter(is_unguarded);

    let is_needed = |asked| steps::needs(&none_loaded.directives).any(|needed| needed == asked);
    let mut questions = none_loaded
        .asked_about
        .iter()
        .chain(&all_loaded.asked_about);
    if first_steps.eq(second_steps) && questions.all(is_needed) {
        return Ok(());
    }
    Err(Reason::DependsOnLoaded)
}

/// An unload ignores what a script sets or adds, since the record of the load undoes that.
fn check_unload(load: &Probe, unload: &Probe) -> Result<(), Reason> {
    let is_own_to_unload = |directive: &Directive| match directive {
        Directive::Edit(_, op) if !matches!(op, Op::Remove(_)) => false,
        _ => !load.directives.contains(directive),
    };
    if unload.directives.iter().any(is_own_to_unload) {
        return Err(Reason::HasUnloadCode);
    }
    Ok(())
}

/// `trials` has the script with its packages, and `behaviour` is what it does without them.
fn check_packages_unused(
    catalog: &Catalog,
    mut trials: Trials,
    behaviour: &Behaviour,
) -> Result<(), Reason> {
    let search_path = catalog.env().get("TCLLIBPATH").cloned();
    let shell = Shell::WithPackages(search_path.unwrap_or_default());
    let load = trials.run(Mode::Load, shell.clone())?;
    if load.directives != behaviour.steps
        || trials.prose(shell) != behaviour.prose
        || trials.effects.has_any(&BEYOND_LIBRARY_SEARCH)
    {
        return Err(Reason::UsesPackage);
    }
    Ok(())
}

fn draft(file: &ModuleFile, behaviour: &Behaviour) -> Result<String, Reason> {
    let mut draft = Draft::default();
    let steps = behaviour.steps.iter().filter(|step| !is_prose(step));
    for directive in steps.chain(&behaviour.prose) {
        draft.add(&file.id, directive)?;
    }
    let yaml = draft.into_yaml()?;
    if placeholder::is_left_in(&yaml) {
        return Err(Reason::NameFromVariable);
    }
    Ok(yaml)
}

/// Runs the YAML, and compares its changes with the script's.
fn check_yaml(
    catalog: &Catalog,
    script: &ModuleFile,
    yaml: &str,
    behaviour: &Behaviour,
) -> Result<(), Reason> {
    let path = script.path.with_file_name("converted.yaml");
    let file = ModuleFile::already_read(script.id.clone(), path, Ok(yaml.as_bytes().into()));
    // In this mode the document is not cached by its path, which many conversions share.
    let mut probe = Probe::new(Mode::Spider, Shell::Usual);
    if let Err(error) = catalog.languages().evaluate(&file, &mut probe) {
        let message = error.message.clone();
        return Err(Reason::YamlFails { message });
    }
    steps::check_same_changes(&behaviour.steps, &probe.directives)
}
