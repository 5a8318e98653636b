//! One Lua interpreter, and how the calls of the code that it runs reach rmod.

use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;

use mlua::chunk::{Chunk, ChunkMode};
use mlua::{Function, Lua, LuaString, MultiValue, ObjectLike, Table, Value};

use super::arguments::Call;
use super::budget::{Budget, Spent};
use super::failure::Evidence;
use super::{Answer, Failure, runtime, site, startup};
use crate::config::Settings;
use crate::diagnostic::{Diagnostic, Result};
use crate::lang::error::Error;
use crate::lang::script::Script;

/// Performs a file's calls. Modulefiles and rule files have different ones.
type Answerer<'a> = &'a mut dyn FnMut(&mut Script, &Call) -> Answer;

/// A Lua state with rmod's runtime in it.
pub struct Interpreter {
    pub(super) lua: Lua,
    /// The table that `prelude.lua` has filled in.
    pub(super) runtime: Table,
    pub(super) budget: Rc<Budget>,
    pub(super) site: startup::Status,
    /// The patterns of rules that have gone over the budget, and are not tried again.
    endless_patterns: RefCell<Vec<String>>,
}

impl Interpreter {
    pub(super) fn start(settings: &Settings) -> Result<Self> {
        let budget = Rc::default();
        let (lua, runtime) = runtime::start(settings, &budget)
            .map_err(|error| Error::LuaWillNotStart(error.to_string()))?;
        Ok(Interpreter {
            lua,
            runtime,
            budget,
            site: startup::Status::default(),
            endless_patterns: RefCell::default(),
        })
    }

    /// A file's text, ready to be compiled. Bytecode is refused.
    pub(super) fn chunk<'a>(&self, path: &Path, source: &'a [u8]) -> Chunk<'a> {
        let chunk = self.lua.load(source).set_mode(ChunkMode::Text);
        chunk.set_name(format!("@{}", path.display()))
    }

    /// Runs a file with globals of its own.
    pub(super) fn run_file(&self, path: &Path, source: &[u8]) -> mlua::Result<()> {
        let new_globals: Function = self.runtime.raw_get("new_globals")?;
        let globals: Table = new_globals.call(())?;
        self.chunk(path, source).set_environment(globals).exec()
    }

    /// Whether a plain file would do here just what it says. Site code can replace a function that
    /// it calls, or add lines to it.
    pub(super) fn is_as_usual(&self) -> bool {
        let has_usual_functions = self.runtime.call_function("has_usual_functions", ());
        has_usual_functions.unwrap_or(false) && !self.has_hook(site::DECORATION_HOOK)
    }

    /// Lets `run` run Lua code, with a new budget, and gives that code's calls to `answer`.
    pub(super) fn serve(
        &self,
        script: &mut Script,
        answer: Answerer,
        run: &mut dyn FnMut() -> mlua::Result<()>,
    ) -> Result<()> {
        let mut server = Server {
            budget: &self.budget,
            answer,
            refusal: None,
            evidence: Evidence::default(),
        };
        let outer_spent = self.budget.replace(Spent::default());
        let outcome = self.lua.scope(|scope| {
            let dispatch = scope.create_function_mut(|lua, (name, values): (LuaString, _)| {
                let call = Call {
                    lua,
                    name: &name.to_str()?,
                    values,
                    file: &script.file.path,
                };
                server.dispatch(script, &call)
            })?;
            let outer_dispatch: Value = self.runtime.raw_get("dispatch")?;
            self.runtime.raw_set("dispatch", dispatch)?;
            let outcome = run();
            self.runtime.raw_set("dispatch", outer_dispatch)?;
            outcome
        });
        let spent = self.budget.replace(outer_spent);

        let evidence = server.evidence;
        if let Some(refusal) = server.refusal {
            return Err(evidence.explain_refusal(script, refusal));
        }
        outcome.map_err(|error| evidence.explain(script, &error, spent.excess()))
    }

    /// Whether a Lua pattern is found in the text. One that is malformed or endless is not.
    pub fn pattern_matches(&self, pattern: &str, text: &str) -> bool {
        let mut endless = self.endless_patterns.borrow_mut();
        if endless.iter().any(|known| known == pattern) {
            return false;
        }
        let outer_spent = self.budget.replace(Spent::default());
        let found = self.find(pattern, text);
        if self.budget.replace(outer_spent).excess().is_some() {
            endless.push(pattern.to_owned());
        }
        matches!(found, Ok(Some(_)))
    }

    fn find(&self, pattern: &str, text: &str) -> mlua::Result<Option<usize>> {
        let string: Table = self.lua.globals().get("string")?;
        string.get::<Function>("find")?.call((text, pattern))
    }
}

/// Answers the calls of one file.
struct Server<'a> {
    budget: &'a Budget,
    answer: Answerer<'a>,
    /// A refusal from rmod ends the file even under `pcall`, as it does in Lmod.
    refusal: Option<Diagnostic>,
    evidence: Evidence,
}

impl Server<'_> {
    fn dispatch(&mut self, script: &mut Script, call: &Call) -> mlua::Result<MultiValue> {
        if self.refusal.is_none() {
            match self.perform(script, call) {
                Ok(values) => return Ok(values),
                Err(Failure::Lua(error)) => return Err(error),
                Err(Failure::Rmod(error)) => self.refusal = Some(script.locate(error, call.line())),
            }
        }
        self.budget.refuse();
        Err(mlua::Error::runtime("refused"))
    }

    fn perform(&mut self, script: &mut Script, call: &Call) -> Answer {
        script.count_call(call.size())?;
        if call.name == "undefined global" {
            self.evidence.note_undefined_global(call.line());
            return super::nothing();
        }
        self.budget.uncounted(|| (self.answer)(script, call))
    }
}
