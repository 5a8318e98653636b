//! `site catalogue`.

use std::path::PathBuf;

use clap::Args;

use crate::cli::app::App;
use crate::cli::command::{Command, Status};
use crate::cli::options::ReportOptions;
use crate::diagnostic::Result;
use crate::ops::catalogue::{CatalogueRequest, catalogue};

/// `site catalogue`.
#[derive(Args)]
pub struct Catalogue {
    /// The directory to write index.html and catalogue/ into
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// The page's heading
    #[arg(long, value_name = "TEXT", default_value = "Software")]
    title: String,
    #[command(flatten)]
    report: ReportOptions,
}

impl Command for Catalogue {
    fn run(self, app: &App) -> Result<Status> {
        let request = CatalogueRequest {
            output: self.output,
            title: self.title,
        };
        let report = app.run(&[], |cx| catalogue(cx, &request))?;
        app.print(&report, self.report.layout())?;
        Ok(Status::Success)
    }
}
