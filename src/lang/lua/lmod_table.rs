//! Reads `_ModuleTable_`, the Lua table in which Lmod records a shell or a collection.

use mlua::chunk::ChunkMode;
use mlua::{Table, Value};

use super::budget::Spent;
use super::data::Data;
use super::interpreter::Interpreter;
use crate::diagnostic::Result;
use crate::lang::error::Error;

impl Interpreter {
    /// The table that the source assigns to that name.
    pub fn lmod_table(&self, source: &[u8]) -> Result<Data> {
        let outer_spent = self.budget.replace(Spent::default());
        let outcome = self.read_table(source);
        self.budget.replace(outer_spent);
        outcome.map_err(|error| {
            let words = error.to_string();
            let first_line = words.lines().next().unwrap_or_default();
            Error::NotLmodTable(first_line.to_owned()).into()
        })
    }

    fn read_table(&self, source: &[u8]) -> mlua::Result<Data> {
        // With no globals, the text can call nothing.
        let globals = self.lua.create_table()?;
        let chunk = self
            .lua
            .load(source)
            .set_name("=table")
            .set_mode(ChunkMode::Text);
        chunk.set_environment(globals.clone()).exec()?;

        let table: Table = globals.get("_ModuleTable_")?;
        // Every such table has this field, with the modules in it.
        table.get::<Table>("mT")?;
        Ok(Data::from_lua(&Value::Table(table)))
    }
}
