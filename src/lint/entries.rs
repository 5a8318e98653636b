//! What a modulefile's directives say about the directories that hold programs and libraries.

use std::path::PathBuf;

use bstr::ByteSlice;

use crate::env::{Environment, Op, Value};
use crate::modulefile::Directive;

/// An entry that makes a search for code start from wherever the user stands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LooseEntry {
    pub variable: String,
    /// It is empty, or it starts with `.` or `..`.
    pub entry: String,
}

/// The loose entry that a directive puts on PATH or LD_LIBRARY_PATH, unless it was there before.
pub fn loose_entry(directive: &Directive, before: &Environment) -> Option<LooseEntry> {
    let Directive::Edit(key, op) = directive else {
        return None;
    };
    if !key.is_variable("PATH") && !key.is_variable("LD_LIBRARY_PATH") {
        return None;
    }
    let added: Vec<&[u8]> = match op {
        Op::Add { .. } if op.operand().is_empty() => return None,
        Op::Add { entries, .. } => entries.iter().collect(),
        Op::Set(value) if !value.is_empty() => {
            let old = before.get(key.name());
            let is_old = |entry| old.is_some_and(|old| old.split_str(":").any(|it| it == entry));
            value.split_str(":").filter(|it| !is_old(*it)).collect()
        }
        _ => return None,
    };
    let is_loose = |entry: &&[u8]| {
        entry.is_empty() || matches!(entry.split_str("/").next(), Some(b"." | b".."))
    };
    Some(LooseEntry {
        variable: key.name().to_owned(),
        entry: added.into_iter().find(is_loose)?.to_str_lossy().into(),
    })
}

/// The directories in which a directive says that the module has libraries.
pub fn library_directories(directive: &Directive) -> Vec<PathBuf> {
    match directive {
        Directive::Root(root) => ["lib", "lib64"].map(|lib| root.as_path().join(lib)).into(),
        Directive::Edit(key, Op::Add { entries, .. }) if key.name().ends_with("LIBRARY_PATH") => {
            let path = |entry: &[u8]| Value::from(entry).as_path().to_owned();
            entries.iter().map(path).collect()
        }
        _ => Vec::new(),
    }
}
