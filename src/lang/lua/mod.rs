//! Lua modulefiles and rule files, run by an embedded interpreter. Each file has its own globals.
//!
//! A modulefile function comes here as a [`Call`], and [`verbs`] says what it does.

mod arguments;
mod budget;
mod cosmic;
mod data;
mod edits;
mod failure;
mod files;
mod interpreter;
mod lmod_table;
mod lmodrc;
mod messages;
mod pattern;
mod plain;
mod prose;
mod queries;
mod relations;
mod retrial;
mod returned;
mod rules;
mod runtime;
mod site;
mod startup;
mod system;
mod tokens;
mod verbs;

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

use mlua::MultiValue;

use super::error::Error;
use super::script::{RuleBook, Script};
use crate::config::Settings;
use crate::diagnostic::{Diagnostic, Result};
use crate::modulefile::Host;
use arguments::Call;
pub use data::Data;
use interpreter::Interpreter;
pub use pattern::LuaPattern;
pub use site::{CALLED_HOOKS, HookAnswer, SitePackage};

/// Lua allows only 200 calls through C to nest, so a longer chain of files goes on in another interpreter.
const FILES_PER_INTERPRETER: usize = 32;

/// Why a call failed.
enum Failure {
    /// An error in Lua's own terms, which `pcall` can catch.
    Lua(mlua::Error),
    /// A refusal from rmod, which ends the file.
    Rmod(Diagnostic),
}

impl From<mlua::Error> for Failure {
    fn from(error: mlua::Error) -> Self {
        Failure::Lua(error)
    }
}

impl From<Diagnostic> for Failure {
    fn from(error: Diagnostic) -> Self {
        Failure::Rmod(error)
    }
}

impl From<Error> for Failure {
    fn from(cause: Error) -> Self {
        Failure::Rmod(cause.into())
    }
}

/// What a function gives back to Lua.
type Answer = Result<MultiValue, Failure>;

/// The answer of a function that gives no value.
fn nothing() -> Answer {
    Ok(MultiValue::new())
}

/// The interpreters of one command. Nearly always there is at most one.
pub struct Interpreters {
    settings: Rc<Settings>,
    started: RefCell<Vec<Rc<Interpreter>>>,
    /// How many Lua modulefiles are running, one inside another.
    depth: Cell<usize>,
}

impl Interpreters {
    /// Starts none yet.
    pub fn new(settings: Rc<Settings>) -> Self {
        Interpreters {
            settings,
            started: RefCell::default(),
            depth: Cell::new(0),
        }
    }

    /// The interpreter that runs rules, hooks and all but the most deeply nested modulefiles.
    pub fn first(&self) -> Result<Rc<Interpreter>> {
        self.numbered(0)
    }

    /// Gives the interpreters that are yet to start other settings.
    pub fn set_settings(&mut self, settings: Rc<Settings>) {
        self.settings = settings;
    }

    fn is_starting_site_code(&self) -> bool {
        let started = self.started.borrow();
        started.iter().any(|lua| lua.site.is_running())
    }

    /// Whether a file would find the functions that rmod gives it, and nothing added to its code.
    fn are_as_usual(&self) -> bool {
        let started = self.started.borrow();
        let has_run_site_code = started.first().is_some_and(|lua| lua.site.has_succeeded());
        let awaits_site_code = !self.settings.site_code.is_empty() && !has_run_site_code;
        !awaits_site_code && started.iter().all(|lua| lua.is_as_usual())
    }

    fn numbered(&self, number: usize) -> Result<Rc<Interpreter>> {
        let mut started = self.started.borrow_mut();
        while started.len() <= number {
            started.push(Rc::new(Interpreter::start(&self.settings)?));
        }
        Ok(started[number].clone())
    }
}

/// Runs a modulefile.
pub fn evaluate(script: &mut Script) -> Result<()> {
    if script.host.mode().acts()
        && let Some(statements) = script.file.source().ok().and_then(plain::read)
        && script.languages.lua.are_as_usual()
    {
        return plain::perform(script, &statements);
    }
    interpret(script)
}

fn interpret(script: &mut Script) -> Result<()> {
    let interpreters = &script.languages.lua;
    let depth = interpreters.depth.get();
    let interpreter = interpreters.numbered(depth / FILES_PER_INTERPRETER)?;
    interpreters.depth.set(depth + 1);
    let outcome = evaluate_in(&interpreter, script);
    interpreters.depth.set(depth);
    outcome.map_err(|failure| retrial::review(script, failure))
}

fn evaluate_in(interpreter: &Interpreter, script: &mut Script) -> Result<()> {
    interpreter.load_site_package(script)?;
    let file = script.file;
    // A site may have given `help` and `whatis` something to do at load.
    let ignores_prose = script.host.mode().acts() && script.languages.site_package().is_none();
    let source = if ignores_prose {
        prose::without_opening_prose(file.source()?)
    } else {
        Cow::Borrowed(file.source()?)
    };
    let source = site::decorated(interpreter, script, source)?;
    interpreter.serve(script, &mut verbs::call, &mut || {
        interpreter.run_file(&file.path, &source)
    })
}

/// Runs a `.modulerc.lua` file.
pub fn read_rules(script: &mut Script, book: &mut RuleBook) -> Result<()> {
    let interpreter = script.languages.lua.first()?;
    let file = script.file;
    let source = file.source()?;
    let mut answer = |script: &mut Script, call: &Call| rules::call(book, script, call);
    interpreter.serve(script, &mut answer, &mut || {
        interpreter.run_file(&file.path, source)
    })
}
