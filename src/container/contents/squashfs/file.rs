//! Reads one file of a squashfs file system, at any position.

use std::io::{self, ErrorKind};

use super::blocks::{Blocks, Place, field, size_on_disk};
use crate::elf::ReadAt;

const NO_FRAGMENT: u64 = u32::MAX as u64;
const FRAGMENT_RECORD_SIZE: usize = 16;
const FRAGMENTS_IN_A_BLOCK: u64 = 512;

/// Where a file's data is. Its end may lie in a fragment, a block that it shares with other files.
pub struct Layout {
    pub size: u64,
    pub first_block: u64,
    /// The list of the stored sizes of its blocks.
    pub block_sizes: Place,
    pub fragment: u64,
    pub offset_in_fragment: u64,
}

/// An open file.
pub struct Reader<'a> {
    blocks: &'a Blocks,
    size: u64,
    /// The position, the stored size, and the start of this file's part, for each block.
    parts: Vec<(u64, u32, usize)>,
}

impl<'a> Reader<'a> {
    pub fn open(blocks: &'a Blocks, fragment_table: u64, mut layout: Layout) -> Option<Self> {
        let count = match layout.fragment {
            NO_FRAGMENT => layout.size.div_ceil(blocks.size as u64),
            _ => layout.size / blocks.size as u64,
        };
        let sizes = blocks.table(&mut layout.block_sizes, count as usize * 4)?;

        let mut parts = Vec::new();
        let mut position = layout.first_block;
        for size in sizes.chunks(4) {
            let stored = field(size, 0, 4) as u32;
            parts.push((position, stored, 0));
            position = position.checked_add(size_on_disk(stored))?;
        }
        if layout.fragment != NO_FRAGMENT {
            let record = fragment_record(blocks, fragment_table, layout.fragment)?;
            let start = layout.offset_in_fragment as usize;
            parts.push((field(&record, 0, 8), field(&record, 8, 4) as u32, start));
        }
        Some(Reader {
            blocks,
            size: layout.size,
            parts,
        })
    }

    /// Copies from the one block that holds a position.
    fn copy(&self, position: u64, buffer: &mut [u8]) -> Option<usize> {
        let index = position as usize / self.blocks.size;
        let within = position as usize % self.blocks.size;
        let &(on_disk, stored, start) = self.parts.get(index)?;
        let block = self.blocks.data(on_disk, stored)?;
        let rest = block.get(start + within..)?;
        let left_in_file = (self.size - position) as usize;
        let size = rest.len().min(buffer.len()).min(left_in_file);
        buffer[..size].copy_from_slice(&rest[..size]);
        Some(size)
    }
}

fn fragment_record(blocks: &Blocks, table: u64, fragment: u64) -> Option<Vec<u8>> {
    let pointer_at = table.checked_add(fragment / FRAGMENTS_IN_A_BLOCK * 8)?;
    let mut place = Place {
        block: field(&blocks.raw(pointer_at, 8)?, 0, 8),
        offset: (fragment % FRAGMENTS_IN_A_BLOCK) as usize * FRAGMENT_RECORD_SIZE,
    };
    blocks.table(&mut place, FRAGMENT_RECORD_SIZE)
}

impl ReadAt for Reader<'_> {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&mut self, position: u64, buffer: &mut [u8]) -> io::Result<usize> {
        Ok(self.copy(position, buffer).ok_or(ErrorKind::InvalidData)?)
    }
}
