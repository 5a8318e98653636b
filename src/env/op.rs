//! What a module can do to one value.

use bstr::ByteSlice;

use super::Value;

/// One operation on a variable, an alias or a function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Op {
    /// Replaces the whole value.
    Set(Value),
    /// Removes the key.
    Unset,
    /// Adds entries to one end of a list.
    Add {
        entries: Entries,
        end: End,
        if_present: IfPresent,
        /// Entries of a higher priority stay nearer to their end, whatever is added later.
        priority: i32,
    },
    /// Removes entries from a list, wherever and however often they occur.
    Remove(Entries),
    /// Says what the variable stands for while it is unset. It changes nothing by itself, but a
    /// later operation on the unset list starts from these entries.
    Seed {
        entries: Entries,
        /// The entries stay at the back, whatever is added later.
        stays_last: bool,
    },
}

/// An end of a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Front,
    Back,
}

/// What adding an entry does if the list has it already.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IfPresent {
    /// The entry moves to the end at which it is added.
    Move,
    /// The entry stays where it is.
    Leave,
    /// The list gets the entry once more.
    Repeat,
}

/// One or more list entries, joined by their separator.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entries {
    pub joined: Value,
    pub separator: Value,
}

impl Entries {
    /// Entries for a list such as PATH.
    pub fn colon_separated(joined: impl Into<Value>) -> Self {
        Entries {
            joined: joined.into(),
            separator: ":".into(),
        }
    }

    /// The entries, one by one.
    pub fn iter(&self) -> impl Iterator<Item = &[u8]> {
        split(&self.joined, &self.separator)
    }
}

impl Op {
    /// The usual way of adding entries: with no priority, and moving any that are present.
    pub fn add(entries: Entries, end: End) -> Self {
        Op::Add {
            entries,
            end,
            if_present: IfPresent::Move,
            priority: 0,
        }
    }

    /// The value that this operation sets, or the entries that it adds or removes.
    pub fn operand(&self) -> &[u8] {
        match self {
            Op::Set(value) => value,
            Op::Add { entries, .. } | Op::Remove(entries) => &entries.joined,
            Op::Unset | Op::Seed { .. } => &[],
        }
    }

    /// The entries that this operation adds to a list or removes from it.
    pub fn entries(&self) -> Option<&Entries> {
        match self {
            Op::Add { entries, .. } | Op::Remove(entries) => Some(entries),
            Op::Set(_) | Op::Unset | Op::Seed { .. } => None,
        }
    }
}

/// Splits a list into its entries. With an empty separator, the whole list is one entry.
pub fn split<'a>(joined: &'a [u8], separator: &'a [u8]) -> impl Iterator<Item = &'a [u8]> {
    let mut rest = Some(joined);
    std::iter::from_fn(move || {
        let text = rest.take()?;
        let position = match separator {
            [] => None,
            [byte] => text.find_byte(*byte),
            _ => text.find(separator),
        };
        let Some(end) = position else {
            return Some(text);
        };
        rest = Some(&text[end + separator.len()..]);
        Some(&text[..end])
    })
}
