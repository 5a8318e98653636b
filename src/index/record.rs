//! What the index keeps about one tree.
//!
//! Every search decodes all of a tree's [`Directory`] records, so they are small and borrow their
//! names from the stored bytes. A module's [`Details`] lie apart, and are read only to be shown.
//! A change to any of these types needs a new `FORMAT` in `store.rs`.

use std::borrow::Cow;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::inputs::Input;
use super::places::StoredPlaces;
use super::stamp::Stamp;
use crate::catalog::Extension;
use crate::modulefile::{Properties, Relations};

/// One directory of a tree.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Directory<'a> {
    /// The path under the tree's root. The root's own is empty.
    #[serde(borrow)]
    pub path: Cow<'a, str>,
    /// The names of the symbolic links in it, each followed by a slash.
    #[serde(borrow)]
    pub links: Cow<'a, str>,
    /// Covers the directory itself, and the targets of its links.
    pub stamp: Stamp,
    /// Whether it holds rules, or a `default` link.
    pub has_markers: bool,
    pub subdirectories: Vec<String>,
    /// From the lowest version to the highest.
    #[serde(borrow)]
    pub files: Vec<File<'a>>,
}

/// One file that may be a modulefile.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct File<'a> {
    #[serde(borrow)]
    pub full_name: Cow<'a, str>,
    pub extension: Extension,
    /// From just before the file was read. It is unknown until then.
    pub stamp: Stamp,
    /// The stamp of the text that was read, which decides when the file's own stamp does not hold.
    pub text: Stamp,
    /// Whether the text was found to be a modulefile's.
    pub is_modulefile: bool,
    /// `None` until the file has been evaluated. The fields below are empty until then too.
    pub details: Option<Blob>,
    pub has_failed: bool,
    pub has_properties: bool,
    /// The text of its [`PackageNames`].
    #[serde(borrow)]
    pub packages: Cow<'a, str>,
    /// What the evaluation depended on, apart from the file's text.
    pub inputs: Box<[Input]>,
    /// `None` unless it puts a tree on MODULEPATH.
    pub opening: Option<Box<Opening>>,
}

impl<'a> File<'a> {
    /// A file of which only the name is known.
    pub fn unread(full_name: Cow<'a, str>, extension: Extension) -> Self {
        File {
            full_name,
            extension,
            stamp: Stamp::UNKNOWN,
            text: Stamp::UNKNOWN,
            is_modulefile: false,
            details: None,
            has_failed: false,
            has_properties: false,
            packages: Cow::Borrowed(""),
            inputs: Box::default(),
            opening: None,
        }
    }

    /// Whether the file is listed as a module.
    pub fn is_module(&self) -> bool {
        self.is_modulefile || !self.extension.needs_reading()
    }

    /// The file's path under its tree's root.
    pub fn relative_path(&self) -> PathBuf {
        [&self.full_name, self.extension.as_str()].concat().into()
    }
}

/// The names of the packages that one module provides, as text that is quick to search.
///
/// Each name comes after a newline, in lower case. If it has capitals, a tab and its true spelling
/// follow.
#[derive(Clone, Copy, Default)]
pub struct PackageNames<'a>(pub(super) &'a str);

impl<'a> PackageNames<'a> {
    /// The text for some packages, such as `numpy/1.26`.
    pub(super) fn encode(packages: &[String]) -> String {
        let mut text = String::new();
        for package in packages {
            let name = package.split('/').next().unwrap_or_default();
            let lowercase = name.to_lowercase();
            text.push('\n');
            text.push_str(&lowercase);
            if lowercase != name {
                text.push('\t');
                text.push_str(name);
            }
        }
        text
    }

    /// Whether the module provides nothing.
    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    /// Whether one of the names is this one, which is in lower case.
    pub fn has(self, name: &str) -> bool {
        self.0.contains(name) && self.in_lower_case().any(|listed| listed == name)
    }

    /// Each name in lower case.
    pub fn in_lower_case(self) -> impl Iterator<Item = &'a str> {
        self.lines().filter_map(|line| line.split('\t').next())
    }

    /// Each name as the modulefile spells it.
    pub fn as_spelt(self) -> impl Iterator<Item = &'a str> {
        self.lines().filter_map(|line| line.rsplit('\t').next())
    }

    fn lines(self) -> impl Iterator<Item = &'a str> {
        self.0.split('\n').skip(1)
    }
}

/// How a module leads further into a hierarchy.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Opening {
    /// The entries that it puts on MODULEPATH.
    pub trees: Vec<Vec<u8>>,
    /// The names and values of the variables that it sets, which files in those trees may read.
    pub variables: Vec<(String, Vec<u8>)>,
}

/// A module's encoded [`Details`].
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) enum Blob {
    /// They lie in the second part of the index's file.
    Stored {
        offset: u64,
        length: u32,
        checksum: u32,
    },
    /// They have not been written yet.
    #[serde(skip)]
    Fresh(Vec<u8>),
}

/// What a module says of itself.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Details {
    /// It comes first, so that it can be decoded without the rest.
    pub relations: Relations,
    pub whatis: Vec<String>,
    pub help: String,
    /// The packages that it provides, such as `numpy/1.26`.
    pub provides: Vec<String>,
    /// The directories that it puts on PATH.
    pub paths: Vec<Vec<u8>>,
    /// The other directories that it names.
    pub places: StoredPlaces,
    /// The commands of its container.
    pub commands: Vec<String>,
    /// Its properties, among which being sticky counts.
    pub properties: Properties,
    /// The message with which its file failed, if it did.
    pub fault: Option<String>,
}

impl Details {
    /// The `whatis` line that is titled "Description", or else the first one that has no title.
    pub fn description(&self) -> &str {
        let lines = || self.whatis.iter().map(String::as_str);
        let titled = lines().find_map(|line| text_titled("description", line));
        let line = titled.or_else(|| lines().find(|line| !has_title(line)));
        line.unwrap_or_default().trim()
    }

    /// The last `whatis` line that is titled "Category". It may name several, with commas.
    pub fn category(&self) -> &str {
        let mut lines = self.whatis.iter().rev();
        let text = lines.find_map(|line| text_titled("category", line));
        text.unwrap_or_default().trim()
    }
}

fn text_titled<'a>(wanted: &str, line: &'a str) -> Option<&'a str> {
    let (title, text) = line.split_once(':')?;
    title.trim().eq_ignore_ascii_case(wanted).then_some(text)
}

/// A title is one or two words before a colon, as in `Home page: …`.
fn has_title(line: &str) -> bool {
    match line.split_once(": ") {
        Some((title, _)) => title.split(' ').count() <= 2,
        None => false,
    }
}
