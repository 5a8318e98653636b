//! What the user can ask of a session. After an error the session is to be dropped.

use super::load::Asker;
use super::{Notice, Session};
use crate::diagnostic::{Cause, Diagnostic, Result, nearest};
use crate::env::Owner;
use crate::modulefile::Requirement;
use crate::name::{ModuleId, Request};

impl Session<'_> {
    pub fn load(&mut self, requests: &[Request]) -> Result<()> {
        self.agenda = requests.iter().rev().cloned().collect();
        while let Some(request) = self.agenda.pop() {
            self.load_any(&[request])?;
        }
        Ok(())
    }

    pub fn load_any(&mut self, requests: &[Request]) -> Result<()> {
        let id = self.require(&Requirement { any_of: requests.into(), line: None }, Asker::User)?;
        self.named.push(id);
        self.settle()
    }

    /// A module that is missing is passed over in silence, and one that declines with a warning.
    pub fn try_load(&mut self, requests: &[Request]) -> Result<()> {
        for request in requests {
            let savepoint = self.savepoint();
            match self.load_any(std::slice::from_ref(request)) {
                Err(error) if matches!(error.cause, Cause::Missing | Cause::Declined) => {
                    self.roll_back(savepoint);
                    self.advice.clear();
                    if error.cause == Cause::Declined {
                        self.warn(error);
                    }
                }
                other => other?,
            }
        }
        Ok(())
    }

    /// Asking for a module that is not loaded is no failure: the shell is as it was asked to be.
    pub fn unload(&mut self, requests: &[Request]) -> Result<()> {
        // One of them may take another along, so all are looked up first.
        let found: Vec<_> = requests.iter().map(|request| (request, self.present(request))).collect();
        for (request, id) in found {
            let Some(id) = id else {
                if let Some(hint) = self.not_loaded(request).hint.take() {
                    self.notices.push(Notice::Note(format!("{request} is not loaded; {hint}")));
                }
                continue;
            };
            if !self.force && self.active.iter().any(|module| module.id == id && module.sticky) {
                let hint = format!("module --force unload {id}");
                let refusal = Diagnostic::refused(format!("{id} is sticky, and stays loaded")).hint(hint);
                if self.catalog.settings.dialect.sticky_unload_fails {
                    return Err(refusal);
                }
                self.warn(refusal);
                continue;
            }
            self.remove(&id);
        }
        self.settle()
    }

    /// With no `old`, the loaded module of the new one's name goes.
    pub fn swap(&mut self, old: Option<&Request>, new: &Request) -> Result<()> {
        let old = match old {
            Some(old) => self.present(old).ok_or_else(|| self.not_loaded(old))?,
            None => {
                let id = self.catalog.best(new)?.id.clone();
                let same = self.active.iter().find(|module| module.id.same_name(&id)).map(|module| module.id.clone());
                let hint = format!("module load {new}");
                same.ok_or_else(|| Diagnostic::refused(format!("no version of {} is loaded", id.name())).hint(hint))?
            }
        };
        self.remove(&old);
        self.settle()?;
        let when = Owner(self.next_owner);
        let id = self.require(&new.clone().into(), Asker::User)?;
        self.note_replacement(&old, &id, when);
        self.named.push(id);
        self.settle()
    }

    /// Sticky modules stay, with what they need, unless forced.
    pub fn purge(&mut self) -> Result<()> {
        self.remove_all(self.force);
        if !self.active.is_empty() {
            let names: Vec<_> =
                self.active.iter().filter(|module| module.sticky).map(|module| module.id.full()).collect();
            let note = format!("sticky modules stay: {} (`module --force purge` unloads them)", names.join(", "));
            self.notices.push(Notice::Note(note));
        }
        self.settle()
    }

    /// Back to the state of a login: its MODULEPATH, and the default modules.
    pub fn reset(&mut self) -> Result<()> {
        let defaults = self.catalog.settings.default_modules.clone();
        // With no defaults to put them back, the site's sticky modules must stay.
        self.remove_all(self.force || !defaults.is_empty());
        self.ledger.cancel(&self.modulepath_key, |owner, _| owner == Owner::USER);
        self.sync_modulepath();
        self.settle()?;
        self.load(&defaults)
    }

    /// Puts back what a login profile or a new shell has lost, from the ledger alone.
    pub fn refresh(&mut self) {
        self.ledger.reassert(|_| true);
        self.redefine = true;
    }

    /// Runs every loaded module's file again.
    pub fn update(&mut self) -> Result<()> {
        let named: Vec<_> = self.active.iter().filter(|module| !module.automatic).cloned().collect();
        let inactive = self.inactive.clone();
        self.remove_all(true);
        for module in named {
            self.require(&module.asked.clone().into(), Asker::Hierarchy { automatic: false })?;
        }
        self.inactive = inactive;
        self.settle()
    }

    /// The active or inactive module that answers a request.
    fn present(&self, request: &Request) -> Option<ModuleId> {
        let find = || self.loaded(request).or_else(|| self.find(request, &self.inactive, |module| &module.id));
        let may_be_alias = || !self.active.is_empty() && self.catalog.meaning_anywhere(request).is_ok();
        find().or_else(|| may_be_alias().then(find).flatten()).map(|module| module.id.clone())
    }

    fn not_loaded(&self, request: &Request) -> Diagnostic {
        let names = self.active.iter().flat_map(|module| [module.id.name(), module.id.full()]);
        let hint = nearest(request.text(), names).map(|name| format!("did you mean {name}?"));
        Diagnostic::refused(format!("{request} is not loaded")).hint(hint)
    }
}
