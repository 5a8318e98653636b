//! The hidden command behind the reports that Environment Modules' command line asks for.

use clap::Args;

use crate::cli::app::App;
use crate::cli::command::{Command, Status};
use crate::cli::options::{QuietOption, StreamOptions};
use crate::compat::modules::command_line::Report;
use crate::compat::modules::programs::version_text;
use crate::diagnostic::Result;

/// `__modules_report`.
#[derive(Args)]
pub struct ModulesReport {
    report: Report,
    operands: Vec<String>,
    #[command(flatten)]
    quiet: QuietOption,
    #[command(flatten)]
    output: StreamOptions,
}

impl Command for ModulesReport {
    fn run(self, app: &App) -> Result<Status> {
        let layout = self.output.layout();
        match self.report {
            Report::Nothing => {}
            Report::Name => app.deliver("Modules\n", layout)?,
            Report::Version => app.deliver(&version_text(), layout)?,
            Report::ModulePath => app.run(&[&self.quiet], |cx| {
                let mut text = String::from("Search path for module files (in search order):\n");
                let modulepath = cx.env().text("MODULEPATH").unwrap_or_default();
                for directory in modulepath.split(':').filter(|entry| !entry.is_empty()) {
                    text.push_str(&format!("  {directory}\n"));
                }
                app.deliver(&text, layout)
            })?,
        }
        Ok(Status::Success)
    }
}
