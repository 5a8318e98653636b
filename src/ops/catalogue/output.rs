//! Puts a catalogue's files into a directory, and leaves every other file there alone.

use std::fs;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::data::{DataFile, is_part};
use super::error::Error;
use crate::config::whole_file;
use crate::diagnostic::{Diagnostic, Result};

const PAGE: &str = include_str!("page/index.html");

const ASSETS: [(&str, &str); 4] = [
    ("style.css", include_str!("page/style.css")),
    ("data.js", include_str!("page/data.js")),
    ("details.js", include_str!("page/details.js")),
    ("list.js", include_str!("page/list.js")),
];

/// The words in `index.html` by which an earlier catalogue is known.
const MARK: &str = r#"<meta name="generator" content="rmod site catalogue">"#;

/// A directory in which `index.html` and `catalogue/` may be written.
pub struct Output<'a> {
    directory: &'a Path,
}

impl<'a> Output<'a> {
    /// Fails if either name is taken by something that is not an earlier catalogue.
    pub fn at(directory: &'a Path) -> Result<Self> {
        let output = Output { directory };
        if fs::read(output.page()).is_ok_and(|page| page.contains_str(MARK)) {
            return Ok(output);
        }
        for path in [output.page(), output.assets()] {
            if path.symlink_metadata().is_ok() {
                return Err(Error::InTheWay { path }.into());
            }
        }
        Ok(output)
    }

    /// The file that a browser opens.
    pub fn page(&self) -> PathBuf {
        self.directory.join("index.html")
    }

    fn assets(&self) -> PathBuf {
        self.directory.join("catalogue")
    }

    /// Writes the page and its data. Each file is replaced whole, as a server may be reading it.
    pub fn write(&self, data: &[DataFile]) -> Result<()> {
        // The page comes first, so that its mark lets an interrupted run be repeated.
        replace(&self.page(), PAGE)?;
        for (name, text) in ASSETS {
            replace(&self.assets().join(name), text)?;
        }
        for file in data {
            replace(&self.assets().join(&file.name), &file.text)?;
        }
        self.remove_old_parts(data)
    }

    /// An old part would go on publishing modules that have since been removed or hidden.
    fn remove_old_parts(&self, data: &[DataFile]) -> Result<()> {
        let assets = self.assets();
        let entries = fs::read_dir(&assets).map_err(|why| Diagnostic::io("read", &assets, why))?;
        for entry in entries.flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            if is_part(&name) && !data.iter().any(|file| file.name == name) {
                let path = entry.path();
                fs::remove_file(&path).map_err(|why| Diagnostic::io("remove", &path, why))?;
            }
        }
        Ok(())
    }
}

/// Waiting for the disk after each of some hundred files would take longer than all the rest.
fn replace(path: &Path, text: &str) -> Result<()> {
    whole_file::write_parts(path, &[text.as_bytes()], 0o666)
        .map_err(|why| Diagnostic::io("write", path, why))
}
