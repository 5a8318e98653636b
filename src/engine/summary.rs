//! Tells the user what a command did to modules that it was not asked about.

use std::rc::Rc;

use foldhash::HashMap;

use super::Session;
use crate::diagnostic::{LONGEST_IN_FULL, abridged};
use crate::name::ModuleId;
use crate::state::Loaded;

/// A module, and the words for what has happened to it.
type Mention<'a> = (&'a Rc<Loaded>, String);

impl Session<'_> {
    /// One line for each kind of side effect that the command has had.
    pub(super) fn side_effects(&self) -> Vec<String> {
        let mut replaced = Vec::new();
        let mut reloaded = Vec::new();
        let mut deactivated = Vec::new();
        let replacements = self.transaction.replacements.newest_first();
        let first_successors: HashMap<_, _> =
            replacements.map(|one| (&one.old, &one.new)).collect();
        let pairs = self.before.active.iter().zip(self.active());
        let untouched = pairs.take_while(|(old, new)| Rc::ptr_eq(old, new)).count();
        for old in &self.before.active[untouched..] {
            let replaced_by = |new: &ModuleId| (old, format!("{} => {new}", old.id));
            match self.successor(old) {
                Some(new) if new.id != old.id => replaced.push(replaced_by(&new.id)),
                Some(new) if new.file != old.file => reloaded.push(named(old)),
                Some(_) => {}
                None if self.is_inactive(&old.id) => deactivated.push(named(old)),
                None => replaced.extend(first_successors.get(&old.id).copied().map(replaced_by)),
            }
        }
        let reactivated = self
            .before
            .inactive
            .iter()
            .filter_map(|old| self.successor(old));
        let reactivated = reactivated.map(named).collect();

        let kinds = [
            ("replaced", replaced),
            ("reloaded from another tree", reloaded),
            ("inactive until MODULEPATH reaches them again", deactivated),
            ("active again", reactivated),
        ];
        let mut lines = Vec::new();
        for (kind, modules) in kinds {
            if !modules.is_empty() {
                lines.push(format!("{kind}: {}", in_brief(modules)));
            }
        }
        lines
    }

    /// The active module that stands where `old` did: the same one, or a newly loaded version.
    fn successor(&self, old: &Loaded) -> Option<&Rc<Loaded>> {
        let mut versions = self.active.versions(&old.id);
        let same_version = self.active.with_id(&old.id);
        same_version.or_else(|| versions.find(|module| !self.was_active(&module.id)))
    }
}

fn named(module: &Rc<Loaded>) -> Mention<'_> {
    (module, module.id.to_string())
}

/// A long list is cut short, so in it the modules that the user asked for come first.
fn in_brief(mut mentions: Vec<Mention>) -> String {
    if mentions.len() > LONGEST_IN_FULL {
        mentions.sort_by_key(|(module, _)| module.automatic);
    }
    let words: Vec<String> = mentions.into_iter().map(|(_, words)| words).collect();
    abridged(&words)
}
