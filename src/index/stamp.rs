//! Stamps, which show whether something has changed since the index looked at it.

use std::hash::{BuildHasher, Hash};
use std::time::SystemTime;

use rustix::fs::Stat;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A second change within one tick of a file system's clock leaves no trace in a file's times. So
/// the times prove nothing until they are this old.
pub(super) const SETTLING_SECONDS: i64 = 3;

/// A digest of the state of a file, a directory or a value.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Stamp(Option<[u8; 8]>);

/// A search decodes two stamps for each file. As one run of bytes, which is empty for an unknown
/// stamp, they decode several times as quickly as an array does.
impl Serialize for Stamp {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self.0.as_ref().map_or(&[], |digest| digest))
    }
}

impl<'de> Deserialize<'de> for Stamp {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let bytes = <&[u8]>::deserialize(deserializer)?;
        Ok(Stamp(bytes.try_into().ok()))
    }
}

/// A time from before the files that are being stamped were read.
#[derive(Clone, Copy)]
pub(super) struct Started {
    seconds: i64,
}

impl Started {
    /// The present time.
    pub fn now() -> Self {
        let elapsed = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        let seconds = elapsed.as_secs() as i64;
        Started { seconds }
    }
}

impl Stamp {
    /// The stamp of something that cannot be shown to be unchanged.
    pub const UNKNOWN: Stamp = Stamp(None);

    /// The stamp of a value in memory.
    pub fn of_value(value: &(impl Hash + ?Sized)) -> Self {
        Stamp(Some(digest(value).to_le_bytes()))
    }

    /// The stamp of a file or a directory. The device is left out, because the nodes that share a
    /// file system may number it differently.
    pub fn of_file(file: &Stat, started: Started) -> Self {
        if started.seconds - file.st_ctime < SETTLING_SECONDS {
            return Stamp::UNKNOWN;
        }
        let modified = [file.st_mtime, file.st_mtime_nsec as i64];
        let changed = [file.st_ctime, file.st_ctime_nsec as i64];
        Stamp::of_value(&(file.st_ino, file.st_size, modified, changed))
    }

    /// The stamp of a path that may lead nowhere. That is a state like any other.
    pub fn of_target(target: Option<&Stat>, started: Started) -> Self {
        match target {
            Some(file) => Stamp::of_file(file, started),
            None => Stamp::of_value("absent"),
        }
    }

    /// A stamp that changes whenever either of the two does.
    pub fn and(self, other: Stamp) -> Self {
        if self.is_known() && other.is_known() {
            Stamp::of_value(&[self, other])
        } else {
            Stamp::UNKNOWN
        }
    }

    /// Whether the stamp can prove anything.
    pub fn is_known(self) -> bool {
        self.0.is_some()
    }

    /// Whether nothing has changed between this stamp and one that was taken later.
    pub fn still_holds(self, later: Stamp) -> bool {
        self.is_known() && self == later
    }
}

/// A hash that is the same in every process of one build.
pub(super) fn digest(value: &(impl Hash + ?Sized)) -> u64 {
    foldhash::quality::FixedState::default().hash_one(value)
}
