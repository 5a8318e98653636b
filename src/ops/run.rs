//! `run`: one command with some modules loaded, and no shell set up for it.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use super::context::Context;
use super::error::Error;
use crate::diagnostic::Result;
use crate::env::{Change, Kind};
use crate::machine::SYSTEM_PATH;
use crate::process::CommandLine;
use crate::shell::{Difference, Shell};

/// The command line that runs `command` as a shell would after taking in the `difference`.
pub fn command_line(
    cx: &Context,
    difference: Difference,
    command: &[OsString],
) -> Result<CommandLine> {
    let mut line = CommandLine {
        words: Vec::new(),
        env: cx.env().with(&difference.changes),
    };
    if let Some(script) = shell_script(difference, &command[0])? {
        line.push([find_bash()?]);
        line.push([
            OsStr::new("-c"),
            OsStr::from_bytes(&script),
            OsStr::new("rmod"),
        ]);
    }
    line.push(command);
    Ok(line)
}

/// A bash script that sets the modules up and then runs its arguments, if the modules need a
/// shell. Only a shell can run a module's own code, such as `source activate`, or have functions.
fn shell_script(mut difference: Difference, program: &OsStr) -> Result<Option<Vec<u8>>> {
    let is_function =
        |change: &Change| matches!(change.key.kind(), Kind::Function | Kind::FunctionExport);
    difference.changes.retain(is_function);
    let functions = &difference.changes;

    let runs_function = functions
        .iter()
        .any(|function| function.value.is_some() && program == function.key.name());
    let exports_function = functions
        .iter()
        .any(|function| function.key.kind() == Kind::FunctionExport);
    let has_code =
        !difference.before.as_bytes().is_empty() || !difference.after.as_bytes().is_empty();
    if !(runs_function || exports_function || has_code) {
        return Ok(None);
    }

    // The set-up is a function, so that a script which it sources does not take the command for
    // its own arguments.
    let mut script = b"__rmod_set_up() ".to_vec();
    script.extend(Shell::Bash.render(&difference)?.as_bytes());
    script.extend(b"__rmod_set_up\n");
    if !runs_function {
        script.extend(b"exec -- ");
    }
    script.extend(b"\"$@\"");
    Ok(Some(script))
}

fn find_bash() -> Result<PathBuf> {
    let found = which::which_in("bash", Some(SYSTEM_PATH), "/").or_else(|_| which::which("bash"));
    Ok(found.map_err(|_| Error::NoBash)?)
}
