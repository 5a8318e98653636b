//! An image's libraries: where they are, the version of its glibc, and its processor.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::files::Contents;
use crate::elf::{Glibc, LOADER_CACHE, LoaderCache, Processor};

const LIBC: &str = "libc.so.6";

/// The words before the version, in what glibc prints when it is run as a program.
const BANNER: &str = " release version ";

impl Contents {
    /// The directories of LD_LIBRARY_PATH, then those that `ldconfig` saw, then the system's.
    pub fn library_directories(&self) -> Vec<PathBuf> {
        let mut directories = self.search_paths().libraries;
        let cache = LoaderCache::new(self.read(Path::new(LOADER_CACHE)).unwrap_or_default());
        let system = self.system_directories();
        let cached = cache.libraries().filter_map(|(_, path)| path.parent());
        for directory in cached.chain(system.iter().map(PathBuf::as_path)) {
            let is_same = |known: &PathBuf| known.as_os_str() == directory.as_os_str();
            if !directories.iter().any(is_same) {
                directories.push(directory.to_owned());
            }
        }
        directories
    }

    /// The newest glibc whose programs the image can load. An image with musl has none.
    ///
    /// A release that brought no new symbols counts as the one before it.
    pub fn glibc(&self) -> Option<Glibc> {
        let libc = self.libc()?;
        version_in_name(&libc).or_else(|| {
            let of_libm = self.glibc_defined(&libc.with_file_name("libm.so.6"));
            self.glibc_defined(&libc).max(of_libm)
        })
    }

    /// The image's glibc, if that is older than `needed`. It often reads less than `glibc` does.
    pub fn glibc_before(&self, needed: Glibc) -> Option<Glibc> {
        let libc = self.libc()?;
        let at_least = version_in_name(&libc).or_else(|| self.glibc_defined(&libc))?;
        if at_least >= needed {
            return None;
        }
        self.glibc().filter(|glibc| *glibc < needed)
    }

    /// The version that the image's glibc calls itself. This reads the whole library.
    pub fn glibc_release(&self) -> Option<Glibc> {
        let bytes = self.read(&self.libc()?)?;
        let in_banner = bytes.split_once_str(BANNER).and_then(|(_, rest)| {
            let line = rest.lines().next()?;
            Glibc::parse(&line.to_str_lossy())
        });
        in_banner.or_else(|| self.glibc())
    }

    /// The processor that the image's shell, or else its glibc, was built for.
    pub fn processor(&self) -> Option<Processor> {
        let shell = self.elf(Path::new("/bin/sh"));
        Some(shell.or_else(|| self.elf(&self.libc()?))?.processor)
    }

    fn glibc_defined(&self, library: &Path) -> Option<Glibc> {
        self.elf(library)?.glibc_defined
    }

    fn libc(&self) -> Option<PathBuf> {
        let mut directories = self.system_directories().into_iter();
        directories.find_map(|directory| self.resolve(&directory.join(LIBC)))
    }

    /// The loader's own directories. Those for this node's processor come first.
    fn system_directories(&self) -> Vec<PathBuf> {
        let native = format!("{}-linux-gnu", std::env::consts::ARCH);
        let mut directories = Vec::new();
        for prefix in ["/", "/usr"].map(Path::new) {
            directories.push(prefix.join("lib").join(&native));
            directories.push(prefix.join("lib64"));
        }
        for other in [
            "x86_64",
            "aarch64",
            "powerpc64le",
            "riscv64",
            "s390x",
            "i386",
        ] {
            directories.push(format!("/lib/{other}-linux-gnu").into());
        }
        directories.extend(["/lib", "/usr/lib"].map(PathBuf::from));
        directories.retain(|directory| self.resolve(directory).is_some());
        directories
    }
}

/// Until glibc 2.34, the real file had a name such as `libc-2.17.so`.
fn version_in_name(libc: &Path) -> Option<Glibc> {
    Glibc::parse(libc.file_name()?.to_str()?.strip_prefix("libc-")?)
}
