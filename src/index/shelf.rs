//! One tree's index, brought up to date with its folders, and with those of its files that are asked about.

use std::borrow::Cow;
use std::fs;
use std::os::fd::OwnedFd;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;
use std::rc::Rc;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{SystemTime, UNIX_EPOCH};

use foldhash::HashMap;
use rustix::fs::{AtFlags, Mode, OFlags, Stat};

use super::record::{Details, File, Folder, Folders, Reads, Stamp, digest};
use super::store::{self, Label, Listing, Stored};
use crate::catalog::thread_count;
use crate::catalog::{Catalog, Extension, Tree};
use crate::diagnostic::{Diagnostic, Result};
use crate::env::Environment;
use crate::solve::Universe;

const FOLDERS_PER_THREAD: usize = 500;
const FOLDERS_PER_TURN: usize = 64;

/// A file's place on its shelf: the folder, and the file in it.
pub type Slot = (usize, usize);

pub struct Shelf {
    pub tree: Rc<Tree>,
    pub folders: Folders<'static>,
    /// What its files see: the user's variables, and those set on the way here.
    pub env: Environment,
    pub stored: Option<Stored>,
    /// It differs from what is stored.
    pub is_changed: bool,
    /// A second view of a tree, for routes that set its variables otherwise. It is not stored.
    pub is_variant: bool,
    label: Label,
    root: Option<OwnedFd>,
    now: i64,
}

impl Shelf {
    /// Lists only the folders that have changed, and no more than `allowance` of them.
    pub fn open(
        catalog: &Catalog,
        tree: Rc<Tree>,
        env: Environment,
        allowance: &mut usize,
    ) -> Self {
        let label = Label::new(&tree.root, catalog.settings());
        let (stored, listing) = Stored::open(&label, catalog.settings()).unzip();
        let root = rustix::fs::open(
            &tree.root,
            OFlags::PATH | OFlags::DIRECTORY | OFlags::CLOEXEC,
            Mode::empty(),
        )
        .ok();
        let now = SystemTime::now()
            .duration_since(UNIX_EPOCH)
            .map_or(0, |time| time.as_secs() as i64);
        let mut shelf = Shelf {
            tree,
            folders: Vec::new(),
            env,
            stored,
            is_changed: false,
            is_variant: false,
            label,
            root,
            now,
        };
        let listing = listing.unwrap_or_default();
        let (mut old, stamps) = shelf.recall(&listing);
        let mut places: HashMap<_, _> = listing.paths.iter().copied().zip(0..old.len()).collect();
        shelf.folders.reserve(old.len());

        let mut waiting = vec![String::new()];
        while let Some(path) = waiting.pop() {
            let place = places.remove(path.as_str());
            let stamp = place.and_then(|place| stamps[place].get().copied());
            let Some(stamp) =
                stamp.unwrap_or_else(|| folder_stamp(shelf.root.as_ref(), &path, now))
            else {
                shelf.is_changed |= place.is_some();
                continue;
            };
            let folder = match place.map(|place| std::mem::take(&mut old[place])) {
                Some(folder) if folder.stamp.vouches_for(stamp) => folder,
                _ if *allowance == 0 => continue,
                earlier => {
                    *allowance -= 1;
                    let folder = shelf.list(catalog, path, stamp, earlier.as_ref());
                    shelf.is_changed |= Some(&folder) != earlier.as_ref();
                    folder
                }
            };
            waiting.extend(
                folder
                    .subfolders
                    .iter()
                    .rev()
                    .map(|name| join(&folder.path, name)),
            );
            shelf.folders.push(folder);
        }
        shelf.is_changed |= !places.is_empty();
        shelf
    }

    /// The stored folders, and the stamps that they have now. Asking for those is most of a search, above all
    /// on a network file system, so several threads do it.
    fn recall(&self, listing: &Listing) -> (Folders<'static>, Vec<OnceLock<Option<Stamp>>>) {
        let (root, now, next) = (self.root.as_ref(), self.now, AtomicUsize::new(0));
        let stamps = vec![OnceLock::new(); listing.paths.len()];
        let work = || loop {
            let first = next.fetch_add(FOLDERS_PER_TURN, Ordering::Relaxed);
            if first >= stamps.len() {
                return;
            }
            for (path, stamp) in listing.paths[first..]
                .iter()
                .zip(&stamps[first..])
                .take(FOLDERS_PER_TURN)
            {
                stamp.get_or_init(|| folder_stamp(root, path, now));
            }
        };
        let folders = std::thread::scope(|scope| {
            for _ in 1..thread_count(stamps.len(), FOLDERS_PER_THREAD) {
                // This thread does what is left, so one that cannot start is no loss.
                let _ = std::thread::Builder::new().spawn_scoped(scope, work);
            }
            let folders = listing.folders();
            work();
            folders
        });
        (folders, stamps)
    }

    fn stat(&self, under_root: &Path) -> Option<Stat> {
        rustix::fs::statat(self.root.as_ref()?, under_root, AtFlags::empty()).ok()
    }

    fn list(
        &self,
        catalog: &Catalog,
        path: String,
        stamp: Stamp,
        earlier: Option<&Folder<'static>>,
    ) -> Folder<'static> {
        let listing = self.tree.list_afresh(catalog, &path).unwrap_or_default();
        let has_dangling_link = listing.has_dangling_link();
        let (mut folders, markers) = (listing.subdirectories, listing.markers);
        let number = |extension| Extension::all().filter(|other| *other < extension).count();
        let mut files: Vec<_> = listing
            .files
            .into_iter()
            .map(|file| (file.stem, number(file.extension)))
            .collect();
        // Its target can appear with no change to this folder.
        let stamp = if has_dangling_link {
            Stamp::default()
        } else {
            stamp
        };
        files.sort_by_cached_key(|(stem, _)| catalog.order().key(stem));
        folders.sort_by_cached_key(|name| name.to_lowercase());
        let known: HashMap<_, _> = earlier
            .iter()
            .flat_map(|folder| &folder.files)
            .map(|file| ((&*file.full, file.extension), file))
            .collect();
        // Saving a file by renaming changes its folder, so each file here must be looked at again.
        let file = |(stem, extension): (String, usize)| {
            let full = join(&path, &stem);
            match known.get(&(full.as_str(), extension)) {
                Some(&file) if self.is_current(file) => file.clone(),
                Some(&file) => File {
                    stamp: Stamp::default(),
                    ..file.clone()
                },
                None => File {
                    full: full.into(),
                    extension,
                    ..File::default()
                },
            }
        };
        let files = files.into_iter().map(file).collect();
        Folder {
            path: Cow::Owned(path),
            stamp,
            has_markers: !markers.is_empty(),
            subfolders: folders,
            files,
        }
    }

    pub fn file(&self, (folder, file): Slot) -> &File<'static> {
        &self.folders[folder].files[file]
    }

    pub fn slots(&self) -> impl Iterator<Item = (Slot, &File<'static>)> {
        let in_folder = |(index, folder): (usize, &'_ Folder<'static>)| {
            (0..folder.files.len()).map(move |file| (index, file))
        };
        self.folders
            .iter()
            .enumerate()
            .flat_map(in_folder)
            .map(|slot| (slot, self.file(slot)))
    }

    pub fn stamp_of(&self, file: &File) -> Stamp {
        let found = self.stat(&super::under_root(&file.full, file.extension));
        found
            .map(|found| Stamp::of(&found, self.now))
            .unwrap_or_default()
    }

    pub fn is_current(&self, file: &File) -> bool {
        file.stamp != Stamp::default() && file.stamp.vouches_for(self.stamp_of(file))
    }

    pub fn replace(&mut self, (folder, index): Slot, file: File<'static>) {
        // A link has lost its target, so the folder must be listed again.
        if file.stamp == Stamp::default()
            && self
                .stat(&super::under_root(&file.full, file.extension))
                .is_none()
        {
            self.folders[folder].stamp = Stamp::default();
        }
        let old = std::mem::replace(&mut self.folders[folder].files[index], file);
        let new = self.file((folder, index));
        let bytes = |file: &File| {
            file.details
                .as_ref()
                .map(|blob| Stored::bytes(self.stored.as_ref(), blob))
        };
        self.is_changed |= bytes(&old) != bytes(new)
            || File {
                details: None,
                ..old
            } != File {
                details: None,
                ..new.clone()
            };
    }

    /// `None` if they have not been read yet, or are damaged.
    pub fn details(&self, slot: Slot) -> Option<Details> {
        postcard::from_bytes(&Stored::bytes(
            self.stored.as_ref(),
            self.file(slot).details.as_ref()?,
        )?)
        .ok()
    }

    /// Whether a variable has another value than when a file read it.
    pub fn has_moved(&self, reads: &Reads) -> bool {
        reads
            .iter()
            .any(|(name, seen)| digest(&self.env.get(name)) != *seen)
    }

    pub fn is_worth_storing(&self) -> bool {
        self.root.is_some() && !self.is_variant
    }

    pub fn save(&self, folder: &Path) -> Result<()> {
        self.write(folder, &self.folders, 0o600)
    }

    /// For all users to read, so without what is closed to some: they read that for themselves.
    pub fn publish(&self, folder: &Path) -> Result<()> {
        let grants = |path: &Path, rights| {
            path.metadata()
                .is_ok_and(|found| found.mode() & rights == rights)
        };
        let allows = |path: &Path, rights| {
            let real = self.tree.root.join(path).canonicalize();
            real.is_ok_and(|real| {
                grants(&real, rights) && real.ancestors().skip(1).all(|above| grants(above, 0o001))
            })
        };
        let is_open = |folder: &&Folder| {
            Path::new(&*folder.path)
                .ancestors()
                .all(|path| allows(path, 0o005))
        };
        let mut open: Folders = self.folders.iter().filter(is_open).cloned().collect();
        for file in open.iter_mut().flat_map(|folder| &mut folder.files) {
            if !allows(&super::under_root(&file.full, file.extension), 0o004) {
                *file = File {
                    full: file.full.clone(),
                    extension: file.extension,
                    ..File::default()
                };
            }
        }
        let is_new = !folder.exists();
        self.write(folder, &open, 0o644)?;
        // Whatever the administrator's umask.
        let mut modes = [(folder.join(&self.label.file_name), 0o644)]
            .into_iter()
            .chain(is_new.then(|| (folder.into(), 0o755)));
        modes.try_for_each(|(path, mode)| {
            fs::set_permissions(&path, fs::Permissions::from_mode(mode))
                .map_err(|error| Diagnostic::io("share", &path, error))
        })
    }

    fn write(&self, folder: &Path, folders: &Folders, mode: u32) -> Result<()> {
        let written = store::write(folder, &self.label, folders, self.stored.as_ref(), mode);
        written.map_err(|error| Diagnostic::io("write an index in", folder, error))
    }
}

fn folder_stamp(root: Option<&OwnedFd>, path: &str, now: i64) -> Option<Stamp> {
    let found = rustix::fs::statat(
        root?,
        if path.is_empty() { "." } else { path },
        AtFlags::empty(),
    );
    found.ok().map(|found| Stamp::of(&found, now))
}

fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() {
        name.to_owned()
    } else {
        [folder, "/", name].concat()
    }
}
