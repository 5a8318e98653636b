//! Finds a user's collections on disk, and plans changes to them.
//!
//! Planning changes nothing, so `--dry-run` can report a plan without performing it.

use std::fs;
use std::path::PathBuf;

use super::yaml::{self, OwnCollections};
use super::{Collection, Error, Format, Location};
use crate::config::whole_file;
use crate::diagnostic::{Diagnostic, Result, nearest};
use crate::env::Environment;
use crate::lang::Languages;

/// As in Lmod, a disabled collection is kept with this after the name of its file.
const DISABLED_SUFFIX: &str = "~";

/// All of a user's collections: rmod's own, and those of the older tools.
pub struct Collections<'a> {
    env: &'a Environment,
    older_formats: &'a [&'a dyn Format],
}

/// A plan to save a collection.
pub struct Saving {
    /// The file that will be written.
    pub path: PathBuf,
    /// Whether there is already a collection of that name, in any format.
    pub replaces: bool,
}

/// A plan to set one file of a collection aside.
pub struct Disabling {
    pub path: PathBuf,
    /// The path that the file will have afterwards.
    pub kept_as: PathBuf,
}

/// A file that holds a collection.
struct Stored<'a> {
    path: PathBuf,
    format: &'a dyn Format,
}

impl<'a> Collections<'a> {
    /// A name means rmod's own collection if there is one, and else that of the first of
    /// `older_formats` to have it.
    pub fn new(env: &'a Environment, older_formats: &'a [&'a dyn Format]) -> Self {
        Collections { env, older_formats }
    }

    /// The names of the collections, sorted.
    pub fn names(&self) -> Vec<String> {
        let mut names = Vec::new();
        for format in self.formats() {
            for location in format.locations(self.env) {
                names.extend(location.names());
            }
        }
        names.sort();
        names.dedup();
        names
    }

    /// Reads the collection of this name.
    pub fn read(&self, name: &str, languages: &Languages) -> Result<Collection> {
        let Stored { path, format } = self.find(name)?.swap_remove(0);
        let text =
            fs::read_to_string(&path).map_err(|error| Diagnostic::io("read", &path, error))?;
        format.parse(&path, &text, languages)
    }

    /// Says where a collection of this name would be saved, or why none can be.
    pub fn plan_save(&self, name: &str) -> Result<Saving> {
        Ok(Saving {
            path: self.own_file(name)?,
            replaces: !self.files(name).is_empty(),
        })
    }

    /// Says which files must be set aside so that the name means no collection, in any format.
    pub fn plan_disable(&self, name: &str) -> Result<Vec<Disabling>> {
        let mut plans = Vec::new();
        for Stored { path, .. } in self.find(name)? {
            let mut kept_as = path.clone();
            kept_as.as_mut_os_string().push(DISABLED_SUFFIX);
            plans.push(Disabling { path, kept_as });
        }
        Ok(plans)
    }

    fn formats(&self) -> impl Iterator<Item = &'a dyn Format> {
        let own: &dyn Format = &OwnCollections;
        [own].into_iter().chain(self.older_formats.iter().copied())
    }

    /// The path that rmod's own collection of this name has, whether or not it exists.
    fn own_file(&self, name: &str) -> Result<PathBuf, Error> {
        let is_forbidden = |c: char| c == '/' || c.is_control();
        if name.is_empty() || name.starts_with('.') || name.contains(is_forbidden) {
            return Err(Error::BadName { name: name.into() });
        }
        let location = yaml::location(self.env).ok_or(Error::NoHome)?;
        Ok(location.file(name))
    }

    /// The files of a collection, of which there is at least one. The first is the one to read.
    fn find(&self, name: &str) -> Result<Vec<Stored<'a>>, Error> {
        self.own_file(name)?;
        let files = self.files(name);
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

    fn files(&self, name: &str) -> Vec<Stored<'a>> {
        let mut files = Vec::new();
        for format in self.formats() {
            for location in format.locations(self.env) {
                let path = location.file(name);
                if path.is_file() {
                    files.push(Stored { path, format });
                }
            }
        }
        files
    }
}

impl Location {
    fn file(&self, name: &str) -> PathBuf {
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
            if file_name.starts_with('.') || file_name.ends_with(DISABLED_SUFFIX) {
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

impl Saving {
    /// Writes the collection. If that fails, an earlier one of the same name stays as it was.
    pub fn write(&self, collection: &Collection) -> Result<()> {
        let text = yaml::to_text(collection)?;
        whole_file::save(&self.path, text.as_bytes())
            .map_err(|error| Diagnostic::io("write", &self.path, error))
    }
}

impl Disabling {
    /// Renames the file.
    pub fn perform(&self) -> Result<()> {
        fs::rename(&self.path, &self.kept_as)
            .map_err(|error| Diagnostic::io("rename", &self.path, error))
    }
}
