//! Loads a set of modules whose versions have all been chosen beforehand, as `--fit` does.
//!
//! The files run as in any load, and have the last word. Each request of theirs is given the pinned
//! version. What they ask for is watched, so that the caller can learn from a surprise.

mod check;
mod choose;
mod watch;

use std::path::PathBuf;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::progress::Requester;
use super::unload::Dependencies;
use super::{Notice, Session};
use crate::catalog::normal;
use crate::diagnostic::Result;
use crate::env::{Entries, Owner, Value};
use crate::modulefile::Requirement;
use crate::name::{FirstPartHash, ModuleId, NameList, Named, Request};
use crate::state::Loaded;
pub use watch::Conduct;
use watch::Snapshot;

/// One module that the shell is to have.
pub struct Pin {
    pub id: ModuleId,
    pub file: PathBuf,
    /// The module that puts its tree on MODULEPATH, if that takes one.
    pub opener: Option<ModuleId>,
}

impl Named for Pin {
    fn id(&self) -> &ModuleId {
        &self.id
    }
}

/// All that the shell is to have, and what to ask for in order to get it.
pub struct Pins {
    pub modules: NameList<Pin>,
    /// Loaded modules that may have to be loaded again, each as the user would have asked for it.
    pub kept: Vec<Request>,
    /// The modules that loaded ones need, and have had to do without.
    pub lacking: Vec<ModuleId>,
    pub requests: Vec<Request>,
}

/// A pinned load that is in progress.
pub(super) struct Pinning {
    pins: Rc<Pins>,
    conduct: HashMap<ModuleId, Conduct>,
    /// The active modules when a file last ended.
    snapshot: Option<Snapshot>,
}

/// How a pinned load has ended. After a failure the session is as it was before.
pub struct PinnedLoad {
    pub outcome: Result<()>,
    pub conduct: HashMap<ModuleId, Conduct>,
    /// What the files printed, if the load has failed.
    pub output: Vec<Notice>,
}

impl Session<'_> {
    /// Makes the loaded modules the pinned ones.
    pub fn load_pinned(&mut self, pins: Pins) -> PinnedLoad {
        let savepoint = self.savepoint();
        let shown_before = self.script_output().count();
        let pins = Rc::new(pins);
        self.pinning = Some(Pinning {
            pins: pins.clone(),
            conduct: HashMap::default(),
            snapshot: None,
        });
        let outcome = self.follow_pins(&pins);
        let conduct = self.pinning.take().map(|pinning| pinning.conduct);
        let mut output = Vec::new();
        if outcome.is_err() {
            output.extend(self.script_output().skip(shown_before).cloned());
            self.roll_back(savepoint);
        }
        PinnedLoad {
            outcome,
            conduct: conduct.unwrap_or_default(),
            output,
        }
    }

    fn follow_pins(&mut self, pins: &Pins) -> Result<()> {
        let going = self.modules_to_withdraw(pins);
        let when = self.transaction.next_owner;
        let staying = self.withdraw_for_pins(&going, pins);
        for request in &pins.kept {
            self.keep(&request.clone().into(), &staying)?;
        }
        for id in &pins.lacking {
            self.require(
                &Request::exactly(id).into(),
                Requester::Reload { automatic: true },
            )?;
        }
        self.load(&pins.requests)?;
        self.note_family_replacements(&going, when);
        self.check_pins_hold(pins, &staying)
    }

    /// Brings back a module of the user's, in its pinned version, if it has been withdrawn.
    fn keep(&mut self, requirement: &Requirement, staying: &HashSet<ModuleId>) -> Result<()> {
        let pin = self.pin_for(requirement);
        if pin.is_none_or(|(_, id)| staying.contains(&id)) {
            return Ok(());
        }
        let id = self.require(requirement, Requester::Reload { automatic: false })?;
        // An earlier module may have brought it back as a dependency.
        self.active.set_automatic(&id, false);
        Ok(())
    }

    /// The modules that are not pinned, and those that were loaded against them.
    fn modules_to_withdraw(&self, pins: &Pins) -> Vec<Rc<Loaded>> {
        let pinned: HashSet<_> = pins.modules.iter().map(|pin| &pin.file).collect();
        let mut gone = HashSet::default();
        let unpinned = self.active.iter().filter(|one| !pinned.contains(&one.file));
        let mut to_visit: Vec<_> = unpinned.collect();
        while let Some(module) = to_visit.pop() {
            if gone.insert(&module.id) {
                to_visit.extend(self.dependents(&module.id));
            }
        }
        let going = self.active().iter().filter(|one| gone.contains(&one.id));
        going.cloned().collect()
    }

    /// Notes each withdrawn module whose place another member of its family has taken.
    fn note_family_replacements(&mut self, withdrawn: &[Rc<Loaded>], when: Owner) {
        for old in withdrawn {
            let names = old.families.iter().map(|name| FirstPartHash::of(name));
            let places = self.active.places_named_any(names).into_iter();
            let is_kin = |new: &&Rc<Loaded>| {
                let mut families = new.families.iter();
                families.any(|family| old.families.contains(family))
            };
            let successor = places.map(|place| &self.active[place]).find(is_kin);
            if let Some(new) = successor.filter(|new| !new.id.same_name(&old.id)) {
                let replacement = self.replacement(&old.id, &new.id, when);
                self.transaction.replacements.push(replacement);
            }
        }
    }

    /// Takes out some modules, and gives the others.
    fn withdraw_for_pins(&mut self, going: &[Rc<Loaded>], pins: &Pins) -> HashSet<ModuleId> {
        for old in going.iter().rev() {
            let related = pins.modules.related(old.id.first_part());
            let mut successors = related.filter(|pin| pin.id != old.id);
            if let Some(new) = successors.find(|pin| pin.id.same_name(&old.id)) {
                let replacement = self.replacement(&old.id, &new.id, self.transaction.next_owner);
                self.transaction.replacements.push(replacement);
            }
            self.withdraw(&old.id, Dependencies::GoToo);
        }
        self.active().iter().map(|one| one.id.clone()).collect()
    }

    /// The trees that are on MODULEPATH only because of a loaded module, each with that module.
    pub fn openings(&mut self) -> Vec<(PathBuf, Rc<Loaded>)> {
        let mut opened = Vec::new();
        for (owner, op) in self.ledger.ops(&self.context.modulepath_key) {
            let Some(module) = self.owned_by(owner) else {
                continue;
            };
            let entries = op.entries().into_iter().flat_map(Entries::iter);
            let roots = entries.map(|entry| normal(Value::from(entry).as_path()));
            opened.extend(roots.map(|root| (root, module.clone())));
        }
        if opened.is_empty() {
            return opened;
        }
        let savepoint = self.savepoint();
        for (_, module) in &opened {
            self.ledger.withdraw(module.owner);
        }
        self.sync_modulepath();
        let own_trees = self.catalog().trees();
        self.roll_back(savepoint);
        opened.retain(|(root, _)| own_trees.iter().all(|tree| tree.root != *root));
        opened
    }
}
