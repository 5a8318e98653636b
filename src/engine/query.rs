//! Questions about the loaded modules, which change nothing.

use std::rc::Rc;

use super::{Notice, Session};
use crate::env::Owner;
use crate::modulefile::{Container, Directive, Meaning, ModuleFile, Requirement};
use crate::name::{Fit, ModuleId, NameList, Named, Request};
use crate::solve::Universe;
use crate::state::Loaded;

impl Session<'_> {
    /// The active modules, in the order in which their files finished.
    pub fn active(&self) -> &[Rc<Loaded>] {
        &self.active
    }

    /// The modules that the user's requests have loaded, in the order of the requests.
    pub fn named(&self) -> &[ModuleId] {
        &self.transaction.named
    }

    /// The container of a module that this command has loaded.
    pub fn container(&self, id: &ModuleId) -> Option<&Container> {
        let mut facts = self.transaction.facts.newest_first();
        facts.find_map(|(module, fact)| match fact {
            Directive::Container(container) if module == id => Some(&**container),
            _ => None,
        })
    }

    /// What scripts have printed. A command that has failed has no outcome to take it from.
    pub fn script_output(&self) -> impl Iterator<Item = &Notice> {
        let notices = self.unshown_notices();
        notices.filter(|notice| notice.is_script_output())
    }

    /// The notices so far, apart from the output of scripts that has been shown already.
    pub(super) fn unshown_notices(&self) -> impl Iterator<Item = &Notice> {
        let mut outputs = 0;
        let notices = self.transaction.notices.oldest_first();
        notices.filter(move |notice| {
            outputs += usize::from(notice.is_script_output());
            !notice.is_script_output() || outputs > self.progress.shown_output
        })
    }

    /// The loaded module that answers a request: by its name, by an alias, or by its family.
    pub fn loaded(&self, request: &Request) -> Option<&Rc<Loaded>> {
        if let Some(module) = self.loaded_going_by(request) {
            return Some(module);
        }
        let order = self.dialect().order;
        let mut modules = self.active.named(request.first_part());
        let by_name = modules.rfind(|module| module.answers(request, order));
        by_name
            .or_else(|| self.loaded_by_meaning(request))
            .or_else(|| self.loaded_by_family(request))
            .filter(|module| module.variants.meet(request.variants()))
    }

    /// As [`Session::loaded`], but looks for an alias in every directory. That is slow, so it is
    /// only for the user's own questions.
    pub fn loaded_by_any_name(&self, request: &Request) -> Option<&Rc<Loaded>> {
        let found = self.loaded(request);
        if found.is_some() || self.active().is_empty() {
            return found;
        }
        self.catalog().meaning_anywhere(request).ok()?;
        self.loaded(request)
    }

    fn loaded_by_meaning(&self, request: &Request) -> Option<&Rc<Loaded>> {
        if self.active.is_empty() {
            return None;
        }
        let meaning = self.meaning_here(request)?;
        let mut modules = self.active.named(meaning.request.first_part());
        modules.find(|module| meaning.accepts(&module.id))
    }

    /// In Environment Modules, a family's name stands for its loaded member.
    fn loaded_by_family(&self, request: &Request) -> Option<&Rc<Loaded>> {
        self.dialect().family_prefix?;
        self.member_of_family(request.text())
    }

    pub(super) fn member_of_family(&self, family: &str) -> Option<&Rc<Loaded>> {
        self.active.members_of(family).next()
    }

    /// To Lmod a script's question is about names alone. Environment Modules also follows aliases.
    pub(super) fn loaded_for_script(&self, request: &Request) -> Option<&Rc<Loaded>> {
        let dialect = self.dialect();
        if !dialect.tcl_like_lmod {
            return self.loaded(request);
        }
        let mut modules = self.active.named(request.first_part());
        modules.find(|module| {
            module.answers(request, dialect.order)
                || (request.is_related_to(&module.id) && request.shortens(&module.id))
        })
    }

    /// The loaded module that meets a requirement.
    pub(super) fn loaded_meeting(&self, requirement: &Requirement) -> Option<ModuleId> {
        let mut requests = requirement.any_of.iter();
        let module = requests.find_map(|request| self.loaded(request))?;
        Some(module.id.clone())
    }

    /// The module that meets a requirement, among those whose files are being evaluated.
    pub(super) fn in_progress_meeting(&self, requirement: &Requirement) -> Option<ModuleId> {
        let frames = &self.progress.frames;
        let answer = |request| {
            let frame = self.find(request, frames)?;
            (!self.has_other_variants(&frame.module.id, request)).then_some(frame)
        };
        let frame = requirement.any_of.iter().find_map(answer)?;
        Some(frame.module.id.clone())
    }

    pub(super) fn is_active(&self, id: &ModuleId) -> bool {
        self.active.place(id).is_some()
    }

    pub(super) fn is_inactive(&self, id: &ModuleId) -> bool {
        self.inactive.place(id).is_some()
    }

    /// Whether the module was active when the command began.
    pub(super) fn was_active(&self, id: &ModuleId) -> bool {
        self.before.active.place(id).is_some()
    }

    /// The active module that an owner stands for. A module that is loaded again gets a new owner.
    pub(super) fn owned_by(&self, owner: Owner) -> Option<&Rc<Loaded>> {
        Some(&self.active[self.active.place_of_owner(owner)?])
    }

    /// The file that a request would load, if it can be looked up and there is one.
    pub(super) fn best_file(&self, request: &Request) -> Option<Rc<ModuleFile>> {
        self.catalog().meaning(request).ok()?.best().cloned()
    }

    /// The first item that answers a request. The trees are read only if names alone do not tell.
    pub(super) fn find<'i, T: Named>(
        &self,
        request: &Request,
        items: &'i NameList<T>,
    ) -> Option<&'i T> {
        if items.is_empty() {
            return None;
        }
        let order = self.dialect().order;
        let is_sure = |item: &&T| request.fit(item.id(), order) == Fit::Sure;
        let by_name = items.related(request.first_part()).find(is_sure);
        by_name.or_else(|| {
            let meaning = self.meaning_here(request)?;
            let mut related = items.related(meaning.request.first_part());
            related.find(|item| meaning.accepts(item.id()))
        })
    }

    /// What the trees say a request means, with the modules that are loaded now.
    pub(super) fn meaning_here(&self, request: &Request) -> Option<Rc<Meaning>> {
        self.catalog().follow_loaded(request, self.active());
        self.catalog().meaning(request).ok()
    }
}
