//! Pulled images: for each URI a SIF file, and beside it a record of where it came from.

use std::fs;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::staging::Staging;
use super::{Converter, Image, Uri, Wishes};
use crate::config::{Settings, folders};
use crate::diagnostic::{Diagnostic, Result};
use crate::digest;
use crate::env::Environment;
use crate::machine;
use crate::process::CommandLine;

const FORMAT: u32 = 1;

pub struct Store {
    pub own: PathBuf,
    /// The site's, which is only read.
    pub shared: Option<PathBuf>,
}

/// Users keep these, so keys may be added but never changed.
#[derive(Serialize, Deserialize)]
pub struct Record {
    format: u32,
    pub uri: String,
    /// Of the SIF file. It holds while the file has this size and time of change.
    pub sha256: String,
    pub size: u64,
    modified: (i64, i64),
    pub pulled: String,
}

pub struct Stored {
    pub path: PathBuf,
    pub record: Record,
    pub is_shared: bool,
}

fn place(folder: &Path, uri: &Uri) -> PathBuf {
    folder.join(uri.file_name() + ".sif")
}

fn modified(file: &fs::Metadata) -> (i64, i64) {
    (file.mtime(), file.mtime_nsec())
}

/// An archive on this machine is converted again when it has changed. A registry is never asked.
fn is_current(image: &Path, uri: &Uri) -> bool {
    image.metadata().is_ok_and(|found| {
        uri.local_change()
            .is_none_or(|change| change <= modified(&found))
    })
}

/// Only a record that rmod wrote for this very file.
fn record_of(image: &Path) -> Option<Record> {
    let record: Record =
        serde_json::from_slice(&fs::read(image.with_extension("json")).ok()?).ok()?;
    (place(image.parent()?, &Uri::parse(record.uri.as_ref())?) == image).then_some(record)
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
        .collect();
    paths.sort();
    paths
}

impl Store {
    pub fn new(env: &Environment, settings: &Settings) -> Result<Self> {
        let default = || folders::data(env).map(|folder| folder.join("images"));
        let own = settings
            .image_store
            .as_ref()
            .map_or_else(default, std::path::absolute)
            .map_err(|error| {
                Diagnostic::fault(format!("there is no place for images: {error}"))
                    .hint("set RMOD_IMAGE_STORE".to_owned())
            })?;
        Ok(Store {
            shared: settings
                .shared_images
                .clone()
                .filter(|shared| *shared != own),
            own,
        })
    }

    /// Where a pull puts the image.
    pub fn own_place(&self, uri: &Uri) -> PathBuf {
        place(&self.own, uri)
    }

    pub fn find(&self, uri: &Uri) -> Option<PathBuf> {
        [&self.own]
            .into_iter()
            .chain(&self.shared)
            .map(|folder| place(folder, uri))
            .find(|image| is_current(image, uri))
    }

    /// What `pull` starts, but for the temporary name.
    pub fn plan(converter: &Converter, uri: &Uri, output: &Path) -> CommandLine {
        let mut line = converter.line("pull", Some(uri));
        // By default the runtime would keep a second copy, and the layers, in the user's home.
        if (Wishes {
            env: &line.env,
            options: &[],
        })
        .variable("CACHEDIR")
        .is_none()
        {
            line.push(["--disable-cache"]);
        }
        line.push([output.as_os_str(), uri.as_str().as_ref()]);
        line
    }

    /// Of any number of processes that ask at once, one pulls and the rest wait for it.
    pub fn pull(&self, uri: &Uri, converter: &Converter) -> Result<PathBuf> {
        let unwritable = |error: io::Error| {
            Diagnostic::io("write to the image store", &self.own, error)
                .hint("choose another place with RMOD_IMAGE_STORE, or make room with `rmod container prune`".to_owned())
        };
        let image = self.own_place(uri);
        let identity = || {
            image
                .metadata()
                .ok()
                .map(|found| (found.ino(), modified(&found)))
        };
        let before = identity();
        fs::create_dir_all(&self.own).map_err(unwritable)?;
        let waiting = || {
            converter
                .listener
                .note(&format!("waiting for another pull of {uri}"))
        };
        let staging = Staging::open(Staging::folder_for(&image), waiting).map_err(unwritable)?;
        if is_current(&image, uri) && (identity() != before || !converter.again) {
            return Ok(image);
        }
        converter
            .listener
            .note(&format!("pulling {uri} into {}", self.own.display()));
        let new = staging.work.join("image.sif");
        converter.run(&Store::plan(converter, uri, &new), &format!("pull {uri}"))?;
        Image::open(&new)?;
        let keep = || {
            fs::File::open(&new)?.sync_all()?;
            let (found, sha256) = (new.metadata()?, digest::of_file(&new)?);
            let (size, modified) = (found.len(), modified(&found));
            let record = Record {
                format: FORMAT,
                uri: uri.to_string(),
                sha256,
                size,
                modified,
                pulled: machine::now(),
            };
            // The record first, so that no image is ever without one.
            folders::write_whole(
                &image.with_extension("json"),
                &serde_json::to_vec_pretty(&record)?,
            )?;
            fs::rename(&new, &image)
        };
        keep().map_err(unwritable)?;
        Ok(image)
    }

    pub fn list(&self) -> Vec<Stored> {
        let folders = [(&self.own, false)]
            .into_iter()
            .chain(self.shared.iter().map(|folder| (folder, true)));
        let stored = |(folder, is_shared): (&PathBuf, bool)| {
            entries(folder).into_iter().filter_map(move |path| {
                Some(Stored {
                    record: record_of(&path)?,
                    path,
                    is_shared,
                })
            })
        };
        folders.flat_map(stored).collect()
    }

    /// What killed pulls have left.
    pub fn leftovers(&self) -> Vec<PathBuf> {
        entries(&self.own)
            .into_iter()
            .filter(|path| Staging::is_one(path) && !Staging::is_busy(path))
            .collect()
    }

    pub fn remove_leftover(folder: &Path) -> Result<()> {
        Staging::open(folder.to_owned(), || ())
            .map(drop)
            .map_err(|error| Diagnostic::io("remove", folder, error))
    }

    /// Any image file's SHA-256: from its record if it has one that still holds.
    pub fn digest(image: &Path) -> Result<String> {
        let holds = |record: &Record| {
            image.metadata().is_ok_and(|found| {
                (found.len(), modified(&found)) == (record.size, record.modified)
            })
        };
        let recorded = record_of(image)
            .filter(holds)
            .map(|record| Ok(record.sha256));
        recorded
            .unwrap_or_else(|| digest::of_file(image))
            .map_err(|error| Diagnostic::io("read", image, error))
    }
}

impl Stored {
    pub fn remove(&self) -> Result<()> {
        let files = [self.path.clone(), self.path.with_extension("json")];
        files.iter().try_for_each(|file| {
            fs::remove_file(file).map_err(|error| Diagnostic::io("remove", file, error))
        })
    }
}
