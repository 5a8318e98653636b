//! The questions about MODULEPATH: `avail`, `overview` and `is-avail`.

use clap::Args;

use crate::cli::app::App;
use crate::cli::command::{Command, Status};
use crate::cli::options::{FilterOptions, Format, QuietOption, TableOptions};
use crate::compat::lmod::listing::{Query, people, terse};
use crate::config::Manners;
use crate::diagnostic::Result;
use crate::ops::avail::{self, Company, Labels, Versions};
use crate::ops::overview::overview;
use crate::ops::script::ScriptCommand;

/// What the words and the options of a listing ask for.
pub fn query(words: Vec<String>, filter: &FilterOptions) -> Query {
    Query {
        words,
        syntax: filter.regexp.syntax(),
        hidden: filter.hidden(),
        company: Company::Any,
    }
}

/// `avail`.
#[derive(Args)]
pub struct Avail {
    /// List only the modules whose names hold one of these
    #[arg(value_name = "PATTERN")]
    patterns: Vec<String>,
    /// List only the default version of each name
    #[arg(short, long)]
    default: bool,
    /// List only what can be loaded beside the loaded modules, with nothing replaced
    #[arg(long)]
    fits: bool,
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
        let mut query = query(self.patterns, &self.filter);
        if self.fits {
            query.company = Company::Loaded;
        }
        let versions = if self.default {
            Versions::DefaultOnly
        } else {
            Versions::All
        };
        app.run(&[&self.quiet], |cx| match (layout.format, cx.manners()) {
            (Format::Json, _) => {
                let request = query.plain_request(versions)?;
                app.print_json(&avail::avail(cx, &request, Labels::None)?, layout)
            }
            (Format::Text, _) if !terse::shows_extensions(cx) => {
                let listing = people::avail(cx, &query, versions, app.medium(layout))?;
                app.print_listing(cx, "avail", &*listing, layout)
            }
            (Format::Text, _) | (Format::Terse, Manners::Lmod) => {
                app.print_text(&terse::avail(cx, &query, versions)?, layout)
            }
            (Format::Terse, _) => {
                let request = query.plain_request(versions)?;
                app.print_text(&avail::avail_names(cx, &request)?, layout)
            }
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
        let query = query(self.patterns, &self.filter);
        app.run(&[&self.quiet], |cx| match (layout.format, cx.manners()) {
            (Format::Terse, Manners::Lmod) => {
                app.print_listing(cx, "overview", &terse::overview(cx, &query)?, layout)
            }
            (Format::Text, _) => {
                app.print_listing(cx, "overview", &*people::overview(cx, &query)?, layout)
            }
            _ => app.print(&overview(cx, &query.plain_request(Versions::All)?)?, layout),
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
