//! Starts an interpreter, with its limits and with the part of the runtime that is written in Lua.
//!
//! `prelude.lua` runs at once. It asks for each of the other parts when that is first needed.

use std::rc::Rc;

use mlua::debug::Debug as Frame;
use mlua::{Function, HookTriggers, Lua, LuaOptions, LuaString, StdLib, Table, VmState};

use super::budget::{Budget, INSTRUCTIONS_PER_CHECK, MEMORY_LIMIT};
use super::verbs;
use crate::config::Settings;

/// The name under which the runtime's own code appears in Lua's messages.
const CHUNK_NAME: &str = "rmod";

/// Gives a new interpreter, and the table that its prelude returns.
pub fn start(settings: &Settings, budget: &Rc<Budget>) -> mlua::Result<(Lua, Table)> {
    // There are no coroutines, as in Lmod's sandbox.
    let libraries = StdLib::TABLE
        | StdLib::IO
        | StdLib::OS
        | StdLib::STRING
        | StdLib::MATH
        | StdLib::UTF8
        | StdLib::PACKAGE;
    let lua = Lua::new_with(libraries, LuaOptions::default())?;
    lua.set_memory_limit(MEMORY_LIMIT)?;
    limit_instructions(&lua, budget.clone())?;

    let is_verb = lua.create_function(|_, name: LuaString| {
        Ok(name.to_str().is_ok_and(|name| verbs::is_global(&name)))
    })?;
    let is_overdue = lua.create_function({
        let budget = budget.clone();
        move |_, ()| Ok(budget.is_over())
    })?;
    let admits = lua.create_function({
        let budget = budget.clone();
        move |_, (text, pattern, start)| Ok(budget.admits(&text, &pattern, start))
    })?;
    let compile_part = lua.create_function(|lua, part: String| compile(lua, &part))?;

    let arguments = (
        is_verb,
        is_overdue,
        admits,
        compile_part,
        search_path(settings),
    );
    let runtime = compile(&lua, "prelude")?.call(arguments)?;
    Ok((lua, runtime))
}

fn compile(lua: &Lua, part: &str) -> mlua::Result<Function> {
    let source = match part {
        "prelude" => include_str!("prelude.lua"),
        "patterns" => include_str!("patterns.lua"),
        "observed" => include_str!("observed.lua"),
        "private" => include_str!("private.lua"),
        "library" => include_str!("library.lua"),
        "lmod" => include_str!("lmod.lua"),
        "cosmic" => include_str!("cosmic.lua"),
        _ => unreachable!("the runtime has no part named {part}"),
    };
    let chunk = lua.load(source).set_name(format!("={CHUNK_NAME}"));
    chunk.into_function()
}

/// Where `require` looks. LUA_PATH is not used: it belongs to the user's own Lua.
fn search_path(settings: &Settings) -> String {
    let site = settings.package_path.iter();
    let directories = site.map(|directory| directory.to_string_lossy());
    let patterns: Vec<_> = directories
        .chain(["/usr/share/lua/5.4".into()])
        .map(|directory| format!("{directory}/?.lua;{directory}/?/init.lua"))
        .collect();
    patterns.join(";")
}

fn limit_instructions(lua: &Lua, budget: Rc<Budget>) -> mlua::Result<()> {
    let triggers = HookTriggers::new().every_nth_instruction(INSTRUCTIONS_PER_CHECK);
    lua.set_global_hook(triggers, move |lua, _| {
        budget.count_instructions();
        if !budget.is_over() {
            return Ok(VmState::Continue);
        }
        // An error from a hook has no traceback, so it has to name its own place.
        let frames = (0..).map_while(|level| lua.inspect_stack(level, place_outside_runtime));
        let place = frames.flatten().next().unwrap_or_default();
        Err(mlua::Error::runtime(place + "stopped"))
    })
}

fn place_outside_runtime(frame: &Frame) -> Option<String> {
    let file = frame.source().short_src?;
    let line = frame.current_line()?;
    (file != CHUNK_NAME).then(|| format!("{file}:{line}: "))
}
