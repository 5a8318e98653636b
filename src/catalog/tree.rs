//! One entry of MODULEPATH, read as far as it is asked about.

use std::cell::{OnceCell, RefCell};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use foldhash::HashMap;

use super::Catalog;
use super::folder::{Contents, RULE_FILES, is_ignored, without_extension};
use super::reader::Reader;
use super::rules::Rules;
use crate::config::Marker;
use crate::diagnostic::Diagnostic;
use crate::lang::{EXTENSIONS, is_modulefile};
use crate::modulefile::ModuleFile;
use crate::name::ModuleId;

const DEPTH_LIMIT: usize = 24;

pub struct Tree {
    pub root: PathBuf,
    reader: Rc<Reader>,
    /// By their paths under the root, which is the empty one.
    folders: RefCell<HashMap<String, Rc<Folder>>>,
    probed: RefCell<HashMap<String, Option<Rc<ModuleFile>>>>,
}

#[derive(Default)]
struct Folder {
    exists: OnceCell<bool>,
    contents: OnceCell<Option<Rc<Contents>>>,
    rules: OnceCell<Rc<Rules>>,
    with_version_file: OnceCell<Rc<Rules>>,
}

impl Tree {
    pub(super) fn new(root: PathBuf, reader: Rc<Reader>) -> Self {
        Tree {
            root,
            reader,
            folders: RefCell::default(),
            probed: RefCell::default(),
        }
    }

    fn folder(&self, name: &str) -> Rc<Folder> {
        let known = self.folders.borrow().get(name).cloned();
        known.unwrap_or_else(|| {
            self.folders
                .borrow_mut()
                .entry(name.to_owned())
                .or_default()
                .clone()
        })
    }

    fn path(&self, under: &str, ending: &str) -> PathBuf {
        let mut path = std::ffi::OsString::with_capacity(
            self.root.as_os_str().len() + under.len() + ending.len() + 1,
        );
        path.push(&self.root);
        [if under.is_empty() { "" } else { "/" }, under, ending]
            .iter()
            .for_each(|part| path.push(part));
        path.into()
    }

    pub(super) fn has_folder(&self, name: &str) -> bool {
        let folder = self.folder(name);
        *folder.exists.get_or_init(|| {
            folder.contents.get().map_or_else(
                || self.reader.is_folder(&self.path(name, "")),
                Option::is_some,
            )
        })
    }

    pub fn contents(&self, catalog: &Catalog, name: &str) -> Option<Rc<Contents>> {
        self.folder(name)
            .contents
            .get_or_init(|| self.list(catalog, name).map(Rc::new))
            .clone()
    }

    /// Reads a folder afresh.
    pub fn list(&self, catalog: &Catalog, name: &str) -> Option<Contents> {
        let (path, depth) = (self.path(name, ""), name.split_terminator('/').count());
        match Contents::read(&path, depth) {
            Ok(contents) => (depth <= DEPTH_LIMIT).then_some(contents),
            // Sites close the folders of licensed software to those without the licence.
            Err(error) if is_absent(&error) || error.kind() == ErrorKind::PermissionDenied => None,
            Err(error) => {
                catalog.warn(Diagnostic::io("list", &path, error));
                None
            }
        }
    }

    /// The path of a file in [`Contents`], from its full name and the index of its extension.
    pub fn under_root(full: &str, extension: usize) -> PathBuf {
        [full, EXTENSIONS.get(extension).unwrap_or(&"")]
            .concat()
            .into()
    }

    /// Whether only its text can tell if such a file is a modulefile.
    pub fn needs_reading(extension: usize) -> bool {
        EXTENSIONS
            .get(extension)
            .is_none_or(|extension| extension.is_empty())
    }

    /// `.version` is for defaults, which only matter once the folder has been listed; so until then it is
    /// not looked for.
    pub fn rules(&self, catalog: &Catalog, name: &str) -> Rc<Rules> {
        let folder = self.folder(name);
        let read = |wanted: &dyn Fn(Marker) -> bool, mut all: Rules| {
            for (file, marker) in RULE_FILES.into_iter().filter(|(_, marker)| wanted(*marker)) {
                // Lmod reads only one of the two, and so a Lua tree never needs Tcl.
                let has_lua = all.files.iter().any(|file| file.marker == Marker::LuaRules);
                if !(has_lua
                    && marker != Marker::YamlRules
                    && catalog.settings().dialect.tcl_like_lmod)
                {
                    all.read(catalog, self.path(name, "").join(file), marker, name);
                }
            }
            Rc::new(all)
        };
        let may_exist = |marker| match (folder.contents.get(), folder.exists.get()) {
            (Some(contents), _) => contents
                .as_ref()
                .is_some_and(|contents| contents.markers.contains(&marker)),
            (None, exists) => exists != Some(&false),
        };
        let rules = folder.rules.get_or_init(|| {
            read(
                &|marker| marker != Marker::VersionFile && may_exist(marker),
                Rules::default(),
            )
        });
        match folder.contents.get().is_some() && may_exist(Marker::VersionFile) {
            true => folder
                .with_version_file
                .get_or_init(|| read(&|marker| marker == Marker::VersionFile, Rules::clone(rules)))
                .clone(),
            false => rules.clone(),
        }
    }

    /// The file of exactly this name, found without listing its folder.
    pub fn probe(&self, catalog: &Catalog, full: &str) -> Option<Rc<ModuleFile>> {
        if let Some(known) = self.probed.borrow().get(full) {
            return known.clone();
        }
        let open = |extension: &str| {
            let path = self.path(full, extension);
            // The ending of `1.0.yaml` is no part of its version.
            let stem = without_extension(full);
            let full = if extension.is_empty() && !stem.ends_with('/') {
                stem
            } else {
                full
            };
            match self.reader.read(&path) {
                Err(error) if is_absent(&error) || error.kind() == ErrorKind::IsADirectory => None,
                // A closed folder hides its files, rather than standing in the way of later trees.
                Err(error) if error.kind() == ErrorKind::PermissionDenied && !path.exists() => None,
                source => Some(ModuleFile::already_read(
                    self.identify(catalog, full),
                    path,
                    source,
                ))
                .filter(is_modulefile)
                .map(Rc::new),
            }
        };
        let found = if full.split('/').any(is_ignored) {
            None
        } else {
            EXTENSIONS.into_iter().find_map(open)
        };
        self.probed
            .borrow_mut()
            .insert(full.to_owned(), found.clone());
        found
    }

    /// The version is the last part, unless a folder higher up has a default: then it is all below that.
    pub fn identify(&self, catalog: &Catalog, full: &str) -> ModuleId {
        let mut slashes = full.match_indices('/').map(|(at, _)| at);
        slashes.next_back();
        let marked = slashes.find(|&at| self.marks_versions(catalog, &full[..at]));
        marked.map_or_else(
            || ModuleId::from_full(full),
            |at| ModuleId::split_at(full, at),
        )
    }

    fn marks_versions(&self, catalog: &Catalog, name: &str) -> bool {
        let is_marker = |marker: &Marker| {
            *marker != Marker::YamlRules || self.default_of(catalog, name).is_some()
        };
        !catalog.settings().dialect.categories_load
            && self
                .contents(catalog, name)
                .is_some_and(|contents| contents.markers.iter().any(is_marker))
    }

    /// The full name that the folder's strongest marker gives as its default.
    pub fn default_of(&self, catalog: &Catalog, name: &str) -> Option<String> {
        let contents = self.contents(catalog, name)?;
        let rules = self.rules(catalog, name);
        catalog
            .settings()
            .dialect
            .markers
            .iter()
            .find_map(|marker| match marker {
                Marker::Link => contents
                    .default_link
                    .as_ref()
                    .map(|version| format!("{name}/{version}")),
                _ => rules
                    .files
                    .iter()
                    .find(|file| file.marker == *marker)?
                    .defaults_of(name)
                    .next()
                    .cloned(),
            })
    }

    /// Every file below a folder.
    pub fn files(&self, catalog: &Catalog, name: &str, found: &mut Vec<Rc<ModuleFile>>) {
        let Some(contents) = self.contents(catalog, name) else {
            return;
        };
        let join = |last: &str| {
            if name.is_empty() {
                last.to_owned()
            } else {
                format!("{name}/{last}")
            }
        };
        for (stem, extension) in &contents.files {
            let full = join(stem);
            found.push(Rc::new(ModuleFile::new(
                self.identify(catalog, &full),
                self.path(&full, EXTENSIONS[*extension]),
            )));
        }
        for folder in &contents.folders {
            self.files(catalog, &join(folder), found);
        }
    }

    /// Whether the file is this tree's file of the module.
    pub fn holds(&self, id: &ModuleId, file: &Path) -> bool {
        EXTENSIONS
            .iter()
            .any(|extension| self.path(id.full(), extension) == file)
    }
}

pub(super) fn is_absent(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::InvalidFilename
    )
}
