//! Closes a tree that two modules have opened together, whichever of them is unloaded.
//!
//! Each file of such a pair adds the tree to MODULEPATH if it sees the other's variable, so only the
//! later one has a step in the ledger. Lmod runs the earlier one's file at unload and takes away
//! what that would add by then. rmod does the same, for the few files that could be such a partner.

use super::Session;
use super::progress::Frame;
use crate::env::{Key, Kind, Op, Owner};
use crate::modulefile::{Directive, Mode};
use crate::state::Loaded;

impl Session<'_> {
    /// Notes that a script has read a variable, if that is one which modules could change.
    pub(super) fn note_watching(&mut self, variable: &str) {
        if self.frame().module.watchful {
            return;
        }
        let Ok(key) = Key::new(Kind::Variable, variable) else {
            return;
        };
        let is_from_outside =
            self.ledger.ops(&key).next().is_none() && self.ledger.get(&key).is_some();
        self.frame_mut().module.watchful = !is_from_outside;
    }

    /// Runs the file of a module that is being unloaded, if it may have a partner. Nothing that the
    /// file asks for is done, and its failure does not matter.
    pub(super) fn look_for_shared_trees(&mut self, module: &Loaded) {
        let mut steps = self.ledger.ops(&self.context.modulepath_key);
        let may_have_partner =
            self.may_be_partner(module) && steps.any(|(owner, _)| self.is_partner(owner, module));
        drop(steps);
        if !may_have_partner {
            return;
        }
        self.progress.enter(Frame {
            is_looking_for_trees: true,
            ..Frame::new(Mode::Unload, module.clone())
        });
        let languages = self.catalog().languages();
        let _ = languages.observe(&module.modulefile(), self);
        self.progress.frames.pop();
    }

    pub(super) fn is_looking_for_trees(&self) -> bool {
        let innermost = self.progress.frames.last();
        innermost.is_some_and(|frame| frame.is_looking_for_trees)
    }

    /// If a file that is being unloaded adds a tree which only its partner has added, takes that
    /// step back.
    pub(super) fn close_shared_tree(&mut self, directive: &Directive) {
        let key = &self.context.modulepath_key;
        let Directive::Edit(edited, Op::Add { entries: tree, .. }) = directive else {
            return;
        };
        let module = &self.frame().module;
        if edited != key || !self.may_be_partner(module) {
            return;
        }
        let adds_it = |op: &Op| matches!(op, Op::Add { entries, .. } if entries == tree);
        let steps = self.ledger.ops(key).filter(|(_, op)| adds_it(op));
        let openers: Vec<_> = steps.map(|(owner, _)| owner).collect();
        if let [opener] = openers[..]
            && self.is_partner(opener, module)
        {
            self.ledger
                .cancel(key, |owner, op| owner == opener && adds_it(op));
            self.sync_modulepath();
        }
    }

    fn may_be_partner(&self, module: &Loaded) -> bool {
        let looks_at_others = module.watchful || module.guarded;
        looks_at_others && !module.declared && self.dialect().follows_modulepath
    }

    /// Whether the owner is another module that could have opened a tree together with this one.
    fn is_partner(&self, owner: Owner, module: &Loaded) -> bool {
        let other = self.owned_by(owner).filter(|_| owner != module.owner);
        other.is_some_and(|other| self.may_be_partner(other))
    }
}
