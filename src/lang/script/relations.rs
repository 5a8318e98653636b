//! What a script says about other modules and about its own standing among them.

use std::rc::Rc;

use super::Script;
use crate::diagnostic::{Category, Diagnostic, Result};
use crate::lang::error::Error;
use crate::modulefile::{Bond, Directive, Host, Mode, Requirement, Terms, Urgency};
use crate::name::{self, ModuleId, Request};

/// How a verb requires the modules that it names.
#[derive(Clone, Copy)]
pub struct Demand {
    pub bond: Bond,
    /// One of the modules is enough.
    is_choice: bool,
    /// A module that is missing or declines is passed over.
    is_optional: bool,
}

impl Demand {
    /// Every module is required.
    pub fn each(bond: Bond) -> Self {
        Demand {
            bond,
            is_choice: false,
            is_optional: false,
        }
    }

    /// Any one of the modules is required.
    pub fn any(bond: Bond) -> Self {
        Demand {
            is_choice: true,
            ..Demand::each(bond)
        }
    }

    /// The same, but the file goes on without a module that cannot be had.
    pub fn optional(self) -> Self {
        Demand {
            is_optional: true,
            ..self
        }
    }
}

impl Script<'_> {
    /// Requires modules. The host may load them before this returns.
    pub fn require(&mut self, modules: &[String], demand: Demand, line: Option<u32>) -> Result<()> {
        self.require_on(modules, demand, Terms::default(), line)
    }

    /// As [`Script::require`], with the options that Tcl files can give.
    pub fn require_on(
        &mut self,
        modules: &[String],
        demand: Demand,
        mut terms: Terms,
        line: Option<u32>,
    ) -> Result<()> {
        if demand.is_optional && terms.urgency == Urgency::Required {
            terms.urgency = Urgency::IfFound;
        }
        if demand.is_choice {
            return self.require_one_of(modules, demand, &terms, line);
        }
        for module in modules.chunks(1) {
            self.require_one_of(module, demand, &terms, line)?;
        }
        Ok(())
    }

    fn require_one_of(
        &mut self,
        names: &[String],
        demand: Demand,
        terms: &Terms,
        line: Option<u32>,
    ) -> Result<()> {
        if names.is_empty() {
            return Err(Error::NoModuleNamed.into());
        }
        let requests: Result<Rc<[Request]>, _> = names.iter().map(|name| name.parse()).collect();
        let requirement = match requests {
            Ok(any_of) => Requirement { any_of, line },
            Err(_) if demand.is_optional => return Ok(()),
            // No module has a name that cannot be read.
            Err(why) => return Err(Diagnostic::from(why).with_category(Category::Missing)),
        };
        self.host.require(requirement, demand.bond, terms)
    }

    /// Keeps this module apart from the named ones.
    pub fn conflict(&mut self, modules: &[String], line: Option<u32>) -> Result<()> {
        let any_of = valid_requests(modules).collect();
        let conflict = Directive::Conflict(Requirement { any_of, line });
        self.host.perform(conflict)
    }

    /// Unloads the named modules.
    pub fn unload(&mut self, modules: &[String]) -> Result<()> {
        for request in valid_requests(modules) {
            self.host.perform(Directive::Unload(request))?;
        }
        Ok(())
    }

    /// The loaded module that a name stands for.
    pub fn loaded(&mut self, module: &str) -> Option<ModuleId> {
        self.host.loaded(&module.parse().ok()?)
    }

    /// The module that a name would load.
    pub fn available(&mut self, module: &str) -> Option<ModuleId> {
        self.host.available(&module.parse().ok()?)
    }

    /// The name by which this module was asked for.
    pub fn asked_name(&self) -> String {
        let id = &self.file.id;
        let is_kept = |asked: &Request| {
            !self.dialect().completes_versions || asked.text() == id.name() || asked.undots(id)
        };
        match self.host.asked().filter(is_kept) {
            Some(asked) => asked.path().to_owned(),
            None => id.to_string(),
        }
    }

    /// Refuses a load that asked for this module without its version. An alias will do.
    pub fn require_full_name(&mut self) -> Result<()> {
        let id = &self.file.id;
        let Some(asked) = self.host.asked() else {
            return Ok(());
        };
        let is_short = if self.dialect().completes_versions {
            asked.text() == id.name() && id.version().is_some()
        } else {
            abbreviates(asked.path().trim_end_matches("/default"), id)
        };
        if !is_short || self.host.mode() != Mode::Load {
            return Ok(());
        }
        let name = id.name().to_owned();
        let module = id.to_string();
        Err(Error::NeedsVersion { name, module }.into())
    }

    /// Gives the module one of Lmod's properties. `values` is a list with colons.
    pub fn add_property(&mut self, name: &str, values: &str) -> Result<()> {
        let directive = if is_sticky(name, values) {
            Directive::Sticky(true)
        } else {
            Directive::Property(name.into(), values.into())
        };
        self.host.perform(directive)
    }

    /// Takes a property away.
    pub fn remove_property(&mut self, name: &str, values: &str) -> Result<()> {
        let directive = if is_sticky(name, values) {
            Directive::Sticky(false)
        } else {
            Directive::RemoveProperty(name.into(), values.into())
        };
        self.host.perform(directive)
    }
}

/// What is not a name cannot be loaded, so there is nothing to conflict with or to unload.
fn valid_requests(modules: &[String]) -> impl Iterator<Item = Request> {
    modules.iter().filter_map(|text| text.parse().ok())
}

/// Only the property `lmod` means anything to Lmod itself. The others are a site's own labels.
fn is_sticky(property: &str, values: &str) -> bool {
    let mut values = values.split(':').map(str::trim);
    property == "lmod" && values.any(|value| matches!(value, "sticky" | "super-sticky"))
}

/// Whether `typed` is a module's full name cut short: `gcc` or `gcc/12` for `gcc/12.2`, but not `g`.
pub fn abbreviates(typed: &str, id: &ModuleId) -> bool {
    if name::below(id.full(), typed).is_some() {
        return true;
    }
    match (name::below(typed, id.name()), id.version()) {
        (Some(part), Some(version)) => part != version && name::leads(part, version),
        _ => false,
    }
}
