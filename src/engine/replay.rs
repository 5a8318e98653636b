//! What the loaded modules did, as a recording; and a recording put in their place.

use std::rc::Rc;

use foldhash::HashMap;

use super::Session;
use crate::diagnostic::Result;
use crate::env::{Key, Op, Owner, Value};
use crate::state::{Loaded, Recording};

impl Session<'_> {
    /// Code, lasting changes and containers are known only for files that this command has run.
    pub fn recording(&self) -> Recording {
        let index: HashMap<_, _> = self
            .active
            .iter()
            .map(|module| module.owner)
            .zip(0..)
            .collect();
        let steps = self
            .ledger
            .all_ops()
            .into_iter()
            .filter(|(.., op)| !matches!(op, Op::Seed { .. }));
        Recording {
            modules: self
                .active
                .iter()
                .map(|module| (module.clone(), self.container(&module.id).cloned()))
                .collect(),
            steps: steps
                .filter_map(|(owner, key, op)| Some((*index.get(&owner)?, key.clone(), op.clone())))
                .collect(),
            lasting: self.lasting.clone(),
            code: self.code.clone(),
        }
    }

    /// Takes back every module's steps, with no file read and no unload code run.
    pub fn forget_all(&mut self) {
        self.inactive.clear();
        self.before.0.clear();
        std::mem::take(&mut self.active)
            .iter()
            .for_each(|module| self.ledger.withdraw(module.owner));
        self.sync_modulepath();
    }

    /// Reads no file: the recording's modules are taken to be what their files would give.
    pub fn play(&mut self, modulepath: Option<&Value>, recording: &Recording) -> Result<()> {
        self.forget_all();
        self.with_trees(modulepath, |session| {
            for (module, _) in &recording.modules {
                session.active.push(Rc::new(Loaded {
                    owner: Owner(session.next_owner),
                    ..Loaded::clone(module)
                }));
                session.next_owner += 1;
            }
            for (module, key, op) in &recording.steps {
                super::host::check(key, op)?;
                session
                    .ledger
                    .apply(session.active[*module].owner, key, op.clone());
            }
            session.code.extend(recording.code.iter().cloned());
            recording
                .lasting
                .iter()
                .try_for_each(|(key, op)| session.edit_for_good(key, op.clone()))
        })
    }

    /// A list of modules is loaded one after another, but at first one file may have loaded another half way
    /// through. This puts the same steps back into the recording's order, and with it the path entries.
    pub fn follow_order(&mut self, recording: &Recording) {
        let now = self.recording();
        let on = |recording: &Recording, key: &Key| -> Vec<(usize, Op)> {
            recording
                .steps
                .iter()
                .filter(|step| step.1 == *key)
                .map(|(module, _, op)| (*module, op.clone()))
                .collect()
        };
        let keys: std::collections::BTreeSet<_> = now.steps.iter().map(|(_, key, _)| key).collect();
        for key in keys
            .into_iter()
            .filter(|key| !key.is_variable("MODULEPATH"))
        {
            let wanted = on(recording, key);
            if wanted != on(&now, key) {
                self.ledger.cancel(key, |owner, _| owner != Owner::USER);
                wanted
                    .into_iter()
                    .for_each(|(module, op)| self.ledger.apply(self.active[module].owner, key, op));
            }
        }
    }
}
