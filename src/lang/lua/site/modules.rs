//! The questions behind `loaded_modules()` and Lmod's objects `MT`, `FrameStk` and `MName`.

use mlua::{Lua, Table, Value};

use crate::diagnostic::Result;
use crate::lang::error::Error;
use crate::lang::lua::Answer;
use crate::lang::lua::arguments::Call;
use crate::lang::script::Script;
use crate::modulefile::inventory::{DefaultMark, Entry, Inventory, Status, When};
use crate::modulefile::{Effect, Hiding, Host, ModuleFile, Properties};
use crate::name::{ModuleId, leads};

fn inventory<'a>(script: &'a Script) -> Result<&'a dyn Inventory> {
    Ok(script.host.inventory().ok_or(Error::ModulesUnknown)?)
}

/// A module of which nothing is known but its file.
fn bare_entry(file: &ModuleFile) -> Entry {
    Entry {
        file: ModuleFile::new(file.id.clone(), file.path.clone()),
        asked: file.id.full().to_owned(),
        status: Status::Pending,
        depth: 0,
        dependents: None,
        families: Vec::new(),
        properties: Properties::default(),
    }
}

/// A file that is only being described has no frame in its host, but site code expects one.
fn described_module(script: &Script) -> Option<Entry> {
    let has_module = !script.file.id.full().is_empty();
    if !has_module || script.host.inventory()?.frame(1).is_some() {
        return None;
    }
    Some(Entry {
        properties: script.host.inventory()?.described_properties(),
        ..bare_entry(script.file)
    })
}

pub(in crate::lang::lua) fn loaded_modules(script: &mut Script, call: &Call) -> Answer {
    let mut entries = match script.host.inventory() {
        Some(inventory) => inventory.entries(When::Now, None),
        None => Vec::new(),
    };
    entries.retain(|entry| entry.status == Status::Active);
    call.give(describe_all(call.lua, &entries)?)
}

pub(super) fn modules(script: &mut Script, call: &Call) -> Answer {
    let moment = match call.text(0)?.as_str() {
        "start" => When::Start,
        _ => When::Now,
    };
    let name = call.optional(1)?.map(|name| name.to_string());
    let mut entries = inventory(script)?.entries(moment, name.as_deref());
    let own_name = script.file.id.name();
    if moment == When::Now
        && name.is_none_or(|name| name == own_name)
        && let Some(own) = described_module(script)
    {
        entries.retain(|entry| entry.file.id.name() != own_name);
        entries.push(own);
    }
    call.give(describe_all(call.lua, &entries)?)
}

pub(super) fn depth(script: &mut Script, call: &Call) -> Answer {
    let least = usize::from(!script.file.id.full().is_empty());
    call.give(script.host.loading_depth().max(least))
}

/// Every load hook is given a frame. Lua makes a table of it far sooner than [`describe`] could.
pub(super) fn frame(script: &mut Script, call: &Call) -> Answer {
    let level = call.value(0).as_usize().unwrap_or(1);
    let entry = inventory(script)?.frame(level);
    let Some(entry) = entry.or_else(|| described_module(script)) else {
        return call.give(Value::Nil);
    };
    let id = &entry.file.id;
    call.give((
        id.full(),
        id.name(),
        id.version(),
        entry.file.path.as_path(),
        user_name(&entry),
        original_name(&entry),
        entry.depth,
    ))
}

pub(super) fn find(script: &mut Script, call: &Call) -> Answer {
    script.note(Effect::AvailableModules);
    let inventory = inventory(script)?;
    let request = call.text(0)?.parse().ok();
    match request.and_then(|request| inventory.find(&request)) {
        Some(file) => call.give(describe(call.lua, &bare_entry(&file))?),
        None => call.give(Value::Nil),
    }
}

/// Gives Lmod's words for how a module is hidden, and for who has made it the default.
pub(super) fn standing(script: &mut Script, call: &Call) -> Answer {
    script.note(Effect::AvailableModules);
    let id = ModuleId::split_at(&call.text(1)?, call.text(0)?.len());
    let file = ModuleFile::new(id, call.text(2)?.into());
    let (hiding, mark) = inventory(script)?.rating(&file);
    let hiding = match hiding {
        None => "normal",
        Some(Hiding::Soft) => "soft",
        Some(Hiding::Plain) => "hidden",
        Some(Hiding::Hard) => "hard",
    };
    let mark = match mark {
        None => "none",
        Some(DefaultMark::InTree) => "marked",
        Some(DefaultMark::BySite) => "system",
        Some(DefaultMark::ByUser) => "user",
    };
    call.give((hiding, mark))
}

fn describe_all(lua: &Lua, entries: &[Entry]) -> mlua::Result<Table> {
    let list = lua.create_table()?;
    for (index, entry) in entries.iter().enumerate() {
        let table = describe(lua, entry)?;
        table.raw_set("loadOrder", index + 1)?;
        list.raw_push(table)?;
    }
    Ok(list)
}

/// A module, with the fields that it has in Lmod's table.
fn describe(lua: &Lua, entry: &Entry) -> mlua::Result<Table> {
    let id = &entry.file.id;
    let status = match entry.status {
        Status::Active => "active",
        Status::Inactive => "inactive",
        Status::Pending => "pending",
    };
    let table = lua.create_table_with_capacity(0, 16)?;
    for key in ["fullName", "name", "displayName"] {
        table.raw_set(key, id.full())?;
    }
    table.raw_set("sn", id.name())?;
    table.raw_set("userName", user_name(entry))?;
    table.raw_set("origUserName", original_name(entry))?;
    match id.version() {
        Some(version) => table.raw_set("version", version)?,
        None => table.raw_set("version", false)?,
    }
    table.raw_set("fn", entry.file.path.as_path())?;
    table.raw_set("status", status)?;
    table.raw_set("stackDepth", entry.depth)?;
    table.raw_set("ref_count", entry.dependents)?;
    table.raw_set("families", entry.families.as_slice())?;
    table.raw_set("propT", properties(lua, &entry.properties)?)?;
    Ok(table)
}

/// Lmod completes the name that was asked for, unless that was the bare name.
fn user_name(entry: &Entry) -> &str {
    let id = &entry.file.id;
    if entry.asked == id.name() {
        id.name()
    } else {
        id.full()
    }
}

/// The name that was asked for, if that was an alias.
fn original_name(entry: &Entry) -> Option<&str> {
    (!leads(&entry.asked, entry.file.id.full())).then_some(&entry.asked)
}

/// For each property, a table in which each of its values is a key.
fn properties(lua: &Lua, properties: &Properties) -> mlua::Result<Table> {
    let table = lua.create_table()?;
    for (name, value) in properties.iter() {
        if !table.contains_key(name)? {
            table.raw_set(name, lua.create_table()?)?;
        }
        table.raw_get::<Table>(name)?.raw_set(value, 1)?;
    }
    Ok(table)
}
