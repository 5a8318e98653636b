//! Brings the records of a tree's directories up to date, listing only those that have changed.
//!
//! Adding, removing or renaming a file changes its directory's times. Nothing that happens to the
//! target of a symbolic link does, so a directory's stamp covers the targets of its links too.

use std::os::fd::OwnedFd;
use std::path::Path;

use foldhash::HashMap;
use rustix::fs::{AtFlags, Mode, OFlags, Stat};

use super::record::{Directory, File};
use super::stamp::{Stamp, Started};
use super::store::{Table, Watched};
use crate::catalog::{Catalog, Listing, Tree, join};
use crate::parallel::{self, Threads};
use crate::solve::Universe;

/// Starting a thread pays only for about this many system calls.
const CALLS_PER_THREAD: usize = 500;

/// A tree's root, held open so that looking at a path under it is one short system call.
pub(super) struct Root {
    directory: OwnedFd,
    started: Started,
}

impl Root {
    /// Returns `None` if there is no directory at the path.
    pub fn open(path: &Path) -> Option<Self> {
        let flags = OFlags::PATH | OFlags::DIRECTORY | OFlags::CLOEXEC;
        Some(Root {
            directory: rustix::fs::open(path, flags, Mode::empty()).ok()?,
            started: Started::now(),
        })
    }

    fn stat(&self, relative: &Path) -> Option<Stat> {
        rustix::fs::statat(&self.directory, relative, AtFlags::empty()).ok()
    }

    /// The stamp that a file has now.
    pub fn stamp_of_file(&self, file: &File) -> Stamp {
        match self.stat(&file.relative_path()) {
            Some(found) => Stamp::of_file(&found, self.started),
            None => Stamp::UNKNOWN,
        }
    }

    /// Whether a file is as it was when it was last read.
    pub fn is_unchanged(&self, file: &File) -> bool {
        file.stamp.is_known() && file.stamp.still_holds(self.stamp_of_file(file))
    }

    /// The stamps that a directory has now, or `None` if it is gone.
    fn look_at(&self, Watched { path, links }: &Watched) -> Option<Stamps> {
        let own_path = if path.is_empty() { "." } else { path };
        let own = Stamp::of_file(&self.stat(own_path.as_ref())?, self.started);
        let mut with_links = own;
        for name in links.split_terminator('/') {
            let target = self.stat(join(path, name).as_ref());
            with_links = with_links.and(Stamp::of_target(target.as_ref(), self.started));
        }
        Some(Stamps { own, with_links })
    }
}

#[derive(Clone, Copy)]
struct Stamps {
    /// That of the directory alone.
    own: Stamp,
    /// That of the directory and the links that it is known to hold.
    with_links: Stamp,
}

/// The directories of a tree as they are now.
#[derive(Default)]
pub(super) struct Scan {
    /// Depth first, in the order of a listing.
    pub directories: Vec<Directory<'static>>,
    /// Whether they differ from the stored ones.
    pub is_changed: bool,
}

/// Compares one tree with its stored table.
pub(super) struct Scanner<'a> {
    pub catalog: &'a Catalog,
    pub tree: &'a Tree,
    pub root: &'a Root,
    /// How many more directories may be listed. The rest are left out.
    pub allowance: &'a mut usize,
}

impl Scanner<'_> {
    /// Walks the tree from its root, taking each record from the table if it still holds.
    pub fn scan(mut self, table: &Table) -> Scan {
        let (mut records, stamps) = self.decode_and_look(table);
        let paths = table.watched.iter().map(|watched| watched.path);
        let mut unvisited: HashMap<&str, usize> = paths.zip(0..records.len()).collect();

        let mut scan = Scan::default();
        scan.directories.reserve(records.len());
        let mut waiting = vec![String::new()];
        while let Some(path) = waiting.pop() {
            let directory = match unvisited.remove(path.as_str()) {
                Some(number) => {
                    let record = std::mem::take(&mut records[number]);
                    self.revisit(record, stamps[number], &mut scan.is_changed)
                }
                None => self.visit(&path, &mut scan.is_changed),
            };
            let Some(directory) = directory else {
                continue;
            };
            for name in directory.subdirectories.iter().rev() {
                waiting.push(join(&directory.path, name));
            }
            scan.directories.push(directory);
        }
        scan.is_changed |= !unvisited.is_empty();
        scan
    }

    /// The stored records, and the stamps that their directories have now. Taking those is most of
    /// a search, above all on a network file system, so several threads do it.
    fn decode_and_look(&self, table: &Table) -> (Vec<Directory<'static>>, Vec<Option<Stamps>>) {
        let calls_for = |watched: &Watched| 1 + watched.links.split_terminator('/').count();
        let calls = table.watched.iter().map(calls_for).sum();
        let threads = Threads::for_jobs(calls, CALLS_PER_THREAD);

        let root = self.root;
        let look = |watched: &Watched| root.look_at(watched);
        let mut records = Vec::new();
        let decode = || records = table.decode();
        let stamps = parallel::map_beside(&table.watched, threads, look, decode);
        (records, stamps)
    }

    /// The record of a directory that the table lacks.
    fn visit(&mut self, path: &str, is_changed: &mut bool) -> Option<Directory<'static>> {
        let stamps = self.root.look_at(&Watched { path, links: "" })?;
        let directory = self.list(path, stamps.own, &[])?;
        *is_changed = true;
        Some(directory)
    }

    /// The record of a directory that the table has.
    fn revisit(
        &mut self,
        record: Directory<'static>,
        stamps: Option<Stamps>,
        is_changed: &mut bool,
    ) -> Option<Directory<'static>> {
        if stamps.is_some_and(|now| record.stamp.still_holds(now.with_links)) {
            return Some(record);
        }
        let directory = stamps.and_then(|now| self.list(&record.path, now.own, &record.files));
        *is_changed |= directory.as_ref() != Some(&record);
        directory
    }

    /// Lists a directory whose own stamp was just taken, and keeps what is `known` of its files.
    ///
    /// A directory that cannot be listed gets no record, and so is tried again next time. It does
    /// not change when the user joins the group that may read it.
    fn list(
        &mut self,
        path: &str,
        own_stamp: Stamp,
        known: &[File<'static>],
    ) -> Option<Directory<'static>> {
        if *self.allowance == 0 {
            return None;
        }
        let mut listing = self.tree.list_afresh(self.catalog, path)?;
        *self.allowance -= 1;

        let order = self.catalog.order();
        listing
            .files
            .sort_by_cached_key(|file| order.key(&file.stem));
        listing
            .subdirectories
            .sort_by_cached_key(|name| name.to_lowercase());

        let mut stamp = own_stamp;
        let mut links = String::new();
        for link in &listing.links {
            stamp = stamp.and(Stamp::of_target(link.target.as_ref(), self.root.started));
            links.push_str(&link.name);
            links.push('/');
        }
        Some(Directory {
            path: path.to_owned().into(),
            links: links.into(),
            stamp,
            has_markers: !listing.markers.is_empty(),
            files: self.file_records(path, &listing, known),
            subdirectories: listing.subdirectories,
        })
    }

    fn file_records(
        &self,
        directory: &str,
        listing: &Listing,
        known: &[File<'static>],
    ) -> Vec<File<'static>> {
        let known: HashMap<&str, _> = known.iter().map(|file| (&*file.full_name, file)).collect();
        let mut files = Vec::new();
        for listed in &listing.files {
            let full_name = join(directory, &listed.stem);
            let mut file = match known.get(full_name.as_str()) {
                Some(&file) if file.extension == listed.extension => file.clone(),
                _ => File::unread(full_name.into(), listed.extension),
            };
            // The directory may have changed because this file was replaced by renaming.
            if !self.root.is_unchanged(&file) {
                file.stamp = Stamp::UNKNOWN;
            }
            files.push(file);
        }
        files
    }
}
