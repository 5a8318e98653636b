//! Collections that are named by the path of their file, which may be in any format.

use std::path::{Path, PathBuf};

use super::yaml::OwnCollections;
use super::{Collection, Collections, Error, Format};
use crate::diagnostic::Result;

/// The file that a collection's name stands for, if the name is a path.
pub fn path_in(name: &str) -> Option<PathBuf> {
    let path = Path::new(name);
    name.contains('/')
        .then(|| std::path::absolute(path).unwrap_or_else(|_| path.to_owned()))
}

/// Refuses a directory or a device, which a save would replace and a read might wait for.
pub fn check_is_file(path: &Path) -> Result<(), Error> {
    if path.metadata().is_ok_and(|found| !found.is_file()) {
        let path = path.to_owned();
        return Err(Error::NotAFile { path });
    }
    Ok(())
}

impl<'a> Collections<'a> {
    /// The format of a file that has this text.
    pub(super) fn format_of(&self, text: &str) -> &'a dyn Format {
        let mut older = self.older_formats.iter().copied();
        let found = older.find(|format| format.recognises(text));
        found.unwrap_or(&OwnCollections)
    }

    /// The text for a file that may be passed to users of the older tool, if that tool has such files.
    pub(super) fn text_to_share(&self, collection: &Collection) -> Option<String> {
        let format = self.older_formats.first()?;
        format.text_to_share(collection, self.place)
    }
}
