//! `rmod init`, which reads no settings and no tree, so that nothing can keep a user from logging in.

use std::path::Path;

use super::console::Console;
use crate::config::folders::{self, own_path};
use crate::diagnostic::{Diagnostic, Result};
use crate::env::Environment;
use crate::shell::{Shell, init};

pub fn run(env: &Environment, shell: Shell, console: &Console) -> Result<bool> {
    let install = |path: &Path| match std::fs::read(path) {
        Ok(found) if found == init::TCSH_BODY.as_bytes() => Ok(()),
        _ => folders::write_whole(path, init::TCSH_BODY.as_bytes()),
    };
    let body = (shell == Shell::Tcsh).then(|| folders::shared_file(env, "module.tcsh", install).ok()).flatten();
    let code = init::code(shell, &own_path()?, body.as_deref());
    console.code(&code.ok_or_else(|| Diagnostic::fault("`init` is for bash, zsh, ksh, sh, fish and tcsh"))?)?;
    Ok(true)
}

pub fn completions(shell: Shell, console: &Console) -> Result<bool> {
    let code = init::completions(shell, &own_path()?);
    console.code(&code.ok_or_else(|| Diagnostic::fault("there is completion for bash, zsh and fish"))?).map(|()| true)
}
