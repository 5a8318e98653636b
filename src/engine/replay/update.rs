//! Runs the loaded modules' files again, and changes only what they now do differently.
//!
//! The files run on the ledger as usual, but the ledger is then rolled back, and only the variables
//! whose steps differ are rewritten. The others keep their history, with the user's own edits in it.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::guards::digests;
use super::list::{List, Member, Unlisted};
use super::order::{Order, changes, is_modules_step};
use crate::diagnostic::Result;
use crate::engine::{Force, Session};
use crate::env::{Key, Op, Owner, Value};
use crate::state::{Loaded, Recording};

/// The modules' steps on each key, oldest first.
type Steps = BTreeMap<Key, Vec<(Owner, Op)>>;

impl Session<'_> {
    /// Runs every loaded module's file again. If no file has changed, nothing does.
    pub fn update(&mut self) -> Result<()> {
        let old = self.recording();
        let mark = self.ledger.mark();
        self.run_files_again(&old)?;
        self.report_other_branches(&digests(&old));
        let mut new = self.recording();
        let lasting_values = self.lasting_values();
        self.ledger.roll_back(mark);
        self.sync_modulepath();

        self.reuse_owners(&old, &mut new);
        self.rewrite_changed_keys(steps_by_key(&old), steps_by_key(&new));
        self.refresh();
        for (key, value) in lasting_values {
            if self.ledger.get(&key) != value {
                self.ledger.impose(&key, value.map_or(Op::Unset, Op::Set));
            }
        }
        self.sync_modulepath();
        self.settle()
    }

    fn run_files_again(&mut self, old: &Recording) -> Result<()> {
        let members = self.active().iter().map(|module| Member::of(module));
        let members = self.find_files(members.collect(), Some(old));
        let list = List::new(members, Unlisted::Loaded);
        let order = Order {
            starts: self.roots_in_starting_order(),
            changes: changes(old),
        };
        let modulepath = self.modulepath();
        let inactive = self.inactive.to_vec();

        self.remove_all(Force::On);
        self.open_all_trees(modulepath.as_ref());
        self.replay(list, &order)?;
        self.inactive.replace_all(inactive);
        Ok(())
    }

    /// The indexes of the modules that are not just dependencies of others, oldest first.
    ///
    /// A dependency waits to be asked for, since the files may no longer need it.
    fn roots_in_starting_order(&self) -> Vec<usize> {
        let modules = self.active();
        let is_chosen = |module: &Loaded| !module.automatic || module.sticky;
        let chosen = modules.iter().filter(|module| is_chosen(module));
        let needed = self.active.needed_by(chosen.map(|module| &module.id));
        let mut roots: Vec<_> = (0..modules.len()).collect();
        roots.retain(|&index| is_chosen(&modules[index]) || !needed.contains(&modules[index].id));
        roots.sort_by_key(|&index| modules[index].owner.0);
        roots
    }

    /// The values of the keys that files have changed for good.
    fn lasting_values(&self) -> BTreeMap<Key, Option<Value>> {
        let keys = self.transaction.lasting.newest_first().map(|(key, _)| key);
        keys.map(|key| (key.clone(), self.ledger.get(key)))
            .collect()
    }

    /// Gives each module that is still loaded its old owner, and withdraws the other old owners.
    fn reuse_owners(&mut self, old: &Recording, new: &mut Recording) {
        for (former, _) in &old.modules {
            if self.is_active(&former.id) {
                self.active.change(&former.id, |it| it.owner = former.owner);
            } else {
                self.ledger.withdraw(former.owner);
            }
        }
        for ((recorded, _), module) in new.modules.iter_mut().zip(self.active()) {
            *recorded = Rc::clone(module);
        }
    }

    fn rewrite_changed_keys(&mut self, old: Steps, new: Steps) {
        for (key, steps) in &old {
            if new.get(key) != Some(steps) {
                self.ledger.cancel(key, is_modules_step);
            }
        }
        for (key, steps) in new {
            if old.get(&key) == Some(&steps) {
                continue;
            }
            for (owner, op) in steps {
                self.apply(owner, &key, op);
            }
        }
    }
}

fn steps_by_key(recording: &Recording) -> Steps {
    let mut steps = Steps::new();
    for (index, key, op) in &recording.steps {
        let owner = recording.modules[*index].0.owner;
        steps
            .entry(key.clone())
            .or_default()
            .push((owner, op.clone()));
    }
    steps
}
