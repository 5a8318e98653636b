//! `source_sh`: runs a shell script, and makes its changes the module's own, so unload takes them back.
//!
//! One shell prints its state, sources the script, and prints its state again.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::process::Command;

use bstr::ByteSlice;

use super::shells::{PRINT_DIRECTORY, PRINT_VARIABLES, Syntax};
use super::snapshot::{Change, Snapshot};
use super::{Script, Timing};
use crate::diagnostic::Result;
use crate::env::{Environment, Kind};
use crate::lang::error::Error;
use crate::machine::SYSTEM_PATH;
use crate::modulefile::{Host, Mode, Trace};

/// It stands between the two states, straight after the script's status.
const DIVIDER: &str = "__RMOD_SOURCED";

/// A shell script to be sourced.
pub struct ShellScript<'a> {
    /// The shell's name or path. `bash-eval` runs a program, and evaluates what it prints.
    pub shell: &'a str,
    /// The script and its arguments, as the shell would read them.
    pub line: &'a [u8],
    /// The first word of `line`, if the caller knows it.
    pub path: Option<&'a [u8]>,
    /// Code that the shell runs first, and whose own changes do not count.
    pub prologue: &'a str,
}

/// A kind of change that a sourced script can make.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Element {
    Variable,
    Alias,
    Function,
    Completion,
    Directory,
}

impl Element {
    fn of(kind: Kind) -> Self {
        match kind {
            Kind::Variable => Element::Variable,
            Kind::Alias => Element::Alias,
            Kind::Function | Kind::CshFunction | Kind::FunctionExport => Element::Function,
            Kind::BashCompletion | Kind::TcshCompletion | Kind::FishCompletion => {
                Element::Completion
            }
        }
    }
}

/// Which of a script's changes are taken.
struct Taking<'a> {
    /// The changes that only Environment Modules sees are looked for too.
    is_thorough: bool,
    ignored: &'a [Element],
    kept_variables: &'a [&'a str],
}

impl ShellScript<'_> {
    fn executable(&self) -> &str {
        self.shell.trim_end_matches("-eval")
    }

    fn command(&self, taking: &Taking) -> Result<Command> {
        let syntax = Syntax::of(self.shell)?;
        let mut print_state = format!("{PRINT_VARIABLES}\n{}\n", syntax.print_definitions);
        if taking.is_thorough {
            print_state += &format!("{}\n{PRINT_DIRECTORY}\n", syntax.print_more);
        }
        let print_status = format!("/usr/bin/printf '%s{DIVIDER}\\0' {}\n", syntax.status);
        let sourcing = if self.shell == "bash-eval" {
            [b"eval \"$(", self.line, b")\""].concat()
        } else {
            [syntax.source.as_bytes(), b" ", self.line].concat()
        };
        let before = format!("{}{print_state}", self.prologue);
        let after = format!(" {}\n{print_status}{print_state}", syntax.quietly);
        let program = [before.as_bytes(), &sourcing, after.as_bytes()].concat();

        let mut command = Command::new(self.executable());
        command.args(syntax.options);
        command.arg("-c").arg(OsStr::from_bytes(&program));
        Ok(command)
    }

    fn trace(&self, changes: &[Change]) -> Trace {
        let describe = |change: &Change| (change.name.to_owned(), change.op.operand().to_vec());
        Trace::Sourced {
            line: self.line.to_str_lossy().into_owned(),
            changes: changes.iter().map(describe).collect(),
        }
    }

    /// Some shells go on after they fail to find the script, as if it had changed nothing.
    fn is_missing(&self) -> bool {
        let first_word = self.line.split_str(" ").next();
        let literal_word = first_word.filter(|word| word.find_byteset("$`*\\").is_none());
        let Some(path) = self.path.or(literal_word) else {
            return false;
        };
        let path = Path::new(OsStr::from_bytes(path));
        path.is_absolute() && !path.exists()
    }

    /// Only what is needed to find and run the script. Sourced over its own changes, it would seem
    /// to make none.
    fn bare_environment(&self, whole: &Environment) -> Environment {
        let mut env = Environment::default();
        let words = self
            .line
            .fields_with(|c| !c.is_ascii_alphanumeric() && c != '_');
        let words = words.filter_map(|word| word.to_str().ok());
        for name in words.chain(["HOME", "USER"]) {
            env.set(name, whole.get(name).cloned());
        }
        env.set("PATH", Some(SYSTEM_PATH.into()));
        env
    }
}

impl Script<'_> {
    /// Sources a script for a modulefile, as the dialect's tool would.
    pub fn source_for_module(&mut self, script: &ShellScript) -> Result<()> {
        self.source_ignoring(script, &[])
    }

    /// The same, but some kinds of change are passed over.
    pub fn source_ignoring(&mut self, script: &ShellScript, ignored: &[Element]) -> Result<()> {
        let dialect = self.dialect();
        let taking = Taking {
            is_thorough: dialect.sourcing_takes_all,
            ignored,
            kept_variables: dialect.unsourced_variables,
        };
        let has_succeeded = self.source_taking(script, &taking)?;
        // A module that is loaded already has got past its script, in the environment of that time.
        if has_succeeded || !dialect.sourcing_can_fail || self.host.is_reconstructing() {
            return Ok(());
        }
        let line = script.line.to_str_lossy().into_owned();
        Err(Error::SourcedScriptFailed { line }.into())
    }

    /// Sources a script, and tells whether its last command succeeded.
    pub fn source(&mut self, script: &ShellScript) -> Result<bool> {
        let taking = Taking {
            is_thorough: false,
            ignored: &[],
            kept_variables: &[],
        };
        self.source_taking(script, &taking)
    }

    fn source_taking(&mut self, script: &ShellScript, taking: &Taking) -> Result<bool> {
        if !matches!(self.host.mode(), Mode::Load | Mode::Show) {
            return Ok(true);
        }
        let command = script.command(taking)?;
        let mut env = self.child_environment();
        if self.host.is_reconstructing() {
            env = script.bare_environment(&env);
        }
        self.before_program()?;
        let finished = self.spawn_and_wait(command, &env, b"").map_err(|error| {
            let program = script.executable().to_owned();
            Error::CannotRun { program, error }
        })?;

        let halves = finished.stdout.split_once_str(&format!("{DIVIDER}\0"));
        let Some((before, after)) = halves.filter(|_| !script.is_missing()) else {
            let shell = script.shell.to_owned();
            let line = script.line.to_str_lossy().into_owned();
            return Err(Error::CannotSource { shell, line }.into());
        };
        let (old, new) = (Snapshot::read(before), Snapshot::read(after));
        let mut changes = old.changes_to(&new);
        changes.retain(|change| !taking.ignored.contains(&Element::of(change.kind)));
        self.note_trace(script.trace(&changes));
        for change in changes {
            if change.kind != Kind::Variable || !taking.kept_variables.contains(&change.name) {
                self.edit(change.kind, change.name, change.op, Timing::Usual)?;
            }
        }
        if new.directory != old.directory && !taking.ignored.contains(&Element::Directory) {
            self.change_directory(new.directory, None)?;
        }
        let status = before.rsplit_str("\0").next();
        Ok(status == Some(b"0"))
    }
}
