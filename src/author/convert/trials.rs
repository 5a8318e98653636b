//! Runs one script under several probes, and gathers the effects of all the runs.

use super::probe::{Probe, Shell};
use crate::author::Reason;
use crate::catalog::Catalog;
use crate::modulefile::{Directive, Effect, Effects, Mode, ModuleFile};

/// When Tcl searches its library for a package or a command, it reads files and asks about itself.
/// It never has these effects.
pub const BEYOND_LIBRARY_SEARCH: [Effect; 4] = [
    Effect::RunsProgram,
    Effect::WritesFiles,
    Effect::Clock,
    Effect::Randomness,
];

/// A script, and all that it has been seen to do so far.
pub struct Trials<'a> {
    catalog: &'a Catalog,
    file: ModuleFile,
    pub effects: Effects,
}

impl<'a> Trials<'a> {
    /// Prepares to run `source` in place of the text of `original`.
    pub fn new(catalog: &'a Catalog, original: &ModuleFile, source: &[u8]) -> Self {
        let id = original.id.clone();
        let path = original.path.clone();
        Trials {
            catalog,
            file: ModuleFile::already_read(id, path, Ok(source.into())),
            effects: Effects::default(),
        }
    }

    /// Runs the script once. Its effects count even if it fails.
    pub fn run(&mut self, mode: Mode, shell: Shell) -> Result<Probe, Reason> {
        let mut probe = Probe::new(mode, shell);
        let evaluation = self.catalog.languages().observe(&self.file, &mut probe);
        self.effects.merge(&evaluation.effects);
        match evaluation.outcome {
            Ok(()) => Ok(probe),
            Err(error) => Err(Reason::Fails {
                message: error.message.clone(),
            }),
        }
    }

    /// The help and descriptions that the script gives to a search. There are none if it fails.
    pub fn prose(&mut self, shell: Shell) -> Vec<Directive> {
        let mut probe = Probe::new(Mode::Spider, shell);
        let evaluation = self.catalog.languages().observe(&self.file, &mut probe);
        let mut directives = probe.directives;

        // Help text such as "tool [options]" is an unknown command to Tcl, which looks for it in
        // its library before the help breaks off with a warning. That is no input of the script's.
        let is_warning = |directive: &Directive| matches!(directive, Directive::Warn(_));
        let has_broken_help = directives.iter().any(is_warning);
        for effect in evaluation.effects.iter() {
            if !has_broken_help || BEYOND_LIBRARY_SEARCH.contains(&effect) {
                self.effects.note(effect);
            }
        }

        if evaluation.outcome.is_err() {
            return Vec::new();
        }
        directives.retain(is_prose);
        directives
    }

    /// Refuses the script if any run had an effect that YAML would freeze or lose.
    pub fn check_effects(&self) -> Result<(), Reason> {
        match self.effects.iter().find(|effect| !is_probed(*effect)) {
            Some(effect) => Err(Reason::HadEffect(effect)),
            None => Ok(()),
        }
    }
}

/// Whether the directive only describes the module.
pub fn is_prose(directive: &Directive) -> bool {
    matches!(
        directive,
        Directive::Help(_) | Directive::Whatis(_) | Directive::Provides(_)
    )
}

/// Whether the effect is one that the probes' answers and the directives account for.
fn is_probed(effect: Effect) -> bool {
    matches!(
        effect,
        Effect::ReadsVariable
            | Effect::LoadedModules
            | Effect::Mode
            | Effect::ShellCode
            | Effect::DynamicModulepath
    )
}
