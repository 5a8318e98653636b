//! Changes to MODULEPATH, by the user or by a module, which the catalog must follow.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::Session;
use crate::catalog::normal;
use crate::diagnostic::{Diagnostic, Result};
use crate::env::{End, Entries, IfPresent, Op, Owner, Value};

impl Session<'_> {
    pub fn use_trees(&mut self, folders: &[PathBuf], end: End, priority: i32) -> Result<()> {
        let mut folders = resolved_each(folders);
        if end == End::Front && self.dialect().use_keeps_order {
            folders.reverse();
        }
        for folder in folders {
            if !folder.is_dir() {
                self.warn(Diagnostic::refused(format!(
                    "{} is not a folder",
                    folder.display()
                )));
            }
            let entries = Entries::colon_separated(folder.as_os_str().as_bytes());
            let if_present = if self.dialect().if_present == IfPresent::Leave {
                IfPresent::Leave
            } else {
                IfPresent::Move
            };
            let is_used = |(owner, op): (Owner, &Op)| {
                owner == Owner::USER
                    && matches!(op, Op::Add { entries: used, .. } if *used == entries)
            };
            let is_present = || self.catalog.trees().iter().any(|tree| tree.root == folder);
            if if_present == IfPresent::Leave
                && self.ledger.ops(&self.modulepath_key).any(is_used)
                && is_present()
            {
                continue;
            }
            self.forget_use(&folder);
            self.edit_modulepath(
                Owner::USER,
                Op::Add {
                    entries,
                    end,
                    if_present,
                    priority,
                },
            );
        }
        self.settle()
    }

    pub fn unuse_trees(&mut self, folders: &[PathBuf]) -> Result<()> {
        for folder in resolved_each(folders) {
            self.forget_use(&folder);
            let now = self
                .ledger
                .get(&self.modulepath_key)
                .unwrap_or_else(|| self.catalog.default_path().clone());
            for entry in Entries::colon_separated(now)
                .iter()
                .filter(|entry| names(entry, &folder))
            {
                self.edit_modulepath(Owner::USER, Op::Remove(Entries::colon_separated(entry)));
            }
        }
        self.settle()
    }

    /// Makes the trees that have been used so far part of what `reset` comes back to.
    pub fn keep_used_trees(&mut self) {
        let (key, now) = (&self.modulepath_key, self.ledger.get(&self.modulepath_key));
        self.ledger.cancel(key, |owner, _| owner == Owner::USER);
        self.ledger.impose(key, now.map_or(Op::Unset, Op::Set));
    }

    /// Only the last `use` or `unuse` of a folder is kept, so that the record stays small.
    fn forget_use(&mut self, folder: &Path) {
        let is_about = |op: &Op| {
            op.entries()
                .is_some_and(|entries| names(&entries.joined, folder))
        };
        self.ledger.cancel(&self.modulepath_key, |owner, op| {
            owner == Owner::USER && is_about(op)
        });
        self.sync_modulepath();
    }

    /// Each owner brings its own seed, so that the default trees stay whichever of them leaves first.
    pub(super) fn edit_modulepath(&mut self, owner: Owner, op: Op) {
        let key = &self.modulepath_key;
        let seeds = || {
            self.ledger
                .ops(key)
                .filter(|(_, op)| matches!(op, Op::Seed { .. }))
        };
        let has_own = seeds().any(|(seeder, _)| seeder == owner);
        let earlier = seeds().next().map(|(_, seed)| seed.clone());
        let seed = earlier.or_else(|| self.ledger.get(key).is_none().then(|| self.catalog.seed()));
        let example = match (&seed, &op) {
            (
                Some(Op::Seed {
                    entries,
                    stays_last: true,
                }),
                Op::Set(_),
            ) => Some(Op::add(entries.clone(), End::Back)),
            _ => None,
        };
        for op in [seed.filter(|_| !has_own), Some(op), example]
            .into_iter()
            .flatten()
        {
            self.ledger.apply(owner, key, op);
        }
        self.sync_modulepath();
    }

    pub(super) fn sync_modulepath(&mut self) {
        if self
            .catalog
            .set_modulepath(self.ledger.get(&self.modulepath_key))
        {
            self.advice.clear();
        }
    }
}

/// Both older tools take a list joined by colons as one argument too.
fn resolved_each(typed: &[PathBuf]) -> Vec<PathBuf> {
    let folders = typed
        .iter()
        .flat_map(std::env::split_paths)
        .filter(|folder| !folder.as_os_str().is_empty());
    folders.map(|folder| resolved(&folder)).collect()
}

/// Only the file system can say where `..` leads.
fn resolved(folder: &Path) -> PathBuf {
    let climbs = folder
        .components()
        .any(|part| part == std::path::Component::ParentDir);
    climbs
        .then(|| folder.canonicalize().ok())
        .flatten()
        .unwrap_or_else(|| normal(folder))
}

fn names(entry: &[u8], folder: &Path) -> bool {
    !entry.is_empty() && resolved(Value::from(entry).as_path()) == folder
}
