//! One entry of MODULEPATH, read only as far as it is asked about.

use std::cell::{Cell, OnceCell, RefCell};
use std::ffi::OsString;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use foldhash::HashMap;

use super::Catalog;
use super::directory::{Listing, is_ignored, join};
use super::extension::{Extension, without_extension};
use super::reader::{Reader, is_absent};
use super::rules::Rules;
use crate::diagnostic::Diagnostic;
use crate::modulefile::ModuleFile;
use crate::name::ModuleId;

/// Deeper directories are not listed. Links can make a tree endless.
const DEPTH_LIMIT: usize = 24;

/// A directory of modulefiles that is, or could be, on MODULEPATH.
///
/// Its directories are named by their paths under the root, and the root by the empty path.
pub struct Tree {
    /// An absolute path.
    pub root: PathBuf,
    reader: Rc<Reader>,
    /// The root stands apart, because every lookup asks for it, and because comparing two empty
    /// names is very slow with glibc on some processors.
    top: RefCell<Rc<Directory>>,
    directories: RefCell<HashMap<String, Rc<Directory>>>,
    /// What [`Tree::probe`] found for each full name.
    probed: RefCell<HashMap<String, Option<Rc<ModuleFile>>>>,
}

/// What has been learnt about one directory so far.
#[derive(Default)]
pub(super) struct Directory {
    pub exists: OnceCell<bool>,
    pub listing: OnceCell<Option<Rc<Listing>>>,
    /// The rules of the `.modulerc` files.
    pub rules: OnceCell<Rc<Rules>>,
    /// `.version` is to be read even if the directory is not listed.
    pub needs_version_file: Cell<bool>,
    /// The rules of the `.modulerc` files, and those of `.version`.
    pub rules_with_version_file: OnceCell<Rc<Rules>>,
}

impl Tree {
    pub(super) fn new(root: PathBuf, reader: Rc<Reader>) -> Self {
        Tree {
            root,
            reader,
            top: RefCell::default(),
            directories: RefCell::default(),
            probed: RefCell::default(),
        }
    }

    /// What is known about a directory. This reads nothing.
    pub(super) fn directory(&self, name: &str) -> Rc<Directory> {
        if name.is_empty() {
            return self.top.borrow().clone();
        }
        let mut directories = self.directories.borrow_mut();
        if let Some(known) = directories.get(name) {
            return known.clone();
        }
        directories.entry(name.to_owned()).or_default().clone()
    }

    /// Makes a directory's rules be read again.
    pub(super) fn forget_directory(&self, name: &str) {
        let needs_version_file = self.directory(name).needs_version_file.clone();
        let unread = Directory {
            needs_version_file,
            ..Directory::default()
        };
        if name.is_empty() {
            self.top.replace(Rc::new(unread));
        } else {
            let mut directories = self.directories.borrow_mut();
            directories.insert(name.to_owned(), Rc::new(unread));
        }
    }

    /// The absolute path of a module's file or, with [`Extension::NONE`], of a directory.
    pub fn path(&self, name: &str, extension: Extension) -> PathBuf {
        let root = self.root.as_os_str();
        let extension = extension.as_str();
        let mut path = OsString::with_capacity(root.len() + 1 + name.len() + extension.len());
        path.push(root);
        if !name.is_empty() {
            path.push("/");
        }
        path.push(name);
        path.push(extension);
        path.into()
    }

    /// The path of a file in one of the tree's directories. The root's name is empty.
    pub(super) fn path_in(&self, directory: &str, file_name: &str) -> PathBuf {
        let length = self.root.as_os_str().len() + directory.len() + file_name.len() + 2;
        let mut path = PathBuf::with_capacity(length);
        path.push(&self.root);
        path.push(directory);
        path.push(file_name);
        path
    }

    /// Whether `file` is this tree's file of the module.
    pub fn holds(&self, id: &ModuleId, file: &Path) -> bool {
        Extension::all().any(|extension| self.path(id.full(), extension) == file)
    }

    /// Whether the tree has a directory of this name.
    pub(super) fn has_directory(&self, name: &str) -> bool {
        let directory = self.directory(name);
        let find_out = || match directory.listing.get() {
            Some(listing) => listing.is_some(),
            None => self.reader.is_directory(&self.path(name, Extension::NONE)),
        };
        *directory.exists.get_or_init(find_out)
    }

    /// What a directory holds, or `None` if it cannot be listed. It is listed once a command.
    pub fn listing(&self, catalog: &Catalog, name: &str) -> Option<Rc<Listing>> {
        let directory = self.directory(name);
        let list = || self.list_afresh(catalog, name).map(Rc::new);
        directory.listing.get_or_init(list).clone()
    }

    /// Like [`Tree::listing`], but it asks the file system and keeps nothing.
    pub fn list_afresh(&self, catalog: &Catalog, name: &str) -> Option<Listing> {
        let depth = name.split_terminator('/').count();
        if depth > DEPTH_LIMIT {
            return None;
        }
        let path = self.path(name, Extension::NONE);
        match Listing::read(&path, depth, &catalog.settings().dialect.layout) {
            Ok(listing) => Some(catalog.without_excluded(listing)),
            Err(error) if is_absent(&error) => None,
            // Sites close the directories of licensed software to those without the licence.
            Err(error) if error.kind() == ErrorKind::PermissionDenied => None,
            Err(error) => {
                catalog.warn(Diagnostic::io("list", &path, error));
                None
            }
        }
    }

    /// The modulefile of exactly this name, found without listing its directory.
    pub fn probe(&self, catalog: &Catalog, full_name: &str) -> Option<Rc<ModuleFile>> {
        if let Some(known) = self.probed.borrow().get(full_name) {
            return known.clone();
        }
        let found = if full_name.split('/').any(is_ignored) {
            None
        } else {
            Extension::all().find_map(|extension| self.open(catalog, full_name, extension))
        };
        let mut probed = self.probed.borrow_mut();
        probed.insert(full_name.to_owned(), found.clone());
        found
    }

    /// Like [`Tree::probe`], for a file whose ending a listing has given.
    pub(super) fn probe_listed(
        &self,
        catalog: &Catalog,
        full_name: &str,
        extension: Extension,
    ) -> Option<Rc<ModuleFile>> {
        if let Some(known) = self.probed.borrow().get(full_name) {
            return known.clone();
        }
        let found = self.open(catalog, full_name, extension);
        let mut probed = self.probed.borrow_mut();
        probed.insert(full_name.to_owned(), found.clone());
        found
    }

    fn open(&self, catalog: &Catalog, typed: &str, extension: Extension) -> Option<Rc<ModuleFile>> {
        if catalog.is_excluded(typed, extension) {
            return None;
        }
        let path = self.path(typed, extension);
        let source = self.reader.read(&path);
        if let Err(error) = &source {
            let is_no_file = is_absent(error) || error.kind() == ErrorKind::IsADirectory;
            // A closed directory hides its files, and does not stand in the way of later trees.
            let is_closed_off = error.kind() == ErrorKind::PermissionDenied && !path.exists();
            if is_no_file || is_closed_off {
                return None;
            }
        }
        // If the user typed `1.0.yaml`, the ending is still no part of the version.
        let full_name = match without_extension(typed) {
            stem if extension == Extension::NONE && !stem.ends_with('/') => stem,
            _ => typed,
        };
        let file = ModuleFile::already_read(self.identify(catalog, full_name), path, source);
        catalog.counts_as_module(&file).then(|| Rc::new(file))
    }

    /// Every file below a directory, at any depth. None is read, so some may not be modulefiles.
    pub fn files_below(&self, catalog: &Catalog, directory: &str) -> Vec<Rc<ModuleFile>> {
        let mut files = Vec::new();
        self.collect_files(catalog, directory, &mut files);
        files
    }

    fn collect_files(&self, catalog: &Catalog, directory: &str, files: &mut Vec<Rc<ModuleFile>>) {
        let Some(listing) = self.listing(catalog, directory) else {
            return;
        };
        for file in &listing.files {
            let full_name = join(directory, &file.stem);
            let id = self.identify(catalog, &full_name);
            let path = self.path(&full_name, file.extension);
            files.push(Rc::new(ModuleFile::new(id, path)));
        }
        for subdirectory in &listing.subdirectories {
            self.collect_files(catalog, &join(directory, subdirectory), files);
        }
    }
}
