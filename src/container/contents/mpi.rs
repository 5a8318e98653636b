//! The MPI library in an image, and the family of libraries that can stand in for it.

use std::fmt;
use std::path::{Path, PathBuf};

use super::files::Contents;
use crate::elf::Elf;

/// The names of MPI's main library, up to the version.
const LIBRARY_NAMES: [&str; 4] = [
    "libmpi.so",
    "libmpich.so",
    "libmpi_cray.so",
    "libmpi_abi.so",
];

/// The directories below which an MPI is installed that only its programs' RPATH leads to.
const INSTALLATION_PARENTS: [&str; 6] = [
    "/opt",
    "/usr/local",
    "/usr/lib64",
    "/usr/mpi/gcc",
    "/opt/hpcx",
    "/opt/intel/oneapi/mpi",
];
const WITHIN_AN_INSTALLATION: [&str; 4] = ["", "lib", "lib64", "lib/release"];

/// Libraries of one family have one binary interface.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MpiFamily {
    /// MPICH, Intel MPI, MVAPICH and Cray MPICH.
    Mpich,
    OpenMpi,
    /// The interface that the MPI 5 standard defines.
    Standard,
}

impl MpiFamily {
    /// The family of an MPI's main library. It is `None` for any other library.
    pub fn of(library: &Elf) -> Option<Self> {
        let (name, version) = library.soname.as_ref()?.split_once(".so")?;
        let mut needed = library.needed.iter();
        // Open MPI 1.10 had the same soname as MPICH.
        let has_open_pal = needed.any(|name| name.starts_with("libopen-pal"));
        match (name, version) {
            ("libmpi_abi", _) => Some(MpiFamily::Standard),
            ("libmpi", _) if has_open_pal => Some(MpiFamily::OpenMpi),
            ("libmpi", ".20" | ".40") => Some(MpiFamily::OpenMpi),
            ("libmpi" | "libmpi_cray", ".12") | ("libmpich", _) => Some(MpiFamily::Mpich),
            _ => None,
        }
    }
}

impl fmt::Display for MpiFamily {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            MpiFamily::Mpich => "MPICH",
            MpiFamily::OpenMpi => "Open MPI",
            MpiFamily::Standard => "MPI standard ABI",
        })
    }
}

/// An MPI's main library.
pub struct MpiLibrary {
    pub family: MpiFamily,
    pub path: PathBuf,
    pub elf: Elf,
}

impl MpiLibrary {
    /// Chooses among the paths in one directory. `read` gives the facts about a file.
    pub fn among(paths: &[PathBuf], read: impl Fn(&Path) -> Option<Elf>) -> Option<Self> {
        LIBRARY_NAMES.iter().find_map(|name| {
            let has_name = |path: &&PathBuf| {
                let found = path.file_name().unwrap_or_default();
                found.as_encoded_bytes().starts_with(name.as_bytes())
            };
            paths.iter().filter(has_name).find_map(|path| {
                let elf = read(path)?;
                let family = MpiFamily::of(&elf)?;
                let path = path.clone();
                Some(MpiLibrary { family, path, elf })
            })
        })
    }
}

impl Contents {
    /// The image's MPI: where the loader looks, else beside its programs, else in a usual place.
    pub fn mpi(&self) -> Option<MpiLibrary> {
        let in_directory =
            |directory: PathBuf| MpiLibrary::among(&self.list(&directory), |path| self.elf(path));
        let in_installation = |prefix: &Path| {
            let mut directories = WITHIN_AN_INSTALLATION.iter();
            directories.find_map(|name| in_directory(prefix.join(name)))
        };
        let beside_programs = || {
            let programs = self.search_paths().programs;
            let mut prefixes = programs.iter().filter_map(|directory| directory.parent());
            prefixes.find_map(in_installation)
        };
        let in_usual_place = || {
            let parents = INSTALLATION_PARENTS.iter();
            let mut prefixes = parents.flat_map(|parent| self.list(Path::new(parent)));
            prefixes.find_map(|prefix| {
                let name = prefix.file_name()?.to_str()?;
                (!name.starts_with("lib")).then(|| in_installation(&prefix))?
            })
        };
        let mut directories = self.library_directories().into_iter();
        let on_path = directories.find_map(in_directory);
        on_path.or_else(beside_programs).or_else(in_usual_place)
    }
}
