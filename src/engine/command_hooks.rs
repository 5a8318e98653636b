//! The session as the host of a hook that belongs to the whole command, such as `finalize`.
//!
//! No module owns what such a hook does, so it lasts, as if the user had typed it.

use std::rc::Rc;

use super::Session;
use super::error::Error;
use super::lists::list_named;
use crate::diagnostic::Result;
use crate::env::{Environment, Value};
use crate::lang::{Data, HookAnswer};
use crate::modulefile::inventory::Inventory;
use crate::modulefile::{Directive, Host, Mode, ModuleFile};
use crate::name::{ModuleId, Request};

impl Session<'_> {
    /// Calls a hook between two steps of the command. Gives `None` if the site does not have it.
    pub fn call_hook(&mut self, name: &str, arguments: &[Data]) -> Result<Option<HookAnswer>> {
        let Some(site) = self.catalog().languages().site_package() else {
            return Ok(None);
        };
        self.run_unload_hooks()?;
        site.call_hook(name, arguments, &mut CommandHost(self))
    }

    /// Does what a hook asked for before the session began.
    pub fn perform_for_hook(&mut self, directive: Directive) -> Result<()> {
        CommandHost(self).perform(directive)
    }
}

struct CommandHost<'a, 'b>(&'a mut Session<'b>);

impl Host for CommandHost<'_, '_> {
    fn mode(&self) -> Mode {
        Mode::Load
    }

    fn perform(&mut self, directive: Directive) -> Result<()> {
        let session = &mut *self.0;
        match directive {
            Directive::Edit(key, op) | Directive::Lasting(key, op) => {
                session.edit_for_good(&key, op)
            }
            Directive::Require(requirement, _) => session.load_any(&requirement.any_of),
            Directive::Try(requirement, _) => session.try_load(&requirement.any_of),
            Directive::Unload(request) => session.unload(&[request]),
            Directive::Purge { .. }
            | Directive::Code(..)
            | Directive::Say(_)
            | Directive::Warn(_) => session.perform(directive),
            _ => Err(Error::HookHasNoModule.into()),
        }
    }

    fn variable(&mut self, name: &str) -> Option<Value> {
        match list_named(name) {
            Some(_) => self.0.variable(name),
            None => self.0.ledger.variable(name),
        }
    }

    fn environment(&self) -> Environment {
        self.0.environment()
    }

    fn asked(&self) -> Option<Request> {
        None
    }

    fn loaded(&mut self, request: &Request) -> Option<ModuleId> {
        Some(Session::loaded(self.0, request)?.id.clone())
    }

    fn all_loaded(&self) -> Vec<ModuleFile> {
        self.0.all_loaded()
    }

    fn loading(&self) -> Vec<ModuleId> {
        Vec::new()
    }

    fn available(&self, request: &Request) -> Option<ModuleId> {
        self.0.catalog().available(request)
    }

    fn shadowed(&self, _: &ModuleFile) -> Option<Rc<ModuleFile>> {
        None
    }

    fn inventory(&self) -> Option<&dyn Inventory> {
        Some(self.0)
    }

    fn take_output(&mut self) -> String {
        self.0.take_output()
    }
}
