//! One tree's index as a file.
//!
//! The file has a header, a table of the directories, and then the details that the table points
//! to. It is only a cache: whatever is wrong with one, it is passed over and made again.

use std::fs;
use std::io::{self, Read};
use std::os::unix::fs::{FileExt, MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use libdeflater::crc32;
use rustix::fs::OFlags;
use serde::{Deserialize, Serialize};

use super::record::{Blob, Directory};
use super::stamp::digest;
use crate::config::{Settings, whole_file};

/// Opens the file. An index with another opening is passed over.
const FORMAT: [u8; 12] = *b"rmod index 8";

/// The ending of an index's file.
pub(super) const EXTENSION: &str = "index";

/// Says which index is meant.
#[derive(Clone)]
pub(super) struct Label {
    pub file_name: String,
    /// A digest of everything outside the tree that bears on what all of its files say.
    conditions: u64,
}

impl Label {
    /// The label of the tree at `root`, under these settings.
    pub fn new(root: &Path, settings: &Settings) -> Self {
        let files = settings
            .site_code
            .files()
            .chain(settings.site_code.tcl_files());
        let site_code: Vec<_> = files.map(|file| fs::read(file).ok()).collect();
        let name = digest(&(root, settings.dialect.name));
        Label {
            file_name: format!("{name:016x}.{EXTENSION}"),
            conditions: digest(&(
                root,
                env!("CARGO_PKG_VERSION"),
                site_code,
                &settings.dialect.layout,
            )),
        }
    }
}

/// The start of the file. Its numbers are byte arrays, which gives it a fixed size.
#[derive(Serialize, Deserialize)]
struct Header {
    format: [u8; 12],
    conditions: [u8; 8],
    table_size: [u8; 4],
    table_checksum: [u8; 4],
}

const HEADER_SIZE: usize = size_of::<Header>();

/// The start of the table, which the directories' records follow.
#[derive(Serialize, Deserialize)]
struct Preface<'a> {
    details_size: u64,
    #[serde(borrow)]
    watched: Vec<Watched<'a>>,
}

/// What is needed to take one directory's stamp. The fields are those of its [`Directory`].
#[derive(Serialize, Deserialize)]
pub(super) struct Watched<'a> {
    pub path: &'a str,
    pub links: &'a str,
}

/// The table of a stored index. The paths are decoded first, so that other threads can check
/// those while the records are decoded.
#[derive(Default)]
pub(super) struct Table {
    pub watched: Vec<Watched<'static>>,
    records: &'static [u8],
}

impl Table {
    /// The records, in the order of `watched`.
    pub fn decode(&self) -> Vec<Directory<'static>> {
        postcard::from_bytes(self.records).unwrap_or_default()
    }
}

/// A stored index, which is held open so that details can be read from it.
pub(super) struct Stored {
    pub path: PathBuf,
    file: fs::File,
    details_start: u64,
    details_size: u64,
}

/// A file that has the right name for an index.
struct Candidate {
    path: PathBuf,
    file: fs::File,
    metadata: fs::Metadata,
}

impl Candidate {
    fn open(directory: Option<&Path>, label: &Label) -> Option<Self> {
        let path = directory?.join(&label.file_name);
        // Opening a FIFO would wait for ever otherwise.
        let nonblocking = OFlags::NONBLOCK.bits() as i32;
        let mut options = fs::File::options();
        let file = options
            .read(true)
            .custom_flags(nonblocking)
            .open(&path)
            .ok()?;
        let metadata = file.metadata().ok()?;
        metadata.is_file().then_some(Candidate {
            path,
            file,
            metadata,
        })
    }

    /// Returns `None` unless the file is sound, and was made under the label's conditions.
    fn read(mut self, label: &Label) -> Option<(Stored, Table)> {
        let mut bytes = [0; HEADER_SIZE];
        self.file.read_exact(&mut bytes).ok()?;
        let header: Header = postcard::from_bytes(&bytes).ok()?;
        if header.format != FORMAT || u64::from_le_bytes(header.conditions) != label.conditions {
            return None;
        }
        let table_size = u64::from(u32::from_le_bytes(header.table_size));
        let details_start = HEADER_SIZE as u64 + table_size;
        let details_size = self.metadata.len().checked_sub(details_start)?;

        let mut table = Vec::with_capacity(table_size as usize);
        (&self.file).take(table_size).read_to_end(&mut table).ok()?;
        if crc32(&table) != u32::from_le_bytes(header.table_checksum) {
            return None;
        }
        // The records borrow their names from these bytes until the process ends.
        let (preface, records) = postcard::take_from_bytes::<Preface>(table.leak()).ok()?;
        if preface.details_size != details_size {
            return None;
        }
        let stored = Stored {
            path: self.path,
            file: self.file,
            details_start,
            details_size,
        };
        let watched = preface.watched;
        Some((stored, Table { watched, records }))
    }
}

impl Stored {
    /// Opens the site's index or the user's: the newer of those that are sound.
    pub fn open(label: &Label, settings: &Settings) -> Option<(Self, Table)> {
        let trusted_owners = [0, rustix::process::geteuid().as_raw()];
        let is_trusted = |own: &Candidate| trusted_owners.contains(&own.metadata.uid());
        let shared = Candidate::open(settings.shared_index.as_deref(), label);
        let own = Candidate::open(settings.cache_dir.as_deref(), label).filter(is_trusted);

        let mut candidates: Vec<_> = shared.into_iter().chain(own).collect();
        candidates.sort_by_key(|candidate| candidate.metadata.modified().ok());
        let mut newest_first = candidates.into_iter().rev();
        newest_first.find_map(|candidate| candidate.read(label))
    }

    /// Opens the first sound index in some of the site's directories.
    pub fn open_in(label: &Label, directories: &[PathBuf]) -> Option<(Self, Table)> {
        let open = |directory: &PathBuf| Candidate::open(Some(directory), label)?.read(label);
        directories.iter().find_map(open)
    }

    /// Whether any file has been evaluated for this index.
    pub fn has_details(&self) -> bool {
        self.details_size > 0
    }
}

impl Blob {
    /// The encoded details, or `None` if they are damaged.
    pub fn bytes(&self, stored: Option<&Stored>) -> Option<Vec<u8>> {
        match *self {
            Blob::Fresh(ref bytes) => Some(bytes.clone()),
            Blob::Stored {
                offset,
                length,
                checksum,
            } => {
                let stored = stored?;
                if offset.checked_add(length.into())? > stored.details_size {
                    return None;
                }
                let mut bytes = vec![0; length as usize];
                let start = stored.details_start + offset;
                stored.file.read_exact_at(&mut bytes, start).ok()?;
                (crc32(&bytes) == checksum).then_some(bytes)
            }
        }
    }
}

/// Replaces the index in `destination` at one stroke, so that neither another writer nor a kill
/// can leave a part of one. Details that are not fresh are copied from `old`.
pub(super) fn write(
    destination: &Path,
    label: &Label,
    mut directories: Vec<Directory>,
    old: Option<&Stored>,
    mode: u32,
) -> io::Result<()> {
    let details = gather_details(&mut directories, old);
    let mut preface = Preface {
        details_size: details.len() as u64,
        watched: Vec::new(),
    };
    for Directory { path, links, .. } in &directories {
        preface.watched.push(Watched { path, links });
    }
    let table = postcard::to_allocvec(&(preface, &directories)).map_err(io::Error::other)?;
    let header = encode_header(label, &table)?;
    let path = destination.join(&label.file_name);
    whole_file::write_parts(&path, &[&header, &table, &details], mode)
}

/// Joins the details of all files, and points each file's record at its own.
fn gather_details(directories: &mut [Directory], old: Option<&Stored>) -> Vec<u8> {
    let mut details = Vec::new();
    for directory in directories {
        for file in &mut directory.files {
            let Some(mut bytes) = file.details.take().and_then(|blob| blob.bytes(old)) else {
                continue;
            };
            file.details = Some(Blob::Stored {
                offset: details.len() as u64,
                length: bytes.len() as u32,
                checksum: crc32(&bytes),
            });
            details.append(&mut bytes);
        }
    }
    details
}

fn encode_header(label: &Label, table: &[u8]) -> io::Result<Vec<u8>> {
    let table_size = u32::try_from(table.len()).map_err(io::Error::other)?;
    let header = Header {
        format: FORMAT,
        conditions: label.conditions.to_le_bytes(),
        table_size: table_size.to_le_bytes(),
        table_checksum: crc32(table).to_le_bytes(),
    };
    postcard::to_allocvec(&header).map_err(io::Error::other)
}

#[cfg(test)]
mod tests;
