//! The session as the host of a file that is being loaded: what each directive does.

use super::{Notice, Session};
use crate::diagnostic::{Cause, Diagnostic, Result};
use crate::env::{Key, Kind, Op, Value};
use crate::machine;
use crate::modulefile::{Directive, Host, Mode, Needs, Requirement};
use crate::state::{self, Loaded};

impl Host for Session<'_> {
    fn mode(&self) -> Mode {
        Mode::Load
    }

    fn variable(&mut self, name: &str) -> Option<Value> {
        if let Some(list) = super::finish::LISTS.iter().find(|list| list.variable == name) {
            return list.value(&self.active);
        }
        let setter = Key::new(Kind::Variable, name).ok().and_then(|key| Some(self.ledger.ops(&key).last()?.0));
        if let Some(module) = self.active.iter().find(|module| Some(module.owner) == setter) {
            let name = module.id.name().to_owned();
            let reader = &mut self.frame().module;
            if reader.declared && !reader.reads.contains(&name) {
                reader.reads.push(name);
            }
        }
        self.ledger.variable(name)
    }

    fn perform(&mut self, directive: Directive) -> Result<()> {
        match directive {
            Directive::Edit(key, op) => self.edit_value(&key, op)?,
            Directive::Require(requirement, bond) => self.depend(requirement, bond)?,
            Directive::Conflict(conflict) => self.conflict(conflict)?,
            Directive::Family(family) => self.join_family(family)?,
            Directive::Sticky => self.frame().module.sticky = true,
            Directive::Needs(needs) => self.check_needs(needs)?,
            Directive::Root(root) => self.check_root(&root),
            Directive::Message(text) => {
                // A module that is only being loaded again has had its say.
                let file = self.frame().module.file.clone();
                if self.before.0.iter().all(|module| module.file != file) {
                    self.notices.push(Notice::Message(text));
                }
            }
            Directive::Container(_) | Directive::Whatis(_) | Directive::Help(_) | Directive::Provides(_) => {}
        }
        Ok(())
    }
}

impl Session<'_> {
    fn edit_value(&mut self, key: &Key, op: Op) -> Result<()> {
        let is_listed = super::finish::LISTS.iter().any(|list| key.is_variable(list.variable));
        if is_listed || key.name().starts_with(state::PREFIX) {
            return Err(Diagnostic::fault(format!("a module cannot change {key}: rmod keeps its record there")));
        }
        let holds_nul = match &op {
            Op::Set(value) => value.contains(&0),
            _ => op.entries().is_some_and(|entries| entries.joined.contains(&0) || entries.separator.contains(&0)),
        };
        if holds_nul {
            return Err(Diagnostic::fault(format!("the value of {key} holds a NUL byte, which no shell can carry")));
        }
        let owner = self.frame().module.owner;
        match *key == self.modulepath_key {
            true => self.edit_modulepath(owner, op),
            false => self.ledger.apply(owner, key, op),
        }
        Ok(())
    }

    fn conflict(&mut self, conflict: Requirement) -> Result<()> {
        let other = conflict.any_of.iter().find_map(|request| self.loaded(request)).cloned();
        let own = self.frame().module.clone();
        if let Some(other) = other {
            self.object(self.explain_conflict(&own.id, &other, &own, &conflict))?;
        }
        self.frame().module.conflicts.push(conflict);
        Ok(())
    }

    /// A conflict holds whichever of the two is loaded first.
    pub(super) fn check_conflicts_against(&mut self, new: &Loaded) -> Result<()> {
        let names_it = |conflict: &&Requirement| {
            conflict.any_of.iter().any(|request| self.find(request, std::slice::from_ref(new), |m| &m.id).is_some())
        };
        let found = self.active.iter().find_map(|other| Some((other, other.conflicts.iter().find(names_it)?)));
        match found {
            Some((other, conflict)) => self.object(self.explain_conflict(&new.id, other, other, conflict)),
            None => Ok(()),
        }
    }

    fn join_family(&mut self, family: String) -> Result<()> {
        let rival = self.active.iter().find(|module| module.families.contains(&family)).map(|module| module.id.clone());
        let frame = self.frame();
        if let Some(rival) = rival {
            let message = format!("cannot load {} beside {rival}: both are of the family {family}", frame.module.id);
            frame.rival = Some(rival);
            return Err(Diagnostic::refused(message));
        }
        let id = frame.module.id.clone();
        let variable = format!("LMOD_FAMILY_{}", family.to_uppercase());
        frame.module.families.push(family);
        let version = id.version().map(|version| (format!("{variable}_VERSION"), version));
        for (name, value) in [(variable, id.name())].into_iter().chain(version) {
            self.edit_value(&Key::new(Kind::Variable, &name).map_err(Diagnostic::fault)?, Op::Set(value.into()))?;
        }
        Ok(())
    }

    fn check_needs(&mut self, Needs { group, gpu, hint }: Needs) -> Result<()> {
        let id = self.frame().module.id.clone();
        if let Some(group) = group.filter(|group| !machine::in_group(group)) {
            let message = format!("{id} is for members of the group {group}, and you are not one");
            let hint = hint.unwrap_or_else(|| format!("ask to join {group}, then log in again"));
            return Err(Diagnostic::new(Cause::Declined, message).hint(hint));
        }
        if let Some(gpu) = gpu.filter(|gpu| !gpu.is_present()) {
            self.warn(Diagnostic::refused(format!("{id} needs an {} GPU, and this node has none", gpu.vendor())));
        }
        Ok(())
    }

    /// Only for a module that the user named: looking costs a call to the file system.
    fn check_root(&mut self, root: &Value) {
        if let [frame] = &self.frames[..]
            && frame.named
            && !root.as_path().exists()
        {
            self.warn(Diagnostic::refused(format!("{}: its root, {root}, does not exist", frame.module.id)));
        }
    }
}
