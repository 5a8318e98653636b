//! Tests whether an unset variable is really what made a Lua file fail.
//!
//! The file is run again, with a value in each variable that it found unset. These runs have an
//! interpreter of their own, and they load nothing, run nothing and write nothing.

use std::rc::Rc;

use bstr::ByteSlice;

use super::arguments::Call;
use super::{Answer, failure, verbs};
use crate::diagnostic::{Diagnostic, Result};
use crate::env::{Environment, Value};
use crate::lang::Languages;
use crate::lang::error::Error;
use crate::lang::script::Script;
use crate::modulefile::inventory::Inventory;
use crate::modulefile::{Directive, Effect, Host, Mode, ModuleFile};
use crate::name::{ModuleId, Request};

/// A number, a version, and a path that exists.
const USUAL_VALUES: [&str; 3] = ["1", "1.1.1", "/"];

/// A file with more values to try than this keeps the benefit of the doubt.
const RUN_LIMIT: usize = 1000;

/// Takes the blame off an unset variable, if the file fails in the same way whatever its value.
#[cold]
pub fn review(script: &mut Script, failure: Diagnostic) -> Diagnostic {
    let is_own = failure.chain.is_empty() && line_in(script.file, &failure).is_some();
    match failure::without_variable(&failure) {
        Some(plain) if is_own && fails_regardless(script, &failure) => plain,
        _ => failure,
    }
}

/// Whether some value gives the same failure, and none takes the file any further.
fn fails_regardless(script: &mut Script, failure: &Diagnostic) -> bool {
    let file = script.file;
    let values = values_to_try(file.source().unwrap_or_default());
    if values.len() > RUN_LIMIT {
        return false;
    }
    let outer = script.languages;
    let mut languages = Languages::new(outer.env.clone(), outer.settings.clone(), outer.invocation);
    languages.set_user(outer.user.clone());
    languages.forbid_programs();

    let variables = script.host.effects().variables().to_vec();
    let line = line_in(file, failure);
    let mut has_recurred = false;
    for value in values {
        let mut host = TrialHost {
            real: script.host.unobserved(),
            variables: &variables,
            value,
        };
        let Err(again) = run(&mut Script::new(&languages, file, &mut host)) else {
            return false;
        };
        if again.place == failure.place && again.message == failure.message {
            has_recurred = true;
        } else if line_in(file, &again) >= line || was_cut_short(&again) {
            return false;
        }
    }
    has_recurred
}

/// The file's own words are among the values, since it may compare a variable with any of them.
fn values_to_try(source: &[u8]) -> Vec<&[u8]> {
    let ends_word = |letter: char| !letter.is_alphanumeric() && !"_-./".contains(letter);
    let mut words: Vec<_> = source.fields_with(ends_word).collect();
    words.sort_unstable();
    words.dedup();
    let usual = USUAL_VALUES.into_iter().map(str::as_bytes);
    usual.chain(words).collect()
}

fn line_in(file: &ModuleFile, failure: &Diagnostic) -> Option<u32> {
    let place = failure.place.as_ref()?;
    place.line.filter(|_| place.file == file.path)
}

/// Whether the run was stopped for being a trial, and so shows nothing.
fn was_cut_short(failure: &Diagnostic) -> bool {
    matches!(failure.cause(), Some(Error::SideEffectsForbidden))
}

fn run(script: &mut Script) -> Result<()> {
    let interpreter = script.languages.lua.first()?;
    interpreter.load_site_package(script)?;
    let file = script.file;
    let source = file.source()?;
    interpreter.serve(script, &mut answer, &mut || {
        interpreter.run_file(&file.path, source)
    })
}

/// Stops a file that is about to read from a device or from the user's input.
fn answer(script: &mut Script, call: &Call) -> Answer {
    let values = verbs::call(script, call)?;
    let is_about_to_read = matches!(call.name, "note" | "read" | "include");
    if is_about_to_read && script.host.effects().has(Effect::ReadsUnlistedFiles) {
        return Err(Error::SideEffectsForbidden.into());
    }
    Ok(values)
}

/// Answers questions as the real host does, and performs nothing.
struct TrialHost<'a> {
    real: &'a mut dyn Host,
    /// The variables that the file read. Those that are unset get `value`.
    variables: &'a [String],
    value: &'a [u8],
}

impl Host for TrialHost<'_> {
    fn mode(&self) -> Mode {
        self.real.mode()
    }

    fn perform(&mut self, _: Directive) -> Result<()> {
        Ok(())
    }

    fn variable(&mut self, name: &str) -> Option<Value> {
        let was_read = self.variables.iter().any(|known| known == name);
        let real_value = self.real.variable(name);
        real_value.or_else(|| was_read.then(|| self.value.into()))
    }

    fn environment(&self) -> Environment {
        self.real.environment()
    }

    fn asked(&self) -> Option<Request> {
        self.real.asked()
    }

    fn loaded(&mut self, request: &Request) -> Option<ModuleId> {
        self.real.loaded(request)
    }

    fn all_loaded(&self) -> Vec<ModuleFile> {
        self.real.all_loaded()
    }

    fn inventory(&self) -> Option<&dyn Inventory> {
        self.real.inventory()
    }

    fn loading(&self) -> Vec<ModuleId> {
        self.real.loading()
    }

    fn loading_depth(&self) -> usize {
        self.real.loading_depth()
    }

    fn loading_named(&self, name: &str) -> Option<ModuleId> {
        self.real.loading_named(name)
    }

    fn available(&self, request: &Request) -> Option<ModuleId> {
        self.real.available(request)
    }

    /// An inherited file that failed would start trials of its own, within each of these.
    fn shadowed(&self, _: &ModuleFile) -> Option<Rc<ModuleFile>> {
        None
    }
}
