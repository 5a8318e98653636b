//! Who is calling rmod, and what that caller expects on stdout.
//!
//! The `module` and `ml` functions call `rmod __module SHELL FLAGS ARGUMENTS…`, and evaluate all
//! that they are given. They therefore need not know the commands. Exported functions travel with
//! queued jobs, so this form is as fixed as the format of the state.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use clap::ValueEnum;

use super::console::{self, Console, Stream};
use super::vocabulary::RmodVocabulary;
use crate::compat::lmod::ml;
use crate::compat::lmod::programs::{self, Program};
use crate::compat::translate::translate;
use crate::compat::{GRAMMARS, redirects_output};
use crate::config::installation::own_path;
use crate::container::commands;
use crate::diagnostic::Result;
use crate::env::Environment;
use crate::ops::context::CalledAs;
use crate::shell::{Difference, Shell};

/// The first word of a command line that rmod has handed back to `module`.
const HANDED_BACK: &str = "__handed_back";

/// The kind of caller.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Caller {
    /// A person or a script that runs `rmod`.
    Direct,
    /// A tool that runs `$LMOD_CMD SHELL …`. Whatever the command, stdout is code for that shell,
    /// and all text goes to stderr.
    Lmod(Option<Shell>),
    /// The shell function `module` or `ml`.
    Function { shell: Shell, is_interactive: bool },
    /// `module` or `ml`, which now runs the command line that it was handed.
    HandedBack,
}

/// A caller, and its arguments as they would be typed after `rmod`.
pub struct Call {
    pub caller: Caller,
    pub words: Vec<OsString>,
}

impl Call {
    /// Reads a process's arguments, the program's name first.
    pub fn identify(mut words: Vec<OsString>) -> Self {
        let program = if words.is_empty() {
            OsString::new()
        } else {
            words.remove(0)
        };
        if let Some(caller) = function_caller(&words) {
            let is_ml = words[0] == "__ml";
            words.drain(..3);
            let mut words = in_rmod_words(words);
            if is_ml {
                words = ml::expand(words, &RmodVocabulary);
            }
            return Call { caller, words };
        }
        if words.first().is_some_and(|word| word == HANDED_BACK) {
            words.remove(0);
            let caller = Caller::HandedBack;
            return Call { caller, words };
        }
        expand_container_script(&mut words);
        let caller = match programs::recognise(Path::new(&program), &mut words) {
            Some(Program::Lmod(shell)) => Caller::Lmod(shell),
            Some(Program::Spider) | None => Caller::Direct,
        };
        let words = in_rmod_words(words);
        Call { caller, words }
    }

    /// Reads a script's line, whose first word is `module`, `ml` or `rmod`.
    pub fn from_script(line: &[String]) -> Self {
        let mut words = vec![OsString::from("rmod")];
        if line[0] != "rmod" {
            words.extend([format!("__{}", line[0]).into(), "bash".into(), "".into()]);
        }
        words.extend(line[1..].iter().map(OsString::from));
        Call::identify(words)
    }

    /// Gives a shell function the command line to run, for a command that does not change the
    /// shell. The command then runs with the terminal or the pipe as its own stdout.
    pub fn hand_back(&self, env: &Environment, console: &Console) -> Result<()> {
        let Caller::Function {
            shell,
            is_interactive,
        } = self.caller
        else {
            return Ok(());
        };
        let rmod = own_path()?;
        let mut words = vec![rmod.as_os_str().as_bytes(), HANDED_BACK.as_bytes()];
        // Like the older tools, `module` prints a script's listings on stderr.
        let lists_on_stdout = redirects_output(env)?.unwrap_or(is_interactive);
        if !lists_on_stdout {
            words.push(b"--no-redirect");
        }
        words.extend(self.words.iter().map(|word| word.as_bytes()));
        console.code(&shell.command(words))
    }
}

/// The shell function that has called, if the words start as its calls do.
fn function_caller(words: &[OsString]) -> Option<Caller> {
    let [function, shell, flags, ..] = words else {
        return None;
    };
    if function != "__module" && function != "__ml" {
        return None;
    }
    let shell = Shell::from_str(shell.to_str()?, false).ok()?;
    // The flags are `$?prompt` in tcsh, and `$-` in the other shells.
    let is_interactive = match shell {
        Shell::Tcsh => flags == "1",
        _ => flags.as_bytes().contains(&b'i'),
    };
    Some(Caller::Function {
        shell,
        is_interactive,
    })
}

/// A container module's command is a script for which rmod is the interpreter.
fn expand_container_script(words: &mut Vec<OsString>) {
    if let [flag, script, ..] = &words[..]
        && flag == commands::SCRIPT_FLAG
        && let Some(arguments) = commands::arguments(Path::new(script))
    {
        words.splice(..2, arguments);
    }
}

fn in_rmod_words(mut words: Vec<OsString>) -> Vec<OsString> {
    programs::redirect_spider_json(&mut words);
    translate(words, &GRAMMARS, &RmodVocabulary)
}

impl Caller {
    /// The shell that will evaluate stdout, if the caller has said.
    pub fn shell(self) -> Option<Shell> {
        match self {
            Caller::Direct | Caller::HandedBack => None,
            Caller::Lmod(shell) => shell,
            Caller::Function { shell, .. } => Some(shell),
        }
    }

    /// The name by which the user has reached rmod.
    pub fn called_as(self) -> CalledAs {
        match self {
            Caller::Direct => CalledAs::Rmod,
            Caller::Lmod(_) => CalledAs::Lmod,
            Caller::Function { .. } | Caller::HandedBack => CalledAs::Module,
        }
    }

    /// Whether the caller takes rmod for Lmod.
    pub fn is_lmod(self) -> bool {
        matches!(self, Caller::Lmod(_))
    }

    /// Whether the caller is `module` or `ml`.
    pub fn is_function(self) -> bool {
        matches!(self, Caller::Function { .. })
    }

    /// Ends a command that has printed no code. EasyBuild takes an empty stdout for a failure.
    pub fn report_success(self, console: &Console) {
        if let Caller::Lmod(Some(shell)) = self
            && let Ok(code) = shell.render(&Difference::default())
        {
            // There is nowhere left to report a failure to write.
            let _ = console.code(&code);
        }
    }

    /// Prints code that fails, since `eval` sees only what is printed.
    pub fn report_failure(self, shell: Shell, status: u8, console: &Console) {
        // The functions see the exit status themselves, except in tcsh.
        let needs_code =
            shell == Shell::Tcsh || !(self.is_function() || Stream::Stdout.is_terminal());
        if needs_code {
            // There is nowhere left to report a failure to write.
            let _ = console.code(&shell.failure(status));
        }
    }

    /// The last thing that the process does.
    pub fn finish(self) {
        // tcsh announces a job, `[1] 4242`, if the writer of a pipe has ended before `source`
        // starts to read it.
        if self.is_function() && self.shell() == Some(Shell::Tcsh) {
            console::wait_until_stdout_is_read();
        }
    }
}
