//! The directory that stands in for an installation of Environment Modules, and the variables that
//! point to it.

pub mod files;
pub mod first_shell;
mod patterns;

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::settings::files::etc_of_former_tool;
use crate::compat::lmod::home::{self as lmod_home, StartUp};
use crate::config::{Dialect, Settings, installation, whole_file};
use crate::digest;
use crate::env::{Environment, Value};
use crate::shell::init::Identity;
use files::{BIN, NAME, PROGRAM};

/// Each binary has a directory of its own, as it has for Lmod.
pub fn find_or_make(env: &Environment, rmod: &Path) -> Option<PathBuf> {
    if let Some(packaged) = installation::packaged(NAME) {
        return Some(packaged);
    }
    let sources = lmod_home::sources() + &files::sources();
    let identity = [rmod.as_os_str().as_bytes(), sources.as_bytes()].join(&0);
    let name = format!("{}/{NAME}", digest::file_name(NAME, &identity));
    let install = |home: &Path| {
        let fill = |new: &Path| files::lay_out(new, rmod, Some(home));
        whole_file::make_directory(home, fill)
    };
    installation::shared_file(env, &name, install).ok()
}

/// Adds what a shell needs so that other tools take rmod for Environment Modules.
pub fn add_identity(
    identity: &mut Identity,
    env: &Environment,
    settings: &Settings,
    home: &Path,
    start_up: StartUp,
) {
    let exports = &mut identity.exports;
    exports.retain(|(name, _)| *name != "MODULESHOME");
    exports.push(("MODULESHOME", Value::of_path(home)));
    exports.push(("MODULES_CMD", Value::of_path(&home.join(PROGRAM))));
    // MODULESHOME is about to lose the way to the site's files.
    if let (None, Some(etc)) = (&settings.modules_etc, etc_of_former_tool(env)) {
        exports.push(("RMOD_MODULES_ETC", Value::of_path(&etc)));
    }
    if start_up == StartUp::ModulesFile {
        exports.push(("RMOD_DIALECT", Dialect::MODULES.name.into()));
    }
    // ReFrame runs `modulecmd` by its name. A user's own `rmod init` leaves PATH alone, unless
    // that name would lead to another installation.
    let program = home.join(PROGRAM);
    let replaces_another = env
        .path("MODULES_CMD")
        .is_some_and(|former| former != program);
    if start_up != StartUp::User || replaces_another {
        exports.extend(path_with(env, &home.join(BIN)).map(|path| ("PATH", path)));
    }
}

/// PATH with a directory in front, unless it has that directory already.
fn path_with(env: &Environment, directory: &Path) -> Option<Value> {
    let present = env.get("PATH").filter(|path| !path.is_empty())?;
    let is_there = std::env::split_paths(present.as_path()).any(|entry| entry == directory);
    (!is_there).then(|| Value::from([directory.as_os_str().as_bytes(), present].join(&b':')))
}
