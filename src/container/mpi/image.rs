//! The image's side of `--mpi`: which of its libraries give way to the host's.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::container::contents::{Contents, MpiLibrary};

/// The starts of the names of libraries that belong with the host's MPI or its network.
const HOST_ONLY: [&str; 16] = [
    "libcxi",
    "libefa",
    "libfabric",
    "libhcoll",
    "libibverbs",
    "libmca_",
    "libmlx",
    "libmpi",
    "libopen-",
    "libpmi",
    "libpsm",
    "librdmacm",
    "libucm",
    "libucp",
    "libucs",
    "libuct",
];

/// The libraries of an image that has an MPI.
pub struct ImageLibraries<'a> {
    contents: &'a Contents,
    /// The paths that have each name, with the one beside the MPI first.
    by_name: HashMap<String, Vec<PathBuf>>,
}

impl<'a> ImageLibraries<'a> {
    pub fn list(contents: &'a Contents, mpi: &MpiLibrary) -> Self {
        let mut directories = Vec::from_iter(mpi.path.parent().map(Path::to_owned));
        directories.extend(contents.library_directories());

        let mut listed = Vec::new();
        let mut by_name: HashMap<_, Vec<_>> = HashMap::new();
        for directory in directories.iter().filter_map(|it| contents.resolve(it)) {
            if listed.contains(&directory) {
                continue;
            }
            for path in contents.list(&directory) {
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                by_name.entry(name.into_owned()).or_default().push(path);
            }
            listed.push(directory);
        }
        ImageLibraries { contents, by_name }
    }

    /// The real files of a library. MPICH's count under both spellings of their names.
    pub fn files_of(&self, name: &str) -> Vec<PathBuf> {
        let usual = name.replacen("libmpich", "libmpi", 1);
        let usual = usual.replacen("libmpi_cray", "libmpi", 1);
        let debian = usual.replacen("libmpi", "libmpich", 1);
        let mut names = vec![name, &usual, &debian];
        names.dedup();

        let paths = names.iter().filter_map(|name| self.by_name.get(*name));
        let paths = paths.flatten();
        let files = paths.filter_map(|path| self.contents.resolve(path));
        files.collect()
    }

    /// Whether the image's copy of a general library, such as libstdc++, is no older than the
    /// host's. It then serves the MPI too, while the host's might not serve the image's programs.
    pub fn has_as_new(&self, name: &str, on_host: Option<&Path>) -> bool {
        if HOST_ONLY.iter().any(|start| name.starts_with(start)) {
            return false;
        }
        let Some(own) = self.files_of(name).into_iter().next() else {
            return false;
        };
        let on_host = on_host.and_then(|path| path.canonicalize().ok());
        on_host.is_none_or(|on_host| version_in_name(&own) >= version_in_name(&on_host))
    }
}

/// `libstdc++.so.6.0.30` has the version 6, 0, 30.
fn version_in_name(file: &Path) -> Vec<u32> {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let (_, version) = name.split_once(".so").unwrap_or_default();
    let numbers = version.split('.').filter_map(|part| part.parse().ok());
    numbers.collect()
}
