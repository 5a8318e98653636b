//! The searches through all modules: `spider`, `keyword`, `category` and `provides`.

use clap::Args;

use super::avail::query;
use crate::cli::app::App;
use crate::cli::command::{Command, Status};
use crate::cli::options::{FilterOptions, Format, ListingOptions, QuietOption, TableOptions};
use crate::compat::lmod::listing::{category, search, terse};
use crate::config::Manners;
use crate::diagnostic::Result;
use crate::ops::search::found::{Detail, SearchRequest};
use crate::ops::search::keyword::keyword;
use crate::ops::search::provides::{ProvidesRequest, provides, ways_to_command};
use crate::ops::search::spider::spider;
use crate::render::search::provides::missing_command;

/// The options of `spider`, `keyword` and `category`.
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
    /// The request for rmod's own terse and JSON forms.
    fn request(&self, patterns: &[String]) -> Result<SearchRequest> {
        Ok(SearchRequest {
            patterns: self.filter.regexp.patterns(patterns)?,
            hidden: self.filter.hidden(),
            detail: match self.output.layout().format {
                Format::Terse | Format::Text => Detail::Names,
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
        let layout = self.options.output.layout();
        let query = query(self.patterns, &self.options.filter);
        app.run(&[&self.options.quiet], |cx| {
            match (layout.format, cx.manners()) {
                (Format::Text, _) => {
                    app.print_listing(cx, "spider", &*search::spider(cx, &query)?, layout)
                }
                (Format::Terse, Manners::Lmod) => {
                    app.print_text(&terse::spider(cx, &query)?, layout)
                }
                _ => app.print(&spider(cx, self.options.request(&query.words)?)?, layout),
            }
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
        let layout = self.options.output.layout();
        let query = query(self.patterns, &self.options.filter);
        app.run(&[&self.options.quiet], |cx| {
            match (layout.format, cx.manners()) {
                (Format::Terse, Manners::Lmod) => {
                    app.print_text(&terse::keyword(cx, &query)?, layout)
                }
                (Format::Text, _) => app.print_text(&*search::keyword(cx, &query)?, layout),
                _ => app.print(&keyword(cx, &self.options.request(&query.words)?)?, layout),
            }
        })?;
        Ok(Status::Success)
    }
}

/// `category`.
#[derive(Args)]
pub struct Category {
    /// List the modules of the categories whose names hold one of these
    #[arg(value_name = "PATTERN")]
    patterns: Vec<String>,
    #[command(flatten)]
    options: SearchOptions,
}

impl Command for Category {
    fn run(self, app: &App) -> Result<Status> {
        let layout = self.options.output.layout();
        let query = query(self.patterns, &self.options.filter);
        app.run(&[&self.options.quiet], |cx| {
            if query.words.is_empty() && layout.format != Format::Json {
                return app.print_text(&category::names(cx, &query), layout);
            }
            app.print(&category::matching(cx, &query)?, layout)
        })?;
        Ok(Status::Success)
    }
}

/// `provides`.
#[derive(Args)]
pub struct Provides {
    /// A package, a command, a library or a header, such as numpy/1.17, mpicc, libmpi.so or mpi.h
    name: String,
    /// The shell has not found this command. Only the scripts in `shells/` give the option.
    #[arg(long, hide = true)]
    not_found: bool,
    #[command(flatten)]
    filter: FilterOptions,
    #[command(flatten)]
    quiet: QuietOption,
    #[command(flatten)]
    output: ListingOptions,
}

impl Command for Provides {
    fn run(self, app: &App) -> Result<Status> {
        if self.not_found {
            let lines = app.run(&[&self.quiet], |cx| Ok(ways_to_command(cx, &self.name)))?;
            if !lines.is_empty() {
                app.console.say(&missing_command(&self.name, &lines));
            }
            return Ok(Status::from(!lines.is_empty()));
        }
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
