//! `run`: one command with some modules loaded, and no shell set up for it.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use super::act::Run;
use super::args::Change;
use super::{Context, change, usage};
use crate::diagnostic::{Diagnostic, Result};
use crate::env::Kind;
use crate::machine::SYSTEM_PATH;
use crate::process::CommandLine;
use crate::shell::{Difference, Shell};

impl Run {
    pub fn changes(&self) -> Vec<Change> {
        let restore = |lock| Change::Restore {
            name: None,
            lock: Some(lock),
            frozen: self.frozen,
        };
        let first = self
            .lock
            .clone()
            .map(restore)
            .or(self.purge.then_some(Change::Purge));
        first
            .into_iter()
            .chain([Change::Load {
                modules: self.modules.clone(),
                unload: Vec::new(),
            }])
            .collect()
    }
}

pub fn run(cx: &Context, run: &Run) -> Result<bool> {
    let outcome = change::carry_out(cx, run.changes())?;
    change::tell_user(cx, &outcome);
    if !run.frozen {
        usage::record(cx, &outcome);
    }
    let Difference {
        changes,
        before,
        after,
    } = outcome.difference;
    let mut line = CommandLine {
        words: Vec::new(),
        env: cx.catalog.env().with(&changes),
    };
    let functions: Vec<_> = changes
        .into_iter()
        .filter(|change| matches!(change.key.kind(), Kind::Function | Kind::FunctionExport))
        .collect();
    let is_function = functions
        .iter()
        .any(|change| change.value.is_some() && run.command[0] == change.key.name());
    let is_exported = functions
        .iter()
        .any(|change| change.key.kind() == Kind::FunctionExport);
    // Only a shell can run a module's own code, such as `source activate`, or have its functions.
    if is_function || is_exported || !before.as_bytes().is_empty() || !after.as_bytes().is_empty() {
        let set_up = Shell::Bash.render(&Difference {
            changes: functions,
            before,
            after,
        })?;
        // In a function, so that a sourced script does not take the command for its own arguments.
        let start: &[u8] = if is_function { b"" } else { b"exec -- " };
        let code = [
            b"__rmod_set_up() ",
            set_up.as_bytes(),
            b"__rmod_set_up\n",
            start,
            b"\"$@\"",
        ]
        .concat();
        let bash =
            which::which_in("bash", Some(SYSTEM_PATH), "/").or_else(|_| which::which("bash"));
        line.push([bash.map_err(|_| {
            Diagnostic::fault("the modules have shell code, and there is no bash to run it")
        })?]);
        line.push([&b"-c"[..], &code, b"rmod"].map(OsStr::from_bytes));
    }
    line.push(&run.command);
    cx.become_program(&line).map(|()| true)
}
