//! Reads a file by whole pages, so that many small reads cost only a few system calls.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fs::File;
use std::io::{self, Read};
use std::os::unix::fs::FileExt;

use super::ReadAt;

const PAGE_SIZE: u64 = 4096;

/// A file, with the pages of it that have been read.
pub struct Paged {
    file: File,
    size: u64,
    pages: BTreeMap<u64, Vec<u8>>,
}

impl Paged {
    pub fn new(file: File) -> io::Result<Self> {
        Ok(Paged {
            size: file.metadata()?.len(),
            file,
            pages: BTreeMap::new(),
        })
    }
}

impl ReadAt for Paged {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&mut self, position: u64, buffer: &mut [u8]) -> io::Result<usize> {
        let within = position % PAGE_SIZE;
        let start = position - within;
        let page = match self.pages.entry(start) {
            Entry::Occupied(page) => page.into_mut(),
            Entry::Vacant(place) => {
                let mut page = vec![0; PAGE_SIZE.min(self.size - start) as usize];
                self.file.read_exact_at(&mut page, start)?;
                place.insert(page)
            }
        };
        (&page[within as usize..]).read(buffer)
    }
}
