//! `clear`, which makes the shell forget that it has modules loaded.

use clap::Args;

use crate::cli::app::App;
use crate::cli::command::{Command, Output, Status};
use crate::cli::options::{DryRunOption, QuietOption};
use crate::diagnostic::Result;
use crate::ops::record;
use crate::shell::{Difference, Shell};

const QUESTION: &str = "Forget all the loaded modules, and keep what they have set?";

/// `clear`.
#[derive(Args)]
pub struct Clear {
    /// `yes` to go on without being asked
    answer: Option<String>,
    /// Go on without being asked
    #[arg(short, long)]
    force: bool,
    #[command(flatten)]
    dry_run: DryRunOption,
    #[command(flatten)]
    quiet: QuietOption,
    /// Print code for this shell or language [default: sh, bash, zsh and ksh alike]
    #[arg(long, hide_possible_values = true)]
    shell: Option<Shell>,
}

impl Command for Clear {
    const OUTPUT: Output = Output::ShellChange;

    fn run(self, app: &App) -> Result<Status> {
        app.run(&[&self.dry_run, &self.quiet], |cx| {
            let mut difference = Difference::default();
            if cx.is_dry_run() {
                cx.note("the record of the loaded modules would be cleared");
            } else if self.is_agreed(app) {
                difference = record::removal(cx);
            } else {
                cx.note("the record of the loaded modules is not cleared");
            }
            app.print_change(app.invocation.shell.render(&difference)?)
        })?;
        Ok(Status::Success)
    }
}

impl Clear {
    fn is_agreed(&self, app: &App) -> bool {
        if self.force {
            return true;
        }
        let answer = self.answer.clone();
        let answer = answer.unwrap_or_else(|| app.console.ask(QUESTION));
        answer.starts_with(['y', 'Y'])
    }
}
