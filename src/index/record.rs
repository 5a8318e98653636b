//! What the index keeps of one tree. Every search reads all of this; the texts lie apart, as [`Details`].

use std::borrow::Cow;
use std::hash::{BuildHasher, Hash};

use rustix::fs::Stat;
use serde::{Deserialize, Serialize};

/// A change within the same tick of a file system's clock leaves no trace, so a younger stamp proves nothing.
const SETTLING_SECONDS: i64 = 3;

/// Depth first, in the order of a listing.
pub type Folders<'a> = Vec<Folder<'a>>;
/// The variables that a file read, with digests of their values.
pub type Reads = Vec<(String, u64)>;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Folder<'a> {
    /// Under the root, which is the empty one.
    #[serde(borrow)]
    pub path: Cow<'a, str>,
    pub stamp: Stamp,
    /// It holds rules, or a default link.
    pub has_markers: bool,
    pub subfolders: Vec<String>,
    /// From the lowest version to the highest.
    #[serde(borrow)]
    pub files: Vec<File<'a>>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct File<'a> {
    #[serde(borrow)]
    pub full: Cow<'a, str>,
    pub extension: usize,
    pub stamp: Stamp,
    /// Of its text, once that has been read.
    pub digest: Option<u64>,
    pub is_modulefile: bool,
    /// `None` until it has been evaluated.
    pub details: Option<Blob>,
    pub has_failed: bool,
    /// The names of the packages that it provides, in lower case, each after a newline.
    #[serde(borrow)]
    pub packages: Cow<'a, str>,
    /// For a file that opens trees, or might in another environment.
    pub routing: Option<Box<Routing>>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Routing {
    pub opens: Vec<Vec<u8>>,
    /// The variables that it sets, which files behind it may read.
    pub sets: Vec<(String, Vec<u8>)>,
    pub reads: Reads,
    /// It looks at the machine, so what it said last time is no guide.
    pub is_volatile: bool,
}

/// Encoded [`Details`].
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Blob {
    Stored {
        offset: u64,
        length: u32,
        checksum: u32,
    },
    #[serde(skip)]
    Fresh(Vec<u8>),
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Details {
    pub whatis: Vec<String>,
    pub help: String,
    pub provides: Vec<String>,
    /// The folders that it puts on PATH.
    pub paths: Vec<Vec<u8>>,
    /// Those of its container.
    pub commands: Vec<String>,
    pub fault: Option<String>,
    pub reads: Reads,
}

impl Details {
    /// The line that calls itself so, else the first that has no other title.
    pub fn description(&self) -> &str {
        let titled = self
            .whatis
            .iter()
            .filter_map(|line| line.split_once(':'))
            .find(|(title, _)| title.trim().eq_ignore_ascii_case("description"));
        let is_plain = |line: &&String| {
            line.split_once(": ")
                .is_none_or(|(title, _)| title.split(' ').count() > 2)
        };
        titled
            .map(|(_, text)| text)
            .or_else(|| self.whatis.iter().find(is_plain).map(String::as_str))
            .unwrap_or_default()
            .trim()
    }
}

/// Changes whenever a file or a folder does. The default is equal to no file's.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Stamp(Option<[u8; 8]>);

impl Stamp {
    /// `now` is in seconds, from before the file was read.
    pub fn of(found: &Stat, now: i64) -> Self {
        let facts = (
            found.st_ino,
            found.st_size,
            found.st_mtime,
            found.st_mtime_nsec,
            found.st_ctime,
            found.st_ctime_nsec,
        );
        Stamp((now - found.st_ctime >= SETTLING_SECONDS).then(|| digest(&facts).to_le_bytes()))
    }

    pub fn vouches_for(self, now: Stamp) -> bool {
        self.0.is_some() && self == now
    }
}

/// The same in every process of one build.
pub fn digest(value: &(impl Hash + ?Sized)) -> u64 {
    foldhash::quality::FixedState::default().hash_one(value)
}
