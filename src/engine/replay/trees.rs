//! The part that MODULEPATH has in saving and restoring a collection.

use crate::collection::{Collection, Overlay, Trees, has_tree};
use crate::engine::{Occasion, Session};
use crate::env::{End, Entries, Op, Owner, split};

/// What a collection's MODULEPATH comes to today.
#[derive(Default)]
pub struct TreePlan {
    /// The saved MODULEPATH can be used as it is.
    pub site_is_unchanged: bool,
    /// The trees that the modules had opened, if the collection says.
    pub opened: Option<Vec<String>>,
    pub overlay: Overlay,
    /// The entries that the site had then, and has no longer.
    pub retired: Vec<String>,
}

impl Session<'_> {
    /// Whose each entry of the present MODULEPATH is. `whole` has those entries.
    pub fn collection_trees(&mut self, whole: &[String]) -> Trees {
        let site = self.site_trees().unwrap_or_else(|| self.default_trees());
        let mut closed = self.trees_of_modules(|op| matches!(op, Op::Remove(_)));
        let opened = self.opened_trees();
        // A module that sets the whole variable takes every other entry away.
        let replaces = |(owner, op): (Owner, &Op)| {
            owner != Owner::USER && matches!(op, Op::Set(_) | Op::Unset)
        };
        if self.ledger.ops(&self.context.modulepath_key).any(replaces) {
            closed.extend(site.iter().chain(&opened).cloned());
        }
        Trees::of(whole, site, opened, &closed)
    }

    /// Compares a collection's MODULEPATH with the site's of today.
    pub(super) fn plan_trees(&mut self, collection: &Collection, occasion: Occasion) -> TreePlan {
        let today = self.site_trees();
        let whole = collection.modulepath.as_deref().unwrap_or_default();
        match (&collection.trees, today) {
            (Some(trees), Some(today)) if !today.is_empty() => TreePlan {
                site_is_unchanged: trees.has_site(&today),
                opened: (!trees.may_lack_opened).then(|| trees.opened.clone()),
                overlay: trees.overlay(whole, &today),
                retired: without(&trees.site, &today),
            },
            (None, Some(today)) if occasion == Occasion::Login => {
                let overlay = Overlay::by_ownership(whole, &today);
                TreePlan {
                    site_is_unchanged: overlay.gives(whole, &today),
                    overlay,
                    ..TreePlan::default()
                }
            }
            // Only the collection says where modules are, or it does not say whose its trees were.
            _ => TreePlan {
                site_is_unchanged: true,
                overlay: Overlay {
                    front: whole.to_vec(),
                    ..Overlay::default()
                },
                ..TreePlan::default()
            },
        }
    }

    /// The site's entries of today, or `None` if neither MODULEPATH nor a setting names any.
    fn site_trees(&mut self) -> Option<Vec<String>> {
        let unchanged = self.modulepath_before_changes();
        let Some(path) = self.login_modulepath(unchanged.as_ref()).or(unchanged) else {
            let is_configured = self.catalog().settings().modulepath.is_some();
            return is_configured.then(|| self.default_trees());
        };
        Some(entries(&path))
    }

    fn default_trees(&self) -> Vec<String> {
        entries(self.catalog().default_path())
    }

    /// The entries that the loaded modules have put on MODULEPATH.
    pub(super) fn opened_trees(&self) -> Vec<String> {
        self.trees_of_modules(|op| matches!(op, Op::Add { .. } | Op::Set(_)))
    }

    fn trees_of_modules(&self, is_wanted: impl Fn(&Op) -> bool) -> Vec<String> {
        let steps = self.ledger.ops(&self.context.modulepath_key);
        let wanted = steps.filter(|(owner, op)| *owner != Owner::USER && is_wanted(op));
        wanted.flat_map(|(_, op)| entries(op.operand())).collect()
    }

    /// Changes the site's MODULEPATH as the user's `use` and `unuse` would.
    pub(super) fn lay_over(&mut self, overlay: &Overlay) {
        self.put_in_front(&overlay.front);
        for tree in &overlay.back {
            self.as_user(Op::add(one(tree), End::Back));
        }
        self.take_away(&overlay.removed);
    }

    /// Keeps the overlay in force after a module has changed MODULEPATH.
    pub(super) fn keep_over(&mut self, overlay: &Overlay) {
        if !self.present_trees().starts_with(&overlay.foremost) {
            self.forget_uses_of(&overlay.foremost);
            self.put_in_front(&overlay.foremost);
        }
        self.take_away(&overlay.removed);
    }

    /// Drops the user's steps that add these entries.
    pub(super) fn forget_uses_of(&mut self, trees: &[String]) {
        let key = &self.context.modulepath_key;
        self.ledger.cancel(key, |owner, op| {
            let is_use = owner == Owner::USER && matches!(op, Op::Add { .. });
            is_use && has_tree(trees, &String::from_utf8_lossy(op.operand()))
        });
        self.sync_modulepath();
    }

    fn put_in_front(&mut self, trees: &[String]) {
        for tree in trees.iter().rev() {
            self.as_user(Op::add(one(tree), End::Front));
        }
    }

    fn take_away(&mut self, trees: &[String]) {
        for tree in self.present_trees() {
            if has_tree(trees, &tree) {
                self.as_user(Op::Remove(one(&tree)));
            }
        }
    }

    fn present_trees(&self) -> Vec<String> {
        entries(&self.modulepath().unwrap_or_default())
    }

    fn as_user(&mut self, op: Op) {
        let key = self.context.modulepath_key.clone();
        self.apply(Owner::USER, &key, op);
    }
}

/// The trees that are not among the others.
pub fn without(trees: &[String], others: &[String]) -> Vec<String> {
    let rest = trees.iter().filter(|tree| !has_tree(others, tree));
    rest.cloned().collect()
}

fn one(tree: &str) -> Entries {
    Entries::colon_separated(tree)
}

fn entries(modulepath: &[u8]) -> Vec<String> {
    let entries = split(modulepath, b":").filter(|entry| !entry.is_empty());
    let texts = entries.map(|entry| String::from_utf8_lossy(entry).into_owned());
    texts.collect()
}
