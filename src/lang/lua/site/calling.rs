//! Runs one hook in an interpreter, and puts a fault in it down to the site's own line.

use mlua::{MultiValue, ObjectLike, Table, Value};

use crate::diagnostic::{Category, Diagnostic, Result};
use crate::lang::error::{Error, SiteEndsCommand};
use crate::lang::lua::arguments::Call;
use crate::lang::lua::interpreter::Interpreter;
use crate::lang::lua::{Answer, Data, verbs};
use crate::lang::script::Script;

/// What a hook gave back.
#[derive(Debug)]
pub struct HookAnswer {
    /// What the last of the hook's functions returned.
    pub results: Vec<Data>,
    /// The arguments, as the hook left them.
    pub arguments: Vec<Data>,
}

impl HookAnswer {
    /// The first value that the hook returned, or nil.
    pub fn result(&self) -> &Data {
        self.results.first().unwrap_or(&Data::Nil)
    }
}

impl Interpreter {
    /// The lists of functions that have been registered, by the hook's name.
    pub(super) fn hooks(&self) -> Option<Table> {
        self.runtime.raw_get("hooks").ok()
    }

    pub(in crate::lang::lua) fn has_hook(&self, name: &str) -> bool {
        let hooks = self.hooks();
        hooks.is_some_and(|hooks| hooks.contains_key(name).unwrap_or(false))
    }

    /// Lets `call` run a hook, which it must do through the runtime's `call_hook`.
    pub(super) fn run_hook(
        &self,
        name: &str,
        script: &mut Script,
        call: &mut dyn FnMut() -> mlua::Result<()>,
    ) -> Result<()> {
        let outcome = self.serve(script, &mut answer, call);
        script.keep_private_variables();
        outcome.map_err(|error| self.blame_hook(name, error))
    }

    /// Calls a hook with plain data.
    pub(super) fn ask_hook(
        &self,
        name: &str,
        arguments: &[Data],
        script: &mut Script,
    ) -> Result<HookAnswer> {
        let mut values = Vec::new();
        let mut results = MultiValue::new();
        self.run_hook(name, script, &mut || {
            for argument in arguments {
                values.push(argument.to_lua(&self.lua)?);
            }
            let given = MultiValue::from_vec(values.clone());
            results = self.runtime.call_function("call_hook", (name, given))?;
            Ok(())
        })?;
        Ok(HookAnswer {
            results: results.iter().map(Data::from_lua).collect(),
            arguments: values.iter().map(Data::from_lua).collect(),
        })
    }

    /// A fault is put down to the line of the site's code, and not to the modulefile in hand.
    fn blame_hook(&self, name: &str, error: Diagnostic) -> Diagnostic {
        let is_own_fault = error.category == Category::Fault && error.chain.is_empty();
        let file: Option<String> = self.runtime.raw_get("failed_file").unwrap_or_default();
        let (true, Some(file)) = (is_own_fault, file) else {
            return error;
        };
        let line: u32 = self.runtime.raw_get("failed_line").unwrap_or_default();
        let without_place = error.message.split_once(&format!(":{line}: "));
        let message = without_place.map_or(error.message.as_str(), |(_, rest)| rest);
        let cause = Error::HookFailed {
            hook: name.to_owned(),
            message: message.to_owned(),
        };
        Diagnostic::from(cause).at(file.as_ref(), Some(line))
    }
}

/// Performs one call of site code. Where there is no module to decline, `os.exit` ends the command.
pub fn answer(script: &mut Script, call: &Call) -> Answer {
    if call.name == "os.exit" && script.file.id.full().is_empty() {
        let is_success = matches!(
            call.value(0),
            Value::Nil | Value::Boolean(true) | Value::Integer(0)
        );
        return Err(Diagnostic::from(SiteEndsCommand { is_success }).into());
    }
    verbs::call(script, call)
}
