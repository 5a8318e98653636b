//! Looks on disk for a program, a library or a header, in the directories that a module names.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use crate::index::{Details, Entry, Index};

/// The endings of the files that compilers include. `mod` is Fortran's.
const HEADER_ENDINGS: [&str; 8] = ["h", "H", "hh", "hpp", "hxx", "cuh", "inc", "mod"];

/// What is installed here is the system's, even if a module names the directory.
const SYSTEM_PREFIXES: [&str; 2] = ["/", "/usr"];

/// The kinds of file that can be looked for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum FileKind {
    Program,
    Library,
    Header,
}

/// The search for the files of one name.
pub struct FileSearch<'a> {
    name: &'a str,
    /// Many modules share a directory, and each is looked into only once.
    answers: RefCell<HashMap<(FileKind, PathBuf), Option<PathBuf>>>,
}

impl<'a> FileSearch<'a> {
    /// Starts a search. Nothing is read yet.
    pub fn new(name: &'a str) -> Self {
        let answers = RefCell::default();
        FileSearch { name, answers }
    }

    /// Whether a file of this kind could have the name. If not, no directory need be read.
    pub fn could_be(&self, kind: FileKind) -> bool {
        let name = self.name;
        match (kind, name.rsplit_once('/')) {
            (FileKind::Program, None) => true,
            (FileKind::Library, None) => name.starts_with("lib") || has_library_ending(name),
            (FileKind::Header, None) => has_header_ending(name),
            // `Eigen/Dense` is a header, and `numpy/1.17` is a package.
            (FileKind::Header, Some((_, last))) => {
                !name.starts_with('/') && last.starts_with(|first: char| !first.is_ascii_digit())
            }
            (_, Some(_)) => false,
        }
    }

    /// Whether the name is plainly that of a library's or a header's file.
    pub fn is_for_builds(&self) -> bool {
        has_library_ending(self.name) || has_header_ending(self.name)
    }

    /// The files of this name and kind that a module has.
    pub fn find(
        &self,
        kind: FileKind,
        index: &Index,
        entry: &Entry,
        details: &Details,
    ) -> Vec<PathBuf> {
        if !self.could_be(kind) {
            return Vec::new();
        }
        let mut answers = self.answers.borrow_mut();
        let mut files = Vec::new();
        for directory in directories(kind, index, entry, details) {
            let answer = answers
                .entry((kind, directory))
                .or_insert_with_key(|(_, directory)| self.look_in(kind, directory));
            if let Some(file) = answer
                && !files.contains(file)
            {
                files.push(file.clone());
            }
        }
        files
    }

    fn look_in(&self, kind: FileKind, directory: &Path) -> Option<PathBuf> {
        if !directory.is_absolute() {
            return None;
        }
        let path = directory.join(self.name);
        match kind {
            FileKind::Program => is_executable(&path).then_some(path),
            FileKind::Header => path.is_file().then_some(path),
            FileKind::Library => self.library_in(directory),
        }
    }

    /// `libz` and `libz.so` both find `libz.so.1`. The shortest name that matches is given.
    fn library_in(&self, directory: &Path) -> Option<PathBuf> {
        let matches = |file: &str| {
            let rest = file.strip_prefix(self.name);
            let is_whole_part = rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
            is_whole_part && has_library_ending(file)
        };
        let files = directory.read_dir().ok()?.flatten();
        files
            .filter(|file| file.file_name().to_str().is_some_and(matches))
            .map(|file| file.path())
            .filter(|path| path.is_file())
            .min_by_key(|path| (path.as_os_str().len(), path.clone()))
    }
}

/// Where a module's files of one kind may be. Software that needs no LD_LIBRARY_PATH, such as
/// Spack's and conda's, still has `lib` and `include` beside its `bin`.
fn directories(kind: FileKind, index: &Index, entry: &Entry, details: &Details) -> Vec<PathBuf> {
    let on_path = details.paths.iter();
    let on_path = on_path.map(|directory| Path::new(OsStr::from_bytes(directory)));
    if kind == FileKind::Program {
        return on_path.map(Path::to_owned).collect();
    }
    let places = index.places(entry, details);
    let (mut directories, under_prefix): (_, &[&str]) = match kind {
        FileKind::Header => (places.headers, &["include"]),
        _ => (
            [places.libraries, places.linked_libraries].concat(),
            &["lib", "lib64"],
        ),
    };
    let bins = on_path.filter(|directory| directory.ends_with("bin"));
    let mut prefixes: Vec<&Path> = bins.filter_map(Path::parent).collect();
    prefixes.extend(places.prefixes.iter().map(PathBuf::as_path));
    prefixes.retain(|prefix| !SYSTEM_PREFIXES.map(Path::new).contains(prefix));
    for prefix in prefixes {
        directories.extend(under_prefix.iter().map(|name| prefix.join(name)));
    }
    directories
}

fn has_library_ending(name: &str) -> bool {
    name.ends_with(".a") || name.ends_with(".so") || name.contains(".so.")
}

fn has_header_ending(name: &str) -> bool {
    name.rsplit_once('.')
        .is_some_and(|(_, ending)| HEADER_ENDINGS.contains(&ending))
}

fn is_executable(path: &Path) -> bool {
    let Ok(metadata) = path.metadata() else {
        return false;
    };
    metadata.is_file() && metadata.permissions().mode() & 0o111 != 0
}
