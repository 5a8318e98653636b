//! The directory that stands in for an installation of Lmod, and the variables that point to it.

mod files;
mod profile;

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use crate::config::{LMOD_VERSION, Settings, installation, whole_file};
use crate::digest;
use crate::env::{Environment, Value};
use crate::shell::Shell;
use crate::shell::init::{BashFunctions, Identity};
pub use files::{NAME, Owner, lay_out, lay_out_for, sources};
use profile::Profile;
pub use profile::expand_pattern;

/// The files of a module tool's `init/` that bash can read.
const FILES_FOR_BASH: [&str; 6] = ["bash", "sh", "profile", "profile.sh", "ksh", "job.bash"];

/// The programs by which an installation of Lmod, Environment Modules or rmod is known.
const TOOL_PROGRAMS: [&str; 2] = ["libexec/lmod", "libexec/modulecmd.tcl"];

/// The kind of start-up file that asks for a shell to be set up.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum StartUp {
    /// A file of the user's own.
    User,
    /// One of rmod's login files. It acts as `init/profile` only at a site that is set up for that.
    Login,
    /// `init/bash` and its like.
    File,
    /// `init/profile` and its like, which also set MODULEPATH.
    Profile,
    /// Any start-up file of Environment Modules'. It chooses the `modules` dialect.
    ModulesFile,
}

/// What a shell needs so that other tools take the program at `rmod` for Lmod. It is `None` if the
/// site wants this user to have no `module`.
pub fn identity(
    env: &Environment,
    settings: &Settings,
    rmod: &Path,
    shell: Shell,
    start_up: StartUp,
) -> Option<Identity> {
    if start_up == StartUp::Profile && profile::excludes_user(env, settings) {
        return None;
    }
    let mut identity = Identity {
        exports: vec![("LMOD_VERSION", Value::from(LMOD_VERSION))],
        old_bash_env: tools_bash_env(env),
        ..Identity::default()
    };
    // How Lmod has stored its state depends on its release, which a takeover has to know.
    if let Some(version) = env.text("LMOD_VERSION")
        && version != LMOD_VERSION
    {
        let kept = ("__RMOD_LMOD_VERSION", Value::from(version));
        identity.exports.push(kept);
    }
    if settings.older.is_off("LMOD_EXPORT_MODULE") {
        identity.bash_functions = BashFunctions::Local;
    }
    let Some(home) = find_or_make(env, rmod) else {
        identity.exports.push(("LMOD_CMD", Value::of_path(rmod)));
        return Some(identity);
    };

    identity.bash_env = Some(home.join("init/job.bash"));
    identity.exports.extend([
        ("LMOD_CMD", Value::of_path(&home.join("libexec/lmod"))),
        ("LMOD_DIR", Value::of_path(&home.join("libexec"))),
        ("LMOD_PKG", Value::of_path(&home)),
        ("MODULESHOME", Value::of_path(&home)),
    ]);
    // A site's own files are sought under the LMOD_ROOT that it has set, so that one stays.
    let root = home.parent().unwrap_or(&home);
    identity.defaults.push(("LMOD_ROOT", Value::of_path(root)));

    let is_lmods_file = matches!(start_up, StartUp::File | StartUp::Profile);
    if is_lmods_file {
        let no_settarg = ("LMOD_SETTARG_FULL_SUPPORT", "no".into());
        identity.defaults.push(no_settarg);
    }
    // zsh looks for its own functions on FPATH, and would distrust a directory of another user's.
    let supports_ksh = settings.older.switch("LMOD_KSH_SUPPORT");
    if shell != Shell::Zsh
        && supports_ksh.unwrap_or(is_lmods_file || start_up == StartUp::ModulesFile)
    {
        identity.exports.push(("FPATH", function_path(env, &home)));
    }
    let profile = Profile::new(env, settings, root);
    if start_up == StartUp::Profile || (start_up == StartUp::Login && profile.is_used_by_site()) {
        identity.exports.extend(profile.variables());
    }
    Some(identity)
}

/// Each binary has a directory of its own, since clusters that share a home directory may keep
/// rmod in different places. A release that changes the files gets a new one too. The old one
/// stays, for the jobs that point into it.
fn find_or_make(env: &Environment, rmod: &Path) -> Option<PathBuf> {
    if let Some(packaged) = installation::packaged(NAME) {
        return Some(packaged);
    }
    let identity = [rmod.as_os_str().as_bytes(), sources().as_bytes()].join(&0);
    let name = format!("{}/{NAME}", digest::file_name(NAME, &identity));
    let install = |home: &Path| {
        let fill = |new: &Path| lay_out(new, rmod, Some(home));
        whole_file::make_directory(home, fill)
    };
    installation::shared_file(env, &name, install).ok()
}

/// The value of BASH_ENV, if it names a module tool's start-up file or a link to one.
fn tools_bash_env(env: &Environment) -> Option<PathBuf> {
    let file = env.path("BASH_ENV")?;
    let is_tools = match file.canonicalize() {
        Ok(real) => home_of(&real).is_some_and(holds_a_tool),
        // The tool has been removed since the variable was set.
        Err(_) => home_of(file).is_some_and(|home| !home.exists()),
    };
    is_tools.then(|| file.to_owned())
}

/// The directory above `init/`, if the path is spelt as that of a start-up file for bash.
fn home_of(file: &Path) -> Option<&Path> {
    let directory = file.parent()?;
    let has_the_name = FILES_FOR_BASH.iter().any(|name| file.ends_with(name));
    let is_in_init = directory.ends_with("init");
    directory.parent().filter(|_| has_the_name && is_in_init)
}

fn holds_a_tool(home: &Path) -> bool {
    let has = |program: &&str| home.join(program).symlink_metadata().is_ok();
    TOOL_PROGRAMS.iter().any(has)
}

/// FPATH, on which a ksh script finds `module`, with rmod's functions in place of any other tool's.
fn function_path(env: &Environment, home: &Path) -> Value {
    let present = env.get("FPATH").map_or(&[][..], |path| path);
    let mut entries: Vec<&[u8]> = present.split_str(":").collect();
    entries.retain(|entry| !entry.is_empty() && !entry.ends_with(b"/init/ksh_funcs"));
    let own = home.join("init/ksh_funcs");
    entries.push(own.as_os_str().as_bytes());
    Value::from(bstr::join(":", entries))
}
