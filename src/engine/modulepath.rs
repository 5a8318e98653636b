//! Changes to MODULEPATH, by the user or by a module, which the catalog must follow.

use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};

use super::Session;
use super::error::Warning;
use crate::catalog::normal;
use crate::diagnostic::Result;
use crate::env::{End, Entries, IfPresent, Key, Op, Owner, Value};

impl Session<'_> {
    /// Adds directories to one end of MODULEPATH, as `module use` does.
    pub fn use_trees(&mut self, directories: &[PathBuf], end: End, priority: i32) -> Result<()> {
        let dialect = self.dialect();
        let mut lists: Vec<_> = directories
            .chunks(1)
            .map(|list| self.resolve_all(list))
            .collect();
        // Whatever is put at the front last stands first.
        if end == End::Front && dialect.use_keeps_order {
            lists.reverse();
        }
        for mut list in lists {
            if end == End::Front && !dialect.prepends_in_reverse {
                list.reverse();
            }
            for directory in list {
                self.use_tree(&directory, end, priority);
            }
        }
        self.settle()
    }

    /// Both older tools also take a list that is joined by colons as one argument.
    fn resolve_all(&self, typed: &[PathBuf]) -> Vec<PathBuf> {
        let mut directories: Vec<_> = typed.iter().flat_map(std::env::split_paths).collect();
        directories.retain(|directory| !directory.as_os_str().is_empty());
        for directory in &mut directories {
            let starts_with_variable = directory.as_os_str().as_bytes().starts_with(b"$");
            if !(starts_with_variable && self.names_a_variable(directory)) {
                *directory = resolve(directory);
            }
        }
        directories
    }

    /// Such an entry stays as it is written, and is expanded whenever the trees are searched.
    fn names_a_variable(&self, directory: &Path) -> bool {
        self.dialect().naming.expands_modulepath && directory.as_os_str().as_bytes().contains(&b'$')
    }

    fn use_tree(&mut self, directory: &Path, end: End, priority: i32) {
        if !self.names_a_variable(directory) && !directory.is_dir() {
            let path = directory.to_owned();
            self.warn(Warning::NotADirectory { path });
        }
        let entries = Entries::colon_separated(self.spelling_of(directory));
        let if_present = match self.dialect().if_present {
            IfPresent::Leave => IfPresent::Leave,
            IfPresent::Move | IfPresent::Repeat => IfPresent::Move,
        };
        if if_present == IfPresent::Leave && self.is_used_already(directory, &entries) {
            return;
        }
        self.forget_use(directory);
        let op = Op::Add {
            entries,
            end,
            if_present,
            priority,
        };
        self.edit_modulepath(Owner::USER, op);
    }

    /// The directory as MODULEPATH has it, with any extra slashes, so that it is not there twice.
    fn spelling_of(&self, directory: &Path) -> Value {
        let plain = directory.as_os_str().as_bytes();
        if !self.dialect().tidies_paths {
            return plain.into();
        }
        let path = Entries::colon_separated(self.modulepath().unwrap_or_default());
        let mut entries = path.iter().map(Value::from);
        let present = entries.find(|entry| entry.as_path() == directory);
        present.unwrap_or_else(|| plain.into())
    }

    /// Whether an earlier `module use` has put the directory on MODULEPATH, and it is still there.
    fn is_used_already(&self, directory: &Path, entries: &Entries) -> bool {
        let is_that_use = |(owner, op): (Owner, &Op)| {
            owner == Owner::USER && matches!(op, Op::Add { entries: used, .. } if used == entries)
        };
        self.ledger
            .ops(&self.context.modulepath_key)
            .any(is_that_use)
            && self
                .catalog()
                .trees()
                .iter()
                .any(|tree| tree.root == directory)
    }

    /// Takes directories off MODULEPATH, however they are spelt there, as `module unuse` does.
    pub fn unuse_trees(&mut self, directories: &[PathBuf]) -> Result<()> {
        for directory in self.resolve_all(directories) {
            self.forget_use(&directory);
            let default_path = || self.catalog().default_path().clone();
            let path = Entries::colon_separated(self.modulepath().unwrap_or_else(default_path));
            for entry in path.iter().filter(|entry| leads_to(entry, &directory)) {
                self.edit_modulepath(Owner::USER, Op::Remove(Entries::colon_separated(entry)));
            }
        }
        self.settle()
    }

    /// Makes the trees that have been used so far part of what `reset` comes back to.
    pub fn keep_used_trees(&mut self) {
        let path = self.modulepath();
        self.forget_all_uses();
        let key = &self.context.modulepath_key;
        self.ledger.impose(key, path.map_or(Op::Unset, Op::Set));
        self.sync_modulepath();
    }

    /// Takes back every `use` and `unuse`.
    pub(super) fn forget_all_uses(&mut self) {
        let key = &self.context.modulepath_key;
        self.ledger.cancel(key, |owner, _| owner == Owner::USER);
        self.sync_modulepath();
    }

    /// Takes back the last `use` or `unuse` of a directory, so that the record stays small.
    fn forget_use(&mut self, directory: &Path) {
        let is_about_it = |entries: &Entries| leads_to(&entries.joined, directory);
        self.ledger
            .cancel(&self.context.modulepath_key, |owner, op| {
                owner == Owner::USER && op.entries().is_some_and(is_about_it)
            });
        self.sync_modulepath();
    }

    /// Adds a step on any variable or alias to the ledger.
    pub(super) fn apply(&mut self, owner: Owner, key: &Key, op: Op) {
        if *key == self.context.modulepath_key {
            self.edit_modulepath(owner, op);
        } else {
            self.ledger.apply(owner, key, op);
            if self.dialect().rule_variables.contains(&key.name()) {
                self.sync_modulepath();
            }
        }
    }

    /// Adds a step on MODULEPATH, and keeps the default trees that an unset one stood for.
    fn edit_modulepath(&mut self, owner: Owner, op: Op) {
        let seed = self.seed();
        // The example site stays at the end, even when a module sets the whole variable.
        let kept_last = match (&seed, &op) {
            (
                Some(Op::Seed {
                    entries,
                    stays_last: true,
                }),
                Op::Set(_),
            ) => Some(entries.clone()),
            _ => None,
        };
        // Each owner has its own seed, so that the default trees stay whichever leaves first.
        let has_own_seed = self.seeds().any(|(seeder, _)| seeder == owner);

        let key = &self.context.modulepath_key;
        if let Some(seed) = seed.filter(|_| !has_own_seed) {
            self.ledger.apply(owner, key, seed);
        }
        self.ledger.apply(owner, key, op);
        if let Some(entries) = kept_last {
            self.ledger.apply(owner, key, Op::add(entries, End::Back));
        }
        self.sync_modulepath();
    }

    /// The step that stands for the default trees, if MODULEPATH is or was unset.
    fn seed(&self) -> Option<Op> {
        match self.seeds().next() {
            Some((_, earlier)) => Some(earlier.clone()),
            None => self.modulepath().is_none().then(|| self.catalog().seed()),
        }
    }

    fn seeds(&self) -> impl Iterator<Item = (Owner, &Op)> {
        let steps = self.ledger.ops(&self.context.modulepath_key);
        steps.filter(|(_, op)| matches!(op, Op::Seed { .. }))
    }

    /// MODULEPATH as it stands at this point of the command.
    pub(super) fn modulepath(&self) -> Option<Value> {
        self.ledger.get(&self.context.modulepath_key)
    }

    /// Tells the catalog of any change to MODULEPATH or to the site's files of rules. That also ends
    /// the solver's plan.
    pub(super) fn sync_modulepath(&mut self) {
        let catalog = self.catalog();
        let has_new_trees = catalog.set_modulepath(self.modulepath());
        let has_new_rules = catalog.follow_rule_variables(&|name| self.ledger.variable(name));
        if has_new_trees || has_new_rules {
            self.plan.clear();
            self.unmended = None;
        }
    }
}

/// Makes a path absolute. Only the file system can say where `..` leads.
fn resolve(directory: &Path) -> PathBuf {
    let climbs = directory
        .components()
        .any(|part| part == Component::ParentDir);
    if climbs && let Ok(resolved) = directory.canonicalize() {
        return resolved;
    }
    normal(directory)
}

/// Whether a MODULEPATH entry is one way to spell the directory.
fn leads_to(entry: &[u8], directory: &Path) -> bool {
    let entry = Value::from(entry);
    !entry.is_empty() && (entry.as_path() == directory || resolve(entry.as_path()) == directory)
}
