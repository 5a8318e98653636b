//! A host that loads nothing and notes what a file asks for, to show it or to search it.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::Catalog;
use crate::diagnostic::Result;
use crate::env::{Environment, Ledger, Owner, Value};
use crate::modulefile::{Directive, Host, Mode, ModuleFile};
use crate::name::{ModuleId, Request};
use crate::solve::Universe;

pub struct Recorder<'a> {
    catalog: &'a Catalog,
    mode: Mode,
    may_look_up: bool,
    /// So that the file reads back what it has set.
    ledger: Ledger,
    pub directives: Vec<Directive>,
    /// The variables that the file asked about.
    pub reads: BTreeSet<String>,
}

impl<'a> Recorder<'a> {
    pub fn new(catalog: &'a Catalog, mode: Mode) -> Self {
        let ledger = Ledger::open(catalog.env().clone(), Vec::new());
        Recorder {
            catalog,
            mode,
            may_look_up: true,
            ledger,
            directives: Vec::new(),
            reads: BTreeSet::new(),
        }
    }

    /// For rules and hooks, which a lookup would need in its turn.
    pub fn without_lookups(catalog: &'a Catalog) -> Self {
        Recorder {
            may_look_up: false,
            ..Recorder::new(catalog, Mode::Spider)
        }
    }
}

impl Host for Recorder<'_> {
    fn mode(&self) -> Mode {
        self.mode
    }

    fn perform(&mut self, directive: Directive) -> Result<()> {
        if let Directive::Edit(key, op) | Directive::Lasting(key, op) = &directive {
            self.ledger.apply(Owner::USER, key, op.clone());
        }
        self.directives.push(directive);
        Ok(())
    }

    fn variable(&mut self, name: &str) -> Option<Value> {
        self.reads.insert(name.to_owned());
        self.ledger.variable(name)
    }

    fn environment(&self) -> Environment {
        self.ledger.environment()
    }

    fn is_reconstructing(&self) -> bool {
        self.mode == Mode::Load
    }

    fn asked(&self) -> Option<Request> {
        None
    }

    fn loaded(&mut self, request: &Request) -> Option<ModuleId> {
        let loaded = self.catalog.loaded.borrow();
        loaded
            .iter()
            .find(|module| module.answers(request, self.catalog.order()))
            .map(|module| module.id.clone())
    }

    fn all_loaded(&self) -> Vec<ModuleFile> {
        self.catalog
            .loaded
            .borrow()
            .iter()
            .map(|module| module.modulefile())
            .collect()
    }

    fn loading(&self) -> Vec<ModuleId> {
        Vec::new()
    }

    fn available(&self, request: &Request) -> Option<ModuleId> {
        self.may_look_up.then(|| self.catalog.available(request))?
    }

    fn shadowed(&self, file: &ModuleFile) -> Option<Rc<ModuleFile>> {
        self.may_look_up.then(|| self.catalog.shadowed(file))?
    }
}
