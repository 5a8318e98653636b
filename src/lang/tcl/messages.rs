//! The Tcl commands that describe a module, speak to the user, or stop the file.

use bstr::ByteSlice;

use super::{Answer, Call, nothing};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::Result;
use crate::lang::error::Error;
use crate::lang::script::Script;
use crate::modulefile::{Directive, Host, Mode, Moment};

/// All the arguments, as one text.
fn text(call: &Call) -> String {
    bstr::join(" ", call.arguments).to_str_lossy().into_owned()
}

pub(super) fn whatis(script: &mut Script, call: &Call) -> Answer {
    let line = text(call).trim_end().to_owned();
    script.host.perform(Directive::Whatis(line))?;
    nothing()
}

pub(super) fn help(script: &mut Script, call: &Call) -> Answer {
    script.host.perform(Directive::Help(text(call) + "\n"))?;
    nothing()
}

pub(super) fn extensions(script: &mut Script, call: &Call) -> Answer {
    script.extensions(&[text(call)])?;
    nothing()
}

pub(super) fn provide(script: &mut Script, call: &Call) -> Answer {
    script.provide(&[text(call)])?;
    nothing()
}

/// What is put on stdout is code for the shell. The helper names the channel `help` in `ModulesHelp`.
pub(super) fn puts(script: &mut Script, channel: &[u8], text: &[u8]) -> Answer {
    match channel {
        b"help" => {
            let help = text.to_str_lossy().into_owned();
            script.host.perform(Directive::Help(help))?;
        }
        b"stdout" => script.shell_code(Moment::After, text)?,
        b"prestdout" => script.shell_code(Moment::Before, text)?,
        b"log" if !script.dialect().tcl_like_lmod => log(script, text)?,
        _ => script.say(text)?,
    }
    nothing()
}

/// Gives the text to the site's logger. An empty setting means that there is none.
fn log(script: &mut Script, text: &[u8]) -> Result<()> {
    let logger = &script.dialect().logger;
    let logger = logger.as_deref().unwrap_or("logger -t modules");
    if logger.is_empty() || !script.ask_mode().acts() || !script.may_log() {
        return Ok(());
    }
    if script.run_shell(logger.as_bytes(), text)?.status != 0 {
        script.warn(Error::LoggerFailed(logger.to_owned()), None)?;
    }
    Ok(())
}

pub(super) fn report(script: &mut Script, call: &Call) -> Answer {
    script.say((text(call) + "\n").as_bytes())?;
    nothing()
}

pub(super) fn report_warning(script: &mut Script, call: &Call) -> Answer {
    script.warn(Error::Reported(text(call).trim().to_owned()), call.line)?;
    nothing()
}

/// Environment Modules goes on with the file. Lmod stops it, though only a load can be refused.
pub(super) fn report_error(script: &mut Script, call: &Call) -> Answer {
    if !script.dialect().tcl_like_lmod {
        let error = Diagnostic::from(Error::Reported(text(call).trim().to_owned()));
        let error = error.at(&script.file.path, call.line);
        script.host.report_error(error)?;
        return nothing();
    }
    if script.host.mode() == Mode::Load {
        return Err(Error::Reported(text(call)).into());
    }
    report_warning(script, call)
}

pub(super) fn exit(script: &mut Script, _: &Call) -> Answer {
    Err(script.decline())
}

pub(super) fn no_effect(script: &mut Script, call: &Call) -> Answer {
    script.warn(Error::NoEffect(call.name.to_owned()), call.line)?;
    nothing()
}
