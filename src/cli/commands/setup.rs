//! `completions`, and `config`, which shows the settings.

use clap::Args;

use crate::cli::app::App;
use crate::cli::command::{Command, Status};
use crate::cli::options::{QuietOption, ReportOptions, SetupOption};
use crate::config::installation::own_path;
use crate::diagnostic::Result;
use crate::ops::config::config;
use crate::ops::context::{BadSettings, Setup};
use crate::ops::init;
use crate::shell::Shell;

/// `completions`.
#[derive(Args)]
pub struct Completions {
    /// bash, zsh or fish. `rmod init` includes this code
    #[arg(value_name = "SHELL", hide_possible_values = true)]
    shell_name: Shell,
}

impl Command for Completions {
    fn run(self, app: &App) -> Result<Status> {
        app.console
            .code(&init::completions(self.shell_name, &own_path()?)?)?;
        Ok(Status::Success)
    }
}

/// `config`.
#[derive(Args)]
pub struct Config {
    #[command(flatten)]
    quiet: QuietOption,
    #[command(flatten)]
    output: ReportOptions,
}

/// `config` is how a wrong setting is looked into, so one does not stop it.
impl SetupOption for Config {
    fn apply(&self, setup: &mut Setup) {
        self.quiet.apply(setup);
        setup.bad_settings = BadSettings::LeaveOut;
    }
}

impl Command for Config {
    fn run(self, app: &App) -> Result<Status> {
        let report = app.run(&[&self], |cx| Ok(config(cx)))?;
        for fault in &report.faults {
            app.console.error(fault);
        }
        app.print(&report, self.output.layout())?;
        Ok(Status::from(report.faults.is_empty()))
    }
}
