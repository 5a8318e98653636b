//! A kernel's directory, as Jupyter reads it: `kernel.json`, and beside it a lock of the modules.
//!
//! The lock is named for its content, and is written first. So the one rename that puts
//! `kernel.json` in place switches from a whole old kernel to a whole new one.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::error::Error;
use crate::config::whole_file;
use crate::diagnostic::{Diagnostic, Result};
use crate::digest;
use crate::env::Environment;

const FILE: &str = "kernel.json";

/// The content of `kernel.json`.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Spec {
    pub argv: Vec<String>,
    pub display_name: String,
    pub language: String,
    pub env: BTreeMap<String, String>,
    pub metadata: Metadata,
}

/// Jupyter leaves this key to other tools.
#[derive(Default, Serialize, Deserialize)]
pub struct Metadata {
    /// Only rmod's kernels have it.
    pub rmod: Option<Origin>,
}

/// What rmod made a kernel from.
#[derive(Serialize, Deserialize)]
pub struct Origin {
    pub modules: Vec<String>,
    /// The name of the lock, in the kernel's directory.
    pub lock: String,
}

impl Spec {
    /// Reads the kernel in a directory, if there is one.
    pub fn read(directory: &Path) -> Result<Option<Self>> {
        let file = directory.join(FILE);
        let text = match fs::read_to_string(&file) {
            Ok(text) => text,
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            Err(error) => return Err(Diagnostic::io("read", &file, error)),
        };
        serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|error| {
            let why = error.to_string();
            let line = u32::try_from(error.line()).ok();
            Diagnostic::from(Error::Damaged { why }).at(&file, line)
        })
    }

    /// The text of `kernel.json`.
    pub fn text(&self) -> String {
        let json = serde_json::to_string_pretty(self).expect("every key of a kernel is a string");
        json + "\n"
    }

    /// Writes the kernel and its lock. If that fails, the directory is left as it was.
    pub fn write(&self, directory: &Path, lock_text: &str) -> Result<()> {
        let old = Spec::read(directory).ok().flatten();
        let lock = directory.join(lock_name(lock_text));
        let had_lock = lock.exists();
        let written =
            save(&lock, lock_text).and_then(|()| save(&directory.join(FILE), &self.text()));
        if written.is_err() {
            if !had_lock {
                let _ = fs::remove_file(&lock);
            }
            // This removes only an empty directory.
            let _ = fs::remove_dir(directory);
            return written;
        }
        let old_origin = old.and_then(|old| old.metadata.rmod);
        if let Some(origin) = old_origin
            && let Some(name) = Path::new(&origin.lock).file_name()
            && directory.join(name) != lock
        {
            // A lock that stays behind does no harm.
            let _ = fs::remove_file(directory.join(name));
        }
        Ok(())
    }
}

fn save(path: &Path, text: &str) -> Result<()> {
    whole_file::save(path, text.as_bytes()).map_err(|error| Diagnostic::io("write", path, error))
}

/// The name of the file for a lock with this text.
pub fn lock_name(text: &str) -> String {
    digest::file_name("modules", text.as_bytes()) + ".lock"
}

/// Whether the directory holds a kernel, even one that cannot be read.
fn exists(directory: &Path) -> bool {
    directory.join(FILE).exists()
}

/// The directory in which Jupyter looks for the user's kernels.
pub fn kernels_directory(env: &Environment) -> Result<PathBuf> {
    let named = env.get("JUPYTER_DATA_DIR");
    let named = named.and_then(|value| std::path::absolute(value.as_path()).ok());
    let data = named
        .or_else(|| Some(env.path("XDG_DATA_HOME")?.join("jupyter")))
        .or_else(|| Some(env.path("HOME")?.join(".local/share/jupyter")));
    Ok(data.ok_or(Error::NoDirectory)?.join("kernels"))
}

/// The directory of each kernel, by its name. Jupyter reads the names in lower case.
pub fn directories(kernels: &Path) -> Result<BTreeMap<String, PathBuf>> {
    let listing = match fs::read_dir(kernels) {
        Ok(listing) => listing,
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(BTreeMap::new()),
        Err(error) => return Err(Diagnostic::io("list", kernels, error)),
    };
    let mut found = BTreeMap::new();
    for entry in listing.flatten().filter(|entry| exists(&entry.path())) {
        let name = entry.file_name().to_string_lossy().to_lowercase();
        found.insert(name, entry.path());
    }
    Ok(found)
}
