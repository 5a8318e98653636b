//! What a program or a shared library needs in order to be loaded, read from its ELF headers.
//!
//! Only the parts that the loader itself reads are read, so a file's size does not matter.

mod cursor;
mod loader_cache;
mod paged;
mod platform;

use std::fs::File;
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};

use object::elf::{self, FileHeader32, FileHeader64};
use object::read::elf::{Dyn, FileHeader, ProgramHeader};
use object::{Endianness, FileKind, ReadCache, ReadRef};

pub use cursor::{Cursor, ReadAt};
pub use loader_cache::{LOADER_CACHE, LoaderCache};
pub use platform::{Glibc, Processor};

/// No table of versions is followed further than this, whatever a damaged file claims.
const MOST_VERSIONS: u64 = 256;

/// The facts about one program or library.
#[derive(Clone, Debug)]
pub struct Elf {
    pub processor: Processor,
    /// The loader that starts a program, unless it is static.
    pub interpreter: Option<PathBuf>,
    /// The name by which programs ask for this library.
    pub soname: Option<String>,
    /// The names of the libraries that it asks for.
    pub needed: Vec<String>,
    /// The directories that are searched before LD_LIBRARY_PATH. `$ORIGIN` stands as written.
    pub rpath: Vec<String>,
    /// The directories that are searched after it. If there are any, the loader ignores `rpath`.
    pub runpath: Vec<String>,
    /// The oldest glibc that can load it.
    pub glibc_needed: Option<Glibc>,
    /// For a part of glibc, the newest version of the symbols that it has.
    pub glibc_defined: Option<Glibc>,
}

impl Elf {
    /// Reads a file on this node. It is `None` if that is unreadable, damaged or not ELF.
    pub fn open(path: &Path) -> Option<Self> {
        let file = paged::Paged::new(File::open(path).ok()?).ok()?;
        Elf::read(Cursor::new(file))
    }

    /// Reads a file from anywhere, such as one inside an image.
    pub fn read(file: impl Read + Seek) -> Option<Self> {
        let data = &ReadCache::new(file);
        match FileKind::parse(data).ok()? {
            FileKind::Elf32 => parse::<FileHeader32<Endianness>>(data),
            FileKind::Elf64 => parse::<FileHeader64<Endianness>>(data),
            _ => None,
        }
    }
}

fn parse<'a, Header: FileHeader<Endian = Endianness>>(data: impl ReadRef<'a>) -> Option<Elf> {
    let header = Header::parse(data).ok()?;
    let endian = header.endian().ok()?;
    let mut interpreter = None;
    let mut dynamic = Dynamic {
        data,
        endian,
        entries: Vec::new(),
        segments: Vec::new(),
    };
    for segment in header.program_headers(endian, data).ok()? {
        if let Some(path) = segment.interpreter(endian, data).ok()? {
            interpreter = Some(String::from_utf8_lossy(path).into_owned().into());
        }
        for entry in segment.dynamic(endian, data).ok()?.unwrap_or_default() {
            dynamic.entries.push((entry.tag(endian), entry.val(endian)));
        }
        if segment.p_type(endian) == elf::PT_LOAD {
            let (offset, size) = segment.file_range(endian);
            dynamic.segments.push(Segment {
                address: segment.p_vaddr(endian).into(),
                offset,
                size,
            });
        }
    }
    Some(Elf {
        processor: Processor {
            machine: header.e_machine(endian),
            is_64_bit: header.is_class_64(),
            is_little_endian: header.is_little_endian(),
        },
        interpreter,
        soname: dynamic.strings(elf::DT_SONAME).pop(),
        needed: dynamic.strings(elf::DT_NEEDED),
        rpath: dynamic.directories(elf::DT_RPATH),
        runpath: dynamic.directories(elf::DT_RUNPATH),
        glibc_needed: dynamic.glibc_needed(),
        glibc_defined: dynamic.glibc_defined(),
    })
}

/// A part of the file, and the address at which it is loaded.
struct Segment {
    address: u64,
    offset: u64,
    size: u64,
}

/// A file's instructions to the loader. Sections are not used, because they can be stripped.
struct Dynamic<Data> {
    data: Data,
    endian: Endianness,
    /// Each entry's tag and value.
    entries: Vec<(i64, u64)>,
    segments: Vec<Segment>,
}

impl<'a, Data: ReadRef<'a>> Dynamic<Data> {
    fn values(&self, tag: i64) -> impl Iterator<Item = u64> {
        let entries = self.entries.iter();
        let in_use = entries.take_while(|entry| entry.0 != elf::DT_NULL);
        in_use.filter_map(move |entry| (entry.0 == tag).then_some(entry.1))
    }

    /// Where in the file the table lies whose address an entry gives.
    fn table(&self, tag: i64) -> Option<u64> {
        let address = self.values(tag).next()?;
        self.segments.iter().find_map(|segment| {
            let within = address.checked_sub(segment.address)?;
            let offset = segment.offset.checked_add(within)?;
            (within < segment.size).then_some(offset)
        })
    }

    fn string(&self, index: u64) -> Option<String> {
        let start = self.table(elf::DT_STRTAB)?.checked_add(index)?;
        let rest = start..self.data.len().ok()?.max(start);
        let bytes = self.data.read_bytes_at_until(rest, 0).ok()?;
        Some(String::from_utf8_lossy(bytes).into())
    }

    fn strings(&self, tag: i64) -> Vec<String> {
        let indices = self.values(tag);
        indices.filter_map(|index| self.string(index)).collect()
    }

    fn directories(&self, tag: i64) -> Vec<String> {
        let lists = self.strings(tag);
        let directories = lists.iter().flat_map(|list| list.split(':'));
        directories.map(String::from).collect()
    }

    fn glibc_needed(&self) -> Option<Glibc> {
        let endian = self.endian;
        let mut newest = None;
        let mut library_at = self.table(elf::DT_VERNEED)?;
        for _ in 0..self.values(elf::DT_VERNEEDNUM).next()?.min(MOST_VERSIONS) {
            let library: &elf::Verneed<Endianness> = self.data.read_at(library_at).ok()?;
            let mut version_at = library_at + u64::from(library.vn_aux.get(endian));
            for _ in 0..u64::from(library.vn_cnt.get(endian)).min(MOST_VERSIONS) {
                let version: &elf::Vernaux<Endianness> = self.data.read_at(version_at).ok()?;
                newest = newest.max(self.glibc_named(version.vna_name.get(endian)));
                version_at += u64::from(version.vna_next.get(endian));
            }
            library_at += u64::from(library.vn_next.get(endian));
        }
        newest
    }

    fn glibc_defined(&self) -> Option<Glibc> {
        let endian = self.endian;
        let mut newest = None;
        let mut version_at = self.table(elf::DT_VERDEF)?;
        for _ in 0..self.values(elf::DT_VERDEFNUM).next()?.min(MOST_VERSIONS) {
            let version: &elf::Verdef<Endianness> = self.data.read_at(version_at).ok()?;
            let name_at = version_at + u64::from(version.vd_aux.get(endian));
            let name: &elf::Verdaux<Endianness> = self.data.read_at(name_at).ok()?;
            newest = newest.max(self.glibc_named(name.vda_name.get(endian)));
            version_at += u64::from(version.vd_next.get(endian));
        }
        newest
    }

    fn glibc_named(&self, index: u32) -> Option<Glibc> {
        Glibc::of_symbol_version(&self.string(index.into())?)
    }
}
