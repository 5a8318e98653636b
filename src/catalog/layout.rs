//! A site's settings on which files of a tree are modules, and on where their names end.

use std::path::Path;

use super::stray::is_stray_yaml;
use super::{Catalog, Extension, Listing, Tree, join};
use crate::lang::{check_magic_line, is_modulefile};
use crate::modulefile::ModuleFile;
use crate::name::ModuleId;

impl Catalog {
    /// Whether a file is a module's, whatever faults it may have.
    pub(super) fn counts_as_module(&self, file: &ModuleFile) -> bool {
        let layout = &self.settings().dialect.layout;
        if layout.has_stray_yaml && Extension::of(&file.path).is_yaml() {
            return !file.source().is_ok_and(is_stray_yaml);
        }
        is_modulefile(file) || (!layout.needs_magic_line && file.source().is_ok())
    }

    /// Whether a file may be listed, or chosen for a name. One that asks for a later release may not.
    pub fn is_usable(&self, file: &ModuleFile) -> bool {
        let dialect = &self.settings().dialect;
        let is_too_new = || {
            dialect.layout.checks_magic_version
                && dialect.layout.needs_magic_line
                && Extension::of(&file.path) == Extension::NONE
                && check_magic_line(file, dialect).is_err()
        };
        self.counts_as_module(file) && !is_too_new()
    }

    /// Whether the site's settings rule out the file with this full name and ending.
    pub(super) fn is_excluded(&self, full_name: &str, extension: Extension) -> bool {
        let layout = &self.settings().dialect.layout;
        // A name may have been typed with its ending.
        let is_tcl = || extension == Extension::NONE && Extension::split(full_name).1 == extension;
        if !layout.has_tcl && is_tcl() {
            return true;
        }
        let mut directories = full_name.rsplit('/').skip(1);
        let is_ignored = |name| layout.ignores_directory(name);
        if !layout.ignored_directories.is_empty() && directories.any(is_ignored) {
            return true;
        }
        if layout.ignored.is_empty() {
            return false;
        }
        let path = [full_name, extension.as_str()].concat();
        path.split('/').any(|name| self.matches_ignored(name))
    }

    /// A directory's listing, less what the site's settings rule out.
    pub(super) fn without_excluded(&self, mut listing: Listing) -> Listing {
        let files = &mut listing.files;
        files.retain(|file| !self.is_excluded(&file.stem, file.extension));
        let subdirectories = &mut listing.subdirectories;
        let layout = &self.settings().dialect.layout;
        subdirectories
            .retain(|name| !self.matches_ignored(name) && !layout.ignores_directory(name));
        listing
    }

    fn matches_ignored(&self, name: &str) -> bool {
        let mut patterns = self.settings().dialect.layout.ignored.iter();
        patterns.any(|pattern| self.languages().pattern_matches(pattern, name))
    }

    /// The most parts that a name has in the tree, if the site has said.
    pub fn name_depth(&self, tree: &Tree) -> Option<usize> {
        let mut depths = self.settings().dialect.layout.name_depths.iter();
        let (_, depth) = depths.find(|(root, _)| *root == tree.root)?;
        Some(*depth)
    }

    /// Whether a module's file stands beside the directories of other names, with nothing to mark
    /// them all as versions. Lmod takes such a file for a name that has no version.
    pub fn stands_beside_names(&self, id: &ModuleId, file: &Path) -> bool {
        let trees = self.trees();
        let Some(tree) = trees.iter().find(|tree| tree.holds(id, file)) else {
            return false;
        };
        let Some(listing) = tree.listing(self, id.name()) else {
            return false;
        };
        let ends_at_depth = self.name_depth(tree) == Some(id.name().split('/').count());
        let has_files = |name: &String| !tree.files_below(self, &join(id.name(), name)).is_empty();
        listing.markers.is_empty() && !ends_at_depth && listing.subdirectories.iter().any(has_files)
    }
}
