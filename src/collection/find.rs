//! Decides which file a collection's name stands for, among those of all the tools.

use std::cmp::Reverse;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::aside::{self, Aside};
use super::yaml::{self, OwnCollections};
use super::{Collections, Format, Location};
use crate::digest;

/// A file that holds a collection.
pub struct Stored<'a> {
    pub path: PathBuf,
    pub format: &'a dyn Format,
}

impl<'a> Collections<'a> {
    /// The names of the collections, sorted.
    pub fn names(&self) -> Vec<String> {
        let mut names = self.own_names();
        for format in &self.older_formats {
            for location in format.locations(self.place) {
                names.extend(location.names());
            }
        }
        names.sort();
        names.dedup();
        names
    }

    /// The names of the collections that rmod has saved.
    pub fn own_names(&self) -> Vec<String> {
        let locations = OwnCollections.locations(self.place);
        let mut names: Vec<_> = locations.iter().flat_map(Location::names).collect();
        names.retain(|name| !self.files(name).is_empty());
        names
    }

    /// The systems for which rmod has saved collections.
    pub fn systems(&self) -> Vec<String> {
        let locations = OwnCollections.locations(self.place);
        let shared = locations.last().map(|last| fs::read_dir(&last.directory));
        let entries = shared.into_iter().flatten().flatten().flatten();
        let system_of = |entry: fs::DirEntry| yaml::system_of(entry.file_name().to_str()?);
        entries.filter_map(system_of).collect()
    }

    /// The file that a name stands for, if there is one.
    pub fn file_of(&self, name: &str) -> Option<PathBuf> {
        Some(self.find(name).ok()?.swap_remove(0).path)
    }

    /// The files that hold a collection of this name. The first is the one to read.
    pub(super) fn files(&self, name: &str) -> Vec<Stored<'a>> {
        let formats = self.older_formats.iter();
        let mut files: Vec<_> = formats
            .flat_map(|format| self.older_files(*format, name))
            .collect();
        if let Some(path) = self.own_file(name) {
            let place = match self.standing_of(&path, name) {
                Standing::Current => 0,
                Standing::SavedAgain => 1,
                Standing::Disabled => return files,
            };
            let format = &OwnCollections;
            files.insert(place, Stored { path, format });
        }
        files
    }

    /// An older tool's files of this name, the newest first.
    fn older_files(&self, format: &'a dyn Format, name: &str) -> Vec<Stored<'a>> {
        let locations = format.locations(self.place);
        let paths = locations.iter().map(|location| location.file(name));
        let mut paths: Vec<_> = paths.filter(|path| path.is_file()).collect();
        paths.sort_by_cached_key(|path| Reverse(modified(path)));
        let stored = paths.into_iter().map(|path| Stored { path, format });
        stored.collect()
    }

    /// rmod's own file. One in format 1 serves every system that has none of its own, because that
    /// format comes from before the systems were told apart.
    fn own_file(&self, name: &str) -> Option<PathBuf> {
        let locations = OwnCollections.locations(self.place);
        let own = locations.first()?.file(name);
        if own.is_file() {
            return Some(own);
        }
        let shared = locations.get(1)?.file(name);
        let serves_all = yaml::header(&shared).is_some_and(|header| header.format == 1);
        (serves_all && !set_aside(&own).exists()).then_some(shared)
    }

    /// What the tool of a trial, which is the first of the older ones, has done since rmod's save.
    fn standing_of(&self, own: &Path, name: &str) -> Standing {
        let Some(&former) = self.older_formats.first() else {
            return Standing::Current;
        };
        let digest_of_copy = || yaml::header(own)?.copy;
        let Some(theirs) = self.older_files(former, name).into_iter().next() else {
            let locations = former.locations(self.place);
            let mut paths = locations.iter().map(|location| location.file(name));
            let aside = former.aside(self.place);
            let is_removed = (former.deletes_outright() && self.place.settings.trial)
                || paths.any(|path| aside.path_for(&path).exists());
            if is_removed && digest_of_copy().is_some() {
                return Standing::Disabled;
            }
            return Standing::Current;
        };
        let is_saved_again = match digest_of_copy() {
            Some(copy) => digest::of_file(&theirs.path).is_ok_and(|found| found != copy),
            None => self.place.settings.trial && modified(&theirs.path) > modified(own),
        };
        if is_saved_again {
            Standing::SavedAgain
        } else {
            Standing::Current
        }
    }
}

/// What has become of a collection of rmod's, in the hands of an older tool.
enum Standing {
    Current,
    SavedAgain,
    Disabled,
}

impl Location {
    /// The path of the collection of this name, whether or not it exists.
    pub fn file(&self, name: &str) -> PathBuf {
        self.directory.join(format!("{name}{}", self.suffix))
    }

    /// The collections here that are neither hidden nor disabled.
    fn names(&self) -> Vec<String> {
        let Ok(entries) = fs::read_dir(&self.directory) else {
            return Vec::new();
        };
        let mut names = Vec::new();
        for entry in entries.flatten() {
            let Ok(file_name) = entry.file_name().into_string() else {
                continue;
            };
            if file_name.starts_with('.') || file_name.ends_with(aside::SUFFIX) {
                continue;
            }
            if let Some(name) = file_name.strip_suffix(&self.suffix)
                && entry.path().is_file()
            {
                names.push(name.to_owned());
            }
        }
        names
    }
}

/// The path under which one of rmod's own files is kept, once it is disabled or replaced.
pub fn set_aside(path: &Path) -> PathBuf {
    Aside::Suffixed.path_for(path)
}

/// When a file was last written.
pub fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().ok()?.modified().ok()
}
