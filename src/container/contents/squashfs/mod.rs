//! Finds a path in a squashfs file system of version 4, and reads only the directories on its way.
//!
//! The offsets of the fields are those of `fs/squashfs/squashfs_fs.h` in Linux.

mod blocks;
mod file;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::rc::Rc;

use super::file_system::{FileSystem, Kind, OpenFile};
use crate::elf::Cursor;
use blocks::{Blocks, Compression, Place, field};
use file::{Layout, Reader};

const HEADER_SIZE: usize = 96;
const LARGEST_BLOCK: usize = 1 << 20;

/// The types of inode. Each has a short form, and a long one with room for larger numbers.
const DIRECTORY: u64 = 1;
const FILE: u64 = 2;
const LINK: u64 = 3;
const LONG_DIRECTORY: u64 = 8;
const LONG_FILE: u64 = 9;
const LONG_LINK: u64 = 10;

/// A squashfs file system inside an image file.
pub struct Squashfs {
    blocks: Blocks,
    root: Place,
    inode_table: u64,
    directory_table: u64,
    fragment_table: u64,
    listings: RefCell<BTreeMap<Place, Rc<Listing>>>,
}

/// The names in a directory, in the order of their bytes, with the places of their inodes.
type Listing = Vec<(Vec<u8>, Place)>;

enum Inode {
    Directory { listing: Place, size: usize },
    File { layout: Layout, mode: u64 },
    Link(OsString),
}

impl Squashfs {
    /// Opens the file system that starts at an offset, if it is of a kind that rmod can read.
    pub fn open(file: File, start: u64) -> Option<Self> {
        let mut header = [0; HEADER_SIZE];
        file.read_exact_at(&mut header, start).ok()?;
        let block_size = field(&header, 12, 4) as usize;
        let is_version_4 = header.starts_with(b"hsqs") && field(&header, 28, 2) == 4;
        if !is_version_4 || !(4096..=LARGEST_BLOCK).contains(&block_size) {
            return None;
        }
        let compression = Compression::numbered(field(&header, 20, 2))?;
        let inode_table = field(&header, 64, 8);
        Some(Squashfs {
            blocks: Blocks::new(file, start, compression, block_size),
            root: place_in(inode_table, field(&header, 34, 4), field(&header, 32, 2)),
            inode_table,
            directory_table: field(&header, 72, 8),
            fragment_table: field(&header, 80, 8),
            listings: RefCell::default(),
        })
    }

    fn find(&self, path: &Path) -> Option<Place> {
        let mut place = self.root;
        for name in path.strip_prefix("/").ok()? {
            let listing = self.listing(place)?;
            let index = listing.binary_search_by(|entry| entry.0[..].cmp(name.as_bytes()));
            place = listing[index.ok()?].1;
        }
        Some(place)
    }

    fn inode(&self, mut place: Place) -> Option<Inode> {
        let header = self.blocks.table(&mut place, 16)?;
        let mode = field(&header, 2, 2);
        let directory = |block, offset, size: u64| Inode::Directory {
            listing: place_in(self.directory_table, block, offset),
            // The stored size counts three bytes for `.` and `..`, which are not there.
            size: size.saturating_sub(3) as usize,
        };
        Some(match field(&header, 0, 2) {
            DIRECTORY => {
                let body = self.blocks.table(&mut place, 16)?;
                directory(field(&body, 0, 4), field(&body, 10, 2), field(&body, 8, 2))
            }
            LONG_DIRECTORY => {
                let body = self.blocks.table(&mut place, 24)?;
                directory(field(&body, 8, 4), field(&body, 18, 2), field(&body, 4, 4))
            }
            FILE => {
                let body = self.blocks.table(&mut place, 16)?;
                let layout = Layout {
                    first_block: field(&body, 0, 4),
                    fragment: field(&body, 4, 4),
                    offset_in_fragment: field(&body, 8, 4),
                    size: field(&body, 12, 4),
                    block_sizes: place,
                };
                Inode::File { layout, mode }
            }
            LONG_FILE => {
                let body = self.blocks.table(&mut place, 40)?;
                let layout = Layout {
                    first_block: field(&body, 0, 8),
                    size: field(&body, 8, 8),
                    fragment: field(&body, 28, 4),
                    offset_in_fragment: field(&body, 32, 4),
                    block_sizes: place,
                };
                Inode::File { layout, mode }
            }
            LINK | LONG_LINK => {
                let size = field(&self.blocks.table(&mut place, 8)?, 4, 4);
                let target = self.blocks.table(&mut place, size as usize)?;
                Inode::Link(OsString::from_vec(target))
            }
            _ => return None,
        })
    }

    fn listing(&self, directory: Place) -> Option<Rc<Listing>> {
        if let Some(listing) = self.listings.borrow().get(&directory) {
            return Some(listing.clone());
        }
        let Inode::Directory { mut listing, size } = self.inode(directory)? else {
            return None;
        };
        let bytes = self.blocks.table(&mut listing, size)?;
        let listing = Rc::new(self.parse_listing(&bytes)?);
        self.listings
            .borrow_mut()
            .insert(directory, listing.clone());
        Some(listing)
    }

    /// Entries come in runs, each under a header that names the block of their inodes.
    fn parse_listing(&self, mut bytes: &[u8]) -> Option<Listing> {
        let mut listing = Vec::new();
        while let Some(run) = bytes.split_off(..12) {
            for _ in 0..=field(run, 0, 4) {
                let entry = bytes.split_off(..8)?;
                let name = bytes.split_off(..field(entry, 6, 2) as usize + 1)?;
                let inode = place_in(self.inode_table, field(run, 4, 4), field(entry, 0, 2));
                listing.push((name.to_vec(), inode));
            }
        }
        Some(listing)
    }
}

fn place_in(table: u64, block: u64, offset: u64) -> Place {
    Place {
        block: table.saturating_add(block),
        offset: offset as usize,
    }
}

impl FileSystem for Squashfs {
    fn kind(&self, path: &Path) -> Option<Kind> {
        Some(match self.inode(self.find(path)?)? {
            Inode::Directory { .. } => Kind::Directory,
            Inode::File { mode, .. } => Kind::of_file(mode as u32),
            Inode::Link(target) => Kind::Link(target.into()),
        })
    }

    fn names(&self, directory: &Path) -> Option<Vec<OsString>> {
        let listing = self.listing(self.find(directory)?)?;
        let names = listing.iter().map(|(name, _)| OsStr::from_bytes(name));
        Some(names.map(OsString::from).collect())
    }

    fn open(&self, path: &Path) -> Option<Box<dyn OpenFile + '_>> {
        let Inode::File { layout, .. } = self.inode(self.find(path)?)? else {
            return None;
        };
        let reader = Reader::open(&self.blocks, self.fragment_table, layout)?;
        Some(Box::new(Cursor::new(reader)))
    }
}
