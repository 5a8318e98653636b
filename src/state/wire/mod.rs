//! Format 1 of the state: the types that postcard writes.
//!
//! Queued jobs hold this format, so the order and the types of these fields and variants never
//! change, and nor do the tables. Format 2 is made of the same types, in `entry`.

mod decode;
mod encode;
pub mod entry;
mod notes;

use serde::{Deserialize, Serialize};

use crate::env::{IfPresent, Kind};
use crate::modulefile::Bond;
pub use decode::decode;
pub use encode::encode;

type Bytes<'a> = &'a bstr::BStr;

#[derive(Serialize, Deserialize)]
struct Document<'a> {
    /// The active modules, and then the inactive ones.
    #[serde(borrow)]
    modules: Vec<WireModule<'a>>,
    active_count: usize,
    /// The steps of all keys, oldest first.
    steps: Vec<WireStep<'a>>,
}

#[derive(Serialize, Deserialize)]
struct WireModule<'a> {
    full: &'a str,
    name_len: usize,
    #[serde(borrow)]
    file: Bytes<'a>,
    /// Empty if the module was asked for by its full name.
    asked: &'a str,
    /// A sum of the bits in [`flag`].
    flags: u32,
    families: Vec<&'a str>,
    conflicts: Vec<WireRequirement<'a>>,
    edges: Vec<WireEdge<'a>>,
    reads: Vec<&'a str>,
}

#[derive(Serialize, Deserialize)]
struct WireRequirement<'a> {
    /// In an edge, this is empty if the requirement is just the target's full name.
    #[serde(borrow)]
    any_of: Vec<&'a str>,
    line: Option<u32>,
}

#[derive(Serialize, Deserialize)]
struct WireEdge<'a> {
    #[serde(borrow)]
    requirement: WireRequirement<'a>,
    /// An index into [`BONDS`].
    bond: u8,
    /// An index into the document's modules.
    target: Option<usize>,
}

/// The first three variants select a key or an owner. The others are steps, each of which belongs
/// to the key and the owner that were last selected.
#[derive(Serialize, Deserialize)]
enum WireStep<'a> {
    /// Introduces a key. Its name stands beside its first value, which it often resembles, and so
    /// compresses well.
    NewKey {
        /// An index into [`KINDS`].
        kind: u8,
        name: &'a str,
    },
    /// Selects a key by the number of keys that were introduced before it.
    Key(usize),
    /// Selects an owner. The user is 0, and the modules count from 1.
    Owner(u32),
    Outside(#[serde(borrow)] Option<Bytes<'a>>),
    Set(Bytes<'a>),
    Unset,
    /// The commonest `Add`: separated by colons, at the front, and moving an entry that is present.
    Prepend(Bytes<'a>),
    Add {
        entries: WireEntries<'a>,
        at_back: bool,
        /// An index into [`IF_PRESENT`].
        if_present: u8,
        priority: i32,
    },
    Remove(WireEntries<'a>),
    Seed {
        entries: WireEntries<'a>,
        stays_last: bool,
    },
}

#[derive(Serialize, Deserialize)]
struct WireEntries<'a> {
    #[serde(borrow)]
    joined: Bytes<'a>,
    separator: Bytes<'a>,
}

const KINDS: [Kind; 8] = [
    Kind::Variable,
    Kind::Alias,
    Kind::Function,
    Kind::CshFunction,
    Kind::FunctionExport,
    Kind::BashCompletion,
    Kind::TcshCompletion,
    Kind::FishCompletion,
];

const BONDS: [Bond; 6] = [
    Bond::Firm,
    Bond::Depends,
    Bond::Load,
    Bond::Prereq,
    Bond::Always,
    Bond::Lasting,
];

const IF_PRESENT: [IfPresent; 3] = [IfPresent::Move, IfPresent::Leave, IfPresent::Repeat];

/// The bits of a module's flags.
mod flag {
    pub const AUTOMATIC: u32 = 1;
    pub const DECLARED: u32 = 2;
    pub const STICKY: u32 = 4;
    pub const HAS_UNLOAD_CODE: u32 = 8;
    pub const GUARDED: u32 = 16;
    pub const WATCHFUL: u32 = 32;
    pub const UNDOTTED: u32 = 64;
}
