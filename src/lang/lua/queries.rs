//! The Lua functions that tell a file about itself, the command and other modules, or work on text.

use std::os::unix::ffi::OsStrExt;

use bstr::BStr;
use mlua::Value;

use super::Answer;
use super::arguments::Call;
use crate::config::LMOD_VERSION;
use crate::diagnostic::Result;
use crate::lang::script::{Script, paths};
use crate::modulefile::inventory::{Status, When};
use crate::modulefile::{Effect, Host, Mode};
use crate::name::canonical;

pub(super) fn mode(script: &mut Script, call: &Call) -> Answer {
    call.give(match script.ask_mode() {
        Mode::Load => "load",
        Mode::Unload => "unload",
        Mode::Show => "show",
        Mode::Help => "help",
        Mode::Whatis => "whatis",
        Mode::Refresh => "refresh",
        Mode::Spider => "spider",
        Mode::CheckSyntax | Mode::Test => "checkSyntax",
    })
}

pub(super) fn is_loaded(script: &mut Script, call: &Call) -> Answer {
    call.give(counts_as_loaded(script, &call.text(0)?))
}

/// To Lmod, a module that is still being loaded counts.
pub(super) fn counts_as_loaded(script: &mut Script, name: &str) -> bool {
    script.loaded(name).is_some() || status_in_frame(script, name).is_some()
}

pub(super) fn is_pending(script: &mut Script, call: &Call) -> Answer {
    call.give(status_in_frame(script, &call.text(0)?) == Some(Status::Pending))
}

/// How far a module is loaded whose file or hook is running. In its unload hook it has gone.
fn status_in_frame(script: &Script, name: &str) -> Option<Status> {
    let id = script.host.loading_named(name)?;
    let Some(inventory) = script.host.inventory() else {
        return Some(Status::Pending);
    };
    let entries = inventory.entries(When::Now, Some(id.name()));
    entries.last().map(|entry| entry.status)
}

pub(super) fn is_available(script: &mut Script, call: &Call) -> Answer {
    call.give(script.available(&call.text(0)?).is_some())
}

pub(super) fn name(script: &mut Script, call: &Call) -> Answer {
    call.give(script.file.id.name())
}

pub(super) fn full_name(script: &mut Script, call: &Call) -> Answer {
    call.give(script.file.id.full())
}

pub(super) fn version(script: &mut Script, call: &Call) -> Answer {
    match script.file.id.version() {
        Some(version) => call.give(version),
        None => call.give(false),
    }
}

pub(super) fn asked_name(script: &mut Script, call: &Call) -> Answer {
    call.give(script.asked_name())
}

pub(super) fn file_name(script: &mut Script, call: &Call) -> Answer {
    script.note(Effect::OwnLocation);
    call.give(BStr::new(script.file.path.as_os_str().as_bytes()))
}

pub(super) fn shell_name(script: &mut Script, call: &Call) -> Answer {
    call.give(script.ask_shell().name())
}

pub(super) fn shell_type(script: &mut Script, call: &Call) -> Answer {
    call.give(script.ask_shell().family())
}

pub(super) fn lmod_version(_: &mut Script, call: &Call) -> Answer {
    call.give(LMOD_VERSION)
}

pub(super) fn canonical_version(_: &mut Script, call: &Call) -> Answer {
    call.give(canonical(&call.text(0)?))
}

/// Parts that are nil, false or blank are left out.
pub(super) fn path_join(script: &mut Script, call: &Call) -> Answer {
    let given = (0..call.count()).filter(|&index| call.is_true(index));
    let parts: Vec<_> = given
        .map(|index| call.bytes(index))
        .collect::<Result<_>>()?;
    let joined = paths::joined(parts.iter().map(|part| &part[..]));
    let path = paths::tidy_joined(&joined, script.home_for(&joined));
    call.give(BStr::new(&path))
}

pub(super) fn regularize_path(script: &mut Script, call: &Call) -> Answer {
    match call.optional(0)? {
        Some(path) => call.give(BStr::new(&paths::tidy(&path, script.home_for(&path)))),
        None => call.give(Value::Nil),
    }
}
