//! Lua modulefiles, in one embedded interpreter. Each file has its own globals.

mod arguments;
mod budget;
mod rules;
mod site;
mod system;
mod verbs;

use std::borrow::Cow;
use std::path::Path;
use std::rc::Rc;

use bstr::ByteSlice;
use mlua::chunk::ChunkMode;
use mlua::{
    Function, HookTriggers, Lua, LuaOptions, LuaString, MultiValue, StdLib, Table, VmState,
};

use super::{RuleBook, Script};
use crate::config::Settings;
use crate::diagnostic::{Diagnostic, Result, nearest};
use arguments::Call;
use budget::{Budget, INSTRUCTIONS_PER_CHECK, Spent};
pub use site::{CALLED_HOOKS, LmodEntry, SitePackage};

const MEMORY_LIMIT: usize = 256 << 20;

pub struct Interpreter {
    lua: Lua,
    /// What `prelude.lua` returns.
    runtime: Table,
    budget: Rc<Budget>,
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
        Self::try_start(settings)
            .map_err(|error| Diagnostic::fault(format!("cannot start Lua: {error}")))
    }

    fn try_start(settings: &Settings) -> mlua::Result<Self> {
        // No coroutines, as in Lmod's sandbox.
        let libraries = StdLib::TABLE
            | StdLib::IO
            | StdLib::OS
            | StdLib::STRING
            | StdLib::MATH
            | StdLib::UTF8
            | StdLib::PACKAGE;
        let lua = Lua::new_with(libraries, LuaOptions::default())?;
        lua.set_memory_limit(MEMORY_LIMIT)?;
        let budget = Rc::new(Budget::default());
        let [counted, watched, asked] = [(); 3].map(|()| budget.clone());
        lua.set_global_hook(
            HookTriggers::new().every_nth_instruction(INSTRUCTIONS_PER_CHECK),
            move |lua, _| {
                counted.count();
                if !counted.is_over() {
                    return Ok(VmState::Continue);
                }
                // An error from a hook has no traceback, so it names the innermost line that is not rmod's own.
                let place = |frame: &mlua::debug::Debug| {
                    Some(format!(
                        "{}:{}: ",
                        frame.source().short_src.filter(|file| file != "rmod")?,
                        frame.current_line()?
                    ))
                };
                let place = (0..)
                    .map_while(|level| lua.inspect_stack(level, place))
                    .flatten()
                    .next();
                Err(mlua::Error::runtime(place.unwrap_or_default() + "stopped"))
            },
        )?;
        let is_overdue = lua.create_function(move |_, ()| Ok(watched.is_over()))?;
        let admits = lua.create_function(move |_, (text, pattern, start)| {
            Ok(asked.admits(&text, &pattern, start))
        })?;
        let is_verb = lua.create_function(|_, name: LuaString| {
            Ok(name
                .to_str()
                .is_ok_and(|name| verbs::NAMES.contains(&&*name)))
        })?;
        let library = lua.create_function(|lua, ()| {
            lua.load(include_str!("library.lua"))
                .set_name("=rmod")
                .into_function()
        })?;
        // LUA_PATH belongs to the user's own Lua, which a module may have set up.
        let folders = settings
            .package_path
            .iter()
            .map(|folder| folder.to_string_lossy())
            .chain(["/usr/share/lua/5.4".into()]);
        let search_path: Vec<_> = folders
            .map(|folder| format!("{folder}/?.lua;{folder}/?/init.lua"))
            .collect();
        let prelude = lua.load(include_str!("prelude.lua")).set_name("=rmod");
        let runtime =
            prelude.call((is_verb, is_overdue, admits, library, search_path.join(";")))?;
        Ok(Interpreter {
            lua,
            runtime,
            budget,
            site: site::Status::default(),
        })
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
        let chunk = self
            .lua
            .load(source)
            .set_name(format!("@{}", path.display()))
            .set_mode(ChunkMode::Text);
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
        let outer_spent = self.budget.replace(Spent::default());
        let outcome = self.lua.scope(|scope| {
            let dispatch =
                scope.create_function_mut(|lua, (name, values): (LuaString, MultiValue)| {
                    let call = Call {
                        lua,
                        name: &name.to_str()?,
                        values,
                        file: &file.path,
                    };
                    if refusal.is_none() {
                        let counted = script.count_call(call.size()).map_err(Failure::from);
                        match counted.and_then(|()| self.budget.free(|| answer(script, &call))) {
                            Ok(values) => return Ok(values),
                            Err(Failure::Lua(error)) => return Err(error),
                            Err(Failure::Rmod(error)) => refusal = Some(call.locate(error)),
                        }
                    }
                    self.budget.refuse();
                    Err(mlua::Error::runtime("refused"))
                })?;
            let outer: mlua::Value = self.runtime.raw_get("dispatch")?;
            self.runtime.raw_set("dispatch", dispatch)?;
            let outcome = run();
            self.runtime.raw_set("dispatch", outer)?;
            Ok(outcome)
        });
        let spent = self.budget.replace(outer_spent);
        match (refusal, outcome.unwrap_or_else(|error| Err(error.into()))) {
            (Some(error), _) | (_, Err(Failure::Rmod(error))) => Err(error),
            (None, Ok(value)) => Ok(value),
            (None, Err(Failure::Lua(error))) => Err(explain(&error, &file.path, spent.excess())),
        }
    }

    pub fn pattern_matches(&self, pattern: &str, text: &str) -> bool {
        let find = self
            .lua
            .globals()
            .get::<Table>("string")
            .and_then(|string| string.get::<Function>("find"));
        find.and_then(|find| find.call::<Option<usize>>((text, pattern)))
            .is_ok_and(|found| found.is_some())
    }
}

/// EasyBuild's files open with `help([==[…]==])` and `whatis([==[…]==])`, which a load ignores and which are most of the
/// text. The lines keep their numbers.
fn without_opening_prose(source: &[u8]) -> Cow<'_, [u8]> {
    let mut rest = source;
    let past_one = |text: &[u8]| {
        let call = text.trim_ascii_start();
        let inside = call
            .strip_prefix(b"help([==[")
            .or_else(|| call.strip_prefix(b"whatis([==["))?;
        Some(inside.split_once_str("]==]")?.1.strip_prefix(b")")?.len())
    };
    while let Some(left) = past_one(rest) {
        rest = &rest[rest.len() - left..];
    }
    match source[..source.len() - rest.len()].find_iter("\n").count() {
        // What follows would go on from the call; and Lua counts a carriage return as a line.
        _ if rest
            .trim_ascii_start()
            .first()
            .is_some_and(|next| b"({[\"'.:".contains(next))
            || source.contains(&b'\r') =>
        {
            source.into()
        }
        0 => rest.into(),
        lines => [&b"\n".repeat(lines), rest].concat().into(),
    }
}

fn explain(error: &mlua::Error, file: &Path, excess: Option<Diagnostic>) -> Diagnostic {
    let whole = error.to_string();
    let (text, traceback) = whole
        .split_once("\nstack traceback:")
        .unwrap_or((&whole, ""));
    let text = ["syntax error: ", "runtime error: "]
        .iter()
        .fold(text, |text, prefix| text.trim_start_matches(prefix));
    // Lua writes `FILE:LINE:`, with the start of a long name cut off.
    let in_file = |line: &str| {
        let (place, message) = line.trim_start().split_once(": ")?;
        let (name, number) = place.rsplit_once(':')?;
        let is_this = file
            .to_string_lossy()
            .ends_with(name.trim_start_matches("..."));
        Some((
            number.parse::<u32>().ok().filter(|_| is_this)?,
            message.to_owned(),
        ))
    };
    let (line, message) = match in_file(text) {
        Some((line, message)) => (Some(line), message),
        None => (
            traceback.lines().find_map(in_file).map(|(line, _)| line),
            text.to_owned(),
        ),
    };
    let missing = message
        .split_once("attempt to call a nil value (")
        .and_then(|(_, what)| what.split('\'').nth(1));
    let error =
        excess.unwrap_or_else(|| match missing {
            _ if message.contains("not enough memory") => {
                Diagnostic::fault(format!("stopped at {} MiB of memory", MEMORY_LIMIT >> 20))
            }
            Some(name) => Diagnostic::fault(format!("there is no function `{name}`"))
                .hint(match nearest(name, verbs::NAMES.iter().copied()) {
                Some(verb) => format!("did you mean `{verb}`?"),
                None => {
                    "if it is the site's own, LMOD_PACKAGE_PATH must lead to its SitePackage.lua"
                        .to_owned()
                }
            }),
            None => Diagnostic::fault(
                message
                    .lines()
                    .next()
                    .filter(|_| message.starts_with("module '"))
                    .unwrap_or(&message),
            ),
        });
    error.at(file, line)
}
