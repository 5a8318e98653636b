//! The example site, compiled in from `modulefiles/` and written out on first use.

use std::fs;
use std::path::{Path, PathBuf};

use crate::config::folders;
use crate::diagnostic::{Diagnostic, Result};
use crate::env::Environment;

include!(concat!(env!("OUT_DIR"), "/example_site.rs"));

pub fn write(site: &Path) -> std::io::Result<()> {
    FILES
        .iter()
        .try_for_each(|(name, text)| folders::write_whole(&site.join(name), text.as_bytes()))
}

/// The stamp is written last, so an interrupted first use is made good by the next. An upgrade writes over
/// the same paths and deletes nothing, since queued jobs hold them.
pub fn install(env: &Environment) -> Result<PathBuf> {
    let keep = |site: &Path| {
        let stamp = site.with_extension("stamp");
        if site.is_dir() && fs::read(&stamp).is_ok_and(|found| found == STAMP.as_bytes()) {
            return Ok(());
        }
        write(site)?;
        folders::write_whole(&stamp, STAMP.as_bytes())
    };
    folders::shared_file(env, "modulefiles", keep).map_err(|error| {
        Diagnostic::fault(format!("cannot write the example site: {error}"))
            .hint("set MODULEPATH".to_owned())
    })
}
