//! Which loaded modules a name stands for.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::config::{Dependent, Handling};
use crate::engine::Session;
use crate::name::{Fit, ModuleId, Request};
use crate::state::Loaded;

impl<'a> Session<'a> {
    /// The site's choices, if the dialect handles dependencies in this way.
    pub(in crate::engine) fn handling(&self) -> Option<&'a Handling> {
        self.dialect().handling.as_ref()
    }

    /// Whether dependents are unloaded and loaded again, and do not just stand in the way.
    pub(super) fn is_automatic(&self) -> bool {
        self.dialect().dependent == Dependent::Follows && !self.catalog().settings().strict
    }

    /// Gives the script that is being loaded some other names.
    pub(in crate::engine) fn answer_to(&mut self, names: Vec<String>) {
        if self.handling().is_some() && !self.frame().module.declared {
            self.frame_mut().module.ties.provides.extend(names);
        }
    }

    /// The loaded module that a name stands for. No tree is consulted.
    pub(in crate::engine) fn loaded_going_by(&self, request: &Request) -> Option<&Rc<Loaded>> {
        // A manifest means the same in both dialects.
        let asker = self.progress.frames.last();
        let is_for_manifest = asker.is_some_and(|frame| frame.module.declared);
        let handling = self.handling().filter(|_| !is_for_manifest)?;
        let mut modules = self.active.named(request.first_part());
        let is_meant = |module: &&Rc<Loaded>| self.goes_by(module, request);
        if handling.takes_first_match {
            modules.find(is_meant)
        } else {
            modules.rfind(is_meant)
        }
    }

    /// Whether a request fits the module's name, its family, or a name that it provides.
    #[inline]
    pub(in crate::engine) fn goes_by(&self, module: &Loaded, request: &Request) -> bool {
        let mut families = module.families.iter();
        let mut provided = module.ties.provides.iter();
        module.answers(request, self.dialect().order)
            || (self.fits(request, &module.id) && module.variants.meet(request.variants()))
            || families.any(|family| family == request.text())
            || provided.any(|name| self.fits(request, &ModuleId::from_full(name)))
    }

    /// A leading part of a version fits, even if there is a module of exactly that version.
    #[inline]
    pub(super) fn fits(&self, request: &Request, id: &ModuleId) -> bool {
        match request.fit(id, self.dialect().order) {
            Fit::Sure | Fit::Category => true,
            Fit::Leading => self.dialect().leading_parts,
            Fit::No => false,
        }
    }

    /// Whether a request is an alias or a symbolic version that leads to the module.
    pub(in crate::engine) fn leads_to(&self, request: &Request, id: &ModuleId) -> bool {
        self.best_file(request).is_some_and(|file| file.id == *id)
    }

    /// Whether a script's conflict names another module by an alias, or by what that one provides.
    #[inline]
    pub(in crate::engine) fn is_other_name_of(
        &self,
        holder: &Loaded,
        request: &Request,
        other: &Loaded,
    ) -> bool {
        // Nearly every script conflicts with its own name, and the trees are not read for that.
        let may_be_alias = || request.path() != holder.id.name();
        let mut provided = other.ties.provides.iter();
        self.handling().is_some()
            && !holder.declared
            && (provided.any(|name| self.fits(request, &ModuleId::from_full(name)))
                || (may_be_alias() && self.leads_to(request, &other.id)))
            && other.variants.meet(request.variants())
    }

    /// The loaded module whose name has the most leading parts in common with a request.
    pub(in crate::engine) fn closest_loaded(&self, request: &Request) -> Option<Rc<Loaded>> {
        let parent = match request.path().rsplit_once('/') {
            Some((parent, _)) if !request.is_path() => parent,
            _ => request.path(),
        };
        let closeness = |module: &&Rc<Loaded>| {
            let pairs = parent.split('/').zip(module.id.full().split('/'));
            let shared = pairs.take_while(|(one, other)| one == other && !one.is_empty());
            shared.count() + usize::from(self.goes_by(module, request))
        };
        let related = self.active().iter().filter(|module| closeness(module) > 0);
        related.max_by_key(closeness).cloned()
    }
}

/// Whether a file lies under one of the directories, if there are any.
pub(super) fn lies_under(file: &Path, directories: &[PathBuf]) -> bool {
    directories.is_empty() || directories.iter().any(|above| file.starts_with(above))
}
