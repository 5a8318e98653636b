//! The site's hooks at the two ends of a command: `startup`, and then `finalize` and `ExitHookA`.

use std::cell::{Cell, OnceCell};

use super::listener::Listener;
use super::setup::Execution;
use crate::catalog::Catalog;
use crate::diagnostic::Result;
use crate::engine::{Notice, Session};
use crate::lang::Data;
use crate::modulefile::Directive;

/// To hooks, one of rmod's own commands that loads modules, such as `run`, is a load.
const OWN_COMMAND: &str = "load";

/// Which of these hooks one command has called.
#[derive(Default)]
pub struct Calls {
    /// What `startup` asked for. A command that changes the shell does that first.
    first_changes: OnceCell<Vec<Directive>>,
    has_ended: Cell<bool>,
}

/// Calls the hooks of one command.
pub struct CommandHooks<'a> {
    pub catalog: &'a Catalog,
    pub listener: &'a dyn Listener,
    pub execution: Execution,
    pub calls: &'a Calls,
}

impl CommandHooks<'_> {
    /// Runs an operation between the hooks, if it is one of Lmod's commands.
    pub fn around<T>(&self, operation: impl FnOnce() -> Result<T>) -> Result<T> {
        if !self.has_site_code() || self.catalog.settings().typed.name.is_none() {
            return operation();
        }
        self.start()?;
        let report = operation()?;
        if self.claim_ending() {
            self.catalog.call_hook("finalize", &self.command_name())?;
            self.catalog.call_hook("ExitHookA", &[])?;
        }
        Ok(report)
    }

    /// Makes the changes to a shell between the hooks, which may then change the shell too.
    pub fn around_changes(
        &self,
        session: &mut Session,
        changes: impl FnOnce(&mut Session) -> Result<()>,
    ) -> Result<()> {
        for directive in self.catalog.changes_of_global_rules() {
            session.perform_for_hook(directive)?;
        }
        if !self.has_site_code() {
            return changes(session);
        }
        for directive in self.start()? {
            session.perform_for_hook(directive.clone())?;
        }
        changes(session)?;
        // A command that is going to fail must not be logged.
        session.check()?;
        if self.claim_ending() {
            session.call_hook("finalize", &self.command_name())?;
            session.call_hook("ExitHookA", &[])?;
        }
        Ok(())
    }

    fn has_site_code(&self) -> bool {
        self.catalog.languages().site_package().is_some()
    }

    fn command_name(&self) -> [Data; 1] {
        let name = self.catalog.settings().typed.name;
        [name.unwrap_or(OWN_COMMAND).into()]
    }

    /// Calls `startup`, unless that has been done, and gives the changes that it asked for.
    fn start(&self) -> Result<&[Directive]> {
        let known = &self.calls.first_changes;
        if let Some(changes) = known.get() {
            return Ok(changes);
        }
        let changes = self
            .catalog
            .call_first_hook("startup", &self.command_name());
        show_output(self.catalog, self.listener);
        let changes = changes?;
        Ok(known.get_or_init(|| changes))
    }

    /// Whether the last hooks are still to be called. They log usage, so a dry run leaves them out.
    fn claim_ending(&self) -> bool {
        let is_use = self.execution == Execution::Real && self.catalog.languages().may_log();
        is_use && !self.calls.has_ended.replace(true)
    }
}

/// Shows what the site's code has printed outside a session.
pub fn show_output(catalog: &Catalog, listener: &dyn Listener) {
    let output = catalog.take_hook_output();
    if !output.is_empty() && !catalog.settings().quiet {
        listener.notice(&Notice::Output(output));
    }
}
