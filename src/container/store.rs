//! The store of pulled images: a SIF file for each URI and processor, and beside it a record of its
//! origin. Format 1 had no processor in its names, and its images are still used where they fit.

mod processor;

use std::fs;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::error::Error;
use super::staging::Staging;
use super::uri::{FileTime, Uri};
use crate::config::{Settings, directories, whole_file};
use crate::diagnostic::{Diagnostic, Result};
use crate::digest;
use crate::env::Environment;
use crate::machine;

use processor::Processor;

const FORMAT: u32 = 2;

/// The directories in which pulled images are looked for.
pub struct Store {
    /// The user's directory, to which pulls go.
    pub own: PathBuf,
    /// The site's directory, which is only read.
    pub shared: Option<PathBuf>,
    /// The processor whose images are found and added.
    processor: Processor,
}

/// An image in a store.
pub struct StoredImage {
    pub path: PathBuf,
    pub record: Record,
    /// Whether it is in the site's directory.
    pub is_shared: bool,
    /// The processor that it is for, if that is known.
    pub processor: Option<String>,
    /// Whether it is for another processor than this node's.
    pub is_foreign: bool,
}

/// The JSON file beside an image. Users keep these, so keys may be added but never changed.
#[derive(Serialize, Deserialize)]
pub struct Record {
    format: u32,
    pub uri: String,
    /// The digest of the SIF file. It holds while the file keeps its size and modification time.
    pub sha256: String,
    pub size: u64,
    modified: FileTime,
    /// The local time of the pull.
    pub pulled: String,
    /// The processor in the image's file name, which format 1 lacks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    processor: Option<Processor>,
}

impl Store {
    /// Finds the directories from the settings. They need not exist.
    pub fn new(env: &Environment, settings: &Settings) -> Result<Self> {
        let own = match &settings.image_store {
            Some(directory) => std::path::absolute(directory),
            None => directories::data(env).map(|data| data.join("images")),
        };
        let own = own.map_err(Error::NoStore)?;
        let shared = settings.shared_images.clone();
        Ok(Store {
            shared: shared.filter(|shared| *shared != own),
            own,
            processor: Processor::of_node(),
        })
    }

    /// The same directories, as a node with the named processor sees them.
    pub fn for_processor(self, name: &str) -> Self {
        let processor = Processor::named(name);
        Store { processor, ..self }
    }

    /// The path at which a pull puts the image.
    pub fn own_place(&self, uri: &Uri) -> PathBuf {
        self.place_in(&self.own, uri)
    }

    /// The image for a URI, from the user's directory or else the site's.
    pub fn find(&self, uri: &Uri) -> Option<PathBuf> {
        let mut paths = self.directories().map(|path| self.place_in(path, uri));
        paths.find(|image| is_current(image, uri))
    }

    /// Every image that has a record, the user's first.
    pub fn list(&self) -> Vec<StoredImage> {
        let mut images = Vec::new();
        for directory in self.directories() {
            for path in sorted_entries(directory) {
                let Some(record) = Record::of(&path) else {
                    continue;
                };
                let processor = record.processor.clone();
                let processor = processor.or_else(|| Processor::of_image(&path));
                images.push(StoredImage {
                    is_foreign: processor.as_ref().is_some_and(|its| *its != self.processor),
                    processor: processor.map(|processor| processor.to_string()),
                    path,
                    record,
                    is_shared: *directory != self.own,
                });
            }
        }
        images
    }

    /// The staging directories that killed pulls have left.
    pub fn leftovers(&self) -> Vec<PathBuf> {
        let mut paths = sorted_entries(&self.own);
        paths.retain(|path| Staging::is_abandoned(path));
        paths
    }

    /// Removes one of the [`leftovers`](Self::leftovers).
    pub fn remove_leftover(directory: &Path) -> Result<()> {
        let staging = Staging::open(directory.to_owned(), &|| ())
            .map_err(|error| Diagnostic::io("remove", directory, error))?;
        drop(staging);
        Ok(())
    }

    /// The SHA-256 of any image file. It is taken from the file's record if that still holds.
    pub fn digest(image: &Path) -> Result<String> {
        if let Some(record) = Record::of(image)
            && record.still_describes(image)
        {
            return Ok(record.sha256);
        }
        digest::of_file(image).map_err(|error| Diagnostic::io("read", image, error))
    }

    /// Moves a newly pulled file into the user's directory.
    pub(super) fn add(&self, uri: &Uri, pulled: &Path) -> io::Result<()> {
        fs::File::open(pulled)?.sync_all()?;
        let found = pulled.metadata()?;
        let image = self.own_place(uri);
        let has_plain_name = image == image_path(&self.own, uri, None);
        let record = Record {
            format: FORMAT,
            processor: (!has_plain_name).then(|| self.processor.clone()),
            uri: uri.to_string(),
            sha256: digest::of_file(pulled)?,
            size: found.len(),
            modified: modified(&found),
            pulled: machine::now(),
        };
        // The record goes first, so that no image is ever without one.
        whole_file::write(&record_path(&image), &serde_json::to_vec_pretty(&record)?)?;
        fs::rename(pulled, image)
    }

    /// An image of format 1 keeps its name, even when it is pulled again.
    fn place_in(&self, directory: &Path, uri: &Uri) -> PathBuf {
        let named = image_path(directory, uri, Some(&self.processor));
        let plain = image_path(directory, uri, None);
        let fits =
            |path| Processor::of_image(path).unwrap_or_else(Processor::of_node) == self.processor;
        if !named.exists() && plain.exists() && fits(&plain) {
            return plain;
        }
        named
    }

    fn directories(&self) -> impl Iterator<Item = &PathBuf> {
        std::iter::once(&self.own).chain(&self.shared)
    }
}

impl StoredImage {
    /// Removes the image and its record.
    pub fn remove(&self) -> Result<()> {
        for file in [&self.path, &record_path(&self.path)] {
            fs::remove_file(file).map_err(|error| Diagnostic::io("remove", file, error))?;
        }
        Ok(())
    }
}

impl Record {
    /// Reads the record beside a file, if rmod wrote it for that very file.
    fn of(image: &Path) -> Option<Self> {
        let json = fs::read(record_path(image)).ok()?;
        let record: Record = serde_json::from_slice(&json).ok()?;
        let uri = Uri::parse(record.uri.as_ref())?;
        let expected = image_path(image.parent()?, &uri, record.processor.as_ref());
        (expected == image).then_some(record)
    }

    fn still_describes(&self, image: &Path) -> bool {
        let found = image.metadata();
        found.is_ok_and(|found| found.len() == self.size && modified(&found) == self.modified)
    }
}

/// Whether a stored image exists and is no older than its archive. A registry is never asked.
pub fn is_current(image: &Path, uri: &Uri) -> bool {
    let Ok(found) = image.metadata() else {
        return false;
    };
    let archive_changed = uri.archive_changed();
    archive_changed.is_none_or(|changed| changed <= modified(&found))
}

/// When a file was last written.
pub fn modified(file: &fs::Metadata) -> FileTime {
    (file.mtime(), file.mtime_nsec())
}

fn image_path(directory: &Path, uri: &Uri, processor: Option<&Processor>) -> PathBuf {
    let name = uri.file_name();
    directory.join(match processor {
        Some(processor) => format!("{name}.{processor}.sif"),
        None => format!("{name}.sif"),
    })
}

fn record_path(image: &Path) -> PathBuf {
    image.with_extension("json")
}

fn sorted_entries(directory: &Path) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(directory) else {
        return Vec::new();
    };
    let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}
