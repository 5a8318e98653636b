//! `rmod init`, which reads no settings and no tree, so that nothing can keep a user from logging in.

use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use super::console::Console;
use super::lmod;
use crate::config::LMOD_VERSION;
use crate::config::folders::{self, own_path};
use crate::diagnostic::{Diagnostic, Result};
use crate::env::{Environment, Value};
use crate::shell::{Shell, init};

pub fn run(env: &Environment, shell: Shell, console: &Console) -> Result<bool> {
    let install = |path: &Path| match std::fs::read(path) {
        Ok(found) if found == init::TCSH_BODY.as_bytes() => Ok(()),
        _ => folders::write_whole(path, init::TCSH_BODY.as_bytes()),
    };
    let tcsh_body = (shell == Shell::Tcsh)
        .then(|| folders::shared_file(env, "module.tcsh", install).ok())
        .flatten();
    let rmod = own_path()?;
    let home = lmod::home(env, &rmod);
    let value = |path: &Path| Value::from(path.as_os_str().as_bytes());
    let command = home
        .as_ref()
        .map_or_else(|| rmod.clone(), |home| home.join("libexec/lmod"));
    let mut exports = vec![
        ("LMOD_CMD", value(&command)),
        ("LMOD_VERSION", LMOD_VERSION.into()),
    ];
    if let Some(home) = &home {
        exports.extend([
            ("LMOD_DIR", value(&home.join("libexec"))),
            ("LMOD_PKG", value(home)),
            ("MODULESHOME", value(home)),
        ]);
    }
    // bash expands the value of BASH_ENV as if it stood in double quotes.
    let is_inert = |path: &Path| {
        !path
            .as_os_str()
            .as_bytes()
            .iter()
            .any(|byte| b"$`\\".contains(byte))
    };
    let bash_env = home
        .map(|home| home.join("init/job.bash"))
        .filter(|path| is_inert(path));
    let code = init::code(
        shell,
        &rmod,
        tcsh_body.as_deref(),
        bash_env.as_deref(),
        &exports,
    );
    console
        .code(&code.ok_or_else(|| {
            Diagnostic::fault("`init` is for bash, zsh, ksh, sh, fish and tcsh")
        })?)?;
    Ok(true)
}

pub fn completions(shell: Shell, console: &Console) -> Result<bool> {
    let code = init::completions(shell, &own_path()?);
    console
        .code(&code.ok_or_else(|| Diagnostic::fault("there is completion for bash, zsh and fish"))?)
        .map(|()| true)
}
