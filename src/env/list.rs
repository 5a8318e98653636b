//! Works out the value of a list variable, such as PATH, from a run of operations on it.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};

use super::op::{End, Entries, IfPresent, Op, split};
use super::{Key, Value};

/// The entries of a list variable. An empty variable has none, but an empty MANPATH has one,
/// because `man` reads an empty entry as the system's own directories.
pub fn entries_of<'a>(key: &Key, value: Option<&'a [u8]>, separator: &'a [u8]) -> Vec<&'a [u8]> {
    let joined = value.unwrap_or_default();
    if joined.is_empty() && !key.is_variable("MANPATH") {
        return Vec::new();
    }
    split(joined, separator).collect()
}

/// The value of a list variable. A list that has lost its last entry is unset, but MODULEPATH is
/// left empty, because an unset one would mean the default trees.
pub fn value_of(key: &Key, entries: &[&[u8]], separator: &[u8]) -> Option<Value> {
    if entries.is_empty() && !key.is_variable("MODULEPATH") {
        return None;
    }
    Some(entries.join(separator).into())
}

/// Applies list operations to the value `start`. The operations in `earlier` came before that
/// value, and count only for their priorities and their seed.
pub fn replay(key: &Key, start: Option<&Value>, earlier: &[&Op], ops: &[&Op]) -> Option<Value> {
    let mut lasting = LastingEffects::default();
    for op in earlier {
        lasting.record(op);
    }

    let mut value = start.cloned();
    let mut ops = ops.iter().peekable();
    while let Some(op) = ops.peek() {
        let Some(Entries { separator, .. }) = op.entries() else {
            lasting.record(op);
            ops.next();
            continue;
        };

        // The list stays split for as long as joining and splitting it again would change nothing.
        let joined = value.as_deref().or(lasting.seed);
        let mut list = List::new(lasting.entries_of(key, joined, separator));
        let mut is_edited = false;
        while let Some(op) = ops.next_if(|op| has_separator(op, separator)) {
            lasting.record(op);
            if is_bare_separator(op) && list.joins_to_nothing() {
                list = List::new(split(separator, separator).collect());
                is_edited = true;
                break;
            }
            if list.apply(op) {
                is_edited = true;
                list.sort(&lasting.ranks);
            }
            if list.joins_to_nothing() {
                break;
            }
        }
        if is_edited {
            value = value_of(key, list.entries.make_contiguous(), separator);
        }
    }
    value
}

/// Whether an operation has a say in what later ones do, even after the whole value is replaced.
pub fn has_lasting_effect(op: &Op) -> bool {
    match op {
        Op::Set(_) | Op::Unset | Op::Seed { .. } => true,
        Op::Add { priority, .. } => *priority != 0 || adds_empty_entry(op),
        Op::Remove(_) => false,
    }
}

fn adds_empty_entry(op: &Op) -> bool {
    let is_empty = |entries: &Entries| entries.joined.is_empty();
    entries_left_in_place(op).is_some_and(is_empty) || is_bare_separator(op)
}

fn has_separator(op: &Op, separator: &Value) -> bool {
    op.entries()
        .is_some_and(|entries| entries.separator == *separator)
}

/// Whether the operation adds the separator itself, as `append-path MANPATH :` does.
fn is_bare_separator(op: &Op) -> bool {
    entries_left_in_place(op)
        .is_some_and(|entries| !entries.joined.is_empty() && entries.joined == entries.separator)
}

/// The entries of an addition that leaves those that are present where they are.
fn entries_left_in_place(op: &Op) -> Option<&Entries> {
    match op {
        Op::Add {
            entries,
            if_present: IfPresent::Leave,
            ..
        } => Some(entries),
        _ => None,
    }
}

/// Entries stand in the order of their ranks. An entry that is not listed has the rank 0.
type Ranks<'a> = HashMap<&'a [u8], i64>;

/// What operations mean for those that come after them. [`has_lasting_effect`] must know of each.
#[derive(Default)]
struct LastingEffects<'a> {
    /// What the variable stands for while it is unset.
    seed: Option<&'a [u8]>,
    ranks: Ranks<'a>,
    /// An empty entry has been added by itself, so a value with no text in it is that entry.
    has_empty_entry: bool,
}

impl<'a> LastingEffects<'a> {
    fn entries_of<'v>(
        &self,
        key: &Key,
        value: Option<&'v [u8]>,
        separator: &'v [u8],
    ) -> Vec<&'v [u8]> {
        let has_no_text = |value: &[u8]| value.is_empty() || value == separator;
        if self.has_empty_entry && value.is_some_and(has_no_text) {
            return vec![b""];
        }
        entries_of(key, value, separator)
    }

    fn record(&mut self, op: &'a Op) {
        self.has_empty_entry |= adds_empty_entry(op);
        match op {
            Op::Set(_) | Op::Unset => self.has_empty_entry = false,
            Op::Add {
                entries,
                end,
                priority,
                ..
            } if *priority != 0 => match end {
                End::Front => self.rank(entries, -i64::from(*priority)),
                End::Back => self.rank(entries, i64::from(*priority)),
            },
            Op::Seed {
                entries,
                stays_last,
            } => {
                self.seed = Some(&entries.joined);
                if *stays_last {
                    self.rank(entries, i64::MAX);
                }
            }
            _ => {}
        }
    }

    fn rank(&mut self, entries: &'a Entries, rank: i64) {
        for entry in entries.iter() {
            self.ranks.insert(entry, rank);
        }
    }
}

/// A list that is being edited.
struct List<'a> {
    entries: VecDeque<&'a [u8]>,
    /// The same entries, so that adding a new one need not search the list.
    present: HashSet<&'a [u8]>,
}

impl<'a> List<'a> {
    fn new(entries: Vec<&'a [u8]>) -> Self {
        List {
            present: entries.iter().copied().collect(),
            entries: entries.into(),
        }
    }

    /// Says whether the operation counts as an edit. Removing what is not there does not.
    fn apply(&mut self, op: &'a Op) -> bool {
        match op {
            Op::Add {
                entries,
                end,
                if_present,
                ..
            } => {
                self.add_all(entries, *end, *if_present);
                true
            }
            Op::Remove(entries) => self.remove_all(entries),
            Op::Set(_) | Op::Unset | Op::Seed { .. } => false,
        }
    }

    /// The new entries keep their order at either end.
    fn add_all(&mut self, entries: &'a Entries, end: End, if_present: IfPresent) {
        match end {
            End::Back => {
                for entry in entries.iter() {
                    self.add(entry, end, if_present);
                }
            }
            End::Front => {
                let entries: Vec<_> = entries.iter().collect();
                for entry in entries.into_iter().rev() {
                    self.add(entry, end, if_present);
                }
            }
        }
    }

    fn add(&mut self, entry: &'a [u8], end: End, if_present: IfPresent) {
        let is_new = self.present.insert(entry);
        if !is_new {
            match if_present {
                IfPresent::Leave => return,
                IfPresent::Move => self.entries.retain(|kept| *kept != entry),
                IfPresent::Repeat => {}
            }
        }
        match end {
            End::Front => self.entries.push_front(entry),
            End::Back => self.entries.push_back(entry),
        }
    }

    /// Says whether any of the entries was there.
    fn remove_all(&mut self, entries: &'a Entries) -> bool {
        let length = self.entries.len();
        for entry in entries.iter() {
            if self.present.remove(entry) {
                self.entries.retain(|kept| *kept != entry);
            }
        }
        self.entries.len() < length
    }

    /// Entries of equal rank keep their order.
    fn sort(&mut self, ranks: &Ranks) {
        if !ranks.is_empty() {
            let entries = self.entries.make_contiguous();
            entries.sort_by_key(|entry| ranks.get(entry).copied().unwrap_or(0));
        }
    }

    /// Such a list may not split again into the same entries.
    fn joins_to_nothing(&self) -> bool {
        self.entries.len() < 2 && self.entries.iter().all(|entry| entry.is_empty())
    }
}
