//! The questions about MODULEPATH: `avail`, `overview` and `is-avail`.

use clap::Args;

use crate::cli::app::App;
use crate::cli::command::{Command, Status};
use crate::cli::options::{FilterOptions, Format, QuietOption, TableOptions};
use crate::diagnostic::Result;
use crate::ops::avail::{self, AvailRequest, Versions};
use crate::ops::overview::overview;
use crate::ops::script::ScriptCommand;
use crate::render::avail::nothing_available;

/// `avail`.
#[derive(Args)]
pub struct Avail {
    /// List only the modules whose names hold one of these
    #[arg(value_name = "PATTERN")]
    patterns: Vec<String>,
    /// List only the default version of each name
    #[arg(short, long)]
    default: bool,
    #[command(flatten)]
    filter: FilterOptions,
    #[command(flatten)]
    quiet: QuietOption,
    #[command(flatten)]
    output: TableOptions,
}

impl Command for Avail {
    fn run(self, app: &App) -> Result<Status> {
        let layout = self.output.layout();
        let request = AvailRequest {
            patterns: self.filter.regexp.patterns(&self.patterns)?,
            hidden: self.filter.hidden(),
            versions: if self.default {
                Versions::DefaultOnly
            } else {
                Versions::All
            },
        };
        app.run(&[&self.quiet], |cx| {
            if layout.format == Format::Terse {
                return app.print_text(&avail::avail_names(cx, &request)?, layout);
            }
            let report = avail::avail(cx, &request)?;
            if layout.format == Format::Text
                && report.modules.is_empty()
                && report.aliases.is_empty()
            {
                cx.note(&nothing_available(&request.patterns));
            }
            app.print_listing(cx, "avail", &report, layout)
        })?;
        Ok(Status::Success)
    }
}

/// `overview`.
#[derive(Args)]
pub struct Overview {
    /// List only the names that hold one of these
    #[arg(value_name = "PATTERN")]
    patterns: Vec<String>,
    #[command(flatten)]
    filter: FilterOptions,
    #[command(flatten)]
    quiet: QuietOption,
    #[command(flatten)]
    output: TableOptions,
}

impl Command for Overview {
    fn run(self, app: &App) -> Result<Status> {
        let layout = self.output.layout();
        let patterns = self.filter.regexp.patterns(&self.patterns)?;
        app.run(&[&self.quiet], |cx| {
            let report = overview(cx, &patterns, self.filter.hidden());
            if layout.format == Format::Text && report.names.is_empty() {
                cx.note(&nothing_available(&patterns));
            }
            app.print_listing(cx, "overview", &report, layout)
        })?;
        Ok(Status::Success)
    }
}

/// `is-avail`.
#[derive(Args)]
pub struct IsAvail {
    /// NAME or NAME/VERSION
    #[arg(value_name = "MODULE", required = true)]
    modules: Vec<String>,
}

impl Command for IsAvail {
    fn run(self, app: &App) -> Result<Status> {
        let answer = app.run(&[], |cx| avail::is_avail(cx, &self.modules))?;
        Ok(Status::from(answer))
    }

    fn in_script(self) -> ScriptCommand {
        ScriptCommand::IsAvail {
            modules: self.modules,
        }
    }
}
