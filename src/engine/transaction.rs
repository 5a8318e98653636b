//! What a command has done so far, and the savepoints that take some of it back.

use std::rc::Rc;

use super::handling::Aftermath;
use super::log::Log;
use super::modules;
use super::{Notice, Session};
use crate::env::{Key, Mark, Op, Owner, Value};
use crate::modulefile::{Directive, Moment};
use crate::name::ModuleId;
use crate::state::Loaded;

/// Everything outside the ledger and the lists of modules that a failed load must take back.
///
/// A savepoint is a clone of it, so no field can be left out of a rollback. Every load of a module
/// takes savepoints, so a field must be cheap to clone: use a [`Log`] for a list that only grows.
#[derive(Clone)]
pub struct Transaction {
    /// The modules that the user's requests have loaded.
    pub named: Rc<Vec<ModuleId>>,
    /// The modules that the user has asked to unload.
    pub unloaded: Log<ModuleId>,
    /// The modules that have gone since the site's unload hook was last called.
    pub departures: Vec<Rc<Loaded>>,
    pub replacements: Log<Replacement>,
    /// What has to follow from the modules that the present step has taken out.
    pub aftermath: Rc<Aftermath>,
    pub notices: Log<Notice>,
    /// Code that modules want the shell to run.
    pub code: Log<(Moment, Vec<u8>)>,
    /// The containers, needs and properties of the modules that this command has loaded.
    pub facts: Log<(ModuleId, Directive)>,
    /// The changes that no unload takes back.
    pub lasting: Log<(Key, Op)>,
    /// The owner of the next module to be loaded.
    pub next_owner: Owner,
    /// The last MODULEPATH that the modules have followed.
    pub settled_path: Option<Value>,
    /// Modules were made inactive since then, so they must be looked for even if it is unchanged.
    pub has_deactivated: bool,
    /// The shell may have lost its aliases and functions, so it is given all of them again.
    pub redefines_all: bool,
}

/// A module that gave way to another.
pub struct Replacement {
    pub old: ModuleId,
    pub new: ModuleId,
    /// The module that the user named.
    pub root: ModuleId,
    /// How the root led to the new module, as lines of an error message.
    pub chain: Vec<String>,
    /// Modules with a lower owner were loaded before the replacement.
    pub when: Owner,
}

/// A point that a session can go back to.
pub struct Savepoint {
    ledger: Mark,
    active: modules::Moment,
    inactive: modules::Moment,
    transaction: Transaction,
}

impl Transaction {
    pub fn new(next_owner: Owner, modulepath: Option<Value>) -> Self {
        Transaction {
            next_owner,
            named: Rc::default(),
            unloaded: Log::default(),
            departures: Vec::new(),
            replacements: Log::default(),
            aftermath: Rc::default(),
            notices: Log::default(),
            code: Log::default(),
            facts: Log::default(),
            lasting: Log::default(),
            settled_path: modulepath,
            has_deactivated: false,
            redefines_all: false,
        }
    }

    /// An owner that no module has yet.
    pub fn new_owner(&mut self) -> Owner {
        let owner = self.next_owner;
        self.next_owner.0 += 1;
        owner
    }

    /// The modules that the user's requests have loaded, for changing the list.
    pub fn named_mut(&mut self) -> &mut Vec<ModuleId> {
        Rc::make_mut(&mut self.named)
    }

    /// The latest replacement of a module.
    pub fn replacement_of(&self, old: &ModuleId) -> Option<&Replacement> {
        let mut replacements = self.replacements.newest_first();
        replacements.find(|replacement| replacement.old == *old)
    }
}

impl Session<'_> {
    pub(super) fn savepoint(&self) -> Savepoint {
        Savepoint {
            ledger: self.ledger.mark(),
            active: self.active.now(),
            inactive: self.inactive.now(),
            transaction: self.transaction.clone(),
        }
    }

    /// Takes back everything since the savepoint.
    pub(super) fn roll_back(&mut self, savepoint: Savepoint) {
        self.ledger.roll_back(savepoint.ledger);
        self.active.roll_back(savepoint.active);
        self.inactive.roll_back(savepoint.inactive);
        self.transaction = savepoint.transaction;
        self.unmended = None;
        self.forget_pinned_snapshot();
        self.sync_modulepath();
    }

    /// Takes back a failed load, but keeps what scripts printed, which may say why it failed.
    pub(super) fn roll_back_failure(&mut self, savepoint: Savepoint) {
        let notices = self.transaction.notices.clone();
        let earlier = savepoint.transaction.notices.len();
        self.roll_back(savepoint);
        for notice in notices.since(earlier) {
            if notice.is_script_output() {
                self.notify(notice.clone());
            }
        }
    }
}
