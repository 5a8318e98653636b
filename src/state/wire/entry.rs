//! One entry of a log, as bytes. Its modules, steps and notes are written as in format 1.
//!
//! Queued jobs hold this format, so the order and the types of the fields of [`WireEntry`] and
//! [`WireOutline`] never change, and nor does [`fingerprint`].

use std::rc::Rc;

use bstr::BStr;
use serde::{Deserialize, Serialize};

use super::decode::Targets;
use super::{Bytes, WireModule, WireStep, decode, encode, notes};
use crate::env::{History, Key, Kind, Outline};
use crate::name::ModuleId;
use crate::state::Loaded;

#[derive(Serialize, Deserialize)]
struct WireEntry<'a> {
    /// The checksum of the part before this one.
    follows: u32,
    /// The number and the record of each module. A number that is taken replaces that record.
    #[serde(borrow)]
    modules: Vec<(usize, WireModule<'a>)>,
    /// How many of the last modules are inactive. Only the first entry has any.
    inactive_count: usize,
    outlines: Vec<WireOutline<'a>>,
    /// The fingerprint of each key that has steps in this entry, or in the log's first part.
    fingerprints: Vec<[u8; 2]>,
    /// A list of steps, as bytes that need not be read.
    steps: Bytes<'a>,
}

#[derive(Serialize, Deserialize)]
struct WireOutline<'a> {
    variable: &'a str,
    checksum: Option<u32>,
    ends_from_outside: bool,
    steps: Vec<WireStep<'a>>,
}

/// What an entry is to say.
pub struct NewEntry<'a> {
    pub follows: u32,
    /// All the modules of the log, by their numbers.
    pub modules: &'a [&'a Rc<Loaded>],
    /// The numbers of those that are new or have changed, lowest first.
    pub written: Vec<usize>,
    pub inactive_count: usize,
    /// The keys that have a history from now on.
    pub keys: Vec<&'a Key>,
    pub steps: &'a [History],
    pub outlines: &'a [Outline],
}

/// What an entry says.
pub struct Entry {
    pub follows: u32,
    pub modules: Vec<(usize, Rc<Loaded>)>,
    pub inactive_count: usize,
    pub outlines: Vec<Outline>,
    pub fingerprints: Vec<u16>,
    /// These are for [`read_steps`].
    pub steps: Vec<u8>,
}

/// A short hash of a key's name. Two keys with the same one only cost a command some time.
pub fn fingerprint(key: &Key) -> u16 {
    libdeflater::crc32(key.name().as_bytes()) as u16
}

/// The bytes of an entry.
pub fn write(entry: &NewEntry) -> Vec<u8> {
    let all = || entry.modules.iter().copied();
    let indexes = encode::indexes(all());
    let owners = encode::owner_numbers(all());
    let record = |&number: &usize| (number, encode::module(entry.modules[number], &indexes));
    let outlines = entry.outlines.iter().map(|outline| WireOutline {
        variable: outline.abridged.0.name(),
        checksum: outline.checksum,
        ends_from_outside: outline.ends_from_outside,
        steps: encode::steps(std::slice::from_ref(&outline.abridged), &owners),
    });
    let fingerprints = entry.keys.iter().map(|key| fingerprint(key).to_le_bytes());
    let steps = encode::to_bytes(&encode::steps(entry.steps, &owners));
    let bytes = encode::to_bytes(&WireEntry {
        follows: entry.follows,
        modules: entry.written.iter().map(record).collect(),
        inactive_count: entry.inactive_count,
        outlines: outlines.collect(),
        fingerprints: fingerprints.collect(),
        steps: BStr::new(&steps),
    });

    // As in format 1, an inactive module has no notes.
    let active = &entry.written[..entry.written.len() - entry.inactive_count];
    let active: Vec<_> = active.iter().map(|&at| entry.modules[at].clone()).collect();
    notes::append(&active, bytes)
}

/// Reads an entry that follows the `earlier` modules. Gives `None` for a damaged one.
pub fn read(bytes: &[u8], earlier: &[Rc<Loaded>]) -> Option<Entry> {
    let (entry, rest): (WireEntry, _) = postcard::take_from_bytes(bytes).ok()?;
    let mut ids: Vec<_> = earlier.iter().map(|module| module.id.clone()).collect();
    for (number, stored) in &entry.modules {
        if *number == ids.len() {
            ids.push(ModuleId::new(stored.full, stored.name_len)?);
        } else if *number > ids.len() {
            return None;
        }
    }
    let targets = Targets::new(ids);
    let mut modules = Vec::with_capacity(entry.modules.len());
    for (number, stored) in &entry.modules {
        modules.push(Rc::new(decode::module(stored, *number, &targets)?));
    }
    notes::apply(rest, &mut modules);

    let numbers = entry.modules.iter().map(|(number, _)| *number);
    let outlines = entry.outlines.into_iter().map(outline);
    let fingerprints = entry.fingerprints.into_iter().map(u16::from_le_bytes);
    Some(Entry {
        follows: entry.follows,
        modules: numbers.zip(modules).collect(),
        inactive_count: entry.inactive_count,
        outlines: outlines.collect::<Option<_>>()?,
        fingerprints: fingerprints.collect(),
        steps: entry.steps.to_vec(),
    })
}

fn outline(stored: WireOutline) -> Option<Outline> {
    let key = Key::new(Kind::Variable, stored.variable).ok()?;
    let history = decode::histories(stored.steps, &mut 0)?.pop();
    let steps = history.map(|(_, steps)| steps).unwrap_or_default();
    Some(Outline {
        abridged: (key, steps),
        checksum: stored.checksum,
        ends_from_outside: stored.ends_from_outside,
    })
}

/// The steps of all keys as bytes. `modules` has their owners, by number.
pub fn write_steps(histories: &[History], modules: &[&Rc<Loaded>]) -> Vec<u8> {
    let owners = encode::owner_numbers(modules.iter().copied());
    encode::to_bytes(&encode::steps(histories, &owners))
}

/// Reads steps whose times follow that on the `clock`. Gives `None` for damaged ones.
pub fn read_steps(bytes: &[u8], clock: &mut u32) -> Option<Vec<History>> {
    decode::histories(postcard::from_bytes(bytes).ok()?, clock)
}
