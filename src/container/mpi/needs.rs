//! Gathers the host's libraries that an MPI needs, finding each as the loader would.

use std::cell::OnceCell;
use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};

use super::error::Error;
use super::host::directories_in;
use crate::elf::{Elf, LoaderCache};
use crate::env::Environment;

/// The starts of the names of glibc's parts. They work only with their own loader.
const GLIBC: [&str; 12] = [
    "ld-linux",
    "ld64.so",
    "libanl.so",
    "libc.so",
    "libdl.so",
    "libm.so",
    "libmvec.so",
    "libnsl.so.1",
    "libpthread.so",
    "libresolv.so",
    "librt.so",
    "libutil.so",
];

/// Libraries that load plugins, each with the places for those, beside the library.
const PLUGINS: [(&str, &[&str]); 5] = [
    ("libucs.so", &["ucx"]),
    ("libfabric.so", &["libfabric", "prov"]),
    ("libibverbs.so", &["libibverbs"]),
    ("libopen-pal.so", &["openmpi", "openmpi/lib/openmpi3"]),
    ("libpmix.so", &["pmix", "pmix2/lib/pmix"]),
];

/// A library of the host, and the name by which it is asked for.
#[derive(Clone)]
pub struct Library {
    pub name: String,
    pub path: PathBuf,
    pub elf: Elf,
}

impl Library {
    /// Reads the library at a path. It is `None` if there is none.
    pub fn at(path: &Path) -> Option<Self> {
        Some(Library {
            name: path.file_name()?.to_str()?.to_owned(),
            elf: Elf::open(path)?,
            path: path.to_owned(),
        })
    }

    /// The directories from which it loads plugins while it runs.
    pub fn plugin_directories(&self) -> Vec<PathBuf> {
        let mut rows = PLUGINS.iter();
        let row = rows.find(|(start, _)| self.name.starts_with(start));
        let places = row.into_iter().flat_map(|(_, places)| places.iter());
        let directories = places.map(|place| self.path.with_file_name(place));
        directories.filter(|directory| directory.is_dir()).collect()
    }

    /// The directories of an RPATH or a RUNPATH, with `$ORIGIN` filled in.
    fn expand(&self, directories: &[String]) -> Vec<PathBuf> {
        let origin = self.path.parent().unwrap_or(Path::new("/"));
        let origin = origin.to_string_lossy();
        let expand = |directory: &String| {
            let directory = directory.replace("${ORIGIN}", "$ORIGIN");
            let directory = directory.replace("$ORIGIN", &origin);
            Path::new(&directory).components().collect::<PathBuf>()
        };
        let expanded = directories.iter().map(expand);
        expanded.filter(|path| path.is_absolute()).collect()
    }
}

/// The libraries that have been gathered, and the means of finding more.
pub struct Needs<'a> {
    pub libraries: Vec<Library>,
    /// Says whether the container has a library without the host's help, given the host's copy.
    is_provided: &'a dyn Fn(&str, Option<&Path>) -> bool,
    provided: Vec<String>,
    search_path: Vec<&'a Path>,
    cache: OnceCell<LoaderCache>,
}

impl<'a> Needs<'a> {
    /// `own` is the MPI's directory, which is searched after LD_LIBRARY_PATH.
    pub fn new(
        env: &'a Environment,
        own: &'a Path,
        is_provided: &'a dyn Fn(&str, Option<&Path>) -> bool,
    ) -> Self {
        let mut search_path = directories_in("LD_LIBRARY_PATH", env);
        search_path.push(own);
        Needs {
            libraries: Vec::new(),
            is_provided,
            provided: Vec::new(),
            search_path,
            cache: OnceCell::new(),
        }
    }

    /// Adds a library with all that it needs.
    pub fn add(&mut self, library: Library) -> Result<(), Error> {
        if !self.has(&library.name) {
            self.libraries.push(library.clone());
            let more = self.missing_for(library)?;
            self.libraries.extend(more);
        }
        Ok(())
    }

    /// Adds what the plugins in a directory need, but not the plugins, which stay where they are.
    ///
    /// A plugin is optional. It is passed over if a need is missing or does not pass `can_load`.
    pub fn add_for_plugins(&mut self, directory: &Path, can_load: impl Fn(&Library) -> bool) {
        for entry in fs::read_dir(directory).into_iter().flatten().flatten() {
            if entry.file_type().is_ok_and(|kind| kind.is_file())
                && let Some(plugin) = Library::at(&entry.path())
                && let Ok(more) = self.missing_for(plugin)
                && more.iter().all(&can_load)
            {
                self.libraries.extend(more);
            }
        }
    }

    fn has(&self, name: &str) -> bool {
        self.libraries.iter().any(|library| library.name == name)
            || self.provided.iter().any(|provided| provided == name)
            || GLIBC.iter().any(|start| name.starts_with(start))
    }

    /// What a library needs, directly or not, that has not been gathered.
    fn missing_for(&mut self, library: Library) -> Result<Vec<Library>, Error> {
        let mut found: Vec<Library> = Vec::new();
        let mut queue = VecDeque::from([(library, Vec::new())]);
        while let Some((user, inherited)) = queue.pop_front() {
            // An RPATH also serves whatever the library's own needs ask for.
            let rpath = [user.expand(&user.elf.rpath), inherited].concat();
            for name in &user.elf.needed {
                if self.has(name) || found.iter().any(|library| library.name == *name) {
                    continue;
                }
                let library = self.find(name, &user, &rpath);
                if (self.is_provided)(name, library.as_ref().map(|it| it.path.as_path())) {
                    self.provided.push(name.clone());
                    continue;
                }
                let library = library.ok_or_else(|| Error::LibraryMissing {
                    name: name.clone(),
                    user: user.path.clone(),
                })?;
                found.push(library.clone());
                queue.push_back((library, rpath.clone()));
            }
        }
        Ok(found)
    }

    fn find(&self, name: &str, user: &Library, rpath: &[PathBuf]) -> Option<Library> {
        let open = |path: &Path| {
            let elf = Elf::open(path).filter(|elf| elf.processor == user.elf.processor)?;
            let (name, path) = (name.to_owned(), path.to_owned());
            Some(Library { name, path, elf })
        };
        let runpath = user.expand(&user.elf.runpath);
        let rpath = if runpath.is_empty() { rpath } else { &[] };

        let directories = rpath.iter().map(PathBuf::as_path);
        let directories = directories.chain(self.search_path.iter().copied());
        let mut directories = directories.chain(runpath.iter().map(PathBuf::as_path));
        let on_path = directories.find_map(|directory| open(&directory.join(name)));
        on_path.or_else(|| {
            let cached = self.cache.get_or_init(LoaderCache::of_node).libraries();
            let mut same_name = cached.filter(|(cached, _)| *cached == name);
            same_name.find_map(|(_, path)| open(path))
        })
    }
}
