//! What a module can do to one value, and the value that a run of such operations gives.

use std::collections::VecDeque;

use bstr::ByteSlice;
use foldhash::{HashMap, HashSet};

use super::{Key, Value};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Op {
    Set(Value),
    Unset,
    /// Entries of a higher priority stay nearer to their end, whatever is added later.
    Add {
        entries: Entries,
        end: End,
        if_present: IfPresent,
        priority: i32,
    },
    Remove(Entries),
    /// What the variable stands for while it is unset, and so what a later list operation starts from.
    Seed {
        entries: Entries,
        stays_last: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Front,
    Back,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IfPresent {
    Move,
    Leave,
    Repeat,
}

/// One or more list entries, joined by their separator.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entries {
    pub joined: Value,
    pub separator: Value,
}

impl Entries {
    pub fn colon_separated(joined: impl Into<Value>) -> Self {
        Entries {
            joined: joined.into(),
            separator: ":".into(),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u8]> {
        split(&self.joined, &self.separator)
    }
}

impl Op {
    pub fn add(entries: Entries, end: End) -> Self {
        Op::Add {
            entries,
            end,
            if_present: IfPresent::Move,
            priority: 0,
        }
    }

    pub fn entries(&self) -> Option<&Entries> {
        match self {
            Op::Add { entries, .. } | Op::Remove(entries) => Some(entries),
            Op::Set(_) | Op::Unset | Op::Seed { .. } => None,
        }
    }
}

/// An empty separator joins, but cannot split.
pub fn split<'a>(joined: &'a [u8], separator: &'a [u8]) -> impl Iterator<Item = &'a [u8]> {
    let mut rest = Some(joined);
    std::iter::from_fn(move || {
        let text = rest?;
        let at = match separator {
            [] => None,
            [byte] => text.find_byte(*byte),
            _ => text.find(separator),
        };
        rest = at.map(|at| &text[at + separator.len()..]);
        Some(&text[..at.unwrap_or(text.len())])
    })
}

/// The entries of a list variable. `man` reads an empty entry as the system's own folders, so an empty
/// MANPATH holds one.
pub fn entries_of<'a>(key: &Key, value: Option<&'a [u8]>, separator: &'a [u8]) -> Vec<&'a [u8]> {
    match value.unwrap_or_default() {
        [] if !key.is_variable("MANPATH") => Vec::new(),
        joined => split(joined, separator).collect(),
    }
}

/// A list that has lost its last entry is unset; but an unset MODULEPATH would mean the default one.
pub fn joined(key: &Key, entries: &[&[u8]], separator: &[u8]) -> Option<Value> {
    (!entries.is_empty() || key.is_variable("MODULEPATH")).then(|| entries.join(separator).into())
}

/// Applies list operations to `start`. `earlier` are the operations that came before it, whose priorities
/// and seed still hold.
pub fn replay(key: &Key, start: Option<&Value>, earlier: &[&Op], ops: &[&Op]) -> Option<Value> {
    let mut standing = Standing::default();
    earlier.iter().for_each(|op| standing.note(op));
    let mut ops = ops.iter().peekable();
    let mut value = start.cloned();
    while let Some(op) = ops.peek() {
        let Some(Entries { separator, .. }) = op.entries() else {
            standing.note(op);
            ops.next();
            continue;
        };
        let mut list = List::new(entries_of(
            key,
            value.as_deref().or(standing.seed),
            separator,
        ));
        let mut edited = false;
        // The list stays split for as long as joining and splitting it again would change nothing.
        while let Some(op) = ops.next_if(|op| {
            op.entries()
                .is_some_and(|entries| entries.separator == *separator)
        }) {
            standing.note(op);
            if list.apply(op) {
                edited = true;
                if !standing.ranks.is_empty() {
                    list.entries
                        .make_contiguous()
                        .sort_by_key(|entry| standing.ranks.get(entry).copied().unwrap_or(0));
                }
            }
            if list.entries.len() < 2 && list.entries.iter().all(|entry| entry.is_empty()) {
                break;
            }
        }
        if edited {
            value = joined(key, list.entries.make_contiguous(), separator);
        }
    }
    value
}

/// What earlier operations mean for later ones.
#[derive(Default)]
struct Standing<'a> {
    seed: Option<&'a [u8]>,
    /// Entries stand in the order of their ranks, which are 0 unless given here.
    ranks: HashMap<&'a [u8], i64>,
}

impl<'a> Standing<'a> {
    fn note(&mut self, op: &'a Op) {
        match op {
            Op::Add {
                entries,
                end,
                priority,
                ..
            } if *priority != 0 => {
                let rank = if *end == End::Front {
                    -i64::from(*priority)
                } else {
                    i64::from(*priority)
                };
                self.ranks.extend(entries.iter().map(|entry| (entry, rank)));
            }
            Op::Seed {
                entries,
                stays_last,
            } => {
                self.seed = Some(&entries.joined);
                self.ranks.extend(
                    entries
                        .iter()
                        .filter(|_| *stays_last)
                        .map(|entry| (entry, i64::MAX)),
                );
            }
            _ => {}
        }
    }
}

struct List<'a> {
    entries: VecDeque<&'a [u8]>,
    present: HashSet<&'a [u8]>,
}

impl<'a> List<'a> {
    fn new(entries: Vec<&'a [u8]>) -> Self {
        List {
            present: entries.iter().copied().collect(),
            entries: entries.into(),
        }
    }

    /// False if there was nothing to remove.
    fn apply(&mut self, op: &'a Op) -> bool {
        match op {
            Op::Add {
                entries,
                end: End::Back,
                if_present,
                ..
            } => {
                entries
                    .iter()
                    .for_each(|entry| self.add(entry, End::Back, *if_present));
            }
            Op::Add {
                entries,
                end: End::Front,
                if_present,
                ..
            } => {
                let entries: Vec<_> = entries.iter().collect();
                entries
                    .into_iter()
                    .rev()
                    .for_each(|entry| self.add(entry, End::Front, *if_present));
            }
            _ => {
                let before = self.entries.len();
                for entry in op
                    .entries()
                    .into_iter()
                    .flat_map(Entries::iter)
                    .filter(|entry| self.present.remove(entry))
                {
                    self.entries.retain(|kept| *kept != entry);
                }
                return self.entries.len() < before;
            }
        }
        true
    }

    fn add(&mut self, entry: &'a [u8], end: End, if_present: IfPresent) {
        match if_present {
            _ if self.present.insert(entry) => {}
            IfPresent::Leave => return,
            IfPresent::Move => self.entries.retain(|kept| *kept != entry),
            IfPresent::Repeat => {}
        }
        match end {
            End::Front => self.entries.push_front(entry),
            End::Back => self.entries.push_back(entry),
        }
    }
}
