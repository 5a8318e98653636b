//! Records what the loaded modules did, and puts a recording in their place. Locks are made of this.

use std::rc::Rc;

use foldhash::HashMap;

use super::list::{List, Member, Unlisted};
use super::order::{Order, is_modules_step};
use crate::diagnostic::Result;
use crate::engine::Session;
use crate::engine::host::check_edit;
use crate::engine::modules::ModuleList;
use crate::env::Value;
use crate::modulefile::{Container, Directive};
use crate::state::{Loaded, Recording};

impl Session<'_> {
    /// What the loaded modules did.
    ///
    /// Code, lasting changes and containers are known only for files that this command has run.
    pub fn recording(&self) -> Recording {
        let mut recording = Recording {
            lasting: self.transaction.lasting.to_vec(),
            code: self.transaction.code.to_vec(),
            ..Recording::default()
        };
        let mut containers = HashMap::default();
        for (module, fact) in self.transaction.facts.newest_first() {
            if let Directive::Container(container) = fact {
                containers.entry(module).or_insert(container);
            }
        }
        let mut indexes = HashMap::default();
        for (index, module) in self.active().iter().enumerate() {
            indexes.insert(module.owner, index);
            let container = containers.get(&module.id).map(|it| Container::clone(it));
            recording.modules.push((module.clone(), container));
        }
        for (owner, key, op) in self.ledger.all_ops() {
            if let Some(&index) = indexes.get(&owner)
                && is_modules_step(owner, op)
            {
                recording.steps.push((index, key.clone(), op.clone()));
            }
        }
        recording
    }

    /// Takes back every module's steps, with no file read and no unload code run.
    pub fn forget_all(&mut self) {
        self.before.active = ModuleList::default();
        self.inactive.take_all();
        for module in self.active.take_all() {
            self.ledger.withdraw(module.owner);
        }
        self.sync_modulepath();
    }

    /// Loads a recording's modules from their files, in place of the loaded ones.
    ///
    /// Gives what the files do today, which the caller can compare with the recording.
    pub fn restore_recording(
        &mut self,
        modulepath: Option<&Value>,
        recording: &Recording,
    ) -> Result<Recording> {
        let members = recording
            .modules
            .iter()
            .map(|(module, _)| Member::of(module));
        let order = Order::of(recording);
        let list = List::new(members.collect(), Unlisted::LeftOut);
        self.restore_list(modulepath, list, &order, Some(recording))?;
        Ok(self.recording())
    }

    /// Puts a recording in place of the loaded modules just as it is, and reads no file.
    pub fn play(&mut self, modulepath: Option<&Value>, recording: &Recording) -> Result<()> {
        self.forget_all();
        self.with_modulepath(modulepath, |session| session.copy_in(recording))
    }

    fn copy_in(&mut self, recording: &Recording) -> Result<()> {
        for (module, _) in &recording.modules {
            let module = Loaded {
                owner: self.transaction.new_owner(),
                ..Loaded::clone(module)
            };
            self.active.push(Rc::new(module));
        }
        for (index, key, op) in &recording.steps {
            check_edit(key, op)?;
            let owner = self.active()[*index].owner;
            self.ledger.apply(owner, key, op.clone());
        }
        for code in &recording.code {
            self.transaction.code.push(code.clone());
        }
        for (key, op) in &recording.lasting {
            self.edit_for_good(key, op.clone())?;
        }
        Ok(())
    }
}
