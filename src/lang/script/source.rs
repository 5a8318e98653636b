//! `source_sh`: runs a shell script, and makes its changes the module's own, so unload takes them back.
//!
//! One shell prints its state, sources the script, and prints its state again.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::process::Command;

use bstr::ByteSlice;

use super::snapshot::{Change, Snapshot};
use super::{Script, Timing};
use crate::diagnostic::Result;
use crate::env::{Environment, Kind};
use crate::lang::error::Error;
use crate::machine::SYSTEM_PATH;
use crate::modulefile::{Host, Mode, Trace};

/// These three print the records that a [`Snapshot`] reads.
const PRINT_VARIABLES: &str = "/usr/bin/env -0";
const PRINT_BASH_DEFINITIONS: &str = r#"for __n in "${!BASH_ALIASES[@]}"; do printf 'alias %s=%s\0' "$__n" "${BASH_ALIASES[$__n]}"; done
for __n in $(compgen -A function); do __b=$(declare -f "$__n"); printf 'function %s=%s\0' "$__n" "${__b#*$'\n'}"; done
declare -Fx | while read -r __n; do printf 'export %s=\0' "${__n##* }"; done
complete -p | while read -r __n; do __b=${__n#complete }; printf 'complete %s=%s\0' "${__n##* }" "${__b% *}"; done"#;
const PRINT_ZSH_DEFINITIONS: &str = r#"for __n in ${(k)aliases}; do printf 'alias %s=%s\0' "$__n" "$aliases[$__n]"; done
for __n in ${(k)functions}; do printf 'function %s=%s\0' "$__n" "$functions[$__n]"; done"#;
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

/// How to tell one family of shells what to do.
struct Syntax {
    /// They keep the shell from reading start-up files.
    options: &'static [&'static str],
    source: &'static str,
    status: &'static str,
    /// A redirection that keeps the script's output off stdout.
    quietly: &'static str,
    print_definitions: &'static str,
}

impl Syntax {
    const BOURNE: Syntax = Syntax {
        options: &[],
        source: ".",
        status: "$?",
        quietly: ">&2",
        print_definitions: "",
    };

    fn of(shell: &str) -> Result<Self> {
        let name = shell.rsplit('/').next().unwrap_or(shell);
        Ok(match name {
            "sh" | "dash" | "ksh" | "ksh93" => Syntax::BOURNE,
            "bash" | "bash-eval" => Syntax {
                options: &["--noprofile", "--norc"],
                print_definitions: PRINT_BASH_DEFINITIONS,
                ..Syntax::BOURNE
            },
            "zsh" => Syntax {
                options: &["-f"],
                print_definitions: PRINT_ZSH_DEFINITIONS,
                ..Syntax::BOURNE
            },
            "csh" | "tcsh" => Syntax {
                options: &["-f"],
                source: "source",
                status: "$status",
                quietly: "> /dev/null",
                print_definitions: "",
            },
            "fish" => Syntax {
                options: &["--no-config"],
                source: "source",
                status: "$status",
                ..Syntax::BOURNE
            },
            _ => return Err(Error::UnknownShell(name.to_owned()).into()),
        })
    }
}

impl ShellScript<'_> {
    fn executable(&self) -> &str {
        self.shell.trim_end_matches("-eval")
    }

    fn command(&self) -> Result<Command> {
        let syntax = Syntax::of(self.shell)?;
        let print_state = format!("{PRINT_VARIABLES}\n{}\n", syntax.print_definitions);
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
        let dialect = self.dialect();
        let has_succeeded = self.source_except(script, dialect.unsourced_variables)?;
        // A module that is loaded already has got past its script, in the environment of that time.
        if has_succeeded || !dialect.sourcing_can_fail || self.host.is_reconstructing() {
            return Ok(());
        }
        let line = script.line.to_str_lossy().into_owned();
        Err(Error::SourcedScriptFailed { line }.into())
    }

    /// Sources a script, and tells whether its last command succeeded.
    pub fn source(&mut self, script: &ShellScript) -> Result<bool> {
        self.source_except(script, &[])
    }

    fn source_except(&mut self, script: &ShellScript, kept_variables: &[&str]) -> Result<bool> {
        if !matches!(self.host.mode(), Mode::Load | Mode::Show) {
            return Ok(true);
        }
        let command = script.command()?;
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
        let changes = Snapshot::read(before).changes_to(&Snapshot::read(after));
        self.note_trace(script.trace(&changes));
        for change in changes {
            if change.kind != Kind::Variable || !kept_variables.contains(&change.name) {
                self.edit(change.kind, change.name, change.op, Timing::Usual)?;
            }
        }
        let status = before.rsplit_str("\0").next();
        Ok(status == Some(b"0"))
    }
}
