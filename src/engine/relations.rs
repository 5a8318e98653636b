//! What a file says about other modules: requirements, conflicts, families, and modules to unload.

use std::rc::Rc;

use super::explain::link;
use super::load::Asker;
use super::{Errand, Frame, Session};
use crate::config::Second;
use crate::diagnostic::{Category, Diagnostic, Result};
use crate::env::{Key, Kind, Op};
use crate::modulefile::{Bond, Requirement};
use crate::name::{Fit, ModuleId, Request, below};
use crate::solve::Universe;
use crate::state::{Edge, Loaded};

impl Session<'_> {
    pub(super) fn depend(&mut self, requirement: Requirement, bond: Bond) -> Result<()> {
        self.frame().wants = Some(requirement.clone());
        let present = || {
            requirement
                .any_of
                .iter()
                .find_map(|request| self.loaded(request))
                .map(|module| module.id.clone())
        };
        let met = match bond {
            // It is on the list too, or the user had unloaded it. Until then its request stands for it.
            _ if self.errand == Errand::Restoring && bond != Bond::Firm => {
                Ok(present().unwrap_or_else(|| ModuleId::from_full(requirement.any_of[0].path())))
            }
            Bond::Prereq if !self.dialect().prereq_loads => match present() {
                Some(id) => Ok(id),
                None => self.prerequisite_is_loading(&requirement),
            },
            _ => self.require(&requirement, Asker::File(bond)),
        };
        let is_lenient = bond != Bond::Firm && self.dialect().tcl_like_lmod;
        let Frame { module, wants, .. } = self.frame();
        *wants = None;
        match met {
            // Lmod is content with some module of the name, and this one is.
            Err(error)
                if error.category == Category::Missing
                    && is_lenient
                    && below(requirement.any_of[0].path(), module.id.name()).is_some() =>
            {
                let warning = error.at(&module.file, requirement.line);
                self.warn(warning);
            }
            Ok(_) if bond == Bond::Lasting => {}
            Ok(target) => module.edges.push(Edge {
                requirement,
                bond,
                target: Some(target),
            }),
            Err(mut error) => {
                error
                    .chain
                    .insert(0, link(&module.id, &module.file, &requirement));
                return Err(error);
            }
        }
        Ok(())
    }

    fn prerequisite_is_loading(&mut self, requirement: &Requirement) -> Result<ModuleId> {
        let loading = requirement
            .any_of
            .iter()
            .find_map(|request| self.find(request, &self.frames, |frame| &frame.module.id));
        if let Some(frame) = loading {
            return Ok(frame.module.id.clone());
        }
        let (first, root) = (&requirement.any_of[0], &self.frames[0].module);
        let refusal = Diagnostic::refused(format!("{requirement} must be loaded first"))
            .load_first(&format!("{first} {}", root.asked));
        self.object(refusal)
            .map(|()| ModuleId::from_full(first.path()))
    }

    /// To Lmod a script's question is about names alone; Environment Modules also follows aliases.
    pub(super) fn loaded_for_script(&self, request: &Request) -> Option<&Rc<Loaded>> {
        match self.dialect().tcl_like_lmod {
            true => self
                .active
                .iter()
                .find(|module| module.answers(request, self.catalog.order())),
            false => self.loaded(request),
        }
    }

    pub(super) fn unload_for_file(&mut self, request: &Request) -> Result<()> {
        let Some(id) = self.loaded(request).map(|module| module.id.clone()) else {
            return Ok(());
        };
        self.named.retain(|named| *named != id);
        if self.frames.iter().any(|frame| frame.module.id == id) {
            Ok(())
        } else {
            self.dismiss(&id)
        }
    }

    /// Nearly every script conflicts with its own name, so for scripts the trees are not read to find out.
    fn is_against(&self, holder: &Loaded, conflict: &Requirement, other: &Loaded) -> bool {
        let dialect = self.dialect();
        let names = |request: &Request| match request.fit(&other.id, dialect.order) {
            Fit::Sure => true,
            _ if holder.declared => {
                other.asked == *request
                    || self
                        .catalog
                        .meaning(request)
                        .is_ok_and(|meaning| meaning.accepts(&other.id))
            }
            _ if dialect.tcl_like_lmod => false,
            Fit::No => {
                other.asked == *request
                    || other.families.iter().any(|family| family == request.text())
            }
            Fit::Leading => dialect.leading_parts,
            Fit::Category => true,
        };
        conflict.any_of.iter().any(names)
    }

    pub(super) fn conflict(&mut self, conflict: Requirement) -> Result<()> {
        let own = &self.frames[self.frames.len() - 1].module;
        let lasts = own.declared || self.dialect().conflicts_last;
        if let Some(other) = self
            .active
            .iter()
            .find(|other| self.is_against(own, &conflict, other))
        {
            self.object(self.explain_conflict(&own.id, other, own, &conflict))?;
        }
        self.frame()
            .module
            .conflicts
            .extend(lasts.then_some(conflict));
        Ok(())
    }

    /// A conflict that lasts holds whichever of the two is loaded first.
    pub(super) fn check_conflicts_against(&mut self, new: &Loaded) -> Result<()> {
        let loading = self
            .frames
            .iter()
            .map(|frame| &frame.module)
            .filter(|module| !module.declared);
        let mut holders = self.active.iter().map(|module| &**module).chain(loading);
        let found = holders.find_map(|other| {
            Some((
                other,
                other
                    .conflicts
                    .iter()
                    .find(|conflict| self.is_against(other, conflict, new))?,
            ))
        });
        match found {
            Some((other, conflict)) => {
                self.object(self.explain_conflict(&new.id, other, other, conflict))
            }
            None => Ok(()),
        }
    }

    pub(super) fn join_family(&mut self, family: String) -> Result<()> {
        let rival = self
            .active
            .iter()
            .find(|module| module.families.contains(&family))
            .map(|module| module.id.clone());
        let dialect = self.dialect();
        let Loaded { id, declared, .. } = self.frame().module.clone();
        if let Some(rival) = rival {
            let refusal = Diagnostic::refused(format!(
                "cannot load {id} beside {rival}: both are of the family {family}"
            ));
            if declared || dialect.second_in_family == Second::Replaces {
                self.frame().rival = Some(rival);
                return Err(refusal);
            }
            self.object(refusal.hint(format!("module swap {rival} {id}")))?;
        }
        let site = self
            .catalog
            .languages()
            .site_package()
            .map(|site| site.site_name(self))
            .transpose()?
            .flatten();
        let tool = dialect.family_prefix.filter(|_| !declared);
        let other = tool
            .map(String::from)
            .or(site)
            .or_else(|| self.catalog.settings().site_name.clone());
        for prefix in ["LMOD"]
            .into_iter()
            .chain(other.as_deref().filter(|other| *other != "LMOD"))
        {
            let variable = format!("{prefix}_FAMILY_{}", family.to_uppercase());
            let version = id
                .version()
                .filter(|_| tool.is_none())
                .map(|version| (format!("{variable}_VERSION"), version));
            for (name, value) in [(variable, id.name())].into_iter().chain(version) {
                self.edit_value(
                    &Key::new(Kind::Variable, &name).map_err(Diagnostic::fault)?,
                    Op::Set(value.into()),
                )?;
            }
        }
        self.frame().module.families.push(family);
        Ok(())
    }
}
