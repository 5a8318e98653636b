//! Lua modulefiles, in one embedded interpreter. Each file has its own globals.

mod arguments;
mod rules;
mod site;
mod system;
mod verbs;

use std::borrow::Cow;
use std::cell::Cell;
use std::path::Path;
use std::rc::Rc;

use bstr::ByteSlice;
use mlua::chunk::ChunkMode;
use mlua::{Function, HookTriggers, Lua, LuaOptions, LuaString, MultiValue, StdLib, Table, VmState};

use super::{RuleBook, Script};
use crate::config::Settings;
use crate::diagnostic::{Diagnostic, Result, nearest};
use arguments::Call;
pub use site::{CALLED_HOOKS, LmodEntry, SitePackage};

const INSTRUCTION_LIMIT: u64 = 200_000_000;
const INSTRUCTIONS_PER_CHECK: u32 = 100_000;
const MEMORY_LIMIT: usize = 256 << 20;

pub struct Interpreter {
    lua: Lua,
    /// What `prelude.lua` returns.
    runtime: Table,
    /// Instructions run by the innermost file.
    spent: Rc<Cell<u64>>,
    site: site::Status,
}

/// A failed call: from Lua itself, or from rmod.
enum Failure {
    Lua(mlua::Error),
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

type Answer = Result<MultiValue, Failure>;

impl Interpreter {
    pub fn start(settings: &Settings) -> Result<Self> {
        Self::try_start(settings).map_err(|error| Diagnostic::fault(format!("cannot start Lua: {error}")))
    }

    fn try_start(settings: &Settings) -> mlua::Result<Self> {
        // No coroutines, as in Lmod's sandbox.
        let libraries =
            StdLib::TABLE | StdLib::IO | StdLib::OS | StdLib::STRING | StdLib::MATH | StdLib::UTF8 | StdLib::PACKAGE;
        let lua = Lua::new_with(libraries, LuaOptions::default())?;
        lua.set_memory_limit(MEMORY_LIMIT)?;
        let spent = Rc::new(Cell::new(0));
        let (counted, watched) = (spent.clone(), spent.clone());
        lua.set_global_hook(HookTriggers::new().every_nth_instruction(INSTRUCTIONS_PER_CHECK), move |_, _| {
            counted.set(counted.get() + u64::from(INSTRUCTIONS_PER_CHECK));
            if counted.get() > INSTRUCTION_LIMIT { Err(mlua::Error::runtime("stopped")) } else { Ok(VmState::Continue) }
        })?;
        let is_overdue = lua.create_function(move |_, ()| Ok(watched.get() > INSTRUCTION_LIMIT))?;
        let is_verb = lua
            .create_function(|_, name: LuaString| Ok(name.to_str().is_ok_and(|name| verbs::NAMES.contains(&&*name))))?;
        let library =
            lua.create_function(|lua, ()| lua.load(include_str!("library.lua")).set_name("=rmod").into_function())?;
        // LUA_PATH belongs to the user's own Lua, which a module may have set up.
        let folders =
            settings.package_path.iter().map(|folder| folder.to_string_lossy()).chain(["/usr/share/lua/5.4".into()]);
        let search_path: Vec<_> = folders.map(|folder| format!("{folder}/?.lua;{folder}/?/init.lua")).collect();
        let prelude = lua.load(include_str!("prelude.lua")).set_name("=rmod");
        let runtime = prelude.call((is_verb, is_overdue, library, search_path.join(";")))?;
        Ok(Interpreter { lua, runtime, spent, site: site::Status::default() })
    }

    pub fn evaluate(&self, script: &mut Script) -> Result<()> {
        self.load_site_package(script)?;
        let file = script.file;
        let source = match script.host.mode().acts() && script.languages.site_package().is_none() {
            true => without_opening_prose(file.source()?),
            false => file.source()?.into(),
        };
        script.note_means_to_write(&source, &["io.o", "os.re", "mkdir", "require", "dofile"]);
        self.hosted(script, verbs::call, || self.run_file(&file.path, &source))
    }

    pub fn rules(&self, script: &mut Script, book: &mut RuleBook) -> Result<()> {
        let file = script.file;
        self.hosted(
            script,
            |script, call| rules::call(book, script, call),
            || self.run_file(&file.path, file.source()?),
        )
    }

    fn run_file(&self, path: &Path, source: &[u8]) -> Result<(), Failure> {
        let globals: Table = self.runtime.raw_get::<Function>("new_globals")?.call(())?;
        let chunk = self.lua.load(source).set_name(format!("@{}", path.display())).set_mode(ChunkMode::Text);
        Ok(chunk.set_environment(globals).exec()?)
    }

    /// Runs Lua code whose calls go to `answer`. A refusal from rmod ends the file even under `pcall`,
    /// as it does in Lmod.
    fn hosted<T>(
        &self,
        script: &mut Script,
        mut answer: impl FnMut(&mut Script, &Call) -> Answer,
        run: impl FnOnce() -> Result<T, Failure>,
    ) -> Result<T> {
        let file = script.file;
        let mut refusal = None;
        let outer_spent = self.spent.replace(0);
        let outcome = self.lua.scope(|scope| {
            let dispatch = scope.create_function_mut(|lua, (name, values): (LuaString, MultiValue)| {
                let call = Call { lua, name: &name.to_str()?, values, file: &file.path };
                if refusal.is_none() {
                    match script.count_call(call.size()).map_err(Failure::from).and_then(|()| answer(script, &call)) {
                        Ok(values) => return Ok(values),
                        Err(Failure::Lua(error)) => return Err(error),
                        Err(Failure::Rmod(error)) => refusal = Some(call.locate(error)),
                    }
                }
                // So that `pcall` lets it through.
                self.spent.set(INSTRUCTION_LIMIT + 1);
                Err(mlua::Error::runtime("refused"))
            })?;
            let outer: mlua::Value = self.runtime.raw_get("dispatch")?;
            self.runtime.raw_set("dispatch", dispatch)?;
            let outcome = run();
            self.runtime.raw_set("dispatch", outer)?;
            Ok(outcome)
        });
        let is_overdue = self.spent.replace(outer_spent) > INSTRUCTION_LIMIT;
        match (refusal, outcome.unwrap_or_else(|error| Err(error.into()))) {
            (Some(error), _) | (_, Err(Failure::Rmod(error))) => Err(error),
            (None, Ok(value)) => Ok(value),
            (None, Err(Failure::Lua(error))) => Err(explain(&error, &file.path, is_overdue)),
        }
    }

    pub fn pattern_matches(&self, pattern: &str, text: &str) -> bool {
        let find = self.lua.globals().get::<Table>("string").and_then(|string| string.get::<Function>("find"));
        find.and_then(|find| find.call::<Option<usize>>((text, pattern))).is_ok_and(|found| found.is_some())
    }
}

/// EasyBuild's files open with `help([==[…]==])` and `whatis([==[…]==])`, which a load ignores and which are most of the
/// text. The lines keep their numbers.
fn without_opening_prose(source: &[u8]) -> Cow<'_, [u8]> {
    let mut rest = source;
    let past_one = |text: &[u8]| {
        let call = text.trim_ascii_start();
        let inside = call.strip_prefix(b"help([==[").or_else(|| call.strip_prefix(b"whatis([==["))?;
        Some(inside.split_once_str("]==]")?.1.strip_prefix(b")")?.len())
    };
    while let Some(left) = past_one(rest) {
        rest = &rest[rest.len() - left..];
    }
    match source[..source.len() - rest.len()].find_iter("\n").count() {
        // What follows would go on from the call; and Lua counts a carriage return as a line.
        _ if rest.trim_ascii_start().first().is_some_and(|next| b"({[\"'.:".contains(next))
            || source.contains(&b'\r') =>
        {
            source.into()
        }
        0 => rest.into(),
        lines => [&b"\n".repeat(lines), rest].concat().into(),
    }
}

fn explain(error: &mlua::Error, file: &Path, is_overdue: bool) -> Diagnostic {
    let whole = error.to_string();
    let (text, traceback) = whole.split_once("\nstack traceback:").unwrap_or((&whole, ""));
    let text = ["syntax error: ", "runtime error: "].iter().fold(text, |text, prefix| text.trim_start_matches(prefix));
    // Lua writes `FILE:LINE:`, with the start of a long name cut off.
    let in_file = |line: &str| {
        let (place, message) = line.trim_start().split_once(": ")?;
        let (name, number) = place.rsplit_once(':')?;
        let is_this = file.to_string_lossy().ends_with(name.trim_start_matches("..."));
        Some((number.parse::<u32>().ok().filter(|_| is_this)?, message.to_owned()))
    };
    let (line, message) = match in_file(text) {
        Some((line, message)) => (Some(line), message),
        None => (traceback.lines().find_map(in_file).map(|(line, _)| line), text.to_owned()),
    };
    let missing = message.split_once("attempt to call a nil value (").and_then(|(_, what)| what.split('\'').nth(1));
    let error = match missing {
        _ if is_overdue => {
            Diagnostic::fault(format!("stopped after {INSTRUCTION_LIMIT} instructions: is this an endless loop?"))
        }
        _ if message.contains("not enough memory") => {
            Diagnostic::fault(format!("stopped at {} MiB of memory", MEMORY_LIMIT >> 20))
        }
        Some(name) => Diagnostic::fault(format!("there is no function `{name}`")).hint(
            match nearest(name, verbs::NAMES.iter().copied()) {
                Some(verb) => format!("did you mean `{verb}`?"),
                None => "if it is the site's own, LMOD_PACKAGE_PATH must lead to its SitePackage.lua".to_owned(),
            },
        ),
        None => {
            Diagnostic::fault(message.lines().next().filter(|_| message.starts_with("module '")).unwrap_or(&message))
        }
    };
    error.at(file, line)
}
