//! The Lua functions that describe a module, speak to the user, or stop the file.

use bstr::ByteVec;

use super::arguments::Call;
use super::{Answer, nothing};
use crate::diagnostic::Result;
use crate::lang::error::Error;
use crate::lang::script::Script;
use crate::modulefile::{Directive, Host, Mode, Moment};

fn trimmed_message(call: &Call) -> Result<String> {
    Ok(call.message()?.into_string_lossy().trim().to_owned())
}

pub(super) fn help(script: &mut Script, call: &Call) -> Answer {
    if !script.host.mode().acts() {
        let text = call.texts()?.concat() + "\n";
        script.host.perform(Directive::Help(text))?;
    }
    nothing()
}

pub(super) fn whatis(script: &mut Script, call: &Call) -> Answer {
    if !script.host.mode().acts() {
        let line = call.message()?.into_string_lossy();
        script.host.perform(Directive::Whatis(line))?;
    }
    nothing()
}

pub(super) fn extensions(script: &mut Script, call: &Call) -> Answer {
    if !script.host.mode().acts() {
        script.extensions(&call.texts()?)?;
    }
    nothing()
}

pub(super) fn say(script: &mut Script, call: &Call) -> Answer {
    script.say(&call.message()?)?;
    nothing()
}

pub(super) fn say_line(script: &mut Script, call: &Call) -> Answer {
    let mut line = call.message()?;
    line.push(b'\n');
    script.say(&line)?;
    nothing()
}

/// What a file writes to stdout is code for the shell, as it is in Lmod.
pub(super) fn shell_code(script: &mut Script, call: &Call) -> Answer {
    script.shell_code(Moment::Before, &call.message()?)?;
    nothing()
}

pub(super) fn warn(script: &mut Script, call: &Call) -> Answer {
    script.warn(Error::Reported(trimmed_message(call)?), call.line())?;
    nothing()
}

/// As in Lmod, a module cannot refuse to be unloaded or to be described. It only warns then.
pub(super) fn refuse(script: &mut Script, call: &Call) -> Answer {
    match script.host.mode() {
        Mode::Load | Mode::CheckSyntax => Err(Error::Reported(trimmed_message(call)?).into()),
        _ => warn(script, call),
    }
}

pub(super) fn decline(script: &mut Script, call: &Call) -> Answer {
    if script.host.mode() != Mode::Load {
        return nothing();
    }
    let reason = trimmed_message(call)?;
    if reason.is_empty() {
        return Err(script.decline().into());
    }
    let module = script.file.id.to_string();
    Err(Error::DeclinesBecause { module, reason }.into())
}

pub(super) fn exit(script: &mut Script, _: &Call) -> Answer {
    Err(script.decline().into())
}
