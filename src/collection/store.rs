//! Reads a user's collections, and plans changes to them.
//!
//! Planning changes nothing, so `--dry-run` can report a plan without performing it.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::by_path::{check_is_file, path_in};
use super::find::{Stored, modified, set_aside};
use super::yaml::{self, OwnCollections};
use super::{Aside, Collection, Error, Format, Place};
use crate::config::whole_file;
use crate::diagnostic::{Diagnostic, Result, nearest};
use crate::digest;

/// All of a user's collections: rmod's own, and those of the older tools.
pub struct Collections<'a> {
    pub(super) place: Place<'a>,
    pub(super) older_formats: Vec<&'a dyn Format>,
}

/// A plan to save a collection.
pub struct Saving<'c> {
    collections: &'c Collections<'c>,
    /// The user has named the file itself.
    is_by_path: bool,
    /// The file that will be written.
    pub path: PathBuf,
    /// Whether there is already a collection of that name, in any format.
    pub replaces: bool,
}

/// A collection as the tool of a trial stores it.
pub struct TrialCopy {
    pub paths: Vec<PathBuf>,
    pub text: String,
}

/// A plan to set one file of a collection aside.
pub struct Disabling {
    pub path: PathBuf,
    /// The path that the file will have afterwards.
    pub kept_as: PathBuf,
    /// Other systems use the file too, so it is copied and not renamed.
    is_shared: bool,
}

impl<'a> Collections<'a> {
    /// A name means rmod's own collection if there is one, and else that of the first of
    /// `older_formats` to have it. The one that the dialect follows is asked first.
    pub fn new(place: Place<'a>, older_formats: &[&'a dyn Format]) -> Self {
        let mut older_formats = older_formats.to_vec();
        older_formats.sort_by_key(|format| !format.is_followed(place));
        Collections {
            place,
            older_formats,
        }
    }

    /// Reads the collection of this name.
    pub fn read(&self, name: &str) -> Result<Collection> {
        let Stored { path, mut format } = self.find(name)?.swap_remove(0);
        let text =
            fs::read_to_string(&path).map_err(|error| Diagnostic::io("read", &path, error))?;
        let text = text.trim_start_matches('\u{feff}');
        if path_in(name).is_some() {
            format = self.format_of(text);
        }
        let mut collection = format.parse(&path, text, self.place)?;
        collection.saved_at = modified(&path);
        collection.path = path;
        Ok(collection)
    }

    /// The collection that the dialect's tool keeps of this shell's login, if there is one.
    pub fn initial(&self) -> Option<Result<Collection>> {
        self.older_formats.first()?.initial(self.place)
    }

    /// Says where a collection of this name would be saved, or why none can be.
    pub fn plan_save(&self, name: &str) -> Result<Saving<'_>> {
        let by_path = path_in(name);
        by_path.as_deref().map(check_is_file).transpose()?;
        Ok(Saving {
            collections: self,
            is_by_path: by_path.is_some(),
            path: by_path.map_or_else(|| self.path_to_save(name), Ok)?,
            replaces: self.file_of(name).is_some(),
        })
    }

    /// Says which files must be set aside so that the name means no collection, in any format.
    pub fn plan_disable(&self, name: &str) -> Result<Vec<Disabling>> {
        self.path_to_save(name)?;
        let own_locations = OwnCollections.locations(self.place);
        let shared = own_locations.get(1).map(|location| location.file(name));
        let mut plans = Vec::new();
        for Stored { path, format } in self.find(name)? {
            let is_shared = shared.as_ref() == Some(&path);
            let kept_as = if is_shared {
                set_aside(&self.path_to_save(name)?)
            } else {
                format.aside(self.place).path_for(&path)
            };
            plans.push(Disabling {
                path,
                kept_as,
                is_shared,
            });
        }
        Ok(plans)
    }

    fn path_to_save(&self, name: &str) -> Result<PathBuf, Error> {
        let is_forbidden = |c: char| c == '/' || c.is_control();
        if name.is_empty() || name.starts_with('.') || name.contains(is_forbidden) {
            return Err(Error::BadName { name: name.into() });
        }
        let locations = OwnCollections.locations(self.place);
        match locations.first() {
            Some(location) => Ok(location.file(name)),
            None if self.place.env.path("HOME").is_some() => Err(Error::ForeignHome),
            None => Err(Error::NoHome),
        }
    }

    /// The files of a collection, of which there is at least one. The first is the one to read.
    pub(super) fn find(&self, name: &str) -> Result<Vec<Stored<'a>>, Error> {
        let files = if let Some(path) = path_in(name) {
            check_is_file(&path)?;
            let format = &OwnCollections;
            Vec::from_iter(path.exists().then_some(Stored { path, format }))
        } else {
            self.path_to_save(name)?;
            self.files(name)
        };
        if files.is_empty() {
            let names = self.names();
            let similar = nearest(name, names.iter().map(String::as_str));
            return Err(Error::NotFound {
                name: name.to_owned(),
                similar: similar.map(String::from),
            });
        }
        Ok(files)
    }
}

impl Saving<'_> {
    /// Writes the collection. If that fails, an earlier one of the same name stays as it was.
    pub fn write(&self, collection: &Collection, copy: Option<&TrialCopy>) -> Result<()> {
        let Collections {
            place,
            older_formats,
        } = self.collections;
        if self.is_by_path
            && let Some(text) = self.collections.text_to_share(collection)
        {
            return replace(&self.path, &text, Aside::Suffixed);
        }
        let digest_of_copy = copy.map(|copy| digest::of_bytes(copy.text.as_bytes()));
        let text = yaml::to_text(collection, digest_of_copy)?;
        // The copy comes first. Beside an earlier copy, the new file would seem to be out of date.
        if let Some((TrialCopy { paths, text }, former)) = copy.zip(older_formats.first()) {
            for path in paths {
                replace(path, text, former.aside(*place))?;
            }
        }
        replace(&self.path, &text, Aside::Suffixed)
    }
}

/// Writes a file, and keeps the one that it replaces.
fn replace(path: &Path, text: &str, aside: Aside) -> Result<()> {
    let earlier = fs::read(path);
    whole_file::save(path, text.as_bytes())
        .map_err(|error| Diagnostic::io("write", path, error))?;
    match earlier {
        Ok(earlier) => keep_like(path, &aside.path_for(path), &earlier),
        Err(_) => Ok(()),
    }
}

/// Writes a file that is no more open to others than `original`.
fn keep_like(original: &Path, kept: &Path, content: &[u8]) -> Result<()> {
    let mode = original.metadata().map_or(0o600, |found| found.mode());
    whole_file::write_parts(kept, &[content], mode & 0o777)
        .map_err(|error| Diagnostic::io("write", kept, error))
}

impl Disabling {
    /// Sets the file aside.
    pub fn perform(&self) -> Result<()> {
        let path = &self.path;
        if self.is_shared {
            let content = fs::read(path).map_err(|error| Diagnostic::io("read", path, error))?;
            return keep_like(path, &self.kept_as, &content);
        }
        fs::rename(path, &self.kept_as).map_err(|error| Diagnostic::io("rename", path, error))
    }

    /// Deletes the file instead, unless other systems use it too.
    pub fn delete(&self) -> Result<()> {
        if self.is_shared {
            return self.perform();
        }
        fs::remove_file(&self.path).map_err(|error| Diagnostic::io("remove", &self.path, error))
    }
}
