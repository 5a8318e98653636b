//! What `cosmic` asks of rmod: to read Lmod's settings, and to change them.

use std::ffi::OsString;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::Path;

use bstr::BStr;
use mlua::debug::Debug as Frame;
use mlua::{IntoLua, Lua, Value};

use super::arguments::Call;
use super::{Answer, Failure, nothing};
use crate::config::{Fallback, OlderValue, Origin};
use crate::diagnostic::{Diagnostic, Place};
use crate::lang::error::Error;
use crate::lang::script::Script;
use crate::modulefile::{Directive, Host};

/// A setting's value, or false if it has none. A name that is not Lmod's stands for a variable.
pub(super) fn value(script: &mut Script, call: &Call) -> Answer {
    let name = call.text(0)?;
    // The result depends on the variable, whether or not that is set now.
    let variable = script.variable(&name);
    let languages = script.languages;
    let Some(default) = languages.settings.older_default(&name) else {
        return call.give(variable.as_deref().map(BStr::new));
    };
    let assigned = languages.assigned.borrow();
    let made = assigned.get(&name).or(languages.settings.older.get(&name));
    let worked_out = || {
        let mut sources = languages.settings.sources.iter();
        sources.find_map(|tool| tool.worked_out(&name, &languages.settings.older))
    };
    let value = made.map(|made| made.value.clone()).or_else(worked_out);
    let value = value.unwrap_or(default.value());
    call.give(as_lua(call.lua, value, default)?)
}

/// Whether Lmod has a setting of this name, and its default.
pub(super) fn default(script: &mut Script, call: &Call) -> Answer {
    match script.languages.settings.older_default(&call.text(0)?) {
        Some(default) => call.give((true, as_lua(call.lua, default.value(), default)?)),
        None => call.give(false),
    }
}

/// Makes one of Lmod's settings. They are fixed once the site's files have run, so a later change
/// gets a warning.
pub(super) fn assign(script: &mut Script, call: &Call) -> Answer {
    let name = call.text(0)?;
    let value = from_lua(call)?;
    let Place { file, line } = place_of(call);
    let origin = Origin::Code {
        file: file.clone(),
        line,
    };
    let languages = script.languages;
    let in_force = languages.settings.older.get(&name).map(|made| &made.value);
    let is_late = !languages.lua.is_starting_site_code() && in_force != Some(&value);
    languages.assigned.borrow_mut().set(&name, value, origin);
    if is_late {
        let warning = Diagnostic::from(Error::SettingAssignedLate { name }).at(&file, line);
        script.host.perform(Directive::Warn(warning))?;
    }
    nothing()
}

/// The innermost line of any file that has led to the call. It may be in a package or a hook.
fn place_of(call: &Call) -> Place {
    let in_a_file = |frame: &Frame| {
        let chunk_name = frame.source().source?;
        let file = Path::new(chunk_name.strip_prefix('@')?);
        Some(Place::new(file, frame.current_line()? as u32))
    };
    let frames = (1..).map_while(|level| call.lua.inspect_stack(level, in_a_file));
    let innermost = frames.flatten().next();
    innermost.unwrap_or_else(|| Place::new(call.file, None))
}

/// The default says which type Lmod gives the value.
fn as_lua(lua: &Lua, value: OlderValue, default: Fallback) -> mlua::Result<Value> {
    match (value, default) {
        (value, Fallback::Yes | Fallback::No) => {
            let word = if value.means_yes() { "yes" } else { "no" };
            word.into_lua(lua)
        }
        (value, Fallback::Number(usual)) => {
            let number: i64 = value.to_string().parse().unwrap_or(usual);
            number.into_lua(lua)
        }
        (OlderValue::Text(text), _) => lua.create_string(text.as_bytes()).map(Value::String),
        (OlderValue::List(items), _) => items.into_lua(lua),
        (OlderValue::Unset, _) => Ok(Value::Boolean(false)),
    }
}

fn from_lua(call: &Call) -> Result<OlderValue, Failure> {
    Ok(match call.value(1) {
        Value::Nil | Value::Boolean(false) => OlderValue::Unset,
        Value::Table(list) => {
            let items = list.sequence_values::<String>();
            OlderValue::List(items.collect::<mlua::Result<_>>()?)
        }
        _ => OlderValue::Text(OsString::from_vec(call.bytes(1)?.into())),
    })
}
