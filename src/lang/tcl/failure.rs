//! Turns the way in which a Tcl file ended into a typed cause. Only this file reads Tcl's own messages.

use super::commands::COMMANDS;
use crate::diagnostic::{Diagnostic, Result, nearest};
use crate::lang::error::{Error, UnsetVariable};
use crate::lang::script::Script;
use crate::modulefile::{Host, Mode};

/// What `break` outside a loop means in the present mode.
pub fn after_break(script: &Script) -> Result<()> {
    match script.host.mode() {
        Mode::Load => Err(script.decline()),
        Mode::Unload => Err(Error::BreakAtUnload.into()),
        _ => Ok(()),
    }
}

/// The cause behind an error message from Tcl.
pub fn explain(script: &Script, message: &str) -> Diagnostic {
    if let Some(name) = unknown_command(message) {
        let known = COMMANDS.iter().map(|command| command.name);
        let cause = Error::NoSuchCommand {
            name: name.to_owned(),
            nearest: nearest(name, known),
        };
        return cause.into();
    }
    if message.starts_with("can't find package") {
        return Error::NoSuchPackage(message.to_owned()).into();
    }
    let failure = Diagnostic::from(Error::Script(message.to_owned()));
    match script.last_unset_variable() {
        Some(name) if missing_element(message) == Some(name) => {
            failure.also(UnsetVariable { name: name.into() })
        }
        _ => failure,
    }
}

fn unknown_command(message: &str) -> Option<&str> {
    message
        .strip_prefix("invalid command name \"")?
        .strip_suffix('"')
}

/// The `X` of `can't read "env(X)": no such variable`. `upvar` can give the array any name.
fn missing_element(message: &str) -> Option<&str> {
    let (variable, _) = message
        .strip_prefix("can't read \"")?
        .split_once(")\": no such ")?;
    let (_array, element) = variable.split_once('(')?;
    Some(element)
}
