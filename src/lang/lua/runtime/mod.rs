//! Starts an interpreter, with its limits and with the part of the runtime that is written in Lua.
//!
//! `prelude.lua` runs at once. It asks for each of the other parts when that is first needed.

mod parts;

use std::rc::Rc;

use mlua::debug::Debug as Frame;
use mlua::{Function, HookTriggers, Lua, LuaOptions, LuaString, StdLib, Table, VmState};

use super::budget::{Budget, INSTRUCTIONS_PER_CHECK, MEMORY_LIMIT};
use super::{plain, verbs};
use crate::config::Settings;

/// The name under which the runtime's own code appears in Lua's messages.
const CHUNK_NAME: &str = "rmod";

/// Gives a new interpreter, and the table through which rmod and the runtime reach each other.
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

    let runtime = lua.create_table()?;
    runtime.raw_set("is_verb", is_verb)?;
    runtime.raw_set("is_overdue", is_overdue)?;
    runtime.raw_set("admits", admits)?;
    runtime.raw_set("search_path", search_path(settings))?;
    runtime.raw_set("plain_names", Vec::from_iter(plain::function_names()))?;
    runtime.raw_set("frame_at", lua.create_function(frame_at)?)?;
    offer_parts(&lua, &runtime)?;
    compile(&lua, "prelude", lua.globals())?.call::<()>(&runtime)?;
    Ok((lua, runtime))
}

/// Gives the prelude the means to find and compile the other parts.
fn offer_parts(lua: &Lua, runtime: &Table) -> mlua::Result<()> {
    let compile_part = |lua: &Lua, (part, globals): (String, Table)| compile(lua, &part, globals);
    let part_with = |_: &Lua, (heading, name): (String, LuaString)| {
        Ok(parts::part_with(&heading, &name.to_string_lossy()))
    };
    let names_in = |_: &Lua, (part, heading): (String, String)| {
        Ok(parts::names(parts::named(&part).source, &heading).collect::<Vec<_>>())
    };
    runtime.raw_set("compile", lua.create_function(compile_part)?)?;
    runtime.raw_set("part_with", lua.create_function(part_with)?)?;
    runtime.raw_set("names_in", lua.create_function(names_in)?)
}

fn compile(lua: &Lua, part: &str, globals: Table) -> mlua::Result<Function> {
    let chunk = lua
        .load(parts::named(part).compiled)
        .set_environment(globals);
    chunk.set_name(format!("={CHUNK_NAME}")).into_function()
}

/// The source and the line of the function at a level of the stack. Level 1 is the caller.
fn frame_at(lua: &Lua, level: usize) -> mlua::Result<(Option<String>, Option<usize>)> {
    let place = |frame: &Frame| {
        (
            frame.source().source.map(String::from),
            frame.current_line(),
        )
    };
    Ok(lua.inspect_stack(level, place).unwrap_or_default())
}

/// Where `require` looks. LUA_PATH is not used: it belongs to the user's own Lua.
pub(super) fn search_path(settings: &Settings) -> String {
    let site = settings.package_path.iter().rev();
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
