//! `rmod init`, which reads no settings and no tree, so that nothing can keep a user from logging in.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::console::Console;
use crate::config::folders::{self, own_path};
use crate::diagnostic::{Diagnostic, Result};
use crate::digest;
use crate::env::Environment;
use crate::shell::{Shell, init};

pub fn run(env: &Environment, shell: Shell, console: &Console) -> Result<bool> {
    let keep = |name: &str, content: &[u8]| {
        let install = |path: &Path| match std::fs::read(path) {
            Ok(found) if found == content => Ok(()),
            _ => folders::write_whole(path, content),
        };
        folders::shared_file(env, name, install).ok()
    };
    let rmod = own_path()?;
    let tcsh_body = (shell == Shell::Tcsh).then(|| keep("module.tcsh", init::TCSH_BODY.as_bytes())).flatten();
    // A file for each binary, since clusters that share a home may have rmod in different places.
    let name = format!("{}.bash", digest::file_name("module", rmod.as_os_str().as_bytes()));
    // bash expands the value of BASH_ENV as if it stood in double quotes.
    let is_inert = |path: &PathBuf| !path.as_os_str().as_bytes().iter().any(|byte| b"$`\\".contains(byte));
    let bash_env = keep(&name, init::for_bash_env(&rmod).as_bytes()).filter(is_inert);
    let code = init::code(shell, &rmod, tcsh_body.as_deref(), bash_env.as_deref());
    console.code(&code.ok_or_else(|| Diagnostic::fault("`init` is for bash, zsh, ksh, sh, fish and tcsh"))?)?;
    Ok(true)
}

pub fn completions(shell: Shell, console: &Console) -> Result<bool> {
    let code = init::completions(shell, &own_path()?);
    console.code(&code.ok_or_else(|| Diagnostic::fault("there is completion for bash, zsh and fish"))?).map(|()| true)
}
