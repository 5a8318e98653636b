//! One module that a search found, and what the index can say about it.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::path::{Path, PathBuf};

use super::tree_index::Position;
use super::{Details, FileId, Index, PackageNames, examine};
use crate::modulefile::{ModuleFile, Properties, Relations, Standing};
use crate::name::ModuleId;

/// One module in one tree. It belongs with the [`Index`] that it came from.
#[derive(Clone)]
pub struct Entry {
    pub(super) full_name: Cow<'static, str>,
    pub(super) name_len: usize,
    pub(super) standing: Standing,
    pub(super) is_ruled: bool,
    pub(super) tree: usize,
    pub(super) origin: Origin,
}

/// Where a module's file is.
#[derive(Clone)]
pub(super) enum Origin {
    InTree(Position),
    /// A rule defines the module, and its file lies elsewhere.
    Virtual(Box<Path>),
}

impl Entry {
    /// The full name, such as `gcc/12.2`.
    pub fn full(&self) -> &str {
        &self.full_name
    }

    /// The name without the version.
    pub fn name(&self) -> &str {
        &self.full_name[..self.name_len]
    }

    /// The version, if the module has one.
    pub fn version(&self) -> Option<&str> {
        self.full_name.get(self.name_len + 1..)
    }

    /// The module's identity, as the rest of rmod has it.
    pub fn id(&self) -> ModuleId {
        ModuleId::split_at(&self.full_name, self.name_len)
    }

    /// Whether listings leave the module out unless they are asked for hidden ones.
    pub fn is_hidden(&self) -> bool {
        self.standing.hiding.is_some()
    }

    /// What the rules make of the module.
    pub fn standing(&self) -> Standing {
        self.standing
    }

    /// Whether a rule or a link may speak of the name. If so, only the catalog can say which
    /// version is the default. If not, the highest is.
    pub fn has_rules(&self) -> bool {
        self.is_ruled
    }

    /// The number of its tree in the index. Those of MODULEPATH come first, in its order.
    pub fn tree_index(&self) -> usize {
        self.tree
    }

    /// Orders entries by name. Case counts only between names that are otherwise the same.
    pub fn compare_names(&self, other: &Entry) -> Ordering {
        if self.name() == other.name() {
            return Ordering::Equal;
        }
        let ignoring_case = lower_case(self.name()).cmp(lower_case(other.name()));
        ignoring_case.then_with(|| self.name().cmp(other.name()))
    }

    /// Whether a rule defines the module, so that its file lies elsewhere.
    pub fn is_virtual(&self) -> bool {
        matches!(self.origin, Origin::Virtual(_))
    }

    /// `None` for a virtual module, of which the index keeps no record.
    pub(super) fn file_id(&self) -> Option<FileId> {
        let tree = self.tree;
        match self.origin {
            Origin::InTree(position) => Some(FileId { tree, position }),
            Origin::Virtual(_) => None,
        }
    }
}

fn lower_case(name: &str) -> impl Iterator<Item = u8> {
    name.bytes().map(|byte| byte.to_ascii_lowercase())
}

impl Index<'_> {
    /// The root of the module's tree.
    pub fn tree(&self, entry: &Entry) -> &Path {
        &self.trees[entry.tree].tree.root
    }

    /// Whether the module's tree is on MODULEPATH, so that it can be loaded as things stand.
    pub fn is_on_modulepath(&self, entry: &Entry) -> bool {
        entry.tree < self.catalog.trees().len()
    }

    /// The path of the module's file.
    pub fn path(&self, entry: &Entry) -> PathBuf {
        match &entry.origin {
            Origin::InTree(position) => {
                let tree = &self.trees[entry.tree];
                let extension = tree.file(*position).extension;
                tree.tree.path(entry.full(), extension)
            }
            Origin::Virtual(path) => path.to_path_buf(),
        }
    }

    /// The module's file, not yet read.
    pub fn modulefile(&self, entry: &Entry) -> ModuleFile {
        ModuleFile::new(entry.id(), self.path(entry))
    }

    /// Names the entries as Lmod does. To it, a file that stands beside directories is a name with
    /// no version, unless a marker or a setting says that they are all versions.
    pub fn name_as_lmod_does(&self, entries: &mut [Entry]) {
        for entry in entries {
            let Some(id) = entry.file_id() else {
                continue;
            };
            let tree = &self.trees[id.tree];
            let directory = &tree.directories[id.position.directory];
            if directory.subdirectories.is_empty() || directory.has_markers {
                continue;
            }
            let depth = directory.path.split('/').count();
            let ends_at_depth = self.catalog.name_depth(&tree.tree) == Some(depth);
            if entry.name() == directory.path && !ends_at_depth {
                entry.name_len = entry.full_name.len();
            }
        }
    }

    /// Whether the module's file failed when it was evaluated. Its details have the message.
    pub fn has_failed(&self, entry: &Entry) -> bool {
        let has_failed = |id: FileId| self.trees[id.tree].file(id.position).has_failed;
        entry.file_id().is_some_and(has_failed)
    }

    /// The module's properties. This reads nothing for a module that has none.
    pub fn properties(&self, entry: &Entry) -> Properties {
        let has_none = |id: FileId| !self.trees[id.tree].file(id.position).has_properties;
        if entry.file_id().is_some_and(has_none) {
            return Properties::default();
        }
        self.details(entry).properties
    }

    /// The names of the packages that the module provides, as far as the index knows them.
    pub fn package_names(&self, entry: &Entry) -> PackageNames<'_> {
        let names = |id: FileId| PackageNames(&self.trees[id.tree].file(id.position).packages);
        entry.file_id().map(names).unwrap_or_default()
    }

    /// The packages that the module provides. This reads nothing for a module that has none.
    pub fn provides(&self, entry: &Entry) -> Vec<String> {
        if self.package_names(entry).is_empty() {
            return Vec::new();
        }
        self.details(entry).provides
    }

    /// How the module is tied to others. If the index lacks that, the file is evaluated.
    pub fn relations(&self, entry: &Entry) -> Relations {
        let stored = |id: FileId| self.trees[id.tree].relations(id.position);
        let evaluated = || examine::relations_of(self.catalog, &self.modulefile(entry));
        entry.file_id().and_then(stored).unwrap_or_else(evaluated)
    }

    /// What the module says of itself. If the index lacks that, the file is evaluated.
    pub fn details(&self, entry: &Entry) -> Details {
        if let Some(id) = entry.file_id()
            && let Some(details) = self.trees[id.tree].details(id.position)
        {
            return details;
        }
        examine::describe(self.catalog, &self.modulefile(entry)).details
    }
}
