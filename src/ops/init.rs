//! `init` and `completions`: the code that sets a shell up.
//!
//! They read no tree, and no wrong setting stops them, so that nothing can keep a user from
//! logging in.

use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use super::error::Error;
use crate::config::{installation, whole_file};
use crate::diagnostic::{Cause, Result};
use crate::env::Environment;
use crate::shell::init::{self, Identity};
use crate::shell::{Shell, ShellCode};

/// The code that defines `module` and `ml`. `rmod` is the path that they will call.
pub fn init(
    env: &Environment,
    shell: Shell,
    rmod: &Path,
    mut identity: Identity,
) -> Result<ShellCode> {
    let tcsh_body = match shell {
        Shell::Tcsh => installation::shared_file(env, "module.tcsh", install_tcsh_body).ok(),
        _ => None,
    };
    identity.bash_env.take_if(|path| !is_literal_to_bash(path));
    let code = init::code(shell, rmod, tcsh_body.as_deref(), &identity);
    Ok(code.ok_or(Error::NoInitForShell)?)
}

/// The code for tab completion alone.
pub fn completions(shell: Shell, rmod: &Path) -> Result<ShellCode> {
    Ok(init::completions(shell, rmod).ok_or(Error::NoCompletionForShell)?)
}

/// The code that has a shell name the modules with a command that it has not found.
pub fn not_found_handler(shell: Shell, rmod: &Path) -> Result<ShellCode> {
    Ok(init::not_found_handler(shell, rmod).ok_or(NoHandlerForShell)?)
}

/// The other shells run nothing when a command is missing.
#[derive(Debug, thiserror::Error)]
#[error("--command-not-found is for bash, zsh and fish")]
struct NoHandlerForShell;

impl Cause for NoHandlerForShell {}

/// tcsh has no functions, so its `module` is an alias that sources this file.
fn install_tcsh_body(path: &Path) -> io::Result<()> {
    let body = init::TCSH_BODY.as_bytes();
    if std::fs::read(path).is_ok_and(|found| found == body) {
        return Ok(());
    }
    whole_file::write(path, body)
}

/// bash expands the value of BASH_ENV as if it stood in double quotes.
fn is_literal_to_bash(path: &Path) -> bool {
    let bytes = path.as_os_str().as_bytes();
    !bytes.iter().any(|byte| b"$`\\".contains(byte))
}
