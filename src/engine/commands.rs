//! The everyday commands: load, unload, swap, purge, reset and refresh.
//!
//! After an error from any of them the session is to be dropped, and the shell stays as it was.

use std::rc::Rc;

use super::error::{Error, Note};
use super::handling::Departure;
use super::progress::Requester;
use super::{Force, Notice, Session};
use crate::diagnostic::{Result, nearest};
use crate::modulefile::Requirement;
use crate::name::Request;
use crate::state::Loaded;

impl Session<'_> {
    /// Loads each module in turn. Versions are chosen so that the later ones fit too.
    pub fn load(&mut self, requests: &[Request]) -> Result<()> {
        self.progress.pending = requests.iter().rev().cloned().collect();
        self.plan.only_scripts_pending.set(false);
        self.load_pending()
    }

    /// Loads the first of the modules that will load, unless one of them is loaded.
    pub fn load_any(&mut self, requests: &[Request]) -> Result<()> {
        let requirement = Requirement {
            any_of: requests.into(),
            line: None,
        };
        let id = self.require(&requirement, Requester::User)?;
        self.transaction.named_mut().push(id);
        self.settle()
    }

    /// Loads each module in turn, and passes over those that are missing or decline.
    pub fn try_load(&mut self, requests: &[Request]) -> Result<()> {
        for request in requests {
            self.try_loading(|session| session.load_any(std::slice::from_ref(request)))?;
        }
        Ok(())
    }

    /// Unloads each module. One that is not loaded is no failure, since the shell is as was asked.
    pub fn unload(&mut self, requests: &[Request]) -> Result<()> {
        // One module may take another along, so all are looked up first.
        let found: Vec<_> = requests
            .iter()
            .map(|one| self.active_or_inactive(one))
            .collect();
        for (request, module) in requests.iter().zip(found) {
            // To Environment Modules, a name that is given twice means two versions of it.
            let now = self
                .handling()
                .and_then(|_| self.active_or_inactive(request));
            let module = now.or(module);
            if let Some(module) = module {
                self.unload_module(&module)?;
            } else if let Some(meant) = self.nearest_loaded(request) {
                let note = Note::NotLoaded { request, meant };
                self.notify(Notice::Note(note.to_string()));
            }
        }
        Ok(())
    }

    fn unload_module(&mut self, module: &Loaded) -> Result<()> {
        if self.handling().is_some() {
            self.refuse_if_sticky(module)?;
            self.take_out(&module.id, Departure::ForGood)?;
        } else if module.sticky && !self.is_forced() {
            self.warn(stays_loaded(module));
            return Ok(());
        } else {
            self.remove(&module.id);
        }
        self.transaction.unloaded.push(module.id.clone());
        self.settle()
    }

    /// Loads `new` in place of `old`, or in place of the loaded version of its own name.
    pub fn swap(&mut self, old: Option<&Request>, new: &Request) -> Result<()> {
        if let Some(site) = self.handling() {
            return self.switch(old, new, site);
        }
        let found = match old {
            Some(old) => self
                .active_or_inactive(old)
                .ok_or_else(|| self.not_loaded(old)),
            None => self.loaded_version(self.catalog().best(new)?.id.name(), new),
        };
        self.swap_module(&*found?, new)
    }

    fn swap_module(&mut self, old: &Loaded, new: &Request) -> Result<()> {
        self.transaction.unloaded.push(old.id.clone());
        let dependencies = self.active.needed_by([&old.id]);
        self.remove(&old.id);
        self.make_way_for_successor(&old.id);

        let when = self.transaction.next_owner;
        let id = self.require(&new.clone().into(), Requester::User)?;
        // Lmod lets `swap` take any script away, sticky or not.
        if old.sticky
            && old.declared
            && !self
                .active()
                .iter()
                .any(|module| stands_in_for(module, old))
        {
            self.refuse_unless_forced(stays_loaded(old))?;
        }
        let replacement = self.replacement(&old.id, &id, when);
        self.transaction.replacements.push(replacement);
        self.transaction.named_mut().push(id);

        self.remove_unneeded(dependencies);
        self.settle()
    }

    /// Unloads all modules. Unless it is forced, the sticky ones stay, with all that they need.
    pub fn purge(&mut self) -> Result<()> {
        if let Some(site) = self.handling() {
            self.purge_what_can_go(site)?;
            return self.settle();
        }
        self.remove_all(self.context.force);
        if !self.active().is_empty() {
            let sticky = self.active().iter().filter(|module| module.sticky);
            let names = sticky.map(|module| module.id.full()).collect();
            self.notify(Notice::Note(Note::StickyModulesStay(names).to_string()));
        }
        self.settle()
    }

    /// Goes back to the state of a login: its MODULEPATH, and the site's default modules.
    pub fn reset(&mut self) -> Result<()> {
        self.clear_for_defaults()?;
        self.load(&self.catalog().settings().default_modules)
    }

    /// Goes back to a login's MODULEPATH, with no module loaded that need not be.
    pub(super) fn clear_for_defaults(&mut self) -> Result<()> {
        let defaults = &self.catalog().settings().default_modules;
        // With no defaults to put them back, the site's sticky modules must stay.
        let force = if defaults.is_empty() {
            self.context.force
        } else {
            Force::On
        };
        self.remove_all(force);
        self.forget_all_uses();
        self.settle()
    }

    /// Puts back what a login profile or a new shell has lost, from the ledger alone.
    pub fn refresh(&mut self) {
        self.ledger.reassert(|_| true);
        self.transaction.redefines_all = true;
    }

    pub(super) fn active_or_inactive(&self, request: &Request) -> Option<Rc<Loaded>> {
        let order = self.dialect().order;
        let mut inactive = self.inactive.named(request.first_part());
        self.loaded(request)
            .or_else(|| inactive.find(|module| module.answers(request, order)))
            .or_else(|| self.loaded_by_any_name(request))
            .cloned()
    }

    /// The loaded version of a name, for a swap that gives only the new module.
    fn loaded_version(&self, name: &str, new: &Request) -> Result<Rc<Loaded>, Error> {
        let found = self
            .active()
            .iter()
            .rfind(|module| module.id.name() == name);
        found.cloned().ok_or_else(|| Error::NoVersionLoaded {
            name: name.to_owned(),
            new: new.to_string(),
        })
    }

    fn not_loaded(&self, request: &Request) -> Error {
        Error::NotLoaded {
            request: request.to_string(),
            meant: self.nearest_loaded(request),
        }
    }

    /// The loaded module that a request is most likely a slip for.
    fn nearest_loaded(&self, request: &Request) -> Option<String> {
        let ids = self.active().iter().map(|module| &module.id);
        let names = ids.flat_map(|id| [id.name(), id.full()]);
        nearest(request.text(), names).map(str::to_owned)
    }
}

/// A sticky module may give way to another version of itself, or to a member of its family.
fn stands_in_for(new: &Loaded, old: &Loaded) -> bool {
    let mut families = new.families.iter();
    new.id.same_name(&old.id) || families.any(|family| old.families.contains(family))
}

fn stays_loaded(module: &Loaded) -> Error {
    let module = module.id.to_string();
    Error::Sticky { module }
}
