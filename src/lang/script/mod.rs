//! What Lua and Tcl modulefiles have in common: the verbs, as the dialect's tool means them.
//!
//! Each language reads its own arguments and then calls a method of [`Script`]. The methods are
//! spread over the files of this module by subject.

mod child;
mod directories;
mod edits;
mod effects;
mod listings;
mod observer;
pub mod paths;
mod relations;
mod rules;
mod shells;
mod site_rules;
mod snapshot;
mod source;
mod variables;

use bstr::ByteSlice;

use super::error::{Error, Limit};
use super::{Languages, TEXT_LIMIT};
use crate::config::Dialect;
use crate::diagnostic::{Cause, Diagnostic, Result};
use crate::modulefile::{Directive, Effect, Effects, Evaluation, Host, ModuleFile, Moment};
use crate::name::Variants;
pub use child::{CommandMemo, Finished, WAIT_LIMIT};
pub use edits::{PathAction, PathEdit, Timing, without_last_semicolon};
use observer::Observer;
pub use relations::{Demand, abbreviates};
pub use rules::RuleBook;
pub use source::{Element, ShellScript};
pub use variables::PrivateVariables;

/// Stops a loop that spends its time in rmod rather than in the interpreter.
const CALL_LIMIT: usize = 100_000;

/// One run of one Lua or Tcl file.
pub struct Script<'a> {
    pub languages: &'a Languages,
    pub file: &'a ModuleFile,
    pub host: Observer<'a>,
    /// The variants that the file has declared so far, with their values.
    pub variants: Variants,
    /// How many private variables belong to other files, and so outlive this one.
    inherited_variables: usize,
    last_unset_variable: Option<String>,
    /// The variables from which the file has taken something, or which it has unset.
    reduced_variables: Vec<String>,
    /// The file's own effects, while those of shared code are gathered apart.
    set_aside: Vec<Effects>,
    calls: usize,
    text_size: usize,
}

impl Drop for Script<'_> {
    fn drop(&mut self) {
        let private = &self.languages.private_variables;
        private.truncate(self.inherited_variables);
    }
}

impl<'a> Script<'a> {
    /// Prepares to run a file.
    pub fn new(languages: &'a Languages, file: &'a ModuleFile, host: &'a mut dyn Host) -> Self {
        Script {
            languages,
            file,
            host: Observer::new(host),
            variants: Variants::default(),
            inherited_variables: languages.private_variables.count(),
            last_unset_variable: None,
            reduced_variables: Vec::new(),
            set_aside: Vec::new(),
            calls: 0,
            text_size: 0,
        }
    }

    /// Lets a language run the file, and gives its outcome with all the effects that were seen.
    pub fn run<T>(mut self, language: impl FnOnce(&mut Self) -> Result<T>) -> Evaluation<T> {
        let outcome = language(&mut self);
        let effects = self.take_effects();
        Evaluation { outcome, effects }
    }

    /// The dialect whose meaning the verbs have.
    pub fn dialect(&self) -> &'a Dialect {
        &self.languages.settings.dialect
    }

    /// Sorts words into one text for each module, which holds the variants that follow its name.
    pub fn specs(&mut self, words: &[String]) -> Vec<String> {
        let Some(syntax) = &self.dialect().variants else {
            return words.to_vec();
        };
        let host = &mut self.host;
        syntax.specs(words, |word| {
            let request = word.parse();
            request.is_ok_and(|request| host.available(&request).is_some())
        })
    }

    /// Counts a call, whose arguments have `size` bytes, against the file's limits.
    pub fn count_call(&mut self, size: usize) -> Result<()> {
        self.calls += 1;
        self.text_size += size;
        if self.text_size > TEXT_LIMIT {
            return Err(Limit::Text(TEXT_LIMIT).into());
        }
        if self.calls > CALL_LIMIT {
            return Err(Limit::Calls(CALL_LIMIT).into());
        }
        Ok(())
    }

    /// Places an error in this file. One from another module has a chain that names this file already.
    pub fn locate(&self, error: Diagnostic, line: Option<u32>) -> Diagnostic {
        if !error.chain.is_empty() {
            return error;
        }
        error.at(&self.file.path, line)
    }

    /// Gives the user's shell code to run. The code ends in its own newline.
    pub fn shell_code(&mut self, moment: Moment, code: &[u8]) -> Result<()> {
        self.note(Effect::ShellCode);
        self.host.perform(Directive::Code(moment, code.to_vec()))
    }

    /// Shows the user some text.
    pub fn say(&mut self, text: &[u8]) -> Result<()> {
        let text = text.to_str_lossy().into_owned();
        self.host.perform(Directive::Say(text))
    }

    /// Warns the user about a line of this file.
    pub fn warn(&mut self, cause: impl Cause, line: Option<u32>) -> Result<()> {
        let warning = Diagnostic::from(cause).at(&self.file.path, line);
        self.host.perform(Directive::Warn(warning))
    }

    /// Names the packages that the module provides, in lists with commas or spaces.
    pub fn extensions(&mut self, lists: &[String]) -> Result<()> {
        let handling = self.dialect().handling.as_ref();
        if self.host.mode().acts() && !handling.is_some_and(|site| site.provides_extensions) {
            return Ok(());
        }
        self.provide(lists)
    }

    /// Gives the module other names, to which it answers while it is loaded.
    pub fn provide(&mut self, lists: &[String]) -> Result<()> {
        let words = lists.iter().flat_map(|list| list.split([',', ' ', '\n']));
        let names = words.filter(|name| !name.is_empty()).map(String::from);
        self.host.perform(Directive::Provides(names.collect()))
    }

    /// The failure of a file that stops itself, as with `break`.
    pub fn decline(&self) -> Diagnostic {
        let module = self.file.id.to_string();
        Error::Declines { module }.into()
    }
}
