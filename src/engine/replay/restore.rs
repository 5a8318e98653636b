//! Puts a list of modules and its MODULEPATH in place of those that the shell has.

use super::list::List;
use super::order::Order;
use crate::diagnostic::Result;
use crate::engine::{Force, Session};
use crate::env::{Entries, Op, Owner, Value, split};
use crate::state::{Loaded, Recording};

impl Session<'_> {
    /// Unloads all but the sticky modules, and loads others. MODULEPATH keeps the user's entries.
    ///
    /// A module that was loaded only to open a tree counts as a dependency afterwards.
    pub fn in_place_of_all(&mut self, load: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.remove_all(self.context.force);
        self.settle()?;
        load(self)?;
        self.forget_what_has_gone();
        for (_, opener) in self.openings() {
            if !opener.sticky && !self.named().contains(&opener.id) {
                self.active.set_automatic(&opener.id, true);
            }
        }
        Ok(())
    }

    /// Restores a list. `modulepath` is as it stood with all of the list's modules loaded.
    /// `recording` is what the list was made from, unless that was a collection.
    pub(super) fn restore_list(
        &mut self,
        modulepath: Option<&Value>,
        list: List,
        order: &Order,
        recording: Option<&Recording>,
    ) -> Result<()> {
        self.remove_all(Force::On);
        self.with_modulepath(modulepath, |session| {
            let unlisted = list.unlisted;
            let members = session.find_files(list.into_members(), recording);
            session.replay(List::new(members, unlisted), order)
        })
    }

    /// Loads modules with a saved MODULEPATH in force, and leaves the shell with that value.
    ///
    /// A module may be listed before the one that opens its tree, so all trees are open at once.
    pub(super) fn with_modulepath(
        &mut self,
        saved: Option<&Value>,
        load: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.forget_all_uses();
        let at_login = self.modulepath();
        self.open_all_trees(saved);
        load(self)?;
        self.forget_what_has_gone();

        if let Some(saved) = saved {
            self.leave_trees_to_their_modules(saved, at_login.as_ref());
            self.end_at(saved);
        }
        self.mark_settled();
        Ok(())
    }

    /// The user asked for the other modules to go, so they are not reported as side effects.
    pub(super) fn forget_what_has_gone(&mut self) {
        let is_active = |module: &Loaded| self.active.place(&module.id).is_some();
        self.before.active.retain(is_active);
    }

    pub(super) fn open_all_trees(&mut self, modulepath: Option<&Value>) {
        if let Some(modulepath) = modulepath {
            let key = &self.context.modulepath_key;
            self.ledger
                .apply(Owner::USER, key, Op::Set(modulepath.clone()));
            self.sync_modulepath();
        }
    }

    /// Narrows the user's step to the trees that no module opens, so the others go with their modules.
    fn leave_trees_to_their_modules(&mut self, saved: &Value, at_login: Option<&Value>) {
        let key = &self.context.modulepath_key;
        let ops = self.ledger.ops(key).map(|(_, op)| op);
        let additions = ops.filter(|op| matches!(op, Op::Add { .. }));
        let opened: Vec<_> = additions
            .filter_map(Op::entries)
            .flat_map(Entries::iter)
            .collect();

        let mut users_trees: Vec<_> = split(saved, b":").collect();
        users_trees.retain(|tree| {
            !opened.contains(tree) || at_login.is_some_and(|path| holds(path, tree))
        });
        let users_path = Value::from(users_trees.join(&b':'));

        self.ledger.amend(|amended, owner, op| {
            // A takeover in the same command has left other steps of the user's, which are dropped.
            if amended == key && *owner == Owner::USER && matches!(op, Op::Set(_)) {
                *op = Op::Set(users_path.clone());
            }
        });
        if Some(&users_path) == at_login {
            self.forget_all_uses();
        }
    }

    /// Makes MODULEPATH exactly the saved value, in which the user may have moved or removed trees.
    fn end_at(&mut self, saved: &Value) {
        let present = self.modulepath().unwrap_or_default();
        let key = &self.context.modulepath_key;
        // As a step of the user's, a removal is not taken for a loss that `refresh` should repair.
        for tree in split(&present, b":").filter(|tree| !holds(saved, tree)) {
            self.ledger
                .apply(Owner::USER, key, Op::Remove(Entries::colon_separated(tree)));
        }
        if self.modulepath().as_ref() != Some(saved) {
            self.ledger.impose(key, Op::Set(saved.clone()));
        }
        self.sync_modulepath();
    }
}

fn holds(modulepath: &Value, tree: &[u8]) -> bool {
    split(modulepath, b":").any(|entry| entry == tree)
}
