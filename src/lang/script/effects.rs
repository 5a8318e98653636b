//! Records a script's effects, apart from its questions to the host, which the `Observer` sees.

use std::mem;
use std::path::Path;

use super::Script;
use crate::diagnostic::Result;
use crate::lang::error::Error;
use crate::machine::User;
use crate::modulefile::{Access, Effect, Effects, Host, Mode, Trace};
use crate::shell::Shell;

/// The kernel makes up what is in these, so a file's size and times say nothing of its contents.
const VIRTUAL_DIRECTORIES: [&str; 3] = ["/dev", "/proc", "/sys"];

impl<'a> Script<'a> {
    /// Records an effect.
    pub fn note(&mut self, effect: Effect) {
        self.host.effects().note(effect);
    }

    /// Records a call that the older tools keep a record of.
    pub fn note_trace(&mut self, trace: Trace) {
        self.host.effects().note_trace(trace);
    }

    /// Records that a path is used.
    pub fn note_path(&mut self, path: &Path, access: Access) {
        self.host.effects().note_path(path, access);
        let is_virtual = VIRTUAL_DIRECTORIES.iter().any(|top| path.starts_with(top));
        if is_virtual && access != Access::Write {
            self.note(Effect::ReadsUnlistedFiles);
        }
    }

    /// Whether the script may send a message to the system log.
    pub fn may_log(&self) -> bool {
        self.languages.may_log()
    }

    /// Must be called before a program is run, and fails if none may be.
    pub fn before_program(&mut self) -> Result<()> {
        self.before_change(Effect::RunsProgram)
    }

    /// Must be called before a file is written, and fails if none may be.
    pub fn before_writing(&mut self) -> Result<()> {
        self.before_change(Effect::WritesFiles)
    }

    /// Must be called before the file sleeps or waits for an event, and fails if it may not.
    pub fn before_waiting(&mut self) -> Result<()> {
        self.permit(Effect::Clock)
    }

    fn before_change(&mut self, effect: Effect) -> Result<()> {
        self.permit(effect)?;
        self.languages.may_have_written.set(true);
        Ok(())
    }

    fn permit(&mut self, effect: Effect) -> Result<()> {
        self.note(effect);
        if !self.languages.allows_side_effects {
            return Err(Error::SideEffectsForbidden.into());
        }
        Ok(())
    }

    /// The mode, for the file's own use. A file that asks may have code for its unload.
    pub fn ask_mode(&mut self) -> Mode {
        self.note(Effect::Mode);
        self.host.mode()
    }

    /// The user's shell, for the file's own use.
    pub fn ask_shell(&mut self) -> Shell {
        self.note(Effect::Shell);
        self.languages.invocation.shell
    }

    /// The name of the command, for the file's own use.
    pub fn ask_command(&mut self) -> &'static str {
        self.note(Effect::Command);
        self.languages.invocation.command
    }

    /// The user, for the file's own use.
    pub fn ask_user(&mut self) -> &'a User {
        self.note(Effect::User);
        &self.languages.user
    }

    /// Starts on code that runs only once for all files, as a package that Lua requires does.
    pub fn begin_shared_code(&mut self) {
        self.set_aside.push(mem::take(self.host.effects()));
    }

    /// Keeps what the shared code has done under its name, for the later files that use it.
    pub fn end_shared_code(&mut self, name: &str) {
        let own = self.set_aside.pop().unwrap_or_default();
        let seen = mem::replace(self.host.effects(), own);
        let mut shared = self.languages.shared_code.borrow_mut();
        shared.entry(name.to_owned()).or_default().merge(&seen);
    }

    /// Counts what some shared code did, whenever that was, as this file's doing.
    pub fn use_shared_code(&mut self, name: &str) {
        if let Some(effects) = self.languages.shared_code.borrow().get(name) {
            self.host.effects().merge(effects);
        }
    }

    /// A file that is stopped inside shared code still has its own effects set aside.
    pub(super) fn take_effects(&mut self) -> Effects {
        let mut effects = mem::take(self.host.effects());
        for own in &self.set_aside {
            effects.merge(own);
        }
        effects
    }
}
