//! The site's hooks at the two ends of a command: `startup`, and then `finalize` and `ExitHookA`.

use std::cell::{Cell, OnceCell};

use super::context::{Context, Execution};
use crate::diagnostic::Result;
use crate::engine::{Notice, Session};
use crate::lang::Data;
use crate::modulefile::Directive;

/// To hooks, one of rmod's own commands that loads modules, such as `run`, is a load.
const OWN_COMMAND: &str = "load";

/// Which of these hooks one command has called.
#[derive(Default)]
pub struct CommandHooks {
    /// What `startup` asked for. A command that changes the shell does that first.
    first_changes: OnceCell<Vec<Directive>>,
    has_ended: Cell<bool>,
}

/// Runs an operation between the hooks, if it is one of Lmod's commands.
pub fn around<T>(cx: &Context, operation: impl FnOnce(&Context) -> Result<T>) -> Result<T> {
    if !has_site_code(cx) || cx.settings().typed.name.is_none() {
        return operation(cx);
    }
    start(cx)?;
    let report = operation(cx)?;
    if claim_ending(cx) {
        cx.catalog().call_hook("finalize", &command_name(cx))?;
        cx.catalog().call_hook("ExitHookA", &[])?;
    }
    Ok(report)
}

/// Makes the changes to a shell between the hooks, which may then change the shell too.
pub fn around_changes(
    cx: &Context,
    session: &mut Session,
    changes: impl FnOnce(&mut Session) -> Result<()>,
) -> Result<()> {
    if !has_site_code(cx) {
        return changes(session);
    }
    for directive in start(cx)? {
        session.perform_for_hook(directive.clone())?;
    }
    changes(session)?;
    // A command that is going to fail must not be logged.
    session.check()?;
    if claim_ending(cx) {
        session.call_hook("finalize", &command_name(cx))?;
        session.call_hook("ExitHookA", &[])?;
    }
    Ok(())
}

/// Shows what hooks have printed outside a session.
pub fn show_output(cx: &Context) {
    let output = cx.catalog().take_hook_output();
    if !output.is_empty() && !cx.settings().quiet {
        cx.listener().notice(&Notice::Output(output));
    }
}

fn has_site_code(cx: &Context) -> bool {
    cx.catalog().languages().site_package().is_some()
}

fn command_name(cx: &Context) -> [Data; 1] {
    [cx.settings().typed.name.unwrap_or(OWN_COMMAND).into()]
}

/// Calls `startup`, unless that has been done, and gives the changes that it asked for.
fn start<'a>(cx: &'a Context) -> Result<&'a [Directive]> {
    let known = &cx.hooks().first_changes;
    if let Some(changes) = known.get() {
        return Ok(changes);
    }
    let mut changes = Ok(Vec::new());
    if cx.catalog().has_hook("startup") {
        // This tells the catalog what is loaded. A damaged record is for the command to report.
        let _ = cx.state();
        changes = cx.catalog().call_first_hook("startup", &command_name(cx));
    }
    show_output(cx);
    let changes = changes?;
    Ok(known.get_or_init(|| changes))
}

/// Whether the last hooks are still to be called. They log usage, so a dry run leaves them out.
fn claim_ending(cx: &Context) -> bool {
    cx.setup().execution == Execution::Real && !cx.hooks().has_ended.replace(true)
}
