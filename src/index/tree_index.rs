//! One tree's index in memory.

use std::rc::Rc;

use foldhash::HashSet;

use super::FileId;
use super::OtherPlaces;
use super::record::{Details, Directory, File};
use super::scan::{Root, Scan, Scanner};
use super::stamp::Stamp;
use super::store::{Label, Stored};
use crate::catalog::{Catalog, Tree};
use crate::env::Environment;
use crate::modulefile::Relations;

/// Reading so many files again at each search costs less than a user's copy of a shared index.
pub(super) const FEW_FILES: usize = 50;

/// Where a file's record is in a [`TreeIndex`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Position {
    pub directory: usize,
    pub file: usize,
}

/// What is known about one tree, as its files see one environment.
pub(super) struct TreeIndex {
    pub tree: Rc<Tree>,
    /// Depth first, in the order of a listing.
    pub directories: Vec<Directory<'static>>,
    /// What its files see: the user's variables, and those that modules set on the way here.
    pub env: Rc<Environment>,
    /// The modules that put the tree on MODULEPATH.
    pub openers: Vec<FileId>,
    /// Whether this is a second view of a tree, for openers that set its variables differently.
    pub is_variant: bool,
    /// Whether the records differ from the stored ones.
    pub is_changed: bool,
    /// How many files have been read again, and have given another record.
    pub changed_files: usize,
    pub label: Label,
    pub stored: Option<Rc<Stored>>,
    /// `None` if the tree does not exist.
    root: Option<Rc<Root>>,
    has_markers: bool,
    /// The files that this command has evaluated, whose inputs need no check.
    evaluated: HashSet<Position>,
}

impl TreeIndex {
    /// Reads a tree's stored index, and brings its directories up to date. No file is read, and no
    /// more directories are listed than `allowance` lets.
    pub fn open(
        catalog: &Catalog,
        tree: Rc<Tree>,
        env: Rc<Environment>,
        other_places: OtherPlaces,
        allowance: &mut usize,
    ) -> Self {
        let label = Label::new(&tree.root, catalog.settings());
        let mut found = Stored::open(&label, catalog.settings());
        let root = Root::open(&tree.root);
        let has_details = found
            .as_ref()
            .is_some_and(|(stored, _)| stored.has_details());
        if root.is_some() && !has_details {
            found = Stored::open_in(&label, &other_places()).or(found);
        }
        let (stored, table) = found.unzip();
        let scan = match &root {
            Some(root) => {
                let scanner = Scanner {
                    catalog,
                    tree: &tree,
                    root,
                    allowance,
                };
                scanner.scan(&table.unwrap_or_default())
            }
            None => Scan::default(),
        };
        TreeIndex {
            tree,
            has_markers: scan
                .directories
                .iter()
                .any(|directory| directory.has_markers),
            directories: scan.directories,
            env,
            openers: Vec::new(),
            is_variant: false,
            is_changed: scan.is_changed,
            changed_files: 0,
            label,
            stored: stored.map(Rc::new),
            root: root.map(Rc::new),
            evaluated: HashSet::default(),
        }
    }

    /// A second view of the tree in another environment. Its records still have to be updated.
    pub fn variant(&self, env: Rc<Environment>) -> Self {
        TreeIndex {
            tree: self.tree.clone(),
            directories: self.directories.clone(),
            env,
            openers: Vec::new(),
            is_variant: true,
            is_changed: false,
            changed_files: 0,
            label: self.label.clone(),
            stored: self.stored.clone(),
            root: self.root.clone(),
            has_markers: self.has_markers,
            evaluated: HashSet::default(),
        }
    }

    /// From now on, a file's age is measured from the present time.
    pub fn open_root_again(&mut self) {
        self.root = Root::open(&self.tree.root).map(Rc::new);
    }

    /// Whether this index belongs in a file. A variant does not, nor does a tree that is absent.
    pub fn is_worth_storing(&self) -> bool {
        self.root.is_some() && !self.is_variant
    }

    /// The record at a position.
    pub fn file(&self, position: Position) -> &File<'static> {
        &self.directories[position.directory].files[position.file]
    }

    /// Every file with its position, in the order of a listing.
    pub fn files(&self) -> impl Iterator<Item = (Position, &File<'static>)> {
        let directories = self.directories.iter().enumerate();
        directories.flat_map(|(directory, record)| {
            let files = record.files.iter().enumerate();
            files.map(move |(file, record)| (Position { directory, file }, record))
        })
    }

    /// The paths of the directories that hold rules or a `default` link.
    pub fn marked_directories(&self) -> Vec<&str> {
        let marked = self.directories.iter().filter(|record| record.has_markers);
        marked.map(|record| &*record.path).collect()
    }

    /// The length of the name within a full name. Only a marker or a setting gives a version several parts.
    pub fn name_len(&self, catalog: &Catalog, full_name: &str) -> usize {
        let Some((name, _)) = full_name.rsplit_once('/') else {
            return full_name.len();
        };
        let may_end_early = self.has_markers || catalog.name_depth(&self.tree).is_some();
        if may_end_early && name.contains('/') {
            return self.tree.identify(catalog, full_name).name().len();
        }
        name.len()
    }

    /// The stamp that a file has now.
    pub fn stamp_of(&self, file: &File) -> Stamp {
        match &self.root {
            Some(root) => root.stamp_of_file(file),
            None => Stamp::UNKNOWN,
        }
    }

    /// Whether a file is as it was when it was last read. This costs a system call.
    pub fn is_unchanged(&self, file: &File) -> bool {
        self.root
            .as_ref()
            .is_some_and(|root| root.is_unchanged(file))
    }

    /// Whether this command has evaluated the file.
    pub fn was_evaluated(&self, position: Position) -> bool {
        self.evaluated.contains(&position)
    }

    /// Notes that this command has evaluated the file.
    pub fn mark_evaluated(&mut self, position: Position) {
        self.evaluated.insert(position);
    }

    /// Replaces a file's record.
    pub fn replace(&mut self, position: Position, new: File<'static>) {
        let record = &mut self.directories[position.directory].files[position.file];
        let mut old = std::mem::replace(record, new);
        if self.changed_files > FEW_FILES {
            return;
        }
        // Stored details and fresh ones are the same if their bytes are.
        let new = self.file(position);
        if self.encoded_details(&old) == self.encoded_details(new) {
            old.details.clone_from(&new.details);
        }
        if old != *new {
            self.is_changed = true;
            self.changed_files += 1;
        }
    }

    /// What a module says of itself. `None` if it has not been evaluated, or the index is damaged.
    pub fn details(&self, position: Position) -> Option<Details> {
        postcard::from_bytes(&self.encoded_details(self.file(position))?).ok()
    }

    /// The first part of those details, which is far quicker to decode.
    pub fn relations(&self, position: Position) -> Option<Relations> {
        postcard::from_bytes(&self.encoded_details(self.file(position))?).ok()
    }

    /// Whether the module has been evaluated, and its details can be read.
    pub fn has_details(&self, position: Position) -> bool {
        self.encoded_details(self.file(position)).is_some()
    }

    fn encoded_details(&self, file: &File) -> Option<Vec<u8>> {
        file.details.as_ref()?.bytes(self.stored.as_deref())
    }
}
