//! The Tcl files by which Environment Modules unloads a YAML or Lua module.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use crate::compat::modules::state::STAND_IN_LABEL;
use crate::compat::modules::tcl_words::TclCommand;
use crate::compat::steps::steps_of;
use crate::config::{installation, whole_file};
use crate::diagnostic::{Diagnostic, Result};
use crate::digest;
use crate::env::{Environment, Op, Value};
use crate::state::{Loaded, State};

const HEADER: &str = "#%Module\n# rmod wrote this, so that a YAML or Lua module can be unloaded.\n";

/// Whether the module's own file is not in Tcl.
pub fn is_needed(module: &Loaded) -> bool {
    module.declared || module.file.extension().is_some_and(|end| end == "lua")
}

/// The list of the loaded modules' files with stand-ins among them, if any is needed.
pub fn files(env: &Environment, state: &State) -> Result<Option<Value>> {
    if !state.active.iter().any(|module| is_needed(module)) {
        return Ok(None);
    }
    let mut files = Vec::new();
    for module in &state.active {
        let file = if is_needed(module) {
            write(env, &text(state, module))?
        } else {
            module.file.clone()
        };
        files.push(file.as_os_str().as_bytes().to_vec());
    }
    Ok(Some(files.join(&b':').into()))
}

/// The tool runs each line backwards. It finds the module's requirements in its own records.
fn text(state: &State, module: &Loaded) -> Vec<u8> {
    let mut text = HEADER.as_bytes().to_vec();
    for (key, op) in steps_of(state, module) {
        let is_undone = matches!(op, Op::Set(_) | Op::Add { .. });
        let Some(mut command) = TclCommand::for_edit(key, op).filter(|_| is_undone) else {
            continue;
        };
        // Unlike `setenv`, `pushenv` brings the earlier value back, as rmod would.
        if command.name == "setenv" {
            command.name = "pushenv";
        }
        text.extend(command.text());
        text.push(b'\n');
    }
    text
}

/// The file's name follows from its text.
fn write(env: &Environment, text: &[u8]) -> Result<PathBuf> {
    let name = digest::file_name(STAND_IN_LABEL, text);
    let install = |path: &Path| {
        if path.is_file() {
            return Ok(());
        }
        whole_file::write(path, text)
    };
    installation::shared_file(env, &name, install)
        .map_err(|error| Diagnostic::io("write", Path::new(&name), error))
}
