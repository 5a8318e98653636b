//! The example site, which is compiled in from `modulefiles/` and written out on first use.

use std::fs;
use std::fs::Permissions;
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use super::error::Error;
use crate::config::{installation, whole_file};
use crate::diagnostic::Result;
use crate::env::Environment;

// `build.rs` defines FILES, which has each file's name and text, and STAMP, a digest of them all.
include!(concat!(env!("OUT_DIR"), "/example_site.rs"));

/// Writes every file of the example site under a directory.
pub fn write(site: &Path) -> io::Result<()> {
    for (name, text) in FILES {
        let path = site.join(name);
        whole_file::write(&path, text.as_bytes())?;
        if text.starts_with("#!") {
            fs::set_permissions(&path, Permissions::from_mode(0o755))?;
        }
    }
    Ok(())
}

/// Returns the root of the example site, after writing it out if need be.
pub fn install(env: &Environment) -> Result<PathBuf> {
    let site = installation::shared_file(env, "modulefiles", update);
    Ok(site.map_err(Error::ExampleSite)?)
}

/// An upgrade writes over the same paths and deletes nothing, because queued jobs hold the paths.
fn update(site: &Path) -> io::Result<()> {
    let stamp = site.with_extension("stamp");
    if site.is_dir() && fs::read(&stamp).is_ok_and(|found| found == STAMP.as_bytes()) {
        return Ok(());
    }
    write(site)?;
    // The stamp is written last, so that the next use makes good an interrupted one.
    whole_file::write(&stamp, STAMP.as_bytes())
}
