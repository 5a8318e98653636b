//! What the user can ask of a session. After an error the session is to be dropped.

use std::rc::Rc;

use super::load::Asker;
use super::{Notice, Session};
use crate::diagnostic::{Diagnostic, Result, nearest};
use crate::env::Owner;
use crate::modulefile::Requirement;
use crate::name::{ModuleId, Request};
use crate::solve::Universe;
use crate::state::Loaded;

impl Session<'_> {
    pub fn load(&mut self, requests: &[Request]) -> Result<()> {
        self.agenda = requests.iter().rev().cloned().collect();
        while let Some(request) = self.agenda.pop() {
            self.load_any(&[request])?;
        }
        Ok(())
    }

    pub fn load_any(&mut self, requests: &[Request]) -> Result<()> {
        let id = self.require(
            &Requirement {
                any_of: requests.into(),
                line: None,
            },
            Asker::User,
        )?;
        self.named.push(id);
        self.settle()
    }

    pub fn try_load(&mut self, requests: &[Request]) -> Result<()> {
        requests
            .chunks(1)
            .try_for_each(|request| self.attempt(|session| session.load_any(request)))
    }

    /// Asking for a module that is not loaded is no failure: the shell is as it was asked to be.
    pub fn unload(&mut self, requests: &[Request]) -> Result<()> {
        // One of them may take another along, so all are looked up first.
        let found: Vec<_> = requests
            .iter()
            .map(|request| (request, self.present(request)))
            .collect();
        for (request, module) in found {
            match module {
                Some(module)
                    if module.sticky && !self.force && self.dialect().sticky_unload_fails =>
                {
                    return Err(stays(&module.id));
                }
                Some(module) if module.sticky && !self.force => self.warn(stays(&module.id)),
                Some(module) => {
                    self.dismissed.push(module.id.clone());
                    self.dismiss(&module.id)?;
                    self.settle()?;
                }
                None => {
                    let note = self
                        .not_loaded(request)
                        .hint
                        .take()
                        .map(|hint| format!("{request} is not loaded; {hint}"));
                    self.notices.extend(note.map(Notice::Note));
                }
            }
        }
        Ok(())
    }

    /// With no `old`, the loaded module of the new one's name goes.
    pub fn swap(&mut self, old: Option<&Request>, new: &Request) -> Result<()> {
        let old = match old {
            Some(old) => self.present(old).ok_or_else(|| self.not_loaded(old)),
            None => {
                let id = self.catalog.best(new)?.id.clone();
                let same = self
                    .active
                    .iter()
                    .rfind(|module| module.id.same_name(&id))
                    .cloned();
                let hint = format!("module load {new}");
                same.ok_or_else(|| {
                    Diagnostic::refused(format!("no version of {} is loaded", id.name())).hint(hint)
                })
            }
        };
        let old = match old {
            Err(_) if self.dialect().swap_needs_nothing => {
                return self.load(std::slice::from_ref(new));
            }
            old => old?,
        };
        self.dismissed.push(old.id.clone());
        let left_behind = self.leave_with_dependents(&old.id);
        self.sweep(&left_behind.its_own());
        self.park_unreachable();
        let when = Owner(self.next_owner);
        let id = self.require(&new.clone().into(), Asker::User)?;
        let takes_its_place = |new: &Loaded| {
            new.id.same_name(&old.id) || new.families.iter().any(|f| old.families.contains(f))
        };
        if old.sticky && !self.active.iter().any(|module| takes_its_place(module)) {
            self.object(stays(&old.id))?;
        }
        self.note_replacement(&old.id, &id, when);
        self.named.push(id);
        self.bring_back(left_behind, true)?;
        self.settle()
    }

    /// Sticky modules stay, with what they need, unless forced.
    pub fn purge(&mut self) -> Result<()> {
        self.remove_all(self.force);
        if !self.active.is_empty() {
            let names: Vec<_> = self
                .active
                .iter()
                .filter(|module| module.sticky)
                .map(|module| module.id.full())
                .collect();
            let note = format!(
                "sticky modules stay: {} (`module --force purge` unloads them)",
                names.join(", ")
            );
            self.notices.push(Notice::Note(note));
        }
        self.settle()
    }

    /// Back to the state of a login: its MODULEPATH, and the default modules.
    pub fn reset(&mut self) -> Result<()> {
        let defaults = self.catalog.settings().default_modules.clone();
        // With no defaults to put them back, the site's sticky modules must stay.
        self.remove_all(self.force || !defaults.is_empty());
        self.ledger
            .cancel(&self.modulepath_key, |owner, _| owner == Owner::USER);
        self.sync_modulepath();
        self.settle()?;
        self.load(&defaults)
    }

    /// Puts back what a login profile or a new shell has lost, from the ledger alone.
    pub fn refresh(&mut self) {
        self.ledger.reassert(|_| true);
        self.redefine = true;
    }

    /// The active or inactive module that answers a request.
    fn present(&self, request: &Request) -> Option<Rc<Loaded>> {
        let inactive = || {
            self.inactive
                .iter()
                .find(|module| module.answers(request, self.catalog.order()))
        };
        self.loaded(request)
            .or_else(inactive)
            .or_else(|| self.loaded_by_any_name(request))
            .cloned()
    }

    fn not_loaded(&self, request: &Request) -> Diagnostic {
        let names = self
            .active
            .iter()
            .flat_map(|module| [module.id.name(), module.id.full()]);
        let hint = nearest(request.text(), names).map(|name| format!("did you mean {name}?"));
        Diagnostic::refused(format!("{request} is not loaded")).hint(hint)
    }
}

fn stays(id: &ModuleId) -> Diagnostic {
    Diagnostic::refused(format!("{id} is sticky, and stays loaded"))
        .hint(format!("module --force unload {id}"))
}
