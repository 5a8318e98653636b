//! Finds a program's shared libraries as glibc's loader would, without running anything.

use std::env::consts::ARCH;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use foldhash::{HashMap, HashSet};

use crate::elf::{Elf, Glibc, LoaderCache};

/// This node's libraries. Threads share it, and it remembers each file that it has read.
pub struct Loader {
    cache: LoaderCache,
    files: Mutex<HashMap<PathBuf, Option<Arc<Elf>>>>,
}

/// Why a program cannot start.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lack {
    Interpreter(String),
    Library(String),
    Glibc { needed: Glibc, found: Glibc },
}

/// A program, or a library that has been found for it.
struct Object {
    path: PathBuf,
    elf: Arc<Elf>,
    /// The index of the first object that asked for it.
    needed_by: Option<usize>,
}

impl Loader {
    pub fn of_node() -> Self {
        Loader {
            cache: LoaderCache::of_node(),
            files: Mutex::default(),
        }
    }

    /// What a binary lacks, with these entries on LD_LIBRARY_PATH. Any other file lacks nothing.
    pub fn lacks(&self, program: &Path, library_path: &[String]) -> Vec<Lack> {
        // A program's `$ORIGIN` is the directory of its real file, whatever link leads to it.
        let real = program.canonicalize().ok();
        let Some(program) = real.and_then(|path| self.open(path, None)) else {
            return Vec::new();
        };
        let mut names = HashSet::default();
        if let Some(interpreter) = &program.elf.interpreter {
            let Some(loader) = self.open(interpreter.clone(), None) else {
                return vec![Lack::Interpreter(interpreter.display().to_string())];
            };
            names.extend(loader.elf.soname.clone());
        }

        // The loader goes breadth first, and looks for each name only once.
        let mut objects = vec![program];
        let mut lacks = Vec::new();
        let mut next = 0;
        while let Some(elf) = objects.get(next).map(|object| object.elf.clone()) {
            for name in &elf.needed {
                if !names.insert(name.clone()) {
                    continue;
                }
                match self.find(name, &objects, next, library_path) {
                    Some(library) => {
                        names.extend(library.elf.soname.clone());
                        objects.push(library);
                    }
                    None => lacks.push(Lack::Library(name.clone())),
                }
            }
            next += 1;
        }
        lacks.extend(glibc_too_old(&objects));
        lacks
    }

    /// The library that the object at the index `asker` gets for a name.
    fn find(
        &self,
        name: &str,
        objects: &[Object],
        asker: usize,
        library_path: &[String],
    ) -> Option<Object> {
        let object = &objects[asker];
        let open = |path| {
            let library = self.open(path, Some(asker))?;
            (library.elf.processor == object.elf.processor).then_some(library)
        };
        if name.contains('/') {
            return object.expand(&[name.to_owned()]).into_iter().find_map(open);
        }

        let mut directories = Vec::new();
        if object.elf.runpath.is_empty() {
            // An RPATH also serves the libraries that its object brings in. A RUNPATH does not.
            let askers = std::iter::successors(Some(object), |one| objects.get(one.needed_by?));
            for one in askers.filter(|one| one.elf.runpath.is_empty()) {
                directories.extend(one.expand(&one.elf.rpath));
            }
        }
        directories.extend(objects[0].expand(library_path));
        directories.extend(object.expand(&object.elf.runpath));

        let inside = |directory: PathBuf| directory.join(name);
        let cached = self.cache.libraries().filter(|entry| entry.0 == name);
        let cached = cached.map(|(_, path)| path.to_owned());
        let system = system_directories().map(inside);
        let own = directories.into_iter().map(inside);
        own.chain(cached).chain(system).find_map(open)
    }

    fn open(&self, path: PathBuf, needed_by: Option<usize>) -> Option<Object> {
        if !path.is_file() {
            return None;
        }
        let files = || self.files.lock().unwrap_or_else(PoisonError::into_inner);
        let remembered = files().get(&path).cloned();
        let elf = remembered.unwrap_or_else(|| {
            let elf = Elf::open(&path).map(Arc::new);
            files().insert(path.clone(), elf.clone());
            elf
        })?;
        Some(Object {
            path,
            elf,
            needed_by,
        })
    }
}

impl Object {
    /// Fills in `$ORIGIN`, `$PLATFORM` and `$LIB`. A relative path is left out, because it depends
    /// on where a user stands.
    fn expand(&self, entries: &[String]) -> Vec<PathBuf> {
        let origin = self.path.parent().unwrap_or(&self.path).to_string_lossy();
        let mut paths = Vec::new();
        for entry in entries {
            let entry = fill(&fill(entry, "PLATFORM", ARCH), "ORIGIN", &origin);
            paths.extend(library_directories().map(|lib| PathBuf::from(fill(&entry, "LIB", &lib))));
        }
        paths.dedup();
        paths.retain(|path| path.is_absolute());
        paths
    }
}

fn fill(text: &str, name: &str, value: &str) -> String {
    let text = text.replace(&format!("${{{name}}}"), value);
    text.replace(&format!("${name}"), value)
}

/// What the distributions call a directory of libraries.
fn library_directories() -> [String; 3] {
    [
        format!("lib/{ARCH}-linux-gnu"),
        "lib64".into(),
        "lib".into(),
    ]
}

fn system_directories() -> impl Iterator<Item = PathBuf> {
    let below = |prefix| library_directories().map(|lib| Path::new(prefix).join(lib));
    ["/", "/usr"].into_iter().flat_map(below)
}

fn glibc_too_old(objects: &[Object]) -> Option<Lack> {
    let files = || objects.iter().map(|object| &object.elf);
    let needed = files().filter_map(|elf| elf.glibc_needed).max()?;
    let found = files().filter_map(|elf| elf.glibc_defined).max()?;
    let has_libc = files().any(|elf| elf.soname.as_deref() == Some("libc.so.6"));
    (has_libc && needed > found).then_some(Lack::Glibc { needed, found })
}
