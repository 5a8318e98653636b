//! Runs lmodrc.lua, a file that does its work by setting some globals.

use mlua::{Function, MultiValue, ObjectLike, Table, Value};

use super::data::Data;
use super::interpreter::Interpreter;
use super::verbs;
use crate::diagnostic::Result;
use crate::lang::Languages;
use crate::lang::script::Script;
use crate::modulefile::{Host, ModuleFile};

impl Languages {
    /// Runs the file with the fields of `globals` as its own, and gives those as it leaves them.
    /// `messages` holds what Lmod's `i18n` is to answer for each key.
    pub fn run_lmodrc(
        &self,
        file: &ModuleFile,
        globals: &Data,
        messages: &Data,
        host: &mut dyn Host,
    ) -> Result<Data> {
        let source = without_opening_comment(file.source()?);
        let interpreter = self.lua.first()?;
        let mut left = Data::Nil;
        let mut run = || {
            let own = interpreter.lmodrc_globals(globals, messages)?;
            let chunk = interpreter.chunk(&file.path, source);
            chunk.set_environment(own.clone()).exec()?;
            left = Data::from_lua(&Value::Table(own));
            Ok(())
        };
        let evaluation = Script::new(self, file, host)
            .run(|script| interpreter.serve(script, &mut verbs::call, &mut run));
        evaluation.outcome?;
        Ok(left)
    }
}

impl Interpreter {
    /// The file's own globals, behind which stand those that site code has.
    fn lmodrc_globals(&self, globals: &Data, messages: &Data) -> mlua::Result<Table> {
        let lua = &self.lua;
        self.runtime.call_function::<()>("need", "lmod")?;

        let messages = messages.clone();
        let i18n = lua.create_function(move |_, key: String| Ok(messages.field(&key).text()))?;
        let usual_require: Function = lua.globals().get("require")?;
        let require = lua.create_function(move |_, name: String| match name.as_str() {
            "i18n" => Ok(MultiValue::from_vec(vec![Value::Function(i18n.clone())])),
            _ => usual_require.call(name),
        })?;

        let own: Table = lua.unpack(globals.to_lua(lua)?)?;
        own.raw_set("require", require)?;
        own.set_metatable(Some(lua.create_table_from([("__index", lua.globals())])?))?;
        Ok(own)
    }
}

/// Lua passes over a first line that starts with `#`. Its newline stays, to keep the line numbers.
fn without_opening_comment(source: &[u8]) -> &[u8] {
    if !source.starts_with(b"#") {
        return source;
    }
    let end = source.iter().position(|&byte| byte == b'\n');
    &source[end.unwrap_or(source.len())..]
}
