//! `source`: runs a modulefile for its changes alone, as if the user had made them by hand.

use super::Session;
use super::progress::Frame;
use crate::diagnostic::Result;
use crate::env::{Definitions, Op, Owner};
use crate::modulefile::{Bond, Mode, ModuleFile};
use crate::name::Request;
use crate::state::Loaded;

impl Session<'_> {
    /// Runs a file, and keeps no record of it. The modules that it loads count as the user's own.
    pub fn source(&mut self, file: &ModuleFile, asked: Request) -> Result<()> {
        let owner = self.transaction.new_owner();
        let module = Loaded::new(file.id.clone(), file.path.clone(), asked, owner);
        self.progress.enter(Frame::new(Mode::Load, module));
        let outcome = self.catalog().languages().evaluate(file, self);
        let frame = self.progress.frames.pop().expect("this call pushed it");
        outcome?;

        let edges = frame.module.edges.iter();
        let loads = edges.filter(|edge| edge.bond == Bond::Load);
        for target in loads.filter_map(|edge| edge.target.as_ref()) {
            self.active.set_automatic(target, false);
        }
        self.keep_for_good(owner);
        self.settle()
    }

    /// Drops an owner's steps, and keeps the values that they gave.
    fn keep_for_good(&mut self, owner: Owner) {
        let wanted = self.ledger.difference(Definitions::Touched);
        let modulepath_key = self.context.modulepath_key.clone();
        let on_modulepath = self.ledger.ops(&modulepath_key);
        let own = on_modulepath.filter(|(author, _)| *author == owner);
        let uses: Vec<_> = own.map(|(_, op)| op.clone()).collect();

        self.ledger.withdraw(owner);
        // `reset` takes these back, as it takes back the user's own `use`.
        for op in uses {
            self.ledger.apply(Owner::USER, &modulepath_key, op);
        }
        let left = self.ledger.difference(Definitions::Touched);
        for change in &left {
            // The file had given this variable back the value that the command found.
            if wanted.iter().all(|other| other.key != change.key) {
                let found = self.catalog().env().get(change.key.name()).cloned();
                let op = found.map_or(Op::Unset, Op::Set);
                self.ledger.impose(&change.key, op);
            }
        }
        for change in wanted {
            if !left.contains(&change) {
                let op = change.value.map_or(Op::Unset, Op::Set);
                self.ledger.impose(&change.key, op);
            }
        }
        self.sync_modulepath();
    }
}
