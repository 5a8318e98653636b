//! Saves, publishes, counts and removes the files in which indexes are kept.

use std::fs::{self, Permissions};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::error::NoCacheDirectory;
use super::inputs::Source;
use super::record::{Blob, Details, Directory, File};
use super::stamp::SETTLING_SECONDS;
use super::tree_index::{FEW_FILES, TreeIndex};
use super::{Depth, Index, store};
use crate::config::whole_file::UNFINISHED;
use crate::diagnostic::{Diagnostic, Result};
use crate::env::Environment;

/// The bits of a file's mode that give rights to all users.
const ALL_MAY_READ: u32 = 0o004;
const ALL_MAY_ENTER: u32 = 0o001;

/// How complete one tree's index is.
pub struct TreeStatus<'a> {
    /// The tree's root.
    pub tree: &'a Path,
    /// The file that the index was read from, if there was one.
    pub index: Option<&'a Path>,
    /// How many modules the tree has.
    pub modules: usize,
    /// How many of them have not been evaluated yet.
    pub unread: usize,
    /// How many of them failed when they were evaluated.
    pub failed: usize,
}

impl Index<'_> {
    /// Writes the indexes that have changed to the user's cache directory. A search that cannot is
    /// only slower next time, so most callers pass over the error.
    pub fn save(&self) -> Result<()> {
        // At this depth, directories are left out and files fail for want of their programs.
        if self.depth == Depth::Routes {
            return Ok(());
        }
        let cache = self.catalog.settings().cache_dir.as_ref();
        for tree in self.trees_to_store().filter(|tree| tree.is_changed) {
            if tree.changed_files <= FEW_FILES && is_from_site(tree, cache) {
                continue;
            }
            let cache = cache.ok_or(NoCacheDirectory)?;
            write(tree, cache, tree.directories.clone(), 0o600)?;
        }
        Ok(())
    }

    /// Writes every index to a directory from which all users read. What is closed to some users
    /// is left out, and those who may read it do so for themselves.
    pub fn publish(&self, destination: &Path) -> Result<()> {
        for tree in self.trees_to_store() {
            let is_new = !destination.exists();
            write(tree, destination, public_records(tree), 0o644)?;
            // The administrator's umask may have closed these.
            set_mode(&destination.join(&tree.label.file_name), 0o644)?;
            if is_new {
                set_mode(destination, 0o755)?;
            }
        }
        Ok(())
    }

    /// How long to wait before publishing, if many files are too new for their times to prove
    /// anything. Each user would read those again, and store a copy of the index.
    pub fn time_to_settle(&self) -> Option<Duration> {
        let has_many_new = |tree: &TreeIndex| {
            let new = tree.files().filter(|(_, file)| !file.stamp.is_known());
            new.count() > FEW_FILES
        };
        let wait = Duration::from_secs(SETTLING_SECONDS.unsigned_abs());
        self.trees_to_store().any(has_many_new).then_some(wait)
    }

    /// The status of each tree that exists.
    pub fn status(&self) -> Vec<TreeStatus<'_>> {
        self.trees_to_store().map(status_of).collect()
    }

    fn trees_to_store(&self) -> impl Iterator<Item = &TreeIndex> {
        self.trees.iter().filter(|tree| tree.is_worth_storing())
    }
}

/// Removes the indexes in a directory, and what is left of any that were never finished. Returns
/// the number of indexes.
pub fn clear(directory: &Path) -> Result<usize> {
    let mut removed = 0;
    for path in paths_in(directory) {
        if is_index(&path) || is_unfinished(&path) {
            fs::remove_file(&path).map_err(|error| Diagnostic::io("remove", &path, error))?;
            removed += usize::from(is_index(&path));
        }
    }
    Ok(removed)
}

/// The number of indexes that [`clear`] would remove.
pub fn count(directory: &Path) -> usize {
    let paths = paths_in(directory);
    paths.iter().filter(|path| is_index(path)).count()
}

fn paths_in(directory: &Path) -> Vec<PathBuf> {
    match fs::read_dir(directory) {
        Ok(entries) => entries.flatten().map(|entry| entry.path()).collect(),
        Err(_) => Vec::new(),
    }
}

fn is_index(path: &Path) -> bool {
    path.extension() == Some(store::EXTENSION.as_ref())
}

fn is_unfinished(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    name.as_bytes().starts_with(UNFINISHED.as_bytes())
}

/// Whether the tree's records were read from an index that is not in the user's cache.
fn is_from_site(tree: &TreeIndex, cache: Option<&PathBuf>) -> bool {
    let stored = tree.stored.as_ref();
    stored.is_some_and(|stored| stored.path.parent() != cache.map(PathBuf::as_path))
}

fn status_of(tree: &TreeIndex) -> TreeStatus<'_> {
    let count = |test: fn(&File) -> bool| tree.files().filter(|(_, file)| test(file)).count();
    TreeStatus {
        tree: &tree.tree.root,
        index: tree.stored.as_ref().map(|stored| stored.path.as_path()),
        modules: count(|file| file.is_module()),
        unread: count(|file| file.is_module() && file.details.is_none()),
        failed: count(|file| file.has_failed),
    }
}

fn write(tree: &TreeIndex, destination: &Path, records: Vec<Directory>, mode: u32) -> Result<()> {
    let old = tree.stored.as_deref();
    store::write(destination, &tree.label, records, old, mode)
        .map_err(|error| Diagnostic::io("write an index in", destination, error))
}

fn set_mode(path: &Path, mode: u32) -> Result<()> {
    fs::set_permissions(path, Permissions::from_mode(mode))
        .map_err(|error| Diagnostic::io("share", path, error))
}

/// A tree's records, without all that some user could not have found out.
fn public_records(tree: &TreeIndex) -> Vec<Directory<'static>> {
    let root = &tree.tree.root;
    let may_list = |path: &Path| allows_all(&root.join(path), ALL_MAY_READ | ALL_MAY_ENTER);
    let mut records = tree.directories.clone();
    records.retain(|directory| Path::new(&*directory.path).ancestors().all(may_list));
    for directory in &mut records {
        for file in &mut directory.files {
            let is_unobserved = file
                .inputs
                .iter()
                .any(|one| one.source == Source::Unobserved);
            let is_relied_on = file.has_properties || file.opening.is_some();
            if !is_public(root, file, &tree.env) || is_unobserved && is_relied_on {
                *file = File::unread(file.full_name.clone(), file.extension);
            } else if is_unobserved {
                forget_words(file);
            }
        }
    }
    records
}

/// What a file has learnt from a program may come from a closed file. Each search evaluates such a
/// file again anyway. The record stays, so that `avail` need not.
fn forget_words(file: &mut File) {
    let nothing = postcard::to_allocvec(&Details::default());
    file.details = nothing.ok().map(Blob::Fresh);
    file.packages = "".into();
    let mut inputs = std::mem::take(&mut file.inputs).into_vec();
    inputs.retain(|input| input.source == Source::Unobserved);
    file.inputs = inputs.into();
}

/// Whether all users can read a file, and whatever it read or included in its turn.
fn is_public(root: &Path, file: &File, env: &Environment) -> bool {
    let mut used_paths = file
        .inputs
        .iter()
        .filter_map(|input| input.source.path(env));
    allows_all(&root.join(file.relative_path()), ALL_MAY_READ)
        && used_paths.all(|path| !path.exists() || allows_all(&path, ALL_MAY_READ))
}

/// Whether all users have these rights to a path, and can enter the directories above it.
fn allows_all(path: &Path, rights: u32) -> bool {
    let Ok(real) = path.canonicalize() else {
        return false;
    };
    let mut above = real.ancestors().skip(1);
    grants(&real, rights) && above.all(|directory| grants(directory, ALL_MAY_ENTER))
}

fn grants(path: &Path, rights: u32) -> bool {
    path.metadata()
        .is_ok_and(|found| found.mode() & rights == rights)
}
