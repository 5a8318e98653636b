//! A Python virtual environment that lies on the host and adds to an image's own packages.
//!
//! The image's Python makes it, by running `make_venv.py`.

use std::ffi::OsString;
use std::fs;
use std::io::ErrorKind;
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};
use std::process::Stdio;

use crate::container::error::Error;
use crate::container::{Image, Runtime, store};
use crate::diagnostic::{Diagnostic, Result};
use crate::digest;
use crate::process::CommandLine;

const SETUP_SCRIPT: &str = include_str!("make_venv.py");

/// The file that every virtual environment has.
const CONFIGURATION: &str = "pyvenv.cfg";

/// The subdirectory with the script's lock, and a file for each image that the environment fits.
const RECORDS: &str = ".rmod";

/// A directory that holds a virtual environment, or is free to get one.
pub struct Venv(PathBuf);

impl Venv {
    /// Checks the directory, which need not exist.
    pub fn at(given: &Path) -> Result<Self> {
        let unusable = |error| Diagnostic::io("keep a virtual environment in", given, error);
        let directory = physical(&std::path::absolute(given).map_err(unusable)?);
        if directory.as_os_str().as_bytes().contains(&b':') {
            return Err(Error::ColonInVenv(directory).into());
        }
        let is_empty = match fs::read_dir(&directory) {
            Ok(mut entries) => entries.next().is_none(),
            Err(error) if error.kind() == ErrorKind::NotFound => true,
            Err(error) => return Err(unusable(error)),
        };
        let venv = Venv(directory);
        if !is_empty && venv.is_new() && !venv.0.join(RECORDS).exists() {
            return Err(Error::NotAVenv(given.to_owned()).into());
        }
        Ok(venv)
    }

    /// The physical path, which is the same inside the container.
    pub fn directory(&self) -> &Path {
        &self.0
    }

    /// Whether it has yet to be made.
    pub fn is_new(&self) -> bool {
        !self.0.join(CONFIGURATION).exists()
    }

    pub(super) fn is_known_to_fit(&self, image: &Image) -> bool {
        !self.is_new() && self.record_for(image).exists()
    }

    /// The command that makes or checks the environment, inside a container.
    pub(super) fn setup_command(&self) -> Vec<OsString> {
        let words = ["python3", "-c", SETUP_SCRIPT].map(OsString::from);
        [&words[..], &[self.0.clone().into()]].concat()
    }

    /// Runs `line`, which launches the [`setup_command`](Self::setup_command) in `image`.
    pub(super) fn set_up(
        &self,
        image: &Image,
        line: &CommandLine,
        runtime: &Runtime,
    ) -> Result<()> {
        let unwritable = |error| Diagnostic::io("make the virtual environment", &self.0, error);
        if self.is_new() {
            fs::create_dir_all(self.0.join(RECORDS)).map_err(unwritable)?;
        }
        let mut command = line.command(&runtime.process_env);
        let output = command.stdin(Stdio::null()).output();
        let output = output.map_err(|error| Diagnostic::io("run", &runtime.path, error))?;
        if !output.status.success() {
            let failure = Error::VenvUnusable {
                directory: self.0.clone(),
                stderr: String::from_utf8_lossy(&output.stderr).into(),
            };
            return Err(failure.into());
        }
        // Another user's environment cannot take the record, and so is checked at each launch.
        let _ = fs::create_dir(self.0.join(RECORDS));
        let _ = fs::write(self.record_for(image), "");
        Ok(())
    }

    /// An image that is built or pulled again gets a new record.
    fn record_for(&self, image: &Image) -> PathBuf {
        let modified = image.path.metadata().map(|found| store::modified(&found));
        let identity = format!("{:?} {} {:?}", image.path, image.size, modified.ok());
        let name = digest::file_name("image", identity.as_bytes());
        self.0.join(RECORDS).join(name)
    }
}

/// Resolves each `..` in an absolute path, and the links in as much of it as exists.
fn physical(path: &Path) -> PathBuf {
    let mut real = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir {
            real.pop();
        } else {
            real.push(part);
            real = real.canonicalize().unwrap_or(real);
        }
    }
    real
}
