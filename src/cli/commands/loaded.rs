//! The questions about the loaded modules: `list`, `is-loaded`, `tree` and `why`.

use clap::Args;

use super::avail::query;
use crate::cli::app::App;
use crate::cli::command::{Command, Status};
use crate::cli::options::{
    AutoOption, FilterOptions, FitOption, Format, ListingOptions, TableOptions,
};
use crate::compat::lmod::listing::{people, terse};
use crate::config::Manners;
use crate::diagnostic::Result;
use crate::ops::script::ScriptCommand;
use crate::ops::upkeep::dependents::dependents;
use crate::ops::{list, tree, why};
use crate::render::list::remark_if_empty;
use crate::render::tree::Dot;

/// `list`.
#[derive(Args)]
pub struct List {
    /// List only the modules whose names hold one of these
    #[arg(value_name = "PATTERN")]
    patterns: Vec<String>,
    #[command(flatten)]
    filter: FilterOptions,
    #[command(flatten)]
    output: TableOptions,
}

impl Command for List {
    fn run(self, app: &App) -> Result<Status> {
        let layout = self.output.layout();
        let query = query(self.patterns, &self.filter);
        app.run(&[], |cx| match (layout.format, cx.manners()) {
            (Format::Text, _) => {
                app.print_listing(cx, "list", &*people::list(cx, &query)?, layout)?;
                list::warn_of_lost_paths(cx);
                Ok(())
            }
            (Format::Terse, Manners::Lmod) => app.print_text(&terse::list(cx, &query)?, layout),
            (format, _) => {
                let report = list::list(cx, &self.filter.regexp.patterns(&query.words)?)?;
                // Tools look for this remark, but a script must not take it for a module's name.
                if let (Format::Terse, Some(remark)) = (format, remark_if_empty(&report)) {
                    app.console.say(&format!("{remark}\n"));
                }
                app.print(&report, layout)
            }
        })?;
        Ok(Status::Success)
    }
}

/// `is-loaded`.
#[derive(Args)]
pub struct IsLoaded {
    /// NAME or NAME/VERSION [default: any module]
    #[arg(value_name = "MODULE")]
    modules: Vec<String>,
}

impl Command for IsLoaded {
    fn run(self, app: &App) -> Result<Status> {
        let answer = app.run(&[], |cx| list::is_loaded(cx, &self.modules))?;
        Ok(Status::from(answer))
    }

    fn in_script(self) -> ScriptCommand {
        ScriptCommand::IsLoaded {
            modules: self.modules,
        }
    }
}

/// `tree`.
#[derive(Args)]
pub struct Tree {
    /// Draw what loading these would bring [default: the loaded modules]
    #[arg(value_name = "MODULE")]
    modules: Vec<String>,
    /// Print a graph for Graphviz
    #[arg(long)]
    dot: bool,
    /// List everything on the site that needs these modules, directly or not
    #[arg(long, requires = "modules")]
    #[arg(conflicts_with_all = ["dot", "auto", "no_auto", "fit", "no_fit"])]
    reverse: bool,
    #[command(flatten)]
    auto: AutoOption,
    #[command(flatten)]
    fit: FitOption,
    #[command(flatten)]
    output: ListingOptions,
}

impl Command for Tree {
    fn run(self, app: &App) -> Result<Status> {
        let layout = self.output.layout();
        if self.reverse {
            app.print(&app.run(&[], |cx| dependents(cx, &self.modules))?, layout)?;
            return Ok(Status::Success);
        }
        let report = app.run(&[&self.auto], |cx| {
            tree::tree(cx, &self.modules, self.fit.choice())
        })?;
        if self.dot && layout.format != Format::Json {
            app.print_text(&Dot(&report), layout)?;
        } else {
            app.print(&report, layout)?;
        }
        Ok(Status::Success)
    }
}

/// `why`.
#[derive(Args)]
pub struct Why {
    /// A variable, an alias, a command, a path or a loaded module
    name: String,
    #[command(flatten)]
    output: ListingOptions,
}

impl Command for Why {
    const NAME_FOR_MODULEFILES: &'static str = "load";

    fn run(self, app: &App) -> Result<Status> {
        let report = app.run(&[], |cx| why::why(cx, &self.name))?;
        app.print(&report, self.output.layout())?;
        Ok(Status::Success)
    }
}
