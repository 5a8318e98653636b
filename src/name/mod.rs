//! Module names, the order of versions, and requests for a module.

mod request;
mod version;

use std::fmt;
use std::rc::Rc;

pub use request::{Fit, Request};
pub use version::{VersionKey, VersionOrder, canonical, leads};

/// One module: `NAME/VERSION`, or `NAME` alone. Either part may hold slashes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ModuleId {
    head: Head,
    full: Rc<str>,
    name_len: usize,
}

/// A digest of a path's first part. Most comparisons are between unrelated names, and end here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Head(u32);

impl Head {
    fn of(path: &str) -> Self {
        let first = path.bytes().take_while(|byte| !matches!(byte, b'/' | b'@'));
        Head(first.fold(0u32, |digest, byte| {
            digest.wrapping_mul(31).wrapping_add(byte.into())
        }))
    }
}

impl ModuleId {
    /// `name_len` is the length of the name within `full`.
    pub fn new(full: &str, name_len: usize) -> Option<Self> {
        let splits = name_len == full.len() || full.as_bytes().get(name_len) == Some(&b'/');
        splits.then(|| ModuleId {
            head: Head::of(full),
            full: full.into(),
            name_len,
        })
    }

    /// Takes the last part for the version.
    pub fn from_full(full: &str) -> Self {
        ModuleId {
            head: Head::of(full),
            full: full.into(),
            name_len: full.rfind('/').unwrap_or(full.len()),
        }
    }

    /// As [`Self::from_full`] if no name can end there.
    pub fn split_at(full: &str, name_len: usize) -> Self {
        Self::new(full, name_len).unwrap_or_else(|| Self::from_full(full))
    }

    pub fn full(&self) -> &str {
        &self.full
    }

    pub fn name(&self) -> &str {
        &self.full[..self.name_len]
    }

    pub fn same_name(&self, other: &ModuleId) -> bool {
        self.head == other.head && self.name() == other.name()
    }

    pub fn version(&self) -> Option<&str> {
        self.full.get(self.name_len + 1..)
    }
}

impl fmt::Display for ModuleId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&self.full)
    }
}

/// What follows `folder/` in `path`.
pub fn below<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    path.strip_prefix(folder)?.strip_prefix('/')
}

#[test]
fn fuzz_requests() {
    crate::fuzz::run(
        &[b"cuda/10.0", b"cudnn@7.4:7.6,8:", b"/a/b.lua", b"a/b/c@:2"],
        20_000,
        |input| {
            let text = String::from_utf8_lossy(input);
            let Ok(request) = text.parse::<Request>() else {
                return false;
            };
            assert_eq!(request.to_string().parse(), Ok(request.clone()));
            request.fit(&ModuleId::from_full("cudnn/7.5"), VersionOrder::Dictionary);
            request.fit(&ModuleId::from_full(&text), VersionOrder::Lmod);
            true
        },
    );
}

#[test]
fn fuzz_versions() {
    crate::fuzz::run(
        &[
            b"2.0rc1 2.0 2.0-p1",
            b"1.10 1.9a 01.10",
            b"2020b-GCC_9 live 2020A",
        ],
        20_000,
        |input| {
            let text = String::from_utf8_lossy(input);
            let [a, b, c, ..] = text.split(' ').collect::<Vec<_>>()[..] else {
                return false;
            };
            for order in [VersionOrder::Lmod, VersionOrder::Dictionary] {
                assert_eq!(order.compare(a, b), order.compare(b, a).reverse());
                assert!(
                    order.compare(a, b) != order.compare(b, c)
                        || order.compare(a, b) == order.compare(a, c)
                );
            }
            true
        },
    );
}

#[test]
fn a_blank_before_a_last_slash_is_no_part_of_a_request() {
    assert_eq!("a /".parse::<Request>(), "a".parse());
}
