//! `save`, `savelist`, `describe` and `disable`. `restore` is among the changes to the shell.

use clap::Args;

use crate::cli::app::App;
use crate::cli::command::{Command, Status};
use crate::cli::options::{DryRunOption, QuietOption, TableOptions};
use crate::diagnostic::Result;
use crate::engine::Force;
use crate::ops::collections::{self, DEFAULT_NAME};
use crate::ops::script::ScriptCommand;

/// `save`.
#[derive(Args)]
pub struct Save {
    /// The name of the collection
    #[arg(default_value = DEFAULT_NAME)]
    name: String,
    /// Save even if that empties the collection
    #[arg(short, long)]
    force: bool,
    #[command(flatten)]
    dry_run: DryRunOption,
    #[command(flatten)]
    quiet: QuietOption,
}

impl Command for Save {
    fn run(self, app: &App) -> Result<Status> {
        app.run(&[&self.dry_run, &self.quiet], |cx| {
            let report = collections::save(cx, &self.name, Force::from(self.force))?;
            app.announce(cx, &report);
            Ok(Status::Success)
        })
    }

    fn in_script(self) -> ScriptCommand {
        if self.dry_run.is_set() {
            return ScriptCommand::Other;
        }
        ScriptCommand::Save { name: self.name }
    }
}

/// `savelist`.
#[derive(Args)]
pub struct Savelist {
    #[command(flatten)]
    output: TableOptions,
}

impl Command for Savelist {
    fn run(self, app: &App) -> Result<Status> {
        let report = app.run(&[], |cx| Ok(collections::savelist(cx)))?;
        app.print(&report, self.output.layout())?;
        Ok(Status::Success)
    }
}

/// `describe`.
#[derive(Args)]
pub struct Describe {
    /// The name of the collection
    #[arg(default_value = DEFAULT_NAME)]
    name: String,
    #[command(flatten)]
    output: TableOptions,
}

impl Command for Describe {
    fn run(self, app: &App) -> Result<Status> {
        let report = app.run(&[], |cx| collections::describe(cx, &self.name))?;
        app.print(&report, self.output.layout())?;
        Ok(Status::Success)
    }
}

/// `disable`.
#[derive(Args)]
pub struct Disable {
    /// The name of the collection
    name: String,
    #[command(flatten)]
    dry_run: DryRunOption,
    #[command(flatten)]
    quiet: QuietOption,
}

impl Command for Disable {
    fn run(self, app: &App) -> Result<Status> {
        app.run(&[&self.dry_run, &self.quiet], |cx| {
            app.announce(cx, &collections::disable(cx, &self.name)?);
            Ok(Status::Success)
        })
    }
}
