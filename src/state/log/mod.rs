//! Format 2 of the state: a log, to which a load adds one small entry.
//!
//! The first part holds the steps as they were when the log was started. It is unpacked only if a
//! command needs a history. Each later part is an [`Entry`]. Any command that does more than add
//! modules starts the log afresh.

#[cfg(test)]
mod tests;

use std::any::Any;
use std::ops::Range;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::envelope::Part;
use super::wire::entry::{self, Entry, NewEntry, fingerprint};
use super::{Loaded, State};
use crate::env::stored::{Addition, Archive, joined};
use crate::env::{Histories, History, Key, Outline, history};

/// Each part takes a variable of its own.
const PART_LIMIT: usize = 32;

/// A log as it was read.
struct Log {
    parts: Vec<Part>,
    /// The modules by their numbers, which count from 0 in the order in which they were written.
    modules: Vec<Rc<Loaded>>,
    /// The numbers of the inactive modules.
    inactive: Range<usize>,
    outlines: HashMap<Key, Outline>,
    /// The fingerprints of the keys that have a history.
    fingerprints: HashSet<u16>,
    /// The steps of each entry, still as bytes.
    later_steps: Vec<Vec<u8>>,
}

/// The state that a log holds, or `None` if it is damaged.
pub fn read(parts: &[Part]) -> Option<State> {
    let mut log = Log {
        parts: parts.to_vec(),
        modules: Vec::new(),
        inactive: 0..0,
        outlines: HashMap::default(),
        fingerprints: HashSet::default(),
        later_steps: Vec::new(),
    };
    for pair in parts.windows(2) {
        let entry = entry::read(&pair[1].unpack()?, &log.modules)?;
        // This also finds any damage to the first part, without unpacking it.
        if entry.follows != pair[0].checksum() {
            return None;
        }
        log.take_in(entry)?;
    }
    Some(State {
        active: log.active().map(|(_, module)| module.clone()).collect(),
        inactive: log.modules[log.inactive.clone()].to_vec(),
        histories: Histories::packed(Rc::new(log), Addition::default()),
    })
}

/// The parts of a new log that holds the state.
pub fn started(state: &State) -> Vec<Part> {
    let modules: Vec<_> = state.active.iter().chain(&state.inactive).collect();
    let outline = |(key, steps): &History| Outline::of(key, steps, || history::value(key, steps));
    let outlines: Vec<_> = state.histories.iter().filter_map(outline).collect();
    let steps = Part::pack(&entry::write_steps(&state.histories, &modules));
    let entry = entry::write(&NewEntry {
        follows: steps.checksum(),
        modules: &modules,
        written: (0..modules.len()).collect(),
        inactive_count: state.inactive.len(),
        keys: state.histories.iter().map(|(key, _)| key).collect(),
        steps: &[],
        outlines: &outlines,
    });
    vec![steps, Part::pack(&entry)]
}

/// The parts of the log that the state was read from, and an entry for what it has gained since.
///
/// Gives `None` if there is no such log, if the state has lost something, or if the log is too long.
pub fn continued(state: &State) -> Option<Vec<Part>> {
    let (archive, addition) = state.histories.as_packed()?;
    let log: &Log = (&**archive as &dyn Any).downcast_ref()?;
    if state.inactive != log.modules[log.inactive.clone()] {
        return None;
    }

    let mut modules: Vec<_> = log.modules.iter().collect();
    let mut written = Vec::new();
    let mut active = state.active.iter();
    for (number, before) in log.active() {
        let now = active.next()?;
        if Rc::ptr_eq(now, before) || now == before {
            continue;
        }
        if now.owner != before.owner || now.id != before.id {
            return None;
        }
        modules[number] = now;
        written.push(number);
    }
    modules.extend(active);
    written.extend(log.modules.len()..modules.len());

    let mut parts = log.parts.clone();
    if written.is_empty() && addition.steps.is_empty() {
        return Some(parts);
    }
    parts.push(Part::pack(&entry::write(&NewEntry {
        follows: parts.last()?.checksum(),
        modules: &modules,
        written,
        inactive_count: 0,
        keys: addition.steps.iter().map(|(key, _)| key).collect(),
        steps: &addition.steps,
        outlines: &addition.outlines,
    })));
    is_short(&parts).then_some(parts)
}

/// Small entries compress badly, so they may take only a quarter as much room as the first two parts.
fn is_short(parts: &[Part]) -> bool {
    let length = |parts: &[Part]| parts.iter().map(Part::length).sum::<usize>();
    let (start, added) = parts.split_at(2);
    parts.len() <= PART_LIMIT && length(added) <= length(start) / 4
}

impl Log {
    fn take_in(&mut self, entry: Entry) -> Option<()> {
        for (number, module) in entry.modules {
            match self.modules.get_mut(number) {
                Some(earlier) => *earlier = module,
                None => self.modules.push(module),
            }
        }
        if entry.inactive_count > 0 {
            let count = self.modules.len();
            self.inactive = count.checked_sub(entry.inactive_count)?..count;
        }
        for outline in entry.outlines {
            self.outlines.insert(outline.abridged.0.clone(), outline);
        }
        self.fingerprints.extend(entry.fingerprints);
        self.later_steps.push(entry.steps);
        Some(())
    }

    /// The active modules in their order, each with its number.
    fn active(&self) -> impl Iterator<Item = (usize, &Rc<Loaded>)> {
        let numbered = self.modules.iter().enumerate();
        numbered.filter(|(number, _)| !self.inactive.contains(number))
    }

    fn histories(&self) -> Option<Vec<History>> {
        let first_steps = self.parts[0].unpack()?;
        let mut pieces = Vec::new();
        let mut clock = 0;
        for bytes in [&first_steps].into_iter().chain(&self.later_steps) {
            pieces.extend(entry::read_steps(bytes, &mut clock)?);
        }
        Some(joined(pieces))
    }
}

impl Archive for Log {
    fn outline(&self, key: &Key) -> Option<&Outline> {
        self.outlines.get(key)
    }

    fn may_hold(&self, key: &Key) -> bool {
        self.fingerprints.contains(&fingerprint(key))
    }

    fn unpack(&self) -> Vec<History> {
        self.histories()
            .expect("the checksums show that rmod wrote these steps")
    }
}
