//! The compressed blocks of a squashfs file system. Each is unpacked once, when it is first needed.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::os::unix::fs::FileExt;
use std::rc::Rc;

/// The most that a block of a table holds.
const TABLE_BLOCK_SIZE: usize = 8192;
/// The bit that is set in a block's stored size if it is not compressed.
const TABLE_IS_PLAIN: u16 = 1 << 15;
const DATA_IS_PLAIN: u32 = 1 << 24;

/// The ways of compressing that rmod can undo.
#[derive(Clone, Copy)]
pub enum Compression {
    Gzip,
    Xz,
    Lz4,
    Zstd,
}

impl Compression {
    /// From the number in the file system's header.
    pub fn numbered(number: u64) -> Option<Self> {
        match number {
            1 => Some(Compression::Gzip),
            4 => Some(Compression::Xz),
            5 => Some(Compression::Lz4),
            6 => Some(Compression::Zstd),
            _ => None,
        }
    }

    fn unpack(self, packed: &[u8], most: usize) -> Option<Vec<u8>> {
        let mut bytes = vec![0; most];
        let size = match self {
            Compression::Gzip => {
                let mut decoder = libdeflater::Decompressor::new();
                decoder.zlib_decompress(packed, &mut bytes).ok()?
            }
            Compression::Xz => {
                bytes.clear();
                let decoder = lzma_rust2::XzReader::new(packed, false);
                decoder.take(most as u64).read_to_end(&mut bytes).ok()?
            }
            Compression::Lz4 => lz4_flex::block::decompress_into(packed, &mut bytes).ok()?,
            Compression::Zstd => {
                let mut decoder = ruzstd::decoding::FrameDecoder::new();
                decoder.decode_all(packed, &mut bytes).ok()?
            }
        };
        bytes.truncate(size);
        Some(bytes)
    }
}

/// A place in a table: where a block starts, and how far into its unpacked bytes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub block: u64,
    pub offset: usize,
}

/// An unpacked block, and where the one after it starts.
type Block = (Rc<Vec<u8>>, u64);

/// Reads blocks. Positions count from the start of the file system.
pub struct Blocks {
    file: File,
    /// Where the file system starts in the file.
    start: u64,
    compression: Compression,
    /// The most that a block of data holds.
    pub size: usize,
    unpacked: RefCell<BTreeMap<u64, Block>>,
}

impl Blocks {
    pub fn new(file: File, start: u64, compression: Compression, size: usize) -> Self {
        Blocks {
            file,
            start,
            compression,
            size,
            unpacked: RefCell::default(),
        }
    }

    /// Bytes as they are stored.
    pub fn raw(&self, position: u64, size: usize) -> Option<Vec<u8>> {
        let mut bytes = vec![0; size];
        let offset = self.start.checked_add(position)?;
        self.file.read_exact_at(&mut bytes, offset).ok()?;
        Some(bytes)
    }

    /// Reads from a table, whose records may run from one block into the next, and moves on.
    pub fn table(&self, place: &mut Place, size: usize) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        while bytes.len() < size {
            let (block, next) = self.table_block(place.block)?;
            let rest = block.get(place.offset..).filter(|rest| !rest.is_empty())?;
            let taken = rest.len().min(size - bytes.len());
            bytes.extend_from_slice(&rest[..taken]);
            place.offset += taken;
            if place.offset == block.len() {
                (place.block, place.offset) = (next, 0);
            }
        }
        Some(bytes)
    }

    /// A block of files' data. `stored` is its size as the tables give it, which is 0 for a hole.
    pub fn data(&self, position: u64, stored: u32) -> Option<Rc<Vec<u8>>> {
        let size = size_on_disk(stored);
        if size == 0 {
            return Some(Rc::new(vec![0; self.size]));
        }
        let read = || {
            let mut bytes = self.raw(position, size as usize)?;
            if stored & DATA_IS_PLAIN == 0 {
                bytes = self.compression.unpack(&bytes, self.size)?;
            }
            Some((Rc::new(bytes), position + size))
        };
        Some(self.once(position, read)?.0)
    }

    fn table_block(&self, position: u64) -> Option<Block> {
        self.once(position, || {
            let stored = u16::from_le_bytes(*self.raw(position, 2)?.first_chunk()?);
            let size = stored & !TABLE_IS_PLAIN;
            let mut bytes = self.raw(position + 2, size.into())?;
            if stored & TABLE_IS_PLAIN == 0 {
                bytes = self.compression.unpack(&bytes, TABLE_BLOCK_SIZE)?;
            }
            Some((Rc::new(bytes), position + 2 + u64::from(size)))
        })
    }

    fn once(&self, position: u64, read: impl FnOnce() -> Option<Block>) -> Option<Block> {
        if let Some(block) = self.unpacked.borrow().get(&position) {
            return Some(block.clone());
        }
        let block = read()?;
        self.unpacked.borrow_mut().insert(position, block.clone());
        Some(block)
    }
}

/// The room that a block of data takes, without the bit that says how it is stored.
pub fn size_on_disk(stored: u32) -> u64 {
    (stored % DATA_IS_PLAIN).into()
}

/// The little-endian number of `size` bytes at an offset in a record.
pub fn field(record: &[u8], offset: usize, size: usize) -> u64 {
    let bytes = record[offset..offset + size].iter().rev();
    bytes.fold(0, |number, &byte| (number << 8) | u64::from(byte))
}
