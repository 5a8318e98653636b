//! The list of a system's libraries that `ldconfig` writes for the loader.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use bstr::ByteSlice;

/// Where the list is, on a node and in an image.
pub const LOADER_CACHE: &str = "/etc/ld.so.cache";

const MAGIC: &str = "glibc-ld.so.cache1.1";
const HEADER_SIZE: usize = 48;
const ENTRY_SIZE: usize = 24;
const NAME_AT: usize = 4;
const PATH_AT: usize = 8;

/// The bytes of the list, from its header on. One that cannot be read is empty.
#[derive(Default)]
pub struct LoaderCache(Vec<u8>);

impl LoaderCache {
    /// The list of this node.
    pub fn of_node() -> Self {
        LoaderCache::new(std::fs::read(LOADER_CACHE).unwrap_or_default())
    }

    /// Takes the contents of the file. Before glibc 2.32, a list in an older format came first.
    pub fn new(mut bytes: Vec<u8>) -> Self {
        bytes.drain(..bytes.find(MAGIC).unwrap_or(bytes.len()));
        LoaderCache(bytes)
    }

    /// Each library's name and path, the preferred one first. Some may be for another processor.
    pub fn libraries(&self) -> impl Iterator<Item = (&str, &Path)> {
        let count = number_at(&self.0, MAGIC.len()).unwrap_or(0);
        let table = self.0.get(HEADER_SIZE..).unwrap_or_default();
        table.chunks(ENTRY_SIZE).take(count).filter_map(|entry| {
            let name = self.string(number_at(entry, NAME_AT)?)?.to_str()?;
            let path = self.string(number_at(entry, PATH_AT)?)?;
            Some((name, Path::new(path)))
        })
    }

    fn string(&self, offset: usize) -> Option<&OsStr> {
        let rest = self.0.get(offset..)?;
        Some(OsStr::from_bytes(&rest[..rest.find_byte(0)?]))
    }
}

fn number_at(bytes: &[u8], offset: usize) -> Option<usize> {
    let field = bytes.get(offset..)?.first_chunk()?;
    Some(u32::from_ne_bytes(*field) as usize)
}
