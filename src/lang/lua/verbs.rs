//! The functions of Lmod's manual that act on modules and on the user's shell, or ask about them.

use std::os::unix::ffi::OsStrExt;

use bstr::{BStr, BString, ByteSlice};
use mlua::Value as LuaValue;

use super::arguments::Call;
use super::{Answer, Failure, system};
use crate::config::LMOD_VERSION;
use crate::diagnostic::Diagnostic;
use crate::env::{End, Kind, Op};
use crate::lang::script::{PathEdit, Script, Timing, without_last_semicolon};
use crate::modulefile::{Bond, Directive, Mode, Moment};
use crate::name::canonical;

/// The globals that Rust answers, the commonest first. The rest are in `library.lua`.
#[rustfmt::skip]
pub const NAMES: &[&str] = &[
    "help", "whatis", "conflict", "depends_on", "prepend_path", "pathJoin", "setenv", "isloaded", "mode",
    "append_path", "remove_path", "pushenv", "unsetenv", "family", "extensions", "add_property", "remove_property",
    "load_module", "load_any", "try_load", "try_add", "always_load", "mgrload", "depends_on_any", "prereq",
    "prereq_any", "unload", "always_unload", "purge", "inherit", "requireFullName",
    "set_alias", "unset_alias", "set_shell_function", "unset_shell_function", "export_shell_function",
    "complete", "uncomplete", "execute", "source_sh",
    "LmodMessage", "LmodMsgRaw", "LmodWarning", "LmodError", "LmodSystemError", "LmodBreak",
    "isPending", "isAvail", "loaded_modules", "LmodVersion", "convertToCanonical", "parseVersion",
    "myModuleName", "myModuleVersion", "myModuleFullName", "myModuleUsrName", "myFileName", "myShellName", "myShellType",
    "capture", "subprocess", "isFile", "isDir", "realpath", "abspath", "path_regularize", "mkdir_recursive",
    "userInGroup", "userInGroups",
    "module_version", "module_alias", "module_virtual", "hide_version", "hide_modulefile", "hide", "forbid",
    "hideRegex", "forbidRegex",
];

pub fn call(script: &mut Script, call: &Call) -> Answer {
    if edit(script, call)? || relate(script, call)? || speak(script, call)? {
        return call.give(());
    }
    let id = &script.file.id;
    let shell = script.languages.invocation.shell;
    match call.name {
        "mode" => call.give(match script.ask_mode()? {
            Mode::Load => "load",
            Mode::Unload => "unload",
            Mode::Show => "show",
            Mode::Help => "help",
            Mode::Whatis => "whatis",
            Mode::Spider => "spider",
            Mode::CheckSyntax => "checkSyntax",
        }),
        "isloaded" => {
            call.give(script.is_loaded(&call.text(0)?) || is_pending(script, &call.text(0)?))
        }
        "isPending" => call.give(is_pending(script, &call.text(0)?)),
        "isAvail" => call.give(script.is_available(&call.text(0)?)),
        "depth" => call.give(script.host.loading().len()),
        "loaded_modules" => {
            let describe = |file: &crate::modulefile::ModuleFile| {
                let (full, path) = (file.id.full(), file.path.to_string_lossy());
                let names = [
                    ("sn", file.id.name()),
                    ("fullName", full),
                    ("name", full),
                    ("userName", full),
                    ("fn", &path),
                ];
                call.lua.create_table_from(
                    names
                        .into_iter()
                        .chain(file.id.version().map(|version| ("version", version))),
                )
            };
            call.give(
                script
                    .host
                    .all_loaded()
                    .iter()
                    .map(describe)
                    .collect::<mlua::Result<Vec<_>>>()?,
            )
        }
        "myModuleName" => call.give(id.name()),
        "myModuleFullName" => call.give(id.full()),
        "myModuleVersion" => id
            .version()
            .map_or_else(|| call.give(false), |version| call.give(version)),
        "myModuleUsrName" => call.give(
            script
                .host
                .asked()
                .map_or(id.full().to_owned(), |asked| asked.path().to_owned()),
        ),
        "myFileName" => call.give(BStr::new(script.file.path.as_os_str().as_bytes())),
        "myShellName" => call.give(shell.name()),
        "myShellType" => call.give(shell.family()),
        "LmodVersion" => call.give(LMOD_VERSION),
        "convertToCanonical" | "parseVersion" => call.give(canonical(&call.text(0)?)),
        _ => system::call(script, call),
    }
}

fn is_pending(script: &Script, name: &str) -> bool {
    script
        .host
        .loading()
        .iter()
        .any(|id| id.name() == name || id.full() == name)
}

/// Variables, aliases and functions. False if the call is not one of these.
fn edit(script: &mut Script, call: &Call) -> Result<bool, Failure> {
    let set = |index| {
        call.bytes(index)
            .map(|value| Op::Set(Vec::from(value).into()))
    };
    match call.name {
        "setenv" if call.is_true(2) && script.variable(&call.text(0)?).is_some() => {}
        "pushenv" if call.value(1) == LuaValue::Boolean(false) => {
            script.edit(Kind::Variable, &call.text(0)?, Op::Unset, call.timing()?)?
        }
        "setenv" | "pushenv" => {
            script.edit(Kind::Variable, &call.text(0)?, set(1)?, call.timing()?)?
        }
        "unsetenv" => script.edit(Kind::Variable, &call.text(0)?, Op::Unset, call.timing()?)?,
        "prepend_path" => edit_path(script, call, Some(End::Front))?,
        "append_path" => edit_path(script, call, Some(End::Back))?,
        "remove_path" => edit_path(script, call, None)?,
        "set_alias" => {
            let body = Op::Set(without_last_semicolon(&call.bytes(1)?).into());
            script.edit(Kind::Alias, &call.text(0)?, body, Timing::Usual)?;
        }
        "unset_alias" => script.edit(Kind::Alias, &call.text(0)?, Op::Unset, Timing::Usual)?,
        "set_shell_function" => {
            let csh = call.as_bytes(call.value(2))?.unwrap_or_default();
            script.define_function(&call.text(0)?, Some((&call.bytes(1)?, &csh)))?;
        }
        "unset_shell_function" => script.define_function(&call.text(0)?, None)?,
        "export_shell_function" => script.edit(
            Kind::FunctionExport,
            &call.text(0)?,
            Op::Set("".into()),
            Timing::Usual,
        )?,
        "complete" => {
            script.define_completion(&call.text(0)?, &call.text(1)?, Some(&call.bytes(2)?))?
        }
        "uncomplete" => script.define_completion(&call.text(0)?, &call.text(1)?, None)?,
        "source_sh" => _ = script.source(&call.text(0)?, &call.bytes(1)?, None)?,
        "execute" => {
            let (Some(code), timing @ Timing::Only { .. }) =
                (call.as_bytes(call.option("cmd"))?, call.timing()?)
            else {
                return Err(Diagnostic::fault("write execute{cmd=\"…\", modeA={\"load\"}}").into());
            };
            if script.is_time(timing)? {
                script.code(Moment::After, &[&code, &b"\n"[..]].concat())?;
            }
        }
        _ => return Ok(false),
    }
    Ok(true)
}

fn edit_path(script: &mut Script, call: &Call, end: Option<End>) -> Result<(), Failure> {
    let separator = call
        .as_bytes(call.value(2))?
        .or(call.as_bytes(call.option("delim"))?);
    let priority = match call.option_text("priority")? {
        Some(text) => text
            .parse::<f64>()
            .map_err(|_| Diagnostic::fault(format!("the priority `{text}` is not a number")))?,
        None => 0.0,
    };
    let (value, separator) = (
        call.bytes(1)?,
        separator.unwrap_or_else(|| BString::from(":")),
    );
    let edit = PathEdit {
        end,
        value: &value,
        separator: &separator,
        priority: priority as i32,
        duplicates: false,
    };
    Ok(script.edit_path(&call.text(0)?, edit, call.timing()?)?)
}

/// Other modules.
fn relate(script: &mut Script, call: &Call) -> Result<bool, Failure> {
    let mut each = |bond, optional| -> Result<(), Failure> {
        let timing = call.timing()?;
        let bond = if timing == Timing::Usual {
            bond
        } else {
            Bond::Lasting
        };
        if script.is_time(timing)? {
            script.require_each(&call.texts()?, bond, optional, call.line())?;
        }
        Ok(())
    };
    match call.name {
        "depends_on" => each(Bond::Depends, false)?,
        "load_module" => each(Bond::Load, false)?,
        "try_load" | "try_add" => each(Bond::Load, true)?,
        "always_load" => each(Bond::Always, false)?,
        "prereq" => each(Bond::Prereq, false)?,
        "depends_on_any" => script.require(&call.texts()?, Bond::Depends, false, call.line())?,
        "load_any" => script.require(&call.texts()?, Bond::Load, false, call.line())?,
        "prereq_any" => script.require(&call.texts()?, Bond::Prereq, false, call.line())?,
        "mgrload" => {
            let entry = call
                .value(1)
                .as_table()
                .map(|entry| entry.get::<String>("userName"))
                .transpose()?;
            script.require(
                &[entry.map_or_else(|| call.text(1), Ok)?],
                Bond::Load,
                !call.is_true(0),
                call.line(),
            )?;
        }
        "conflict" => script.conflict(&call.texts()?, call.line())?,
        "unload" | "always_unload" => script.unload(&call.texts()?)?,
        "purge" => script.host.perform(Directive::Purge {
            force: call.option("force") == LuaValue::Boolean(true),
        })?,
        "family" => script.host.perform(Directive::Family(call.text(0)?))?,
        "add_property" => script.add_property(&call.text(0)?, &call.text(1)?)?,
        "remove_property" => script.remove_property(&call.text(1)?)?,
        "requireFullName" => script.require_full_name()?,
        "inherit" => match script.host.shadowed(script.file) {
            Some(next) => script.languages.evaluate(&next, script.host)?,
            None => {
                return Err(Diagnostic::fault(format!(
                    "there is no {} to inherit in a later tree",
                    script.file.id
                ))
                .into());
            }
        },
        _ => return Ok(false),
    }
    Ok(true)
}

/// Descriptions, messages and ways to stop.
fn speak(script: &mut Script, call: &Call) -> Result<bool, Failure> {
    let text = || call.joined().map(|text| text.to_str_lossy().into_owned());
    let mode = script.host.mode();
    match call.name {
        "help" | "whatis" | "extensions" if mode.acts() => {}
        "help" => script
            .host
            .perform(Directive::Help(call.texts()?.join("\n") + "\n"))?,
        "whatis" => script.host.perform(Directive::Whatis(text()?))?,
        "extensions" => script.extensions(call.texts()?)?,
        "LmodMessage" => script.say(&[call.joined()?, b"\n".to_vec()].concat())?,
        "LmodMsgRaw" | "stderr" => script.say(&call.joined()?)?,
        "stdout" => script.code(Moment::Before, &call.joined()?)?,
        "LmodWarning" => script.warn(&text()?, call.line())?,
        // As in Lmod, a module cannot refuse to be unloaded, nor to be described.
        "LmodError" | "LmodSystemError" if mode != Mode::Load && mode != Mode::CheckSyntax => {
            script.warn(&text()?, call.line())?
        }
        "LmodError" | "LmodSystemError" => return Err(Diagnostic::refused(text()?.trim()).into()),
        "LmodBreak" if mode != Mode::Load => {}
        "LmodBreak" | "os.exit" => {
            let reason = Some(text()?)
                .filter(|reason| call.name == "LmodBreak" && !reason.trim().is_empty());
            let mut refusal = script.decline();
            refusal
                .message
                .extend(reason.iter().flat_map(|reason| [": ", reason.trim()]));
            return Err(refusal.into());
        }
        _ => return Ok(false),
    }
    Ok(true)
}
