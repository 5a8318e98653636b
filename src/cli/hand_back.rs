//! Hands a command that only prints text back to the `module` function, which then runs it.

use std::os::unix::ffi::OsStrExt;

use super::call::{Call, HANDED_BACK, LMOD_LISTING, MODULES_LISTING};
use super::caller::{Caller, Function, LAST_ERROR};
use crate::compat::lmod::command_line::Query;
use crate::compat::lmod::programs::SPIDER_COMMAND;
use crate::compat::redirects_output;
use crate::config::installation::own_path;
use crate::diagnostic::Result;
use crate::env::Environment;
use crate::shell::ShellCode;

/// The code that runs a command which does not change the shell, if the caller has to run it.
/// The command then has the terminal or the pipe as its own stdout.
pub fn code(call: &Call, env: &Environment) -> Result<Option<ShellCode>> {
    let asks_shell = call.lmod.as_ref().and_then(|line| line.query) == Some(Query::LastError);
    let function = match call.caller {
        Caller::Function(function) => function,
        Caller::Lmod(Some(shell)) if asks_shell && shell.has_local_variables() => Function {
            shell,
            is_interactive: false,
        },
        _ => return Ok(None),
    };
    let shell = function.shell;
    let rmod = own_path()?;
    let mut words = vec![rmod.as_os_str().as_bytes()];

    if let Some(line) = &call.modules {
        words.extend([MODULES_LISTING, shell.name(), function.flags()].map(str::as_bytes));
        words.extend(line.words.iter().map(|word| word.as_bytes()));
        return Ok(Some(shell.command(words)));
    }
    let Some(line) = &call.lmod else {
        words.push(HANDED_BACK.as_bytes());
        // Like the older tools, `module` prints a script's listings on stderr.
        let is_listing = call.words.first().is_none_or(|word| word != SPIDER_COMMAND);
        if is_listing && !redirects_output(env)?.unwrap_or(function.is_interactive) {
            words.push(b"--no-redirect");
        }
        words.extend(call.words.iter().map(|word| word.as_bytes()));
        return Ok(Some(shell.command(words)));
    };
    words.extend([LMOD_LISTING, shell.name(), function.flags()].map(str::as_bytes));
    if asks_shell {
        words.extend(["last-error", "--"].map(str::as_bytes));
        return Ok(Some(shell.command_with_local(&words, LAST_ERROR)));
    }
    words.extend(line.words.iter().map(|word| word.as_bytes()));
    let mut code = shell.unset_local(LAST_ERROR);
    code.append(shell.command(words).as_bytes());
    Ok(Some(code))
}
