//! `site diff` and `site usage`.

use std::path::PathBuf;

use clap::Args;

use crate::cli::app::App;
use crate::cli::command::{Command, Status};
use crate::cli::options::ListingOptions;
use crate::diagnostic::Result;
use crate::ops::upkeep::diff::diff;
use crate::ops::upkeep::usage::{UsageRequest, unused, usage};

/// `site diff`.
#[derive(Args)]
pub struct Diff {
    /// The tree that users have now, or several with colons between them
    old: PathBuf,
    /// The tree or trees that they will get
    new: PathBuf,
    #[command(flatten)]
    output: ListingOptions,
}

impl Command for Diff {
    fn run(self, app: &App) -> Result<Status> {
        let (old, new) = (self.old.as_os_str(), self.new.as_os_str());
        let report = app.run(&[], |cx| diff(cx, old, new))?;
        app.print(&report, self.output.layout())?;
        Ok(Status::from(report.ok))
    }
}

/// `site usage`.
#[derive(Args)]
pub struct Usage {
    /// A log of usage records, or - for standard input [default: the `usage_log` setting]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Leave out the records before a date, such as 2030-01-31, or older than a time, such as 90d
    #[arg(long, value_name = "WHEN")]
    since: Option<String>,
    /// List the modules that nobody has loaded, and that nothing in use needs
    #[arg(long)]
    unused: bool,
    #[command(flatten)]
    output: ListingOptions,
}

impl Command for Usage {
    fn run(self, app: &App) -> Result<Status> {
        let layout = self.output.layout();
        let request = UsageRequest {
            files: self.files,
            since: self.since,
        };
        if self.unused {
            app.print(&app.run(&[], |cx| unused(cx, &request))?, layout)?;
        } else {
            app.print(&app.run(&[], |cx| usage(cx, &request))?, layout)?;
        }
        Ok(Status::Success)
    }
}
