//! The session as the host of a file that is being loaded or unloaded: what each directive does.

use std::os::unix::ffi::OsStrExt;
use std::rc::Rc;

use super::finish::LISTS;
use super::{Notice, Session};
use crate::container;
use crate::diagnostic::{Category, Diagnostic, Result};
use crate::env::{End, Entries, Environment, Key, Kind, Op, Value};
use crate::machine;
use crate::modulefile::{Bond, Container, Directive, Host, Mode, ModuleFile, Needs};
use crate::name::{ModuleId, Request};
use crate::state;

impl Host for Session<'_> {
    fn mode(&self) -> Mode {
        self.frames.last().map_or(Mode::Load, |frame| frame.mode)
    }

    fn perform(&mut self, directive: Directive) -> Result<()> {
        match directive {
            // These act alike in both directions, as they do in the older tools.
            Directive::Lasting(key, op) => self.edit_for_good(&key, op)?,
            Directive::Require(requirement, Bond::Lasting) => {
                self.depend(requirement, Bond::Lasting)?
            }
            Directive::Unload(request) => self.unload_for_file(&request)?,
            Directive::Code(moment, code) => self.code.push((moment, code)),
            Directive::Say(text) => self.notices.push(Notice::Said(text)),
            Directive::Warn(warning) => self.warn(warning),
            _ if self.mode() == Mode::Unload => self.perform_at_unload(directive)?,

            Directive::Edit(key, op) => self.edit_value(&key, op)?,
            Directive::Require(requirement, bond) => self.depend(requirement, bond)?,
            Directive::Try(requirement, bond) => {
                self.attempt(|session| session.depend(requirement, bond))?
            }
            Directive::Purge { force } => self.remove_all(force),
            Directive::Conflict(conflict) => self.conflict(conflict)?,
            Directive::Family(family) => self.join_family(family)?,
            Directive::Sticky(sticky) => self.frame().module.sticky = sticky,
            Directive::HasUnloadCode => self.frame().module.has_unload_code = true,
            Directive::Needs(needs) => self.check_needs(needs)?,
            Directive::Root(root) => self.check_root(&root),
            Directive::Message(text) => {
                // A module that is only being loaded again has had its say.
                let file = self.frame().module.file.clone();
                if self.before.0.iter().all(|module| module.file != file) {
                    self.notices.push(Notice::Message(text));
                }
            }
            Directive::Container(container) => self.offer_commands(*container)?,
            Directive::Property(..) => self.keep(directive),
            Directive::Whatis(_) | Directive::Help(_) | Directive::Provides(_) => {}
        }
        Ok(())
    }

    fn variable(&mut self, name: &str) -> Option<Value> {
        if let Some(list) = LISTS.iter().find(|list| list.variable == name) {
            return list.value(&self.active);
        }
        if self.frame().module.declared {
            let setter = Key::new(Kind::Variable, name)
                .ok()
                .and_then(|key| Some(self.ledger.ops(&key).last()?.0));
            let setter = self
                .active
                .iter()
                .find(|module| Some(module.owner) == setter)
                .map(|module| module.id.name().to_owned());
            let reads = &mut self.frame().module.reads;
            reads.extend(setter.filter(|setter| !reads.contains(setter)));
        }
        let value = self.ledger.variable(name);
        self.frame().unset_variable = value.is_none().then(|| name.to_owned());
        value
    }

    fn environment(&self) -> Environment {
        let mut env = self.ledger.environment();
        LISTS
            .iter()
            .for_each(|list| env.set(list.variable, list.value(&self.active)));
        env
    }

    fn asked(&self) -> Option<Request> {
        self.frames.last().map(|frame| frame.module.asked.clone())
    }

    fn loaded(&mut self, request: &Request) -> Option<ModuleId> {
        self.frame().module.guarded = true;
        self.loaded_for_script(request)
            .map(|module| module.id.clone())
    }

    fn all_loaded(&self) -> Vec<ModuleFile> {
        self.active
            .iter()
            .map(|module| module.modulefile())
            .collect()
    }

    fn loading(&self) -> Vec<ModuleId> {
        self.frames
            .iter()
            .map(|frame| frame.module.id.clone())
            .collect()
    }

    fn available(&self, request: &Request) -> Option<ModuleId> {
        self.catalog.available(request)
    }

    fn shadowed(&self, file: &ModuleFile) -> Option<Rc<ModuleFile>> {
        self.catalog.shadowed(file)
    }
}

impl Session<'_> {
    /// The ledger takes back what the older tools would invert, so those verbs do nothing here.
    fn perform_at_unload(&mut self, directive: Directive) -> Result<()> {
        let owner = self.frame().module.owner;
        match directive {
            // What the file removed at load comes back; only a removal that is new at unload holds.
            Directive::Edit(key, op @ Op::Remove(_))
                if !self.ledger.ops(&key).any(|step| step == (owner, &op)) =>
            {
                self.edit_for_good(&key, op)?;
            }
            Directive::Require(requirement, _) | Directive::Try(requirement, _) => {
                self.frame().reached.push(requirement)
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn edit_value(&mut self, key: &Key, op: Op) -> Result<()> {
        check(key, &op)?;
        let owner = self.frame().module.owner;
        match *key == self.modulepath_key {
            true => self.edit_modulepath(owner, op),
            false => self.ledger.apply(owner, key, op),
        }
        Ok(())
    }

    pub(super) fn edit_for_good(&mut self, key: &Key, op: Op) -> Result<()> {
        check(key, &op)?;
        self.lasting.push((key.clone(), op.clone()));
        self.ledger.impose(key, op);
        self.sync_modulepath();
        Ok(())
    }

    fn keep(&mut self, fact: Directive) {
        let module = self.frame().module.id.clone();
        self.facts.push((module, fact));
    }

    fn offer_commands(&mut self, container: Container) -> Result<()> {
        let file = self.frame().module.modulefile();
        let container = container::anchored(container, file.folder());
        if !container.commands.is_empty() {
            let folder = container::commands::install(self.catalog.env(), &file.id, &container)?;
            let entries = Entries::colon_separated(folder.as_os_str().as_bytes());
            self.edit_value(&Key::own("PATH"), Op::add(entries, End::Front))?;
        }
        self.keep(Directive::Container(container.into()));
        Ok(())
    }

    fn check_needs(&mut self, needs: Needs) -> Result<()> {
        self.keep(Directive::Needs(needs.clone()));
        let Needs { group, gpu, hint } = needs;
        let id = self.frame().module.id.clone();
        if let Some(group) = group.filter(|group| !machine::in_group(group)) {
            let message = format!("{id} is for members of the group {group}, and you are not one");
            let hint = hint.unwrap_or_else(|| format!("ask to join {group}, then log in again"));
            return Err(Diagnostic::new(Category::Declined, message).hint(hint));
        }
        if let Some(gpu) = gpu.filter(|gpu| !gpu.is_present()) {
            let message = format!("{id} needs an {} GPU, and this node has none", gpu.vendor());
            self.notices
                .push(Notice::NoGpu(Diagnostic::refused(message)));
        }
        Ok(())
    }

    /// Only for a module that the user named: looking costs a call to the file system.
    fn check_root(&mut self, root: &Value) {
        if let [frame] = &self.frames[..]
            && frame.named
            && !root.as_path().exists()
        {
            self.warn(Diagnostic::refused(format!(
                "{}: its root, {root}, does not exist",
                frame.module.id
            )));
        }
    }
}

pub(super) fn check(key: &Key, op: &Op) -> Result<()> {
    let is_own = key.name().starts_with(state::PREFIX)
        || LISTS.iter().any(|list| key.is_variable(list.variable));
    if is_own {
        return Err(Diagnostic::fault(format!(
            "a module cannot change {key}: rmod keeps its record there"
        )));
    }
    let holds_nul = match op {
        Op::Set(value) => value.contains(&0),
        _ => op
            .entries()
            .is_some_and(|entries| entries.joined.contains(&0) || entries.separator.contains(&0)),
    };
    match holds_nul {
        true => Err(Diagnostic::fault(format!(
            "the value of {key} holds a NUL byte, which no shell can carry"
        ))),
        false => Ok(()),
    }
}
