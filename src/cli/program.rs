//! Handing the process over to another program, and passing on what a child of it says.

use std::os::unix::process::CommandExt;

use super::Context;
use crate::container::Listener;
use crate::diagnostic::{Diagnostic, Result};
use crate::process::CommandLine;

impl Context<'_> {
    pub fn print_command(&self, line: &CommandLine) -> Result<()> {
        self.console.code(&line.code(self.catalog.env()))
    }

    /// Signals and the exit status are then the program's own. Returns only from a dry run or a failure.
    pub fn become_program(&self, line: &CommandLine) -> Result<()> {
        if self.options.dry_run {
            return self.print_command(line);
        }
        self.catalog
            .take_warnings()
            .iter()
            .for_each(|warning| self.console.warning(warning));
        self.catalog.languages().stop();
        let error = line.command(self.catalog.env()).exec();
        // As a shell's.
        let status = if error.kind() == std::io::ErrorKind::NotFound {
            127
        } else {
            126
        };
        let mut failure = Diagnostic::io("run", line.words[0].as_ref(), error);
        failure.status = status;
        Err(failure)
    }
}

impl Listener for Context<'_> {
    fn note(&self, text: &str) {
        Context::note(self, text);
    }

    fn relay(&self, output: &[u8]) {
        self.console.relay(output);
    }

    fn terminal(&self) -> Option<rustix::termios::Winsize> {
        self.console.stderr_size()
    }
}
