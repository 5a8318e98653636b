//! The one executor: meets a requirement by evaluating a file, which may call back in for its own.

use std::rc::Rc;

use foldhash::HashSet;

use super::choose::Choice;
use super::explain::link;
use super::{Frame, Replacement, Session};
use crate::diagnostic::{Cause, Diagnostic, Result};
use crate::env::Owner;
use crate::modulefile::{Bond, ModuleFile, Requirement};
use crate::name::{ModuleId, Request};
use crate::solve::Universe;
use crate::state::{Edge, Loaded};

const CHAIN_LIMIT: usize = 10_000;
/// Files nest on the stack, so each so many get a fresh stretch of it.
const FILES_PER_STACK: usize = 64;
const STACK_SIZE: usize = 8 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Asker {
    User,
    File(Bond),
    /// A module that was loaded is being loaded again.
    Hierarchy {
        automatic: bool,
    },
}

impl Session<'_> {
    /// A requirement of the file that is being evaluated.
    pub(super) fn depend(&mut self, requirement: Requirement, bond: Bond) -> Result<()> {
        self.frame().wants = Some(requirement.clone());
        let met = self.require(&requirement, Asker::File(bond));
        let Frame { module, wants, .. } = self.frame();
        *wants = None;
        match met {
            Ok(target) => module.edges.push(Edge { requirement, bond, target: Some(target) }),
            Err(mut error) => {
                error.chain.insert(0, link(&module.id, &module.file, &requirement));
                return Err(error);
            }
        }
        Ok(())
    }

    /// An alternative that declines or does not fit is rolled back, and the next is tried.
    pub(super) fn require(&mut self, requirement: &Requirement, asker: Asker) -> Result<ModuleId> {
        let (index, file) = match self.choose(requirement, asker)? {
            (_, Choice::Present(id)) => return Ok(id),
            (index, Choice::File(file)) => (index, file),
        };
        let savepoint = (requirement.any_of.len() > 1).then(|| self.savepoint());
        match (self.activate(file, &requirement.any_of[index], asker), savepoint) {
            (Err(declined), Some(savepoint)) if declined.cause != Cause::Fault => {
                self.roll_back(savepoint);
                self.advice.clear();
                let others = requirement.any_of.iter().enumerate().filter(|(other, _)| *other != index);
                let others = Requirement { any_of: others.map(|(_, other)| other.clone()).collect(), ..*requirement };
                self.require(&others, asker).map_err(|error| match error.cause {
                    Cause::Missing => declined,
                    _ => error.chain([format!("tried before: {}", declined.message)]),
                })
            }
            (outcome, _) => outcome,
        }
    }

    fn activate(&mut self, mut file: Rc<ModuleFile>, asked: &Request, asker: Asker) -> Result<ModuleId> {
        let mut automatic = matches!(asker, Asker::File(_) | Asker::Hierarchy { automatic: true });
        if let Some(old) = self.active.iter().find(|module| module.id.same_name(&file.id)).cloned() {
            if old.id == file.id {
                self.reassert(&old.id);
                if !self.catalog.settings.dialect.loads_again {
                    self.edit(&old.id, |module| module.automatic &= automatic);
                    return Ok(old.id.clone());
                }
            }
            automatic &= old.automatic;
            self.displace(&old.id, &file.id, asker)?;
            // The file may have been reached through the module that has just gone.
            let again = self.catalog.meaning(&Request::exactly(&file.id))?.best().cloned();
            file = again.map_or_else(|| self.catalog.best(asked), Ok)?;
        }
        if let Some(refusal) = self.catalog.forbidden(&file) {
            return Err(refusal);
        }
        if self.frames.len() >= CHAIN_LIMIT {
            return Err(Diagnostic::fault(format!("a chain of dependencies is longer than {CHAIN_LIMIT} modules")));
        }

        let mut rivals = HashSet::default();
        let module = loop {
            let savepoint = self.savepoint();
            let (frame, outcome) = self.evaluate(&file, asked, automatic, asker == Asker::User);
            match frame.rival {
                Some(rival) if rivals.insert(rival.clone()) => {
                    self.roll_back(savepoint);
                    self.displace_now(&rival, &file.id, asker)?;
                }
                _ => break outcome.map(|()| frame.module),
            }
        };
        // To whoever asked for this module, one of its own that is missing is a refusal.
        let module = module.map_err(|mut error| {
            error.cause = if error.cause == Cause::Missing { Cause::Refused } else { error.cause };
            error
        })?;
        self.check_conflicts_against(&module)?;
        if let Some(warning) = self.catalog.deprecated(&file) {
            self.warn(Diagnostic::refused(warning));
        }
        self.inactive.retain(|other| !other.id.same_name(&module.id));
        self.active.push(Rc::new(module));
        Ok(file.id.clone())
    }

    fn evaluate(
        &mut self,
        file: &Rc<ModuleFile>,
        asked: &Request,
        automatic: bool,
        named: bool,
    ) -> (Frame, Result<()>) {
        let catalog = self.catalog;
        let manifest = catalog.manifest(file);
        let module = Loaded::new(file.id.clone(), file.path.clone(), asked.clone(), Owner(self.next_owner));
        self.next_owner += 1;
        let module = Loaded { automatic, declared: manifest.is_some(), ..module };
        self.frames.push(Frame { module, manifest, named, wants: None, rival: None });
        let outcome = match self.frames.len() % FILES_PER_STACK {
            0 => stacker::grow(STACK_SIZE, || catalog.languages.evaluate(file, self)),
            _ => catalog.languages.evaluate(file, self),
        };
        (self.frames.pop().expect("this call pushed it"), outcome)
    }

    /// Unloads `old` to make room for `new`. As in Lmod, what lay behind it goes inactive in between.
    fn displace(&mut self, old: &ModuleId, new: &ModuleId, asker: Asker) -> Result<()> {
        self.displace_now(old, new, asker)?;
        if asker == Asker::User { self.follow_modulepath() } else { Ok(()) }
    }

    fn displace_now(&mut self, old: &ModuleId, new: &ModuleId, asker: Asker) -> Result<()> {
        if old != new {
            let Replacement { root, chain, .. } = self.note_replacement(old, new, Owner(self.next_owner)).clone();
            if asker == Asker::File(Bond::Firm) && self.named.contains(old) {
                let mut clash = Diagnostic::refused(format!("cannot load {root} beside {old}"));
                // Without `--force`, the files above add their own links as the error passes them.
                clash = clash.chain(chain.into_iter().filter(|_| self.force)).chain([format!("you asked for {old}")]);
                self.object(clash.hint(format!("leave out {old}")))?;
            }
        }
        self.remove(old);
        Ok(())
    }

    pub(super) fn note_replacement(&mut self, old: &ModuleId, new: &ModuleId, when: Owner) -> &Replacement {
        let links = self.frames.iter().filter_map(|f| Some(link(&f.module.id, &f.module.file, f.wants.as_ref()?)));
        let (root, chain) = match self.frames.first() {
            Some(frame) => (frame.module.id.clone(), links.collect()),
            None => (new.clone(), vec![format!("you asked for {new}")]),
        };
        self.replacements.push(Replacement { old: old.clone(), new: new.clone(), root, chain, when });
        &self.replacements[self.replacements.len() - 1]
    }

    /// Puts back the lost effects of a loaded module and of all that it depends on.
    fn reassert(&mut self, id: &ModuleId) {
        let needed = self.needed_by([id]);
        let owners: HashSet<_> = self.active.iter().filter(|m| needed.contains(&m.id)).map(|m| m.owner).collect();
        self.ledger.reassert(|owner| owners.contains(&owner));
        self.redefine = true;
        self.sync_modulepath();
    }

    pub(super) fn edit(&mut self, id: &ModuleId, change: impl FnOnce(&mut Loaded)) {
        if let Some(module) = self.active.iter_mut().find(|module| module.id == *id) {
            change(Rc::make_mut(module));
        }
    }

    pub(super) fn frame(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("only a file that is being evaluated calls the host")
    }
}
