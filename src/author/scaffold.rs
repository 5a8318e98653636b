//! A first modulefile for software that is installed under a prefix, or kept in an image.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Component, Path, PathBuf};

use super::draft::Container;
use super::{Draft, Error};
use crate::catalog::normal;
use crate::container::{Image, Source};
use crate::diagnostic::{Diagnostic, Result};
use crate::env::{End, Entries, Key, Op};
use crate::name::VersionOrder;

const LIBRARY_DIRECTORIES: [&str; 4] = [
    "lib",
    "lib64",
    "lib/x86_64-linux-gnu",
    "lib/aarch64-linux-gnu",
];

/// Adds the programs, libraries, headers, manuals and Python packages under a prefix.
pub fn add_prefix(draft: &mut Draft, prefix: Prefix) -> Result<()> {
    let root = utf8(&prefix.root)?;
    let mut search_paths = Vec::from(prefix.search_paths());
    search_paths.retain(|(_, directories)| !directories.is_empty());
    if search_paths.is_empty() {
        return Err(Error::EmptyPrefix {
            prefix: prefix.root,
        }
        .into());
    }
    for (variable, directories) in search_paths {
        let texts = directories.iter().map(|directory| utf8(directory));
        let joined = texts.collect::<Result<Vec<_>>>()?.join(":");
        let op = Op::add(Entries::colon_separated(joined), End::Front);
        draft.edit(&Key::own(variable), &op)?;
    }
    draft.root = Some(root);
    Ok(())
}

/// Adds commands that run in an image, which is a file or a URI.
pub fn add_image(draft: &mut Draft, typed: &Path, commands: Vec<String>) -> Result<()> {
    let image = match Source::of(typed) {
        Source::Uri(uri) if uri.as_str().ends_with('/') => {
            let uri = uri.to_string();
            return Err(Error::NoImageInUri { uri }.into());
        }
        Source::Uri(uri) => uri.to_string(),
        Source::Path(path) => utf8(&Image::open(&path)?.path)?,
    };
    draft.container = Some(Container { image, commands });
    Ok(())
}

/// The path as text that YAML can hold.
pub(super) fn utf8(path: &Path) -> Result<String> {
    match path.to_str() {
        Some(text) => Ok(text.to_owned()),
        None => Err(Error::PathNotUtf8 { path: path.into() }.into()),
    }
}

/// A directory under which software is installed.
pub struct Prefix {
    pub root: PathBuf,
}

impl Prefix {
    /// Symbolic links stay as they were typed, unless a `..` could lead back out of one.
    pub fn open(typed: &Path) -> Result<Self> {
        let cannot_list = |error| Diagnostic::io("list", typed, error);
        fs::read_dir(typed).map_err(cannot_list)?;
        let root = if typed.components().any(|part| part == Component::ParentDir) {
            typed.canonicalize().map_err(cannot_list)?
        } else {
            normal(typed)
        };
        if utf8(&root)?.contains(':') {
            return Err(Error::ColonInPrefix { prefix: root }.into());
        }
        Ok(Prefix { root })
    }

    /// Each variable that a module may set, with the directories that belong in it.
    fn search_paths(&self) -> [(&'static str, Vec<PathBuf>); 8] {
        let pkg_config = ["lib/pkgconfig", "lib64/pkgconfig", "share/pkgconfig"];
        [
            ("PATH", self.programs()),
            ("LD_LIBRARY_PATH", self.libraries(&["so"])),
            ("LIBRARY_PATH", self.libraries(&["so", "a"])),
            ("CPATH", self.existing(&["include"])),
            ("MANPATH", self.existing(&["share/man", "man"])),
            ("PKG_CONFIG_PATH", self.existing(&pkg_config)),
            ("CMAKE_PREFIX_PATH", self.cmake_prefixes()),
            ("PYTHONPATH", self.python_packages()),
        ]
    }

    /// Those of the named directories that exist. One that links to the one before is left out.
    fn existing(&self, names: &[&str]) -> Vec<PathBuf> {
        let mut directories: Vec<_> = names.iter().map(|name| self.root.join(name)).collect();
        directories.retain(|directory| directory.is_dir());
        directories.dedup_by_key(|directory| directory.canonicalize().ok());
        directories
    }

    /// `bin` and `sbin`, or else the prefix itself if programs lie directly in it.
    fn programs(&self) -> Vec<PathBuf> {
        let directories = self.existing(&["bin", "sbin"]);
        if directories.is_empty() && entries(&self.root).any(|file| is_program(&file)) {
            return vec![self.root.clone()];
        }
        directories
    }

    /// The library directories that hold a file with one of the extensions.
    fn libraries(&self, extensions: &[&str]) -> Vec<PathBuf> {
        let is_library = |file: PathBuf| has_extension(&file, extensions);
        let mut directories = self.existing(&LIBRARY_DIRECTORIES);
        directories.retain(|directory| entries(directory).any(is_library));
        directories
    }

    /// The prefix itself, if other software can be built against it.
    fn cmake_prefixes(&self) -> Vec<PathBuf> {
        let signs = self.existing(&["include", "lib/cmake", "lib64/cmake", "share/cmake"]);
        if signs.is_empty() {
            return Vec::new();
        }
        vec![self.root.clone()]
    }

    /// The package directories for the newest Python that has any.
    fn python_packages(&self) -> Vec<PathBuf> {
        // A Python of its own finds its packages by itself, and they would mislead any other.
        if self.root.join("bin/python3").exists() {
            return Vec::new();
        }
        let mut directories = Vec::new();
        for library in self.existing(&LIBRARY_DIRECTORIES) {
            for python in entries(&library) {
                directories.push(python.join("site-packages"));
                directories.push(python.join("dist-packages"));
            }
        }
        directories.retain(|directory| directory.is_dir());
        let pythons = directories.iter().map(|directory| python_of(directory));
        let newest = pythons.max_by(|one, other| VersionOrder::Dictionary.compare(one, other));
        directories.retain(|directory| Some(python_of(directory)) == newest);
        directories
    }
}

/// The paths in a directory. There are none if it cannot be read.
pub(super) fn entries(directory: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let listing = fs::read_dir(directory).into_iter().flatten();
    listing.flatten().map(|entry| entry.path())
}

fn is_program(file: &Path) -> bool {
    file.metadata()
        .is_ok_and(|found| found.is_file() && found.permissions().mode() & 0o111 != 0)
}

/// A version may follow the extension, as in `libz.so.1`.
fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let mut after_dots = name.split('.').skip(1);
    after_dots.any(|part| extensions.contains(&part))
}

/// `python3.11`, for `lib/python3.11/site-packages`.
fn python_of(packages: &Path) -> String {
    let python = packages.parent().and_then(Path::file_name);
    python.unwrap_or_default().to_string_lossy().into_owned()
}
