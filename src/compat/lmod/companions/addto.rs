//! Lmod's `addto` program, which prints a list such as PATH with more entries in it.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use bstr::ByteSlice;

use crate::env::{End, Value};

/// A list in which no entry stands twice.
pub struct PathList(Vec<Vec<u8>>);

impl PathList {
    /// The entries of a colon-separated value. Of those that repeat, the first is kept.
    pub fn new(value: Option<&Value>) -> Self {
        let entries = value.into_iter().flat_map(|value| value.split_str(":"));
        PathList::of(entries.map(Vec::from))
    }

    fn of(entries: impl Iterator<Item = Vec<u8>>) -> Self {
        let mut kept = Vec::new();
        for entry in entries {
            if !kept.contains(&entry) {
                kept.push(entry);
            }
        }
        PathList(kept)
    }

    /// Puts an entry at one end, moving it if the list has it.
    pub fn add(&mut self, entry: &[u8], end: End) {
        self.remove(entry);
        match end {
            End::Front => self.0.insert(0, entry.to_vec()),
            End::Back => self.0.push(entry.to_vec()),
        }
    }

    fn remove(&mut self, entry: &[u8]) {
        self.0.retain(|present| present != entry);
    }

    /// The list as one value.
    pub fn joined(&self, separator: &[u8]) -> Vec<u8> {
        self.0.join(separator)
    }
}

/// What to do with the entries that are given.
#[derive(Clone, Copy)]
pub enum Action {
    Add(End),
    Delete,
}

/// One call of `addto`.
pub struct AddtoRequest {
    /// Each is one entry, or several with colons between them.
    pub paths: Vec<OsString>,
    pub action: Action,
    /// Entries that are not directories are passed over.
    pub only_existing: bool,
    /// Doubled and trailing slashes are taken out of all the entries.
    pub cleans_slashes: bool,
    /// It stands between the entries that are printed. They are always read with colons.
    pub separator: OsString,
}

/// The line that `addto` prints, given the variable's present value.
pub fn run(present: Option<&Value>, request: &AddtoRequest) -> Vec<u8> {
    let tidy = |entry: &[u8]| {
        if request.cleans_slashes {
            without_extra_slashes(entry)
        } else {
            entry.to_vec()
        }
    };
    let present = present.into_iter().flat_map(|value| value.split_str(":"));
    let mut list = PathList::of(present.map(tidy));

    let paths = request.paths.iter();
    let given = paths.flat_map(|path| path.as_bytes().split_str(":"));
    for entry in PathList::of(given.map(tidy)).0 {
        let is_directory = || Path::new(OsStr::from_bytes(&entry)).is_dir();
        match request.action {
            Action::Delete => list.remove(&entry),
            Action::Add(_) if request.only_existing && !is_directory() => {}
            Action::Add(end) => list.add(&entry, end),
        }
    }
    let mut line = list.joined(request.separator.as_bytes());
    line.push(b'\n');
    line
}

fn without_extra_slashes(entry: &[u8]) -> Vec<u8> {
    let mut entry = entry.to_vec();
    entry.dedup_by(|next, last| *next == b'/' && *last == b'/');
    if entry.len() > 1 && entry.ends_with(b"/") {
        entry.pop();
    }
    entry
}
