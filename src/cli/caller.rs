//! Who is calling rmod, and what that caller expects on stdout.
//!
//! The `module` and `ml` functions call `rmod __module SHELL FLAGS ARGUMENTS…`, and evaluate all
//! that they are given. They therefore need not know the commands. Exported functions travel with
//! queued jobs, so this form is as fixed as the format of the state.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;

use clap::ValueEnum;

use super::console::{self, Console, Stream};
use crate::compat::modules::programs;
use crate::ops::context::CalledAs;
use crate::shell::{Difference, Shell, ShellCode};

/// The variable in which a shell keeps the message for `last-error`. It is not exported, so a
/// command that fails still leaves the environment as it was.
pub const LAST_ERROR: &str = "__rmod_last_error";

/// The kind of caller.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Caller {
    /// A person or a script that runs `rmod`.
    Direct,
    /// A tool that runs `$LMOD_CMD SHELL …`. Whatever the command, stdout is code for that shell.
    Lmod(Option<Shell>),
    /// A tool that runs `modulecmd SHELL …`. Here too, stdout is always code.
    Modulecmd(Shell),
    /// The shell function `module` or `ml`.
    Function(Function),
    /// That function, which now runs a command line that it was handed in Lmod's words.
    LmodListing(Function),
    /// The same, with a command line in Environment Modules' words.
    ModulesListing(Function),
    /// The same, with a command line in rmod's own words.
    HandedBack,
}

/// What the function `module` or `ml` says about its shell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Function {
    pub shell: Shell,
    pub is_interactive: bool,
}

impl Function {
    /// Reads the second and the third word of a function's call.
    pub fn in_words(words: &[OsString]) -> Option<Self> {
        let [marker, shell, flags, ..] = words else {
            return None;
        };
        if !marker.as_bytes().starts_with(b"__") {
            return None;
        }
        let shell = Shell::from_str(shell.to_str()?, false).ok()?;
        // The flags are `$?prompt` in tcsh, and `$-` in the other shells.
        let is_interactive = match shell {
            Shell::Tcsh => flags == "1",
            _ => flags.as_bytes().contains(&b'i'),
        };
        Some(Function {
            shell,
            is_interactive,
        })
    }

    /// The third word of such a call.
    pub fn flags(self) -> &'static str {
        match self.shell {
            _ if !self.is_interactive => "0",
            Shell::Tcsh => "1",
            _ => "i",
        }
    }
}

impl Caller {
    /// The caller's shell, if it has said.
    pub fn shell(self) -> Option<Shell> {
        match self {
            Caller::Direct | Caller::HandedBack => None,
            Caller::Lmod(shell) => shell,
            Caller::Modulecmd(shell) => Some(shell),
            Caller::Function(function)
            | Caller::LmodListing(function)
            | Caller::ModulesListing(function) => Some(function.shell),
        }
    }

    /// The name by which the user has reached rmod.
    pub fn called_as(self) -> CalledAs {
        match self {
            Caller::Direct => CalledAs::Rmod,
            Caller::Lmod(_) => CalledAs::Lmod,
            Caller::Modulecmd(_) => CalledAs::Modulecmd,
            Caller::Function(_)
            | Caller::LmodListing(_)
            | Caller::ModulesListing(_)
            | Caller::HandedBack => CalledAs::Module,
        }
    }

    /// Whether the caller takes rmod for an older tool's program.
    pub fn is_tool(self) -> bool {
        matches!(self, Caller::Lmod(_) | Caller::Modulecmd(_))
    }

    /// Whether the caller is known to expect Lmod's listings before any setting is read.
    pub fn follows_lmod(self) -> bool {
        matches!(self, Caller::Lmod(_) | Caller::LmodListing(_))
    }

    /// Whether the caller is `module` or `ml`.
    pub fn is_function(self) -> bool {
        matches!(self, Caller::Function(_))
    }

    /// The shell that will evaluate stdout, whatever the command is.
    pub fn evaluating_shell(self) -> Option<Shell> {
        self.shell()
            .filter(|_| self.is_function() || self.is_tool())
    }

    /// Code that makes the shell forget its last error, and then goes on as `code` does.
    pub fn forgetting_last_error(self, code: ShellCode) -> ShellCode {
        let Some(shell) = self.evaluating_shell() else {
            return code;
        };
        let mut whole = shell.unset_local(LAST_ERROR);
        whole.append(code.as_bytes());
        whole
    }

    /// Prints code that makes the shell keep a message for `last-error`.
    pub fn keep_last_error(self, message: &str, console: &Console) {
        if let Some(shell) = self.evaluating_shell()
            && !Stream::Stdout.is_terminal()
        {
            // There is nowhere left to report a failure to write.
            let _ = console.code(&shell.set_local(LAST_ERROR, message.as_bytes()));
        }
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
        if self == Caller::Modulecmd(shell) {
            // There is nowhere left to report a failure to write.
            let _ = console.code(&programs::failure(shell));
            return;
        }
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
