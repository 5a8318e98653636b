//! The directories that a module names, apart from those on PATH.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::masked::MaskedPath;
use super::{Details, Entry, Index};
use crate::env::{Environment, Kind, Op};
use crate::modulefile::Directive;

/// Where a module says that things are.
#[derive(Default)]
pub struct Places {
    /// The directories of its libraries.
    pub libraries: Vec<PathBuf>,
    /// The directories in which only a linker, or a program that it has linked, finds libraries.
    pub linked_libraries: Vec<PathBuf>,
    /// The directories of its headers.
    pub headers: Vec<PathBuf>,
    /// The directories that it gives to CMake, each of which may hold `lib` and `include`.
    pub prefixes: Vec<PathBuf>,
    /// The variables that it sets to an absolute path, each with that path.
    pub variables: Vec<(String, PathBuf)>,
    /// The trees that it puts on MODULEPATH.
    pub trees: Vec<PathBuf>,
}

/// A module's [`Places`] as the index keeps them.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct StoredPlaces {
    libraries: Vec<MaskedPath>,
    linked_libraries: Vec<MaskedPath>,
    headers: Vec<MaskedPath>,
    prefixes: Vec<MaskedPath>,
    variables: Vec<(String, MaskedPath)>,
}

impl StoredPlaces {
    /// Finds the places among what a file asked for. `read` names the variables that it read.
    pub(super) fn new(directives: &[Directive], read: &[String], env: &Environment) -> Self {
        let masked = |path: &[u8]| MaskedPath::new(as_path(path), read, env);
        let mut places = StoredPlaces::default();
        for directive in directives {
            match directive {
                Directive::Edit(key, _) if key.kind() != Kind::Variable => {}
                Directive::Edit(key, Op::Set(value)) if value.starts_with(b"/") => {
                    places.variables.push((key.to_string(), masked(value)));
                }
                Directive::Edit(key, Op::Add { entries, .. }) => {
                    let library = |entry| library_directory(key.name(), entry);
                    let libraries = entries.iter().filter_map(library);
                    places.libraries.extend(libraries.map(masked));
                    if let Some(list) = places.list_for_builds(key.name()) {
                        list.extend(entries.iter().map(masked));
                    }
                }
                _ => {}
            }
        }
        places
    }

    /// Where the entries of a variable are kept, if it is one that compilers or CMake search.
    fn list_for_builds(&mut self, variable: &str) -> Option<&mut Vec<MaskedPath>> {
        match variable {
            "LIBRARY_PATH" | "LD_RUN_PATH" => Some(&mut self.linked_libraries),
            "CPATH" | "C_INCLUDE_PATH" | "CPLUS_INCLUDE_PATH" | "INCLUDE" => {
                Some(&mut self.headers)
            }
            "CMAKE_PREFIX_PATH" => Some(&mut self.prefixes),
            _ => None,
        }
    }
}

/// The directory of libraries that an entry of a list points to, if it points to one.
fn library_directory<'a>(variable: &str, entry: &'a [u8]) -> Option<&'a [u8]> {
    match variable {
        "LD_LIBRARY_PATH" | "CRAY_LD_LIBRARY_PATH" => Some(entry),
        "PKG_CONFIG_PATH" => {
            let above = entry.strip_suffix(b"/pkgconfig")?;
            above.ends_with(b"/lib").then_some(above)
        }
        _ => None,
    }
}

fn as_path(bytes: &[u8]) -> &Path {
    Path::new(OsStr::from_bytes(bytes))
}

impl Index<'_> {
    /// The places that a module names, given its details.
    pub fn places(&self, entry: &Entry, details: &Details) -> Places {
        let tree = &self.trees[entry.tree];
        let resolve = |paths: &[MaskedPath]| -> Vec<PathBuf> {
            paths.iter().map(|path| path.resolve(&tree.env)).collect()
        };
        let mut places = Places {
            libraries: resolve(&details.places.libraries),
            linked_libraries: resolve(&details.places.linked_libraries),
            headers: resolve(&details.places.headers),
            prefixes: resolve(&details.places.prefixes),
            ..Places::default()
        };
        for (name, value) in &details.places.variables {
            let variable = (name.clone(), value.resolve(&tree.env));
            places.variables.push(variable);
        }
        if let Some(id) = entry.file_id()
            && let Some(opening) = &tree.file(id.position).opening
        {
            let trees = opening.trees.iter();
            places.trees = trees.map(|tree| as_path(tree).to_owned()).collect();
        }
        places
    }
}
