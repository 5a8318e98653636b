//! Makes a file that `Read` and `Seek` can use out of anything that can be read at a position.

use std::io::{self, ErrorKind, Read, Seek, SeekFrom};

/// Bytes of a known number, any of which can be read at once.
pub trait ReadAt {
    /// The number of bytes.
    fn size(&self) -> u64;

    /// Copies some bytes from a position that lies before the end, and says how many.
    fn read_at(&mut self, position: u64, buffer: &mut [u8]) -> io::Result<usize>;
}

/// Some bytes, and the position of the next read.
pub struct Cursor<T> {
    bytes: T,
    position: u64,
}

impl<T> Cursor<T> {
    /// Starts at the first byte.
    pub fn new(bytes: T) -> Self {
        Cursor { bytes, position: 0 }
    }
}

impl<T: ReadAt> Read for Cursor<T> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.position >= self.bytes.size() {
            return Ok(0);
        }
        let size = self.bytes.read_at(self.position, buffer)?;
        self.position += size as u64;
        Ok(size)
    }
}

impl<T: ReadAt> Seek for Cursor<T> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(distance) => self.bytes.size().checked_add_signed(distance),
            SeekFrom::Current(distance) => self.position.checked_add_signed(distance),
        };
        self.position = position.ok_or(ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
