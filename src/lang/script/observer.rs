//! A host that passes every call on, and records the questions among them.

use std::cell::RefCell;
use std::rc::Rc;

use crate::diagnostic::{Diagnostic, Result};
use crate::env::{Environment, Value};
use crate::modulefile::inventory::Inventory;
use crate::modulefile::{Access, Directive, Effect, Effects, Host, Mode, ModuleFile};
use crate::modulefile::{Bond, Requirement, Terms};
use crate::name::{ModuleId, Request};

/// Stands between a script and its host, and holds the script's [`Effects`].
pub struct Observer<'a> {
    host: &'a mut dyn Host,
    effects: RefCell<Effects>,
}

impl<'a> Observer<'a> {
    /// Starts an empty record.
    pub fn new(host: &'a mut dyn Host) -> Self {
        let effects = RefCell::default();
        Observer { host, effects }
    }

    /// The record so far.
    pub fn effects(&mut self) -> &mut Effects {
        self.effects.get_mut()
    }

    /// The host itself, for what rmod asks on its own account.
    pub fn unobserved(&mut self) -> &mut dyn Host {
        self.host
    }

    fn note(&self, effect: Effect) {
        self.effects.borrow_mut().note(effect);
    }
}

impl Host for Observer<'_> {
    fn mode(&self) -> Mode {
        self.host.mode()
    }

    fn perform(&mut self, directive: Directive) -> Result<()> {
        self.host.perform(directive)
    }

    fn require(&mut self, requirement: Requirement, bond: Bond, terms: &Terms) -> Result<()> {
        self.host.require(requirement, bond, terms)
    }

    fn switch_off(&mut self, old: Option<&Request>, new: &Request) -> Result<()> {
        self.host.switch_off(old, new)
    }

    fn report_error(&mut self, error: Diagnostic) -> Result<()> {
        self.host.report_error(error)
    }

    fn variable(&mut self, name: &str) -> Option<Value> {
        self.effects.get_mut().note_variable(name);
        self.host.variable(name)
    }

    fn environment(&self) -> Environment {
        self.note(Effect::ListsEnvironment);
        self.host.environment()
    }

    fn is_directory(&self, path: &Value) -> bool {
        let mut effects = self.effects.borrow_mut();
        effects.note_path(path.as_path(), Access::Test);
        self.host.is_directory(path)
    }

    fn is_reconstructing(&self) -> bool {
        self.host.is_reconstructing()
    }

    fn asked(&self) -> Option<Request> {
        self.note(Effect::Command);
        self.host.asked()
    }

    fn loaded(&mut self, request: &Request) -> Option<ModuleId> {
        self.note(Effect::LoadedModules);
        self.host.loaded(request)
    }

    fn all_loaded(&self) -> Vec<ModuleFile> {
        self.note(Effect::LoadedModules);
        self.host.all_loaded()
    }

    fn inventory(&self) -> Option<&dyn Inventory> {
        self.note(Effect::LoadedModules);
        self.host.inventory()
    }

    fn take_output(&mut self) -> String {
        self.host.take_output()
    }

    fn loading(&self) -> Vec<ModuleId> {
        self.note(Effect::LoadedModules);
        self.host.loading()
    }

    fn loading_depth(&self) -> usize {
        self.note(Effect::LoadedModules);
        self.host.loading_depth()
    }

    fn loading_named(&self, name: &str) -> Option<ModuleId> {
        self.note(Effect::LoadedModules);
        self.host.loading_named(name)
    }

    fn available(&self, request: &Request) -> Option<ModuleId> {
        self.note(Effect::AvailableModules);
        self.host.available(request)
    }

    fn shadowed(&self, file: &ModuleFile) -> Option<Rc<ModuleFile>> {
        self.note(Effect::AvailableModules);
        self.host.shadowed(file)
    }
}
