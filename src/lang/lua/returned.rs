//! Runs a Lua file that does its work by returning a table, as a file of site messages does.

use mlua::Value;

use super::data::Data;
use super::verbs;
use crate::diagnostic::Result;
use crate::lang::Languages;
use crate::lang::script::Script;
use crate::modulefile::{Host, ModuleFile};

impl Languages {
    /// What the file returns.
    pub fn value_of(&self, file: &ModuleFile, host: &mut dyn Host) -> Result<Data> {
        let source = file.source()?;
        let interpreter = self.lua.first()?;
        let mut returned = Data::Nil;
        let mut script = Script::new(self, file, host);
        interpreter.serve(&mut script, &mut verbs::call, &mut || {
            let value: Value = interpreter.chunk(&file.path, source).call(())?;
            returned = Data::from_lua(&value);
            Ok(())
        })?;
        Ok(returned)
    }
}
