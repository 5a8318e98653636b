//! A shell's variables and definitions at one moment, and the edits that lead from one to another.

use std::borrow::Cow;
use std::collections::BTreeMap;

use bstr::ByteSlice;

use super::listings;
use crate::env::{End, Entries, IfPresent, Key, Kind, Op};

/// The shell or rmod keeps these, so a change in one is not a script's doing.
const IGNORED: [&str; 8] = [
    "_",
    "PWD",
    "OLDPWD",
    "SHLVL",
    "_AST_FEATURES",
    "A__z",
    "LOADEDMODULES",
    "_LMFILES_",
];

/// The value of each variable, alias, function and completion.
pub struct Snapshot<'a> {
    values: BTreeMap<(Kind, &'a str), Cow<'a, [u8]>>,
    /// The working directory, or nothing if the shell was not asked for it.
    pub directory: &'a [u8],
}

/// One edit that a script made.
pub struct Change<'a> {
    pub kind: Kind,
    pub name: &'a str,
    pub op: Op,
}

impl<'a> Snapshot<'a> {
    /// Reads records that each end in a NUL: `NAME=VALUE`, or a kind, a space and that.
    pub fn read(records: &'a [u8]) -> Self {
        let mut values = BTreeMap::new();
        let mut directory = &[][..];
        for record in records.split_str("\0") {
            let Some((title, mut value)) = record.split_once_str("=") else {
                continue;
            };
            let Ok(title) = title.to_str() else { continue };
            let (kind, name) = match title.split_once(' ') {
                Some(("alias", name)) => (Kind::Alias, name),
                Some(("function", name)) => (Kind::Function, name),
                Some(("export", name)) => (Kind::FunctionExport, name),
                Some(("complete", name)) => (Kind::BashCompletion, name),
                Some(("directory", _)) => {
                    directory = value;
                    continue;
                }
                Some(("aliases" | "completions", _)) => {
                    values.extend(listings::read(title, value));
                    continue;
                }
                _ => (Kind::Variable, title),
            };
            if kind == Kind::Function {
                value = without_braces(value).unwrap_or(value);
            }
            let is_ignored = IGNORED.contains(&name) || name.starts_with("__RMOD_");
            if !is_ignored && Key::new(kind, name).is_ok() {
                values.insert((kind, name), value.into());
            }
        }
        Snapshot { values, directory }
    }

    /// The edits that turn this state into a later one.
    pub fn changes_to(&self, later: &Snapshot<'a>) -> Vec<Change<'a>> {
        let mut changes = Vec::new();
        for &(kind, name) in self.values.keys() {
            if !later.values.contains_key(&(kind, name)) {
                let op = Op::Unset;
                changes.push(Change { kind, name, op });
            }
        }
        for (&(kind, name), new) in &later.values {
            let new = &**new;
            let old = self.values.get(&(kind, name)).map(|value| &**value);
            if old == Some(new) {
                continue;
            }
            let ops = match kind {
                Kind::Variable => variable_ops(name, old.unwrap_or_default(), new),
                _ => vec![Op::Set(new.into())],
            };
            changes.extend(ops.into_iter().map(|op| Change { kind, name, op }));
        }
        changes
    }
}

/// bash prints a function's body with its braces.
fn without_braces(body: &[u8]) -> Option<&[u8]> {
    body.strip_prefix(b"{ \n")?.strip_suffix(b"\n}")
}

/// A list that only grew at its ends is recorded so, and then mixes with other modules' entries.
fn variable_ops(name: &str, old: &[u8], new: &[u8]) -> Vec<Op> {
    if old.is_empty() {
        let is_new_list = name.ends_with("PATH") && name != "MANPATH" && !new.is_empty();
        if is_new_list {
            return vec![add(new, End::Front)];
        }
        return vec![Op::Set(new.into())];
    }
    let padded_old = [b":", old, b":"].concat();
    let padded_new = [b":", new, b":"].concat();
    let Some((front, back)) = padded_new.split_once_str(&padded_old) else {
        return vec![Op::Set(new.into())];
    };
    let mut ops = Vec::new();
    if let Some(added) = front.strip_prefix(b":") {
        ops.push(add(added, End::Front));
    }
    if let Some(added) = back.strip_suffix(b":") {
        ops.push(add(added, End::Back));
    }
    ops
}

fn add(entries: &[u8], end: End) -> Op {
    Op::Add {
        entries: Entries::colon_separated(entries),
        end,
        if_present: IfPresent::Repeat,
        priority: 0,
    }
}
