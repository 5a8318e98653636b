//! The Lua functions that change variables, lists, aliases and functions, or give the shell code.

use mlua::Value;

use super::arguments::Call;
use super::{Answer, nothing};
use crate::diagnostic::Result;
use crate::env::{End, Kind, Op};
use crate::lang::error::Error;
use crate::lang::script::{
    PathAction, PathEdit, Script, ShellScript, Timing, without_last_semicolon,
};
use crate::modulefile::{Effect, Moment, Trace};

/// A third argument that is true leaves a variable alone if it is set.
pub(super) fn setenv(script: &mut Script, call: &Call) -> Answer {
    if call.is_true(2) && script.variable(&call.text(0)?).is_some() {
        return nothing();
    }
    set_variable(script, call)
}

/// The value `false` unsets the variable.
pub(super) fn pushenv(script: &mut Script, call: &Call) -> Answer {
    script.note_trace(Trace::Pushed(call.text(0)?));
    if call.value(1) == Value::Boolean(false) {
        return unsetenv(script, call);
    }
    set_variable(script, call)
}

fn set_variable(script: &mut Script, call: &Call) -> Answer {
    let name = call.text(0)?;
    let op = Op::Set(Vec::from(call.bytes(1)?).into());
    script.edit(Kind::Variable, &name, op, call.timing()?)?;
    nothing()
}

pub(super) fn unsetenv(script: &mut Script, call: &Call) -> Answer {
    script.edit(Kind::Variable, &call.text(0)?, Op::Unset, call.timing()?)?;
    nothing()
}

pub(super) fn prepend_path(script: &mut Script, call: &Call) -> Answer {
    edit_path(script, call, PathAction::Add(End::Front))
}

pub(super) fn append_path(script: &mut Script, call: &Call) -> Answer {
    edit_path(script, call, PathAction::Add(End::Back))
}

pub(super) fn remove_path(script: &mut Script, call: &Call) -> Answer {
    edit_path(script, call, PathAction::Remove)
}

fn edit_path(script: &mut Script, call: &Call, action: PathAction) -> Answer {
    let chosen = call.optional(2)?.or(call.option_bytes("delim")?);
    let separator = chosen.as_ref().map_or(&b":"[..], |text| text);
    let value = call.bytes(1)?;
    let edit = PathEdit {
        priority: priority(call)?,
        ..PathEdit::new(action, &value, separator)
    };
    script.edit_path(&call.text(0)?, edit, call.timing()?)?;
    nothing()
}

fn priority(call: &Call) -> Result<i32> {
    let Some(text) = call.option_text("priority")? else {
        return Ok(0);
    };
    match text.parse::<f64>() {
        Ok(number) => Ok(number as i32),
        Err(_) => Err(Error::BadPriority(text).into()),
    }
}

pub(super) fn have_dynamic_modulepath(script: &mut Script, _: &Call) -> Answer {
    script.note(Effect::DynamicModulepath);
    nothing()
}

pub(super) fn set_alias(script: &mut Script, call: &Call) -> Answer {
    let op = Op::Set(without_last_semicolon(&call.bytes(1)?).into());
    script.edit(Kind::Alias, &call.text(0)?, op, Timing::Usual)?;
    nothing()
}

pub(super) fn unset_alias(script: &mut Script, call: &Call) -> Answer {
    script.edit(Kind::Alias, &call.text(0)?, Op::Unset, Timing::Usual)?;
    nothing()
}

pub(super) fn set_function(script: &mut Script, call: &Call) -> Answer {
    let csh_body = call.optional(2)?.unwrap_or_default();
    script.set_function(&call.text(0)?, &call.bytes(1)?, &csh_body)?;
    nothing()
}

pub(super) fn unset_function(script: &mut Script, call: &Call) -> Answer {
    script.unset_function(&call.text(0)?)?;
    nothing()
}

pub(super) fn export_function(script: &mut Script, call: &Call) -> Answer {
    script.export_function(&call.text(0)?)?;
    nothing()
}

pub(super) fn complete(script: &mut Script, call: &Call) -> Answer {
    let shell = call.text(0)?;
    let name = call.text(1)?;
    let op = Op::Set(Vec::from(call.bytes(2)?).into());
    script.edit_completion(&shell, &name, op)?;
    nothing()
}

pub(super) fn uncomplete(script: &mut Script, call: &Call) -> Answer {
    script.edit_completion(&call.text(0)?, &call.text(1)?, Op::Unset)?;
    nothing()
}

pub(super) fn source_sh(script: &mut Script, call: &Call) -> Answer {
    script.source_for_module(&ShellScript {
        shell: &call.text(0)?,
        line: &call.bytes(1)?,
        path: None,
        prologue: "",
    })?;
    nothing()
}

pub(super) fn execute(script: &mut Script, call: &Call) -> Answer {
    let mut code = call.option_bytes("cmd")?.ok_or(Error::ExecuteUsage)?;
    let timing = call.timing()?;
    if timing == Timing::Usual {
        return Err(Error::ExecuteUsage.into());
    }
    if script.is_time(timing) {
        code.push(b'\n');
        script.shell_code(Moment::After, &code)?;
    }
    nothing()
}
