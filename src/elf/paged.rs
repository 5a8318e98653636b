//! Reads a file by whole pages, so that many small reads cost only a few system calls.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::os::unix::fs::FileExt;

const PAGE_SIZE: u64 = 4096;

/// A file, with the pages of it that have been read.
pub struct Paged {
    file: File,
    size: u64,
    position: u64,
    pages: BTreeMap<u64, Vec<u8>>,
}

impl Paged {
    pub fn new(file: File) -> io::Result<Self> {
        Ok(Paged {
            size: file.metadata()?.len(),
            file,
            position: 0,
            pages: BTreeMap::new(),
        })
    }
}

impl Read for Paged {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.position >= self.size {
            return Ok(0);
        }
        let within = self.position % PAGE_SIZE;
        let start = self.position - within;
        let page = match self.pages.entry(start) {
            Entry::Occupied(page) => page.into_mut(),
            Entry::Vacant(place) => {
                let mut page = vec![0; PAGE_SIZE.min(self.size - start) as usize];
                self.file.read_exact_at(&mut page, start)?;
                place.insert(page)
            }
        };
        let size = (&page[within as usize..]).read(buffer)?;
        self.position += size as u64;
        Ok(size)
    }
}

impl Seek for Paged {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(distance) => self.size.checked_add_signed(distance),
            SeekFrom::Current(distance) => self.position.checked_add_signed(distance),
        };
        self.position = position.ok_or(ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
