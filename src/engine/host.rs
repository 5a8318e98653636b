//! The session as the host of a file that is being loaded or unloaded: what each directive does.

use std::os::unix::ffi::OsStrExt;
use std::rc::Rc;

use super::error::{Error, Warning};
use super::lists::{LISTS, list_named};
use super::variants::request_seen_by;
use super::{Force, Notice, Session, Writing};
use crate::container;
use crate::diagnostic::{Diagnostic, Result};
use crate::env::{End, Entries, Environment, Key, Kind, Op, Value};
use crate::modulefile::inventory::Inventory;
use crate::modulefile::{Bond, Container, Directive, Host, Mode, ModuleFile, Needs};
use crate::modulefile::{Requirement, Terms};
use crate::name::{FirstPartHash, ModuleId, Request};
use crate::state;

impl Host for Session<'_> {
    fn mode(&self) -> Mode {
        let innermost = self.progress.frames.last();
        innermost.map_or(Mode::Load, |frame| frame.mode)
    }

    fn perform(&mut self, directive: Directive) -> Result<()> {
        self.watch(&directive);
        match directive {
            _ if self.is_looking_for_trees() => self.close_shared_tree(&directive),

            // These act alike in both directions, as they do in the older tools.
            Directive::Lasting(key, op) => self.edit_for_good(&key, op)?,
            Directive::Require(requirement, Bond::Lasting) => {
                self.withdraw_steps_if_leaving();
                self.depend(requirement, Bond::Lasting)?
            }
            Directive::Try(requirement, Bond::Lasting) => {
                self.withdraw_steps_if_leaving();
                self.try_loading(|session| session.depend(requirement, Bond::Lasting))?
            }
            Directive::Unload(request) => self.unload_for_file(&request)?,
            Directive::Code(moment, code) => self.transaction.code.push((moment, code)),
            Directive::Say(text) => self.notify(Notice::Output(text)),
            Directive::Warn(warning) => self.warn(warning),

            _ if self.mode() == Mode::Unload => self.perform_at_unload(directive)?,

            Directive::Edit(key, op) => {
                if let Some(op) = self.spare_shared_entries(&key, op) {
                    self.edit_value(&key, op)?;
                }
            }
            Directive::Require(requirement, bond) => self.depend(requirement, bond)?,
            Directive::Try(requirement, bond) => {
                self.try_loading(|session| session.depend(requirement, bond))?;
            }
            Directive::Purge { force } => self.purge_for_file(Force::from(force)),
            Directive::Conflict(conflict) => self.declare_conflict(conflict)?,
            Directive::Family(family) => self.join_family(family)?,
            Directive::Variant(offer) => self.declare_variant(*offer),
            Directive::Sticky(sticky) => self.frame_mut().module.sticky = sticky,
            Directive::Needs(needs) => self.check_needs(needs)?,
            Directive::Root(root) => self.check_root(&root),
            Directive::Message(text) => self.show_message(text),
            Directive::Container(container) => self.offer_commands(*container)?,
            Directive::Property(ref name, ref values) => {
                self.frame_mut().module.properties.add(name, values);
                self.keep_fact(directive);
            }
            Directive::RemoveProperty(name, values) => {
                self.frame_mut().module.properties.remove(&name, &values);
            }
            Directive::Provides(names) => self.answer_to(names),
            Directive::Whatis(_) | Directive::Help(_) => {}
            Directive::Tested { .. } => {}
        }
        Ok(())
    }

    fn require(&mut self, requirement: Requirement, bond: Bond, terms: &Terms) -> Result<()> {
        let has_edge = self.mode() == Mode::Load && !matches!(bond, Bond::Lasting | Bond::Alone);
        let terms_count = self.handling().is_some() || !terms.directories.is_empty();
        if has_edge && terms_count && *terms != Terms::default() {
            self.watch(&terms.directive(requirement.clone(), bond));
            return self.depend_on_terms(requirement, bond, terms);
        }
        self.perform(terms.directive(requirement, bond))
    }

    fn switch_off(&mut self, old: Option<&Request>, new: &Request) -> Result<()> {
        if self.mode() == Mode::Load {
            self.switch_off_for_file(old, new)?;
        }
        Ok(())
    }

    fn report_error(&mut self, error: Diagnostic) -> Result<()> {
        self.notify(Notice::Error(error));
        Ok(())
    }

    fn variable(&mut self, name: &str) -> Option<Value> {
        if let Some(list) = list_named(name) {
            return list.value(self.active());
        }
        if self.frame().module.declared {
            self.note_read(name);
        } else {
            self.note_watching(name);
        }
        self.ledger.variable(name)
    }

    fn environment(&self) -> Environment {
        let mut env = self.ledger.environment();
        for list in &LISTS {
            env.set(list.variable, list.value(self.active()));
        }
        env
    }

    fn tags(&self, _: &ModuleFile) -> Vec<String> {
        let module = &self.frame().module;
        let mut tags = self.catalog().tags(&module.modulefile());
        tags.extend(module.ties.tags.iter().cloned());
        tags.extend(module.automatic.then(|| "auto-loaded".to_owned()));
        tags
    }

    fn asked(&self) -> Option<Request> {
        let innermost = self.progress.frames.last()?;
        Some(request_seen_by(innermost))
    }

    fn loaded(&mut self, request: &Request) -> Option<ModuleId> {
        self.note_question(request);
        Some(self.loaded_for_script(request)?.id.clone())
    }

    fn all_loaded(&self) -> Vec<ModuleFile> {
        self.active()
            .iter()
            .map(|module| module.modulefile())
            .collect()
    }

    fn inventory(&self) -> Option<&dyn Inventory> {
        Some(self)
    }

    fn take_output(&mut self) -> String {
        let texts = self.script_output().filter_map(|notice| match notice {
            Notice::Output(text) => Some(text.clone()),
            Notice::Error(error) => Some(format!("{}\n", error.message)),
            _ => None,
        });
        let texts: Vec<_> = texts.collect();
        self.progress.shown_output += texts.len();
        texts.concat()
    }

    fn loading(&self) -> Vec<ModuleId> {
        self.in_progress().map(|module| module.id.clone()).collect()
    }

    fn loading_depth(&self) -> usize {
        self.progress.frames.len()
    }

    fn loading_named(&self, name: &str) -> Option<ModuleId> {
        let frames = self.progress.frames.related(FirstPartHash::of(name));
        let mut ids = frames.map(|frame| &frame.module.id);
        ids.find(|id| id.name() == name || id.full() == name)
            .cloned()
    }

    fn available(&self, request: &Request) -> Option<ModuleId> {
        self.catalog().available(request)
    }

    fn shadowed(&self, file: &ModuleFile) -> Option<Rc<ModuleFile>> {
        self.catalog().shadowed(file)
    }
}

impl Session<'_> {
    /// The ledger takes back what the older tools would invert, so most directives do nothing here.
    fn perform_at_unload(&mut self, directive: Directive) -> Result<()> {
        match directive {
            // What the file removed at load comes back. Only a removal that is new at unload holds.
            Directive::Edit(key, op @ Op::Remove(_)) => {
                let step = (self.frame().module.owner, &op);
                if !self.ledger.ops(&key).any(|at_load| at_load == step) {
                    self.edit_for_good(&key, op)?;
                }
            }
            Directive::Require(requirement, _) | Directive::Try(requirement, _) => {
                self.frame_mut().reached.push(requirement);
            }
            other => self.close_shared_tree(&other),
        }
        Ok(())
    }

    /// Makes a change that lasts until the module that is being loaded is unloaded.
    pub(super) fn edit_value(&mut self, key: &Key, op: Op) -> Result<()> {
        check_edit(key, &op)?;
        if !self.dialect().is_quarantined(key, &op) {
            self.apply(self.frame().module.owner, key, op);
        }
        Ok(())
    }

    /// Makes a change that no unload takes back.
    pub(super) fn edit_for_good(&mut self, key: &Key, op: Op) -> Result<()> {
        check_edit(key, &op)?;
        if self.dialect().is_quarantined(key, &op) {
            return Ok(());
        }
        self.transaction.lasting.push((key.clone(), op.clone()));
        self.ledger.impose(key, op);
        self.sync_modulepath();
        Ok(())
    }

    /// Notes whose variable the file has read, so that it is reloaded when that module is replaced.
    fn note_read(&mut self, variable: &str) {
        let Ok(key) = Key::new(Kind::Variable, variable) else {
            return;
        };
        let last_step = self.ledger.ops(&key).last();
        let Some(setter) = last_step.and_then(|(owner, _)| self.owned_by(owner)) else {
            return;
        };
        let name = setter.id.name().to_owned();
        let reads = &mut self.frame_mut().module.reads;
        if !reads.contains(&name) {
            reads.push(name);
        }
    }

    /// Keeps a fact about the module that is being loaded, for the command's outcome.
    fn keep_fact(&mut self, fact: Directive) {
        let module = self.frame().module.id.clone();
        self.transaction.facts.push((module, fact));
    }

    /// Shows a module's message, unless the module is only being loaded again.
    fn show_message(&mut self, text: String) {
        let file = &self.frame().module.file;
        if self.before.active.iter().all(|module| module.file != *file) {
            self.notify(Notice::Message(text));
        }
    }

    /// Puts the scripts that run a container's commands on PATH.
    fn offer_commands(&mut self, container: Container) -> Result<()> {
        let file = self.frame().module.modulefile();
        let container = container::anchored(container, file.directory());
        if !container.commands.is_empty() {
            let env = self.catalog().env();
            let directory = match self.context.writing {
                Writing::Allowed => container::commands::install(env, &file.id, &container)?,
                Writing::Never => container::commands::directory(env, &file.id, &container)?,
            };
            let entries = Entries::colon_separated(directory.as_os_str().as_bytes());
            self.edit_value(&Key::own("PATH"), Op::add(entries, End::Front))?;
        }
        self.keep_fact(Directive::Container(container.into()));
        Ok(())
    }

    fn check_needs(&mut self, needs: Needs) -> Result<()> {
        self.keep_fact(Directive::Needs(needs.clone()));
        let module = self.frame().module.id.to_string();
        if let Some(group) = needs.group
            && !self.catalog().user().is_in_group(&group)
        {
            let hint = needs.hint;
            return Err(Error::NotInGroup {
                module,
                group,
                hint,
            }
            .into());
        }
        if let Some(gpu) = needs.gpu
            && !gpu.is_present()
        {
            let vendor = gpu.vendor();
            self.notify(Notice::NoGpu(Warning::NoGpu { module, vendor }.into()));
        }
        Ok(())
    }

    /// Warns of a missing root. Looking costs a system call, so dependencies are not checked.
    fn check_root(&mut self, root: &Value) {
        if let [frame] = &self.progress.frames[..]
            && frame.is_named
            && !root.as_path().exists()
        {
            self.warn(Warning::MissingRoot {
                module: frame.module.id.to_string(),
                root: root.to_string(),
            });
        }
    }
}

/// Refuses a change that would damage rmod's record, or that no shell could be given.
pub fn check_edit(key: &Key, op: &Op) -> Result<()> {
    let is_list = LISTS.iter().any(|list| key.is_variable(list.variable));
    if is_list || key.name().starts_with(state::PREFIX) {
        let name = key.to_string();
        return Err(Error::ReservedVariable { name }.into());
    }
    let holds_nul = match (op, op.entries()) {
        (Op::Set(value), _) => value.contains(&0),
        (_, Some(entries)) => entries.joined.contains(&0) || entries.separator.contains(&0),
        (_, None) => false,
    };
    if holds_nul {
        let name = key.to_string();
        return Err(Error::NulInValue { name }.into());
    }
    Ok(())
}
