//! The index of one tree as a file: a header, the folders, and then the details that they point to.
//!
//! It is only a cache. Whatever is wrong with one, it is passed over and made again.

use std::fs;
use std::io::{self, Read};
use std::os::unix::fs::{FileExt, MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use zlib_rs::crc32::crc32;

use super::record::{Blob, Folders, digest};
use crate::config::{Settings, folders};

const MAGIC: &[u8; 12] = b"rmod index 2";
/// The magic, the digest of the conditions, and the length and checksum of the folders.
const HEADER_SIZE: usize = 12 + 8 + 4 + 4;
pub const EXTENSION: &str = "index";

/// Which index is meant.
pub struct Label {
    pub file_name: String,
    /// Of everything but the tree that bears on what its files say.
    conditions: u64,
}

impl Label {
    pub fn new(root: &Path, settings: &Settings) -> Self {
        let site_code = settings
            .package_path
            .iter()
            .map(|folder| fs::read(folder.join("SitePackage.lua")).ok());
        let conditions = digest(&(
            root,
            env!("CARGO_PKG_VERSION"),
            site_code.collect::<Vec<_>>(),
        ));
        Label {
            file_name: format!(
                "{:016x}.{EXTENSION}",
                digest(&(root, settings.dialect.name))
            ),
            conditions,
        }
    }
}

/// The folders' paths come first, so that they can be checked while the rest is decoded.
#[derive(Default)]
pub struct Listing {
    pub paths: Vec<&'static str>,
    folders: &'static [u8],
}

impl Listing {
    /// In the order of the paths.
    pub fn folders(&self) -> Folders<'static> {
        postcard::from_bytes(self.folders).unwrap_or_default()
    }
}

pub struct Stored {
    pub path: PathBuf,
    file: fs::File,
    details_at: u64,
    details_size: u64,
}

impl Stored {
    /// The newer of the user's and the site's that is sound.
    pub fn open(label: &Label, settings: &Settings) -> Option<(Self, Listing)> {
        let user = rustix::process::geteuid().as_raw();
        let open = |(folder, is_sites): (&Option<PathBuf>, bool)| {
            let path = folder.as_ref()?.join(&label.file_name);
            let file = fs::File::options()
                .read(true)
                .custom_flags(rustix::fs::OFlags::NONBLOCK.bits() as i32)
                .open(&path)
                .ok()?;
            let found = file.metadata().ok().filter(|found| {
                found.is_file() && (is_sites || [0, user].contains(&found.uid()))
            })?;
            Some((found, path, file))
        };
        let mut candidates: Vec<_> = [(&settings.shared_index, true), (&settings.cache_dir, false)]
            .into_iter()
            .filter_map(open)
            .collect();
        candidates.sort_by_key(|(found, ..)| (found.mtime(), found.mtime_nsec()));
        candidates
            .into_iter()
            .rev()
            .find_map(|(found, path, file)| Self::read(path, file, found.len(), label))
    }

    fn read(
        path: PathBuf,
        mut file: fs::File,
        size: u64,
        label: &Label,
    ) -> Option<(Self, Listing)> {
        let mut header = [0; HEADER_SIZE];
        file.read_exact(&mut header).ok()?;
        let numbers = header
            .strip_prefix(MAGIC)?
            .strip_prefix(&label.conditions.to_le_bytes())?;
        let [length, checksum] =
            [0, 4].map(|at| u32::from_le_bytes(std::array::from_fn(|byte| numbers[at + byte])));
        let details_at = HEADER_SIZE as u64 + u64::from(length);
        let mut bytes = Vec::with_capacity(Some(length as usize).filter(|_| details_at <= size)?);
        file.by_ref()
            .take(length.into())
            .read_to_end(&mut bytes)
            .ok()
            .filter(|_| crc32(0, &bytes) == checksum)?;
        // The names are used where they lie, until the process ends.
        let ((details_size, paths), folders) =
            postcard::take_from_bytes::<(u64, _)>(bytes.leak()).ok()?;
        (size - details_at == details_size).then_some((
            Stored {
                path,
                file,
                details_at,
                details_size,
            },
            Listing { paths, folders },
        ))
    }

    /// `None` if it is damaged.
    pub fn bytes(stored: Option<&Stored>, blob: &Blob) -> Option<Vec<u8>> {
        match blob {
            Blob::Fresh(bytes) => Some(bytes.clone()),
            &Blob::Stored {
                offset,
                length,
                checksum,
            } => {
                let end = offset
                    .checked_add(length.into())
                    .filter(|end| Some(*end) <= stored.map(|own| own.details_size))?;
                let mut bytes = vec![0; (end - offset) as usize];
                stored?
                    .file
                    .read_exact_at(&mut bytes, stored?.details_at + offset)
                    .ok()?;
                (crc32(0, &bytes) == checksum).then_some(bytes)
            }
        }
    }
}

/// Replaces the index in `folder` at one stroke, so that readers, rivals and a kill all leave it whole.
pub fn write(
    folder: &Path,
    label: &Label,
    folders: &Folders,
    old: Option<&Stored>,
    mode: u32,
) -> io::Result<()> {
    let (mut folders, mut details) = (folders.clone(), Vec::new());
    for file in folders.iter_mut().flat_map(|folder| &mut folder.files) {
        file.details = file
            .details
            .take()
            .and_then(|blob| Stored::bytes(old, &blob))
            .map(|bytes| {
                details.extend_from_slice(&bytes);
                Blob::Stored {
                    offset: (details.len() - bytes.len()) as u64,
                    length: bytes.len() as u32,
                    checksum: crc32(0, &bytes),
                }
            });
    }
    let paths: Vec<_> = folders.iter().map(|folder| &*folder.path).collect();
    let listing = postcard::to_allocvec(&(details.len() as u64, paths, &folders))
        .map_err(io::Error::other)?;
    let length = u32::try_from(listing.len()).map_err(io::Error::other)?;
    let header = [
        &MAGIC[..],
        &label.conditions.to_le_bytes(),
        &length.to_le_bytes(),
        &crc32(0, &listing).to_le_bytes(),
    ]
    .concat();
    folders::write_parts(
        &folder.join(&label.file_name),
        &[&header, &listing, &details],
        mode,
    )
}

/// With the checksum made right, so that what lies behind it is reached.
#[test]
fn fuzz_indexes() {
    use super::record::{Details, File, Folder};
    let (folder, label) = (
        tempfile::tempdir().unwrap(),
        Label {
            file_name: "index".into(),
            conditions: 1,
        },
    );
    let details = postcard::to_allocvec(&Details {
        help: "text".into(),
        ..Details::default()
    })
    .ok()
    .map(Blob::Fresh);
    let files = vec![File {
        full: "a/1".into(),
        details,
        routing: Some(Box::default()),
        ..File::default()
    }];
    write(
        folder.path(),
        &label,
        &vec![Folder {
            path: "a".into(),
            files,
            ..Folder::default()
        }],
        None,
        0o600,
    )
    .unwrap();
    let path = folder.path().join("index");
    let whole = fs::read(&path).unwrap();
    let length = u32::from_le_bytes(whole[20..24].try_into().unwrap()) as usize;
    let (listing, details) = whole[HEADER_SIZE..].split_at(length);
    crate::fuzz::run(&[listing], 3000, |input| {
        let bytes = [
            &whole[..20],
            &(input.len() as u32).to_le_bytes(),
            &crc32(0, input).to_le_bytes(),
            input,
            details,
        ]
        .concat();
        fs::write(&path, &bytes).unwrap();
        let Some((stored, listing)) = Stored::read(
            path.clone(),
            fs::File::open(&path).unwrap(),
            bytes.len() as u64,
            &label,
        ) else {
            return false;
        };
        for blob in listing
            .folders()
            .iter()
            .flat_map(|folder| &folder.files)
            .flat_map(|file| &file.details)
        {
            assert!(
                Stored::bytes(Some(&stored), blob)
                    .is_none_or(|found| found.is_empty() || found == details)
            );
        }
        true
    });
}
