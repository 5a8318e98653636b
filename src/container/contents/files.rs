//! Reads an image's files by the paths that a program in the container would use.

use std::fs::File;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use super::file_system::{FileSystem, Kind, OpenFile, Sandbox};
use super::squashfs::Squashfs;
use crate::container::{Format, Image, sif};
use crate::elf::Elf;

/// The most symbolic links that Linux follows for one path.
const LINK_LIMIT: usize = 40;

/// No more of a file than this is read whole.
const READ_LIMIT: u64 = 16 << 20;

/// The files in an image. Links are followed inside the image, and never lead to the host.
pub struct Contents {
    files: Box<dyn FileSystem>,
    /// The image has an overlay, which may hold more files than are seen here.
    pub has_overlay: bool,
}

impl Contents {
    /// It is `None` for what rmod cannot look into: encryption, ext3, OCI-SIF, LZO and old LZMA.
    pub fn open(image: &Image) -> Option<Self> {
        let mut has_overlay = false;
        let files: Box<dyn FileSystem> = if image.format == Format::Sandbox {
            Box::new(Sandbox(image.path.clone()))
        } else {
            let file = File::open(&image.path).ok()?;
            let start = match sif::Header::read(&file, image.size).squashfs_start() {
                Some(start) => start as u64,
                None => sif::partition(&file, sif::SYSTEM_PARTITION)?,
            };
            has_overlay = sif::partition(&file, sif::OVERLAY_PARTITION).is_some();
            Box::new(Squashfs::open(file, start)?)
        };
        files.names(Path::new("/"))?;
        Some(Contents { files, has_overlay })
    }

    /// The path without links, if something is there.
    pub fn resolve(&self, path: &Path) -> Option<PathBuf> {
        Some(self.follow(path)?.0)
    }

    /// Whether a path leads to a file that can be run.
    pub fn is_program(&self, path: &Path) -> bool {
        matches!(self.follow(path), Some((_, Kind::Program)))
    }

    /// The paths in a directory, in order. There are none if it is not there.
    pub fn list(&self, directory: &Path) -> Vec<PathBuf> {
        let real = self.resolve(directory);
        let names = real.and_then(|real| self.files.names(&real));
        let names = names.into_iter().flatten();
        names.map(|name| directory.join(name)).collect()
    }

    /// The bytes of a file.
    pub fn read(&self, path: &Path) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut file = self.file(path)?.take(READ_LIMIT);
        file.read_to_end(&mut bytes).ok()?;
        Some(bytes)
    }

    /// The facts about a program or a library.
    pub fn elf(&self, path: &Path) -> Option<Elf> {
        Elf::read(self.file(path)?)
    }

    fn file(&self, path: &Path) -> Option<Box<dyn OpenFile + '_>> {
        match self.follow(path)? {
            (real, Kind::File | Kind::Program) => self.files.open(&real),
            _ => None,
        }
    }

    fn follow(&self, path: &Path) -> Option<(PathBuf, Kind)> {
        let mut real = PathBuf::from("/");
        let mut links_left = LINK_LIMIT;
        let kind = self.walk(&mut real, path, &mut links_left)?;
        Some((real, kind))
    }

    /// Moves `real` along a path, and says what it has come to.
    fn walk(&self, real: &mut PathBuf, path: &Path, links_left: &mut usize) -> Option<Kind> {
        let mut kind = Kind::Directory;
        for part in path.components() {
            if kind != Kind::Directory {
                return None;
            }
            match part {
                Component::RootDir => *real = PathBuf::from("/"),
                Component::ParentDir => _ = real.pop(),
                Component::CurDir | Component::Prefix(_) => {}
                Component::Normal(name) => {
                    real.push(name);
                    kind = self.files.kind(real)?;
                    if let Kind::Link(target) = kind {
                        *links_left = links_left.checked_sub(1)?;
                        real.pop();
                        kind = self.walk(real, &target, links_left)?;
                    }
                }
            }
        }
        Some(kind)
    }
}
