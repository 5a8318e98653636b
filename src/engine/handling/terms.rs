//! Meets a script's requirement that has options, such as `--optional` or `--modulepath`.

use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::rc::Rc;

use super::error::Error;
use super::matching::lies_under;
use crate::diagnostic::{Category, Result};
use crate::engine::Session;
use crate::engine::depend::Met;
use crate::engine::load::Load;
use crate::engine::progress::{Reason, Requester};
use crate::env::Value;
use crate::modulefile::{Bond, ModuleFile, Requirement, Terms, Urgency};
use crate::name::{ModuleId, Request};

impl Session<'_> {
    pub(in crate::engine) fn depend_on_terms(
        &mut self,
        requirement: Requirement,
        bond: Bond,
        terms: &Terms,
    ) -> Result<()> {
        let ties = &mut self.frame_mut().module.ties;
        if !terms.directories.is_empty() {
            ties.confine(&requirement, &terms.directories);
        }
        if terms.urgency != Urgency::Required && !terms.is_unrecorded {
            ties.add_optional(&requirement);
        }
        let earlier_edges = self.frame().module.edges.len();
        self.depend_with_urgency(requirement, bond, terms.urgency)?;

        let module = &mut self.frame_mut().module;
        let edge = module.edges.get(earlier_edges);
        let target = edge.and_then(|edge| edge.target.clone());
        if terms.is_unrecorded || (target.is_none() && terms.urgency != Urgency::Required) {
            module.edges.truncate(earlier_edges);
        }
        let Some(target) = target else {
            return Ok(());
        };
        if terms.is_unrecorded {
            module.ties.companions.push(target.to_string());
        }
        self.tag(&target, &terms.tags)
    }

    fn depend_with_urgency(
        &mut self,
        requirement: Requirement,
        bond: Bond,
        urgency: Urgency,
    ) -> Result<()> {
        if urgency == Urgency::Required {
            return self.depend(requirement, bond);
        }
        let directories = self.frame().module.ties.directories_for(&requirement);
        if self.only_checks(bond) && self.loaded_under(&requirement, directories).is_none() {
            return Ok(());
        }
        match self.try_loading(|session| session.depend(requirement, bond)) {
            Err(error) if urgency == Urgency::IfItLoads && error.category == Category::Fault => {
                self.warn(error);
                Ok(())
            }
            Err(_) if urgency == Urgency::IfItLoads => Ok(()),
            outcome => outcome,
        }
    }

    /// Gives some tags to the modules that the user's requests have loaded.
    pub fn tag_named(&mut self, tags: &[String]) -> Result<()> {
        let named = self.transaction.named.clone();
        named.iter().try_for_each(|id| self.tag(id, tags))
    }

    /// Gives an active module some tags.
    pub(in crate::engine) fn tag(&mut self, id: &ModuleId, tags: &[String]) -> Result<()> {
        let place = self.active.place(id);
        if let Some(place) = place.filter(|_| !tags.is_empty()) {
            let mut module = Rc::unwrap_or_clone(self.active()[place].clone());
            self.add_tags(&mut module, tags)?;
            self.active.replace(place, module);
        }
        Ok(())
    }

    /// Whether a requirement of this kind has to be met already, since nothing is loaded for it.
    pub(in crate::engine) fn only_checks(&self, bond: Bond) -> bool {
        let dialect = self.dialect();
        let is_returning = matches!(self.progress.reason, Reason::BringingBack);
        match bond {
            Bond::Firm | Bond::Lasting | Bond::Alone => false,
            _ if is_returning => true,
            _ if self.pinning.is_some() => false,
            Bond::Prereq => !dialect.prereq_loads,
            Bond::Depends => !dialect.prereq_loads && dialect.handling.is_some(),
            Bond::Load | Bond::Always => false,
        }
    }

    /// The loaded module that meets a requirement, from under the directories if there are any.
    pub(super) fn loaded_under(
        &self,
        requirement: &Requirement,
        directories: &[PathBuf],
    ) -> Option<ModuleId> {
        if directories.is_empty() {
            return self.loaded_meeting(requirement);
        }
        let names = requirement.any_of.iter().map(Request::first_part);
        let places = self.active.places_named_any(names).into_iter();
        let modules = places.map(|place| &*self.active[place]);
        let found = modules.chain(self.in_progress()).find(|module| {
            let mut requests = requirement.any_of.iter();
            lies_under(&module.file, directories) && requests.any(|one| self.goes_by(module, one))
        });
        Some(found?.id.clone())
    }

    /// Meets a requirement that is confined to some directories. It is `None` for any other.
    pub(in crate::engine) fn meet_under(
        &mut self,
        requirement: &Requirement,
        bond: Bond,
    ) -> Result<Option<Met>> {
        let directories = self
            .frame()
            .module
            .ties
            .directories_for(requirement)
            .to_vec();
        if directories.is_empty() {
            return Ok(None);
        }
        if let Some(id) = self.loaded_under(requirement, &directories) {
            return Ok(Some(Met::By(id)));
        }
        let mut failure = Error::NotUnder {
            requirement: requirement.to_string(),
            directories: joined(&directories).to_string(),
        }
        .into();
        let may_load = !self.only_checks(bond);
        for request in requirement.any_of.iter().filter(|_| may_load) {
            let Some(file) = self.file_under(request, &directories) else {
                continue;
            };
            let load = Load::new(file, request.clone(), Requester::File(bond));
            match self.load_from_under(load, &directories) {
                Ok(id) => return Ok(Some(Met::By(id))),
                Err(error) => failure = error,
            }
        }
        Err(failure)
    }

    fn load_from_under(&mut self, load: Load, directories: &[PathBuf]) -> Result<ModuleId> {
        let namesake = self.active.with_id(&load.file.id);
        if let Some(namesake) = namesake.cloned() {
            if !self.unloads_conflicts() {
                let module = namesake.id.to_string();
                let directories = joined(directories).to_string();
                return Err(Error::LoadedFromElsewhere {
                    module,
                    directories,
                }
                .into());
            }
            self.unload_rival(&namesake)?;
        }
        self.load_file(load)
    }

    /// A directory stands for the trees of MODULEPATH under it. If there are none, it is a tree.
    fn file_under(&mut self, request: &Request, directories: &[PathBuf]) -> Option<Rc<ModuleFile>> {
        let modulepath = self.modulepath().unwrap_or_default();
        let mut trees = Vec::new();
        for directory in directories {
            let roots = std::env::split_paths(modulepath.as_path());
            let mut under: Vec<_> = roots.filter(|root| root.starts_with(directory)).collect();
            if under.is_empty() {
                under.push(directory.clone());
            }
            trees.extend(under);
        }
        self.catalog().set_modulepath(Some(joined(&trees)));
        let file = self.best_file(request);
        self.sync_modulepath();
        file
    }
}

fn joined(directories: &[PathBuf]) -> Value {
    let paths = directories.iter().map(|path| path.as_os_str().as_bytes());
    bstr::join(":", paths).as_slice().into()
}
