//! The searches through all modules: `spider`, `keyword` and `provides`.

use clap::Args;

use crate::cli::app::App;
use crate::cli::command::{Command, Status};
use crate::cli::options::{FilterOptions, Format, ListingOptions, QuietOption, TableOptions};
use crate::diagnostic::Result;
use crate::ops::search::found::{Detail, SearchRequest};
use crate::ops::search::keyword::keyword;
use crate::ops::search::provides::{ProvidesRequest, provides};
use crate::ops::search::spider::spider;

/// The options of `spider` and `keyword`.
#[derive(Args)]
struct SearchOptions {
    #[command(flatten)]
    filter: FilterOptions,
    #[command(flatten)]
    quiet: QuietOption,
    #[command(flatten)]
    output: TableOptions,
}

impl SearchOptions {
    fn request(&self, patterns: &[String]) -> Result<SearchRequest> {
        Ok(SearchRequest {
            patterns: self.filter.regexp.patterns(patterns)?,
            hidden: self.filter.hidden(),
            detail: match self.output.layout().format {
                Format::Terse => Detail::Names,
                Format::Text => Detail::Summary,
                Format::Json => Detail::Full,
            },
        })
    }
}

/// `spider`.
#[derive(Args)]
pub struct Spider {
    /// A name, NAME/VERSION, or a part of either
    #[arg(value_name = "PATTERN")]
    patterns: Vec<String>,
    #[command(flatten)]
    options: SearchOptions,
}

impl Command for Spider {
    fn run(self, app: &App) -> Result<Status> {
        let request = self.options.request(&self.patterns)?;
        app.run(&[&self.options.quiet], |cx| {
            let report = spider(cx, request)?;
            app.print_listing(cx, "spider", &report, self.options.output.layout())
        })?;
        Ok(Status::Success)
    }
}

/// `keyword`.
#[derive(Args)]
pub struct Keyword {
    /// A word, or a part of one
    #[arg(value_name = "PATTERN", required = true)]
    patterns: Vec<String>,
    #[command(flatten)]
    options: SearchOptions,
}

impl Command for Keyword {
    fn run(self, app: &App) -> Result<Status> {
        let request = self.options.request(&self.patterns)?;
        let report = app.run(&[&self.options.quiet], |cx| keyword(cx, &request))?;
        app.print(&report, self.options.output.layout())?;
        Ok(Status::Success)
    }
}

/// `provides`.
#[derive(Args)]
pub struct Provides {
    /// A package or a command, such as numpy, numpy/1.17 or mpicc
    name: String,
    #[command(flatten)]
    filter: FilterOptions,
    #[command(flatten)]
    quiet: QuietOption,
    #[command(flatten)]
    output: ListingOptions,
}

impl Command for Provides {
    fn run(self, app: &App) -> Result<Status> {
        let request = ProvidesRequest {
            name: self.name,
            syntax: self.filter.regexp.syntax(),
            hidden: self.filter.hidden(),
        };
        let report = app.run(&[&self.quiet], |cx| provides(cx, &request))?;
        app.print(&report, self.output.layout())?;
        Ok(Status::Success)
    }
}
