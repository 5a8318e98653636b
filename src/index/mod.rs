//! Every module that can be reached, through any branch of a hierarchy, with what it says of itself.
//!
//! The index is checked against the trees' folders each time that it is read, and against the files that an
//! answer shows. No load depends on it.

mod branches;
mod deprecated;
mod entries;
mod examine;
mod record;
mod routes;
mod shelf;
mod store;

use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use crate::catalog::{Catalog, Tree};
use crate::config::folders::UNFINISHED;
use crate::diagnostic::{Diagnostic, Result};
use crate::env::Environment;
use crate::lang::CommandMemo;
use crate::parallel::Progress;
#[allow(deprecated)]
pub use deprecated::{Effort, Survey};
pub use entries::{Entry, Hidden};
use examine::Job;
pub use record::Details;
use record::{File, Stamp};
pub use routes::Route;
use shelf::{Shelf, Slot};

/// A failed load looks for a route only as far as this many folders and files that the index lacks.
const HASTY_ALLOWANCE: usize = 400;
/// A module that opens a tree in its own tree's parent, say, could go on for ever.
const TREE_LIMIT: usize = 10_000;

/// How much must be known.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    /// Of the trees on MODULEPATH alone. No file is evaluated.
    Names,
    /// What can be learnt of the hierarchy at once, without building the index.
    Routes,
    Everything,
}

pub struct Index<'a> {
    catalog: &'a Catalog,
    effort: Depth,
    progress: Progress<'a>,
    /// Those of MODULEPATH, and then those that modules open.
    shelves: Vec<Shelf>,
    /// For each shelf, the files that open it.
    openers: Vec<Vec<(usize, Slot)>>,
    allowance: usize,
    memo: Arc<CommandMemo>,
}

/// Whether a refresh found that some file says something else now.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Refreshed {
    Changed,
    Unchanged,
}

pub struct TreeStatus<'a> {
    pub tree: &'a Path,
    pub index: Option<&'a Path>,
    pub modules: usize,
    pub unread: usize,
    pub failed: usize,
}

impl<'a> Index<'a> {
    pub fn open(catalog: &'a Catalog, effort: Depth, progress: Progress<'a>) -> Self {
        let allowance = if effort == Depth::Routes {
            HASTY_ALLOWANCE
        } else {
            usize::MAX
        };
        let mut survey = Index {
            catalog,
            effort,
            progress,
            shelves: Vec::new(),
            openers: Vec::new(),
            allowance,
            memo: Arc::default(),
        };
        catalog
            .trees()
            .iter()
            .for_each(|tree| _ = survey.shelve(tree, None));
        survey.explore(false);
        survey
    }

    fn shelve(&mut self, tree: &Rc<Tree>, opener: Option<(usize, Slot)>) -> usize {
        self.shelves
            .iter()
            .position(|shelf| Rc::ptr_eq(&shelf.tree, tree))
            .unwrap_or_else(|| {
                let env = opener.map_or_else(
                    || Environment::clone(self.catalog.env()),
                    |opener| self.env_behind(opener),
                );
                self.shelves.push(Shelf::open(
                    self.catalog,
                    tree.clone(),
                    env,
                    &mut self.allowance,
                ));
                self.shelves.len() - 1
            })
    }

    /// Reads what is new, and follows the routes. `thoroughly` also looks for edits in place in every file.
    fn explore(&mut self, thoroughly: bool) {
        self.openers.clear();
        let mut index = 0;
        while index < self.shelves.len().min(TREE_LIMIT) {
            let shelf = &self.shelves[index];
            let need = |(slot, file): (Slot, &File)| {
                let is_unknown = match self.effort {
                    Depth::Names => {
                        file.extension + 1 >= crate::lang::EXTENSIONS.len()
                            && (file.digest.is_none() || file.stamp == Stamp::default())
                    }
                    _ => {
                        file.stamp == Stamp::default()
                            || file.is_modulefile && file.details.is_none()
                    }
                };
                let routing = file
                    .routing
                    .as_ref()
                    .filter(|_| self.effort != Depth::Names);
                let is_forced = routing
                    .is_some_and(|routing| routing.is_volatile || shelf.has_moved(&routing.reads))
                    || thoroughly
                        && shelf
                            .details(slot)
                            .is_some_and(|details| shelf.has_moved(&details.reads));
                let is_edited = || (thoroughly || routing.is_some()) && !shelf.is_current(file);
                (is_unknown || is_forced || is_edited()).then_some((slot, is_forced))
            };
            let mut needed: Vec<_> = shelf.slots().filter_map(need).collect();
            if needed.len() > self.allowance {
                needed.retain(|&(slot, _)| shelf.file(slot).routing.is_some());
            }
            self.allowance = self.allowance.saturating_sub(needed.len());
            self.read(index, &needed);
            if self.effort != Depth::Names {
                self.part_routes(index);
                self.follow_routes(index);
            }
            index += 1;
        }
        self.openers.resize(self.shelves.len(), Vec::new());
    }

    /// Each slot with whether to evaluate it even if its text is as it was.
    fn read(&mut self, index: usize, needed: &[(Slot, bool)]) {
        let shelf = &self.shelves[index];
        let job = |&(slot, is_forced): &(Slot, bool)| {
            let file = File {
                stamp: shelf.stamp_of(shelf.file(slot)),
                ..shelf.file(slot).clone()
            };
            let name_len = entries::name_len(self.catalog, shelf, &file.full);
            Job {
                path: shelf.tree.root.join(under_root(&file.full, file.extension)),
                name_len,
                file,
                is_forced,
            }
        };
        let jobs: Vec<_> = needed.iter().map(job).collect();
        let effort = self.effort;
        let examine = |catalog: &Catalog, job: &Job| examine::examine(catalog, job, effort);
        let files = self.catalog.map_files_with(
            crate::catalog::Programs::RunOnce(self.memo.clone()),
            &shelf.env,
            &jobs,
            self.progress,
            examine,
        );
        needed
            .iter()
            .zip(files)
            .for_each(|(&(slot, _), file)| self.shelves[index].replace(slot, file));
    }

    /// Looks at every file, for a search that is about to say that it found nothing.
    pub fn refresh_all(&mut self) {
        self.explore(true);
    }

    /// Looks at the files that an answer will show. True if any says something else now.
    pub fn refresh<'e>(&mut self, entries: impl IntoIterator<Item = &'e Entry>) -> Refreshed {
        let mut needed = vec![Vec::new(); self.shelves.len()];
        for (index, slot) in entries
            .into_iter()
            .filter_map(|entry| Some((entry.shelf, entry.slot?)))
        {
            let (shelf, file) = (&self.shelves[index], self.shelves[index].file(slot));
            let is_forced = shelf
                .details(slot)
                .is_none_or(|details| shelf.has_moved(&details.reads));
            needed[index]
                .extend((is_forced || !shelf.is_current(file)).then_some((slot, is_forced)));
        }
        let digests = |survey: &Self| {
            let of_shelf = |(shelf, slots): (&Shelf, &Vec<(Slot, bool)>)| {
                slots
                    .iter()
                    .map(|(slot, _)| shelf.file(*slot).digest)
                    .collect::<Vec<_>>()
            };
            survey
                .shelves
                .iter()
                .zip(&needed)
                .map(of_shelf)
                .collect::<Vec<_>>()
        };
        let before = digests(self);
        needed
            .iter()
            .enumerate()
            .for_each(|(index, needed)| self.read(index, needed));
        let is_different =
            before != digests(self) || needed.iter().flatten().any(|(_, is_forced)| *is_forced);
        if is_different {
            self.explore(false);
            return Refreshed::Changed;
        }
        Refreshed::Unchanged
    }

    /// Evaluates every file again: what it says may hang on more than its own text.
    pub fn rebuild(&mut self) {
        for index in 0..self.shelves.len() {
            let is_old = |file: &File| !matches!(file.details, Some(record::Blob::Fresh(_)));
            let all: Vec<_> = self.shelves[index]
                .slots()
                .filter(|(_, file)| is_old(file))
                .map(|(slot, _)| (slot, true))
                .collect();
            self.read(index, &all);
        }
        self.explore(false);
    }

    /// Keeps what was learnt. A search that cannot is only slower, so most callers pass over the error.
    pub fn save(&self) -> Result<()> {
        let folder = self.catalog.settings().cache_dir.as_ref();
        let nowhere = || {
            Diagnostic::fault("there is nowhere to keep an index")
                .hint("set HOME or RMOD_CACHE_DIR".to_owned())
        };
        let mut changed = self
            .shelves
            .iter()
            .filter(|shelf| shelf.is_changed && shelf.is_worth_storing());
        changed.try_for_each(|shelf| shelf.save(folder.ok_or_else(nowhere)?))
    }

    pub fn publish(&self, folder: &Path) -> Result<()> {
        self.shelves
            .iter()
            .filter(|shelf| shelf.is_worth_storing())
            .try_for_each(|shelf| shelf.publish(folder))
    }

    pub fn status(&self) -> Vec<TreeStatus<'_>> {
        fn status(shelf: &Shelf) -> TreeStatus<'_> {
            let count = |counts: &dyn Fn(&File) -> bool| {
                shelf.slots().filter(|(_, file)| counts(file)).count()
            };
            TreeStatus {
                tree: &shelf.tree.root,
                index: shelf.stored.as_ref().map(|stored| &*stored.path),
                modules: count(&entries::is_module),
                unread: count(&|file| entries::is_module(file) && file.details.is_none()),
                failed: count(&|file| file.has_failed),
            }
        }
        self.shelves
            .iter()
            .filter(|shelf| shelf.is_worth_storing())
            .map(status)
            .collect()
    }

    /// Adds the trees that the index knows to lie behind others, reading nothing.
    pub fn add_known_routes(&mut self) {
        let mut index = 0;
        while index < self.shelves.len().min(TREE_LIMIT) {
            self.follow_routes(index);
            index += 1;
        }
    }
}

/// Removes the indexes in a folder, and the remains of any that were being written. Gives how many.
pub fn clear(folder: &Path) -> Result<usize> {
    let is_index = |path: &Path| {
        path.extension()
            .is_some_and(|extension| extension == store::EXTENSION)
    };
    let is_remnant = |path: &Path| {
        path.file_name()
            .is_some_and(|name| name.as_encoded_bytes().starts_with(UNFINISHED.as_bytes()))
    };
    let paths: Vec<_> = std::fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
        .collect();
    for path in paths
        .iter()
        .filter(|path| is_index(path) || is_remnant(path))
    {
        std::fs::remove_file(path).map_err(|error| Diagnostic::io("remove", path, error))?;
    }
    Ok(paths.iter().filter(|path| is_index(path)).count())
}

fn under_root(full: &str, extension: usize) -> std::path::PathBuf {
    [full, crate::lang::EXTENSIONS.get(extension).unwrap_or(&"")]
        .concat()
        .into()
}
