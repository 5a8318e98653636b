//! The one executor: meets a requirement by evaluating a file, which may call back in for its own.

use std::rc::Rc;

use foldhash::HashSet;

use super::choose::Choice;
use super::explain::link;
use super::{Errand, Frame, Replacement, Session};
use crate::config::Second;
use crate::diagnostic::{Category, Diagnostic, Result};
use crate::env::Owner;
use crate::modulefile::{Bond, Mode, ModuleFile, Requirement};
use crate::name::{ModuleId, Request};
use crate::solve::Universe;
use crate::state::Loaded;

const CHAIN_LIMIT: usize = 10_000;
/// Files nest on the stack, so each so many get a fresh stretch of it.
const FILES_PER_STACK: usize = 64;
const STACK_SIZE: usize = 8 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Asker {
    User,
    File(Bond),
    /// A module that was loaded is being loaded again.
    Again {
        automatic: bool,
    },
}

impl Session<'_> {
    /// An alternative that declines or does not fit is rolled back, and the next is tried.
    pub(super) fn require(&mut self, requirement: &Requirement, asker: Asker) -> Result<ModuleId> {
        let (index, file) = match self.choose(requirement, asker)? {
            (_, Choice::Present(id)) => return Ok(id),
            (index, Choice::File(file)) => (index, file),
        };
        let savepoint = self.savepoint();
        let declined = match self.activate(file, &requirement.any_of[index], asker) {
            Ok(id) => return Ok(id),
            Err(declined) => declined,
        };
        // Also with no alternative: a script may catch the failure and go on.
        self.roll_back(savepoint);
        self.advice.clear();
        if requirement.any_of.len() == 1 || declined.category == Category::Fault {
            return Err(declined);
        }
        let others = requirement
            .any_of
            .iter()
            .enumerate()
            .filter(|(other, _)| *other != index);
        let others = Requirement {
            any_of: others.map(|(_, other)| other.clone()).collect(),
            ..*requirement
        };
        self.require(&others, asker)
            .map_err(|error| match error.category {
                Category::Missing => declined,
                _ => error.chain([format!("tried before: {}", declined.message)]),
            })
    }

    /// A module that is missing is passed over in silence, and one that declines with a warning.
    pub(super) fn attempt(&mut self, load: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let was_trying = std::mem::replace(&mut self.trying, true);
        let outcome = load(self);
        self.trying = was_trying;
        match outcome {
            Err(error) if error.category == Category::Declined => self.warn(error),
            Err(error) if error.category == Category::Missing => {}
            other => return other,
        }
        Ok(())
    }

    fn activate(
        &mut self,
        mut file: Rc<ModuleFile>,
        asked: &Request,
        asker: Asker,
    ) -> Result<ModuleId> {
        let mut automatic = match asker {
            Asker::User | Asker::File(Bond::Always | Bond::Lasting) => false,
            Asker::File(_) => true,
            Asker::Again { automatic } => automatic,
        };
        let mut asked = asked.clone();
        if let Some(old) = self.predecessor(&file)? {
            if old.id == file.id {
                if asker == Asker::User {
                    self.reassert(&old.id);
                }
                if !self.dialect().loads_again {
                    self.edit(&old.id, |module| module.automatic &= automatic);
                    return Ok(old.id.clone());
                }
                // The name alone found the version that was loaded, so it says nothing new of what is wanted.
                if old.declared && !old.automatic && asked.text() == old.id.name() {
                    asked = old.asked.clone();
                }
            }
            automatic &= old.automatic;
            self.displace(&old.id, &file.id, asker)?;
            // The file may have been reached through the module that has just gone.
            if !asked.path().starts_with('/') {
                let again = self
                    .catalog
                    .meaning(&Request::exactly(&file.id))?
                    .best()
                    .cloned();
                file = again.map_or_else(|| self.catalog.best(&asked), Ok)?;
            }
        }
        self.catalog.admit(&file)?;
        if self.errand == Errand::Following
            && self.dismissed.contains(&file.id)
            && matches!(asker, Asker::File(_))
        {
            return Err(Diagnostic::refused(format!(
                "{} has just been unloaded",
                file.id
            )));
        }

        let mut module = self.evaluate_without_rivals(&file, &asked, automatic, asker)?;
        self.check_conflicts_against(&module)?;
        for tag in self.catalog.tags(&file) {
            module.sticky |= tag.ends_with("sticky");
            module.automatic &= tag != "keep-loaded";
        }
        self.catalog
            .warnings_about(&file)
            .into_iter()
            .for_each(|text| self.warn(Diagnostic::refused(text)));
        self.inactive
            .retain(|other| !other.id.same_name(&module.id));
        Ok(self.register(module))
    }

    /// The loaded module whose place the file takes.
    fn predecessor(&self, file: &ModuleFile) -> Result<Option<Rc<Loaded>>> {
        let mut same_name = self
            .active
            .iter()
            .filter(|module| module.id.same_name(&file.id));
        let Some(old) = same_name
            .clone()
            .find(|module| module.id == file.id)
            .or(same_name.next_back())
        else {
            return Ok(None);
        };
        match self.dialect().second_version {
            _ if old.id == file.id || old.declared || self.catalog.manifest(file).is_some() => {
                Ok(Some(old.clone()))
            }
            Second::Replaces => Ok(Some(old.clone())),
            Second::StaysBeside => Ok(None),
            Second::IsRefused => {
                let message = format!(
                    "cannot load {} beside {}: this site does not replace a version by itself",
                    file.id, old.id
                );
                Err(Diagnostic::refused(message)
                    .hint(format!("module swap {} {}", old.id, file.id)))
            }
        }
    }

    /// A file that meets a member of its family is rolled back, and starts again once that one has gone.
    fn evaluate_without_rivals(
        &mut self,
        file: &ModuleFile,
        asked: &Request,
        automatic: bool,
        asker: Asker,
    ) -> Result<Loaded> {
        if self.frames.len() >= CHAIN_LIMIT {
            return Err(Diagnostic::fault(format!(
                "a chain of dependencies is longer than {CHAIN_LIMIT} modules"
            )));
        }
        let mut rivals = HashSet::default();
        loop {
            let (savepoint, said) = (self.savepoint(), self.notices.len());
            let manifest = self.catalog.manifest(file);
            let module = Loaded::new(
                file.id.clone(),
                file.path.clone(),
                asked.clone(),
                Owner(self.next_owner),
            );
            self.next_owner += 1;
            let module = Loaded {
                automatic,
                declared: manifest.is_some(),
                ..module
            };
            let frame = Frame {
                manifest,
                named: asker == Asker::User,
                ..Frame::new(Mode::Load, module)
            };
            let (frame, outcome) = self.evaluate(frame, Some(file));
            match (frame.rival, outcome) {
                (Some(rival), _) if rivals.insert(rival.clone()) => {
                    self.roll_back(savepoint);
                    self.notices.truncate(said);
                    self.displace(&rival, &file.id, asker)?;
                }
                (_, Ok(())) => return Ok(frame.module),
                (_, Err(mut error)) => {
                    if error.category == Category::Fault && error.chain.is_empty() {
                        let hint =
                            |name| format!("the last variable that it read, {name}, is not set");
                        let is_about_nil = error.hint.is_none() && error.message.contains("nil");
                        error.hint = frame
                            .unset_variable
                            .as_ref()
                            .filter(|_| is_about_nil)
                            .map(hint)
                            .or(error.hint.take());
                        error.unset_variable = frame.unset_variable;
                    }
                    // To whoever asked for this module, one of its own that is missing is a refusal.
                    error.category = if error.category == Category::Missing {
                        Category::Refused
                    } else {
                        error.category
                    };
                    return Err(error);
                }
            }
        }
    }

    /// Runs the file, if one is given, and then the site's hook.
    pub(super) fn evaluate(
        &mut self,
        frame: Frame,
        file: Option<&ModuleFile>,
    ) -> (Frame, Result<()>) {
        let languages = self.catalog.languages();
        let hook = languages
            .site_package()
            .map(|site| (site, frame.module.modulefile()));
        let event = if frame.mode == Mode::Load {
            "load"
        } else {
            "unload"
        };
        let was_trying = std::mem::take(&mut self.trying);
        self.frames.push(frame);
        let outcome = match (file, self.frames.len() % FILES_PER_STACK) {
            (None, _) => Ok(()),
            (Some(file), 0) => stacker::grow(STACK_SIZE, || languages.evaluate(file, self)),
            (Some(file), _) => languages.evaluate(file, self),
        };
        let outcome = outcome
            .and_then(|()| hook.map_or(Ok(()), |(site, file)| site.announce(event, &file, self)));
        self.trying = was_trying;
        (self.frames.pop().expect("this call pushed it"), outcome)
    }

    /// A script that loaded another version of its own name was a signpost: as in Lmod, only that one is listed.
    fn register(&mut self, module: Loaded) -> ModuleId {
        let is_one_a_name = self.dialect().second_version != Second::StaysBeside;
        let Some(inner) = self
            .active
            .iter()
            .find(|other| is_one_a_name && other.id.same_name(&module.id))
            .cloned()
        else {
            self.active.push(Rc::new(module));
            return self.active[self.active.len() - 1].id.clone();
        };
        self.ledger.amend(|_, owner, _| {
            *owner = if *owner == module.owner {
                inner.owner
            } else {
                *owner
            }
        });
        self.edit(&inner.id, |inner| {
            inner.automatic = module.automatic;
            inner.edges.extend(
                module
                    .edges
                    .into_iter()
                    .filter(|edge| edge.target.as_ref() != Some(&inner.id)),
            );
        });
        inner.id.clone()
    }

    /// Unloads `old` to make room for `new`. As in Lmod, what lay behind it goes inactive in between.
    fn displace(&mut self, old: &ModuleId, new: &ModuleId, asker: Asker) -> Result<()> {
        if old != new {
            let Replacement { root, chain, .. } = self
                .note_replacement(old, new, Owner(self.next_owner))
                .clone();
            if (asker == Asker::File(Bond::Firm) || self.errand == Errand::Following)
                && self.named.contains(old)
            {
                let mut clash = Diagnostic::refused(format!("cannot load {root} beside {old}"));
                // Without `--force`, the files above add their own links as the error passes them.
                clash = clash
                    .chain(chain.into_iter().filter(|_| self.force))
                    .chain([format!("you asked for {old}")]);
                self.object(clash.hint(format!("leave out {old}")))?;
            }
        }
        self.remove(old);
        if asker == Asker::User && old.same_name(new) {
            self.park_unreachable();
        }
        Ok(())
    }

    pub(super) fn note_replacement(
        &mut self,
        old: &ModuleId,
        new: &ModuleId,
        when: Owner,
    ) -> &Replacement {
        let links = self
            .frames
            .iter()
            .filter_map(|f| Some(link(&f.module.id, &f.module.file, f.wants.as_ref()?)));
        let (root, chain) = match self.frames.first() {
            Some(frame) => (frame.module.id.clone(), links.collect()),
            None => (new.clone(), vec![format!("you asked for {new}")]),
        };
        self.replacements.push(Replacement {
            old: old.clone(),
            new: new.clone(),
            root,
            chain,
            when,
        });
        &self.replacements[self.replacements.len() - 1]
    }

    /// Puts back the lost effects of a loaded module and of all that it depends on.
    fn reassert(&mut self, id: &ModuleId) {
        let needed = self.needed_by([id]);
        let owners: HashSet<_> = self
            .active
            .iter()
            .filter(|m| needed.contains(&m.id))
            .map(|m| m.owner)
            .collect();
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
        self.frames
            .last_mut()
            .expect("only a file that is being evaluated calls the host")
    }
}
