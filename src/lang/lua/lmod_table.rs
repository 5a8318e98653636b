//! Reads `_ModuleTable_`, the Lua table in which Lmod records a shell or a collection.

use mlua::Table;
use mlua::chunk::ChunkMode;

use super::budget::Spent;
use super::interpreter::Interpreter;
use crate::diagnostic::Result;
use crate::lang::error::Error;
use crate::name::ModuleId;

/// A module in Lmod's own record.
pub struct LmodEntry {
    pub id: ModuleId,
    /// The name by which it was asked for.
    pub asked: String,
    /// It is in effect. An inactive module waits for a MODULEPATH on which it can be found.
    pub active: bool,
    /// Another module loaded it.
    pub automatic: bool,
    load_order: i64,
}

impl LmodEntry {
    fn read(name: &str, entry: &Table) -> mlua::Result<Self> {
        let number = |key| entry.get::<Option<i64>>(key);
        let full: String = entry.get("fullName")?;
        let asked: Option<String> = entry.get("userName")?;
        let is_nested = number("stackDepth")?.is_some_and(|depth| depth > 0);
        Ok(LmodEntry {
            id: ModuleId::split_at(&full, name.len()),
            asked: asked.unwrap_or(full),
            active: entry.get::<String>("status")? == "active",
            automatic: is_nested || number("ref_count")?.is_some(),
            // Lmod negates the place of an inactive module.
            load_order: number("loadOrder")?.unwrap_or(0).saturating_abs(),
        })
    }
}

impl Interpreter {
    /// The table's modules in load order, and its MODULEPATH.
    pub fn lmod_table(&self, source: &[u8]) -> Result<(Vec<LmodEntry>, Vec<String>)> {
        let outer_spent = self.budget.replace(Spent::default());
        let outcome = self.read_table(source);
        self.budget.replace(outer_spent);
        outcome.map_err(|error| {
            let words = error.to_string();
            let first_line = words.lines().next().unwrap_or_default();
            Error::NotLmodTable(first_line.to_owned()).into()
        })
    }

    fn read_table(&self, source: &[u8]) -> mlua::Result<(Vec<LmodEntry>, Vec<String>)> {
        // With no globals, the text can call nothing.
        let globals = self.lua.create_table()?;
        let chunk = self
            .lua
            .load(source)
            .set_name("=table")
            .set_mode(ChunkMode::Text);
        chunk.set_environment(globals.clone()).exec()?;

        let table: Table = globals.get("_ModuleTable_")?;
        let mut entries = Vec::new();
        for pair in table.get::<Table>("mT")?.pairs::<String, Table>() {
            let (name, entry) = pair?;
            entries.push(LmodEntry::read(&name, &entry)?);
        }
        entries.sort_by_key(|entry| entry.load_order);
        let modulepath: Option<Vec<String>> = table.get("mpathA")?;
        Ok((entries, modulepath.unwrap_or_default()))
    }
}
