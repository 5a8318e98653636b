//! An image on disk: its format, and whether it is whole. No runtime is started to find out.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use super::error::Error;
use super::metadata::{Metadata, SANDBOX_METADATA};
use super::sif::Header;
use crate::diagnostic::{Diagnostic, Result};

/// A directory is taken for a sandbox if it holds one of these.
const SIGNS_OF_A_SANDBOX: [&str; 3] = [SANDBOX_METADATA, "bin", "usr"];

/// The way in which an image is stored.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Sif,
    Squashfs,
    /// A directory that holds the container's files.
    Sandbox,
    /// Any other file, such as a definition file. The runtime judges it.
    Unknown,
}

/// An image that exists and is not truncated.
#[derive(Clone)]
pub struct Image {
    /// The absolute path.
    pub path: PathBuf,
    pub format: Format,
    /// The size of the file in bytes, or 0 for a sandbox.
    pub size: u64,
}

impl Image {
    /// Checks the image at a path. An error names the path as it was given.
    pub fn open(given: &Path) -> Result<Self> {
        let unreadable = |error| Diagnostic::io("read the image", given, error);
        let path = std::path::absolute(given).map_err(unreadable)?;
        let found = fs::metadata(given).map_err(unreadable)?;
        if !found.is_file() {
            let mut signs = SIGNS_OF_A_SANDBOX.iter();
            if !signs.any(|name| path.join(name).exists()) {
                return Err(Error::NotAnImage(given.to_owned()).into());
            }
            return Ok(Image {
                path,
                format: Format::Sandbox,
                size: 0,
            });
        }

        let size = found.len();
        let file = File::open(&path).map_err(unreadable)?;
        let header = Header::read(&file, size);
        let format = if header.squashfs_start().is_some() {
            check_whole(given, size, header.squashfs_size())?;
            Format::Squashfs
        } else if header.is_sif() {
            check_whole(given, size, header.sif_size())?;
            if header.is_oci_sif(&file) {
                return Err(Error::OciSif(given.to_owned()).into());
            }
            Format::Sif
        } else {
            Format::Unknown
        };
        Ok(Image { path, format, size })
    }

    /// The metadata, if it can be read without a runtime.
    ///
    /// An image from before Singularity 3.6 has it only inside its file system, where
    /// [`Runtime::read_metadata`](super::Runtime::read_metadata) can reach it.
    pub fn metadata(&self) -> Option<Metadata> {
        match self.format {
            Format::Sif => Metadata::of_sif(&self.path),
            Format::Sandbox => Some(Metadata::of_sandbox(&self.path)),
            Format::Squashfs | Format::Unknown => None,
        }
    }
}

/// Compares a file's size with the one that its header gives, if it gives one.
fn check_whole(path: &Path, size: u64, expected: Option<u64>) -> Result<(), Error> {
    let path = path.to_owned();
    match expected {
        Some(expected) if size >= expected => Ok(()),
        Some(expected) => Err(Error::Truncated {
            path,
            size,
            expected,
        }),
        None => Err(Error::TruncatedHeader { path, size }),
    }
}
