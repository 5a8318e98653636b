//! The directory that stands in for an installation of Lmod, and the variables that point to it.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::config::installation::{self, LINK_NAMES};
use crate::config::{LMOD_VERSION, whole_file};
use crate::digest;
use crate::env::{Environment, Value};
use crate::ops::init::Identity;

/// The files of `init/`: each text with the names that it goes by.
///
/// None holds a path or depends on the release, so a directory that has been written stays right.
const INIT_FILES: [(&[&str], &str); 4] = [
    (&["job.bash"], include_str!("../../../shells/lmod/job.bash")),
    (
        &["bash", "zsh", "ksh", "sh", "profile"],
        include_str!("../../../shells/lmod/init.sh"),
    ),
    (
        &["tcsh", "csh"],
        include_str!("../../../shells/lmod/init.csh"),
    ),
    (
        &["env_modules_python.py"],
        include_str!("../../../shells/lmod/env_modules_python.py"),
    ),
];

/// What a shell needs so that other tools take the program at `rmod` for Lmod.
pub fn identity(env: &Environment, rmod: &Path) -> Identity {
    let value = |path: &Path| Value::from(path.as_os_str().as_bytes());
    let version = ("LMOD_VERSION", Value::from(LMOD_VERSION));
    let Some(home) = find_or_make(env, rmod) else {
        return Identity {
            exports: vec![("LMOD_CMD", value(rmod)), version],
            bash_env: None,
        };
    };
    Identity {
        exports: vec![
            ("LMOD_CMD", value(&home.join("libexec/lmod"))),
            version,
            ("LMOD_DIR", value(&home.join("libexec"))),
            ("LMOD_PKG", value(&home)),
            ("MODULESHOME", value(&home)),
        ],
        bash_env: Some(home.join("init/job.bash")),
    }
}

/// Each binary has a directory of its own, since clusters that share a home directory may keep
/// rmod in different places.
fn find_or_make(env: &Environment, rmod: &Path) -> Option<PathBuf> {
    if let Some(packaged) = installation::packaged("lmod") {
        return Some(packaged);
    }
    let name = digest::file_name("lmod", rmod.as_os_str().as_bytes());
    let install = |home: &Path| whole_file::make_directory(home, |new| lay_out(new, rmod));
    installation::shared_file(env, &name, install).ok()
}

/// Fills a directory with the files of `init/`, and with Lmod's programs as links to `rmod`.
pub fn lay_out(home: &Path, rmod: &Path) -> io::Result<()> {
    let init = home.join("init");
    fs::create_dir_all(&init)?;
    for (names, text) in INIT_FILES {
        for name in names {
            fs::write(init.join(name), text)?;
        }
    }
    let libexec = home.join("libexec");
    fs::create_dir_all(&libexec)?;
    for name in LINK_NAMES {
        std::os::unix::fs::symlink(rmod, libexec.join(name))?;
    }
    Ok(())
}
