//! Load, unload, swap and the hierarchy, as one transaction that ends in a difference or in nothing.

mod choose;
mod commands;
mod explain;
mod finish;
mod hierarchy;
mod host;
mod load;
mod modulepath;
mod relations;
mod replay;
mod restore;
mod takeover;
mod unload;

use std::rc::Rc;

use crate::catalog::Catalog;
use crate::config::Dialect;
use crate::diagnostic::Diagnostic;
use crate::env::{Key, Ledger, Mark, Op, Owner, Value};
use crate::modulefile::{Container, Directive, Manifest, Mode, ModuleFile, Moment, Requirement};
use crate::name::{Fit, ModuleId, Request};
use crate::solve::Universe;
use crate::state::{Loaded, State};
pub use finish::Outcome;
pub use restore::Wanted;
pub use takeover::foreign_modules;

pub struct Session<'a> {
    catalog: &'a Catalog,
    /// Go on past a broken requirement, a conflict or stickiness.
    force: bool,
    ledger: Ledger,
    /// In the order in which their files finished.
    active: Vec<Rc<Loaded>>,
    inactive: Vec<Rc<Loaded>>,
    /// The active and inactive modules as the command found them.
    before: (Vec<Rc<Loaded>>, Vec<Rc<Loaded>>),
    /// The files being evaluated, the innermost last.
    frames: Vec<Frame>,
    /// The solver's plan. It holds until MODULEPATH changes or a module declines.
    advice: Vec<Rc<ModuleFile>>,
    /// The user's requests that are still to come, the next last.
    agenda: Vec<Request>,
    /// The modules that the user's requests have loaded.
    named: Vec<ModuleId>,
    /// The modules that the user has asked to be rid of.
    dismissed: Vec<ModuleId>,
    replacements: Vec<Replacement>,
    notices: Vec<Notice>,
    code: Vec<(Moment, Vec<u8>)>,
    /// Containers, needs and properties, of the modules that this command has loaded.
    facts: Vec<(ModuleId, Directive)>,
    /// This command's changes that no unload takes back.
    lasting: Vec<(Key, Op)>,
    /// Whom the files that are being loaded serve.
    errand: Errand,
    /// A missing module is expected, and is not worth a search of every folder for an alias.
    trying: bool,
    next_owner: u32,
    modulepath_key: Key,
    /// The MODULEPATH with which the loaded modules agree, if they do with any.
    settled: Option<Option<Value>>,
    /// The shell may have lost its aliases, so all are given again.
    redefine: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Errand {
    User,
    /// A module is following MODULEPATH, and must not undo what the user has just asked for.
    Following,
    /// A list of modules is being loaded as it stands, so scripts load no others.
    Restoring,
}

struct Frame {
    mode: Mode,
    module: Loaded,
    manifest: Option<Rc<Manifest>>,
    /// The user asked for it, in this command.
    named: bool,
    /// The requirement that the file is waiting for.
    wants: Option<Requirement>,
    /// A member of its family, which must go before the file starts again.
    rival: Option<ModuleId>,
    /// At unload: the requirements that the file has come to.
    reached: Vec<Requirement>,
    /// The last variable that the file read, if that is not set.
    unset_variable: Option<String>,
}

impl Frame {
    fn new(mode: Mode, module: Loaded) -> Self {
        Frame {
            mode,
            module,
            manifest: None,
            named: false,
            wants: None,
            rival: None,
            reached: Vec::new(),
            unset_variable: None,
        }
    }
}

/// A module that gave way to another.
#[derive(Clone)]
struct Replacement {
    old: ModuleId,
    new: ModuleId,
    /// The module that the user named, and how it led to the new one.
    root: ModuleId,
    chain: Vec<String>,
    /// Modules with an earlier owner were loaded before this happened.
    when: Owner,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Notice {
    /// From rmod, on what it did.
    Note(String),
    /// A note on modules that the command has replaced, moved or put aside unasked.
    Upheaval(String),
    Warning(Diagnostic),
    /// Warnings too: that a script has lost a module that it needs, and that this node lacks a GPU.
    Loss(Diagnostic),
    NoGpu(Diagnostic),
    /// From a module that was loaded.
    Message(String),
    /// What a script printed, which may be why it then failed.
    Said(String),
}

struct Savepoint {
    ledger: Mark,
    active: Vec<Rc<Loaded>>,
    inactive: Vec<Rc<Loaded>>,
    replacements: usize,
    notices: usize,
    code: usize,
    facts: usize,
    lasting: usize,
}

impl<'a> Session<'a> {
    pub fn open(catalog: &'a Catalog, state: State, force: bool) -> Self {
        let State {
            active,
            inactive,
            histories,
        } = state;
        let (frames, advice, agenda, named, dismissed, replacements, notices, code) =
            Default::default();
        Session {
            catalog,
            force,
            ledger: Ledger::open(catalog.env().clone(), histories),
            next_owner: active
                .iter()
                .chain(&inactive)
                .map(|module| module.owner.0)
                .max()
                .unwrap_or(0)
                + 1,
            before: (active.clone(), inactive.clone()),
            active,
            inactive,
            frames,
            advice,
            agenda,
            named,
            dismissed,
            replacements,
            notices,
            code,
            facts: Vec::new(),
            lasting: Vec::new(),
            errand: Errand::User,
            trying: false,
            modulepath_key: Key::own("MODULEPATH"),
            settled: Some(catalog.env().get("MODULEPATH").cloned()),
            redefine: false,
        }
    }

    pub fn active(&self) -> &[Rc<Loaded>] {
        &self.active
    }

    /// The modules that the user's requests came to.
    pub fn named(&self) -> &[ModuleId] {
        &self.named
    }

    /// The container of a module that this command has loaded.
    pub fn container(&self, id: &ModuleId) -> Option<&Container> {
        self.facts
            .iter()
            .rev()
            .find_map(|(module, fact)| match fact {
                Directive::Container(container) if module == id => Some(&**container),
                _ => None,
            })
    }

    /// The loaded module that answers a request.
    pub fn loaded(&self, request: &Request) -> Option<&Rc<Loaded>> {
        let by_family = || {
            let is_named = |module: &&Rc<Loaded>| {
                module
                    .families
                    .iter()
                    .any(|family| family == request.text())
            };
            self.active
                .iter()
                .find(is_named)
                .filter(|_| self.dialect().family_prefix.is_some())
        };
        let by_name = self
            .active
            .iter()
            .rfind(|module| module.answers(request, self.catalog.order()));
        by_name
            .or_else(|| self.find(request, &self.active, |module| &module.id))
            .or_else(by_family)
    }

    /// For the user's own questions, in which an alias is worth looking for everywhere.
    pub fn loaded_by_any_name(&self, request: &Request) -> Option<&Rc<Loaded>> {
        let may_be_alias =
            || !self.active.is_empty() && self.catalog.meaning_anywhere(request).is_ok();
        self.loaded(request)
            .or_else(|| may_be_alias().then(|| self.loaded(request))?)
    }

    /// What scripts have printed, for a command that has failed.
    pub fn said(&self) -> impl Iterator<Item = &Notice> {
        self.notices
            .iter()
            .filter(|notice| matches!(notice, Notice::Said(_)))
    }

    fn dialect(&self) -> &'a Dialect {
        &self.catalog.settings().dialect
    }

    /// The trees are read only if the names alone do not tell.
    fn find<'m, T>(
        &self,
        request: &Request,
        among: &'m [T],
        id: impl Fn(&T) -> &ModuleId,
    ) -> Option<&'m T> {
        let order = self.catalog.order();
        among
            .iter()
            .find(|item| request.fit(id(item), order) == Fit::Sure)
            .or_else(|| {
                let meaning = among
                    .first()
                    .and_then(|_| self.catalog.meaning(request).ok())?;
                among.iter().find(|item| meaning.accepts(id(item)))
            })
    }

    fn warn(&mut self, warning: Diagnostic) {
        self.notices.push(Notice::Warning(warning));
    }

    /// Something that only `--force` gets past.
    pub fn object(&mut self, mut objection: Diagnostic) -> Result<(), Diagnostic> {
        if !self.force {
            return Err(objection);
        }
        objection.hint = None;
        objection.message = format!("forced past this: {}", objection.message);
        self.warn(objection);
        Ok(())
    }

    fn savepoint(&self) -> Savepoint {
        Savepoint {
            ledger: self.ledger.mark(),
            active: self.active.clone(),
            inactive: self.inactive.clone(),
            replacements: self.replacements.len(),
            notices: self.notices.len(),
            code: self.code.len(),
            facts: self.facts.len(),
            lasting: self.lasting.len(),
        }
    }

    fn roll_back(&mut self, savepoint: Savepoint) {
        self.ledger.roll_back(savepoint.ledger);
        (self.active, self.inactive) = (savepoint.active, savepoint.inactive);
        self.replacements.truncate(savepoint.replacements);
        self.code.truncate(savepoint.code);
        self.facts.truncate(savepoint.facts);
        self.lasting.truncate(savepoint.lasting);
        let said: Vec<_> = self
            .notices
            .drain(savepoint.notices..)
            .filter(|notice| matches!(notice, Notice::Said(_)))
            .collect();
        self.notices.extend(said);
        self.sync_modulepath();
    }
}
