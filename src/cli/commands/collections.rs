//! `save`, `savelist`, `describe` and `disable`. `restore` is among the changes to the shell.

use clap::Args;

use crate::cli::app::App;
use crate::cli::command::{Command, Status};
use crate::cli::options::{DryRunOption, Format, QuietOption, TableOptions};
use crate::compat::lmod::collections::commands as lmod;
use crate::config::Manners;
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
            let force = Force::from(self.force);
            let report = match cx.manners() {
                Manners::Lmod => lmod::save(cx, &self.name, force)?,
                _ => Some(collections::save(cx, &self.name, force)?),
            };
            if let Some(report) = report {
                app.announce(cx, &report);
            }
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
        let layout = self.output.layout();
        app.run(&[], |cx| {
            if cx.manners() == Manners::Lmod && layout.format != Format::Json {
                return app.print_text(&lmod::savelist(cx), layout);
            }
            app.print(&collections::savelist(cx), layout)
        })?;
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
        let layout = self.output.layout();
        app.run(&[], |cx| {
            if cx.manners() != Manners::Lmod || layout.format == Format::Json {
                return app.print(&collections::describe(cx, &self.name)?, layout);
            }
            match lmod::describe(cx, &self.name) {
                Ok(contents) => app.print_text(&contents, layout),
                Err(error) if lmod::is_absence(&error) => {
                    if layout.format == Format::Text {
                        cx.warn(error);
                    }
                    Ok(())
                }
                Err(error) => Err(error),
            }
        })?;
        Ok(Status::Success)
    }
}

/// `disable`.
#[derive(Args)]
pub struct Disable {
    /// The names of the collections
    #[arg(value_name = "NAME", default_value = DEFAULT_NAME)]
    names: Vec<String>,
    #[command(flatten)]
    dry_run: DryRunOption,
    #[command(flatten)]
    quiet: QuietOption,
}

impl Command for Disable {
    fn run(self, app: &App) -> Result<Status> {
        app.run(&[&self.dry_run, &self.quiet], |cx| {
            for name in &self.names {
                let report = match cx.manners() {
                    Manners::Lmod => lmod::disable(cx, name)?,
                    _ => Some(collections::disable(cx, name)?),
                };
                if let Some(report) = report {
                    app.announce(cx, &report);
                }
            }
            Ok(Status::Success)
        })
    }
}
