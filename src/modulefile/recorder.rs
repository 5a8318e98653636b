//! A host that loads nothing and notes what a file asks for, to show it or to search it.

use std::rc::Rc;

use super::{Directive, Host, Mode};
use crate::diagnostic::Result;
use crate::env::{Environment, Ledger, Owner, Value};

pub struct Recorder {
    mode: Mode,
    /// So that the file reads back what it has set.
    ledger: Ledger,
    pub directives: Vec<Directive>,
}

impl Recorder {
    pub fn new(mode: Mode, env: Rc<Environment>) -> Self {
        Recorder { mode, ledger: Ledger::open(env, Vec::new()), directives: Vec::new() }
    }
}

impl Host for Recorder {
    fn mode(&self) -> Mode {
        self.mode
    }

    fn variable(&mut self, name: &str) -> Option<Value> {
        self.ledger.variable(name)
    }

    fn perform(&mut self, directive: Directive) -> Result<()> {
        if let Directive::Edit(key, op) = &directive {
            self.ledger.apply(Owner::USER, key, op.clone());
        }
        self.directives.push(directive);
        Ok(())
    }
}
