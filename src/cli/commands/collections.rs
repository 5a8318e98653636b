//! `save`, `savelist`, `describe` and `disable`. `restore` is among the changes to the shell.

use clap::Args;

use crate::cli::app::App;
use crate::cli::command::{Command, Status};
use crate::cli::options::{DryRunOption, Format, Layout, QuietOption, TableOptions};
use crate::cli::released::SHOW_HIDDEN_ALIAS;
use crate::compat::lmod::collections::commands as lmod;
use crate::compat::modules::saved::{self, Form, Reach};
use crate::config::Manners;
use crate::diagnostic::Result;
use crate::engine::Force;
use crate::ops::collections::{self, DEFAULT_NAME};
use crate::ops::context::Context;
use crate::ops::project;
use crate::ops::script::ScriptCommand;
use crate::ops::search::patterns::{Patterns, Syntax};
use crate::ops::stash;
use crate::render::notes::Announce;

/// `save`.
#[derive(Args)]
pub struct Save {
    /// The name of the collection, or the path of its file. A path that ends in .yaml is a project file
    #[arg(default_value = DEFAULT_NAME)]
    name: String,
    /// Save even if that empties the collection, or replaces a project file that cannot be updated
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
            if project::file::is_path_among_collections(cx, &self.name) {
                app.announce(cx, &project::save::save(cx, &self.name, force)?);
                return Ok(Status::Success);
            }
            let report = match cx.manners() {
                Manners::Lmod => lmod::save(cx, &self.name, force)?,
                // To Environment Modules, MODULEPATH alone is worth saving.
                Manners::Modules => Some(collections::save(cx, &self.name, Force::On)?),
                Manners::Rmod => Some(collections::save(cx, &self.name, force)?),
            };
            if let Some(report) = report {
                announce(app, cx, &report);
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

/// Says what has been done to a collection. Environment Modules is silent about that.
pub(super) fn announce(app: &App, cx: &Context, report: &dyn Announce) {
    if cx.manners() != Manners::Modules || cx.is_dry_run() {
        app.announce(cx, report);
    }
}

/// For a command that lists collections.
#[derive(Args)]
pub(super) struct ListOptions {
    // Only Environment Modules' command line has it.
    #[arg(long, hide = true)]
    long: bool,
    #[command(flatten)]
    table: TableOptions,
}

impl ListOptions {
    pub(super) fn layout(&self) -> Layout {
        self.table.layout()
    }

    /// The form that Environment Modules would give the list.
    pub(super) fn form(&self) -> Form {
        match self.layout().format {
            Format::Json => Form::Json,
            Format::Terse => Form::Terse,
            Format::Text if self.long => Form::Long,
            Format::Text => Form::Numbered,
        }
    }
}

/// `savelist`.
#[derive(Args)]
pub struct Savelist {
    /// List only the collections whose names hold one of these
    #[arg(value_name = "PATTERN")]
    patterns: Vec<String>,
    /// Include the stashes
    #[arg(short = 'A', long, alias = SHOW_HIDDEN_ALIAS)]
    show_hidden: bool,
    #[command(flatten)]
    output: ListOptions,
}

impl Command for Savelist {
    fn run(self, app: &App) -> Result<Status> {
        let layout = self.output.layout();
        let reach = if self.show_hidden {
            Reach::All
        } else {
            Reach::Named
        };
        app.run(&[], |cx| match cx.manners() {
            Manners::Lmod if layout.format != Format::Json => {
                app.print_text(&lmod::savelist(cx), layout)
            }
            Manners::Modules => {
                let text = saved::savelist(cx, &self.patterns, reach, self.output.form());
                app.deliver(&text, layout)
            }
            _ => {
                let patterns = Patterns::new(&self.patterns, Syntax::Substring)?;
                let mut report = collections::savelist(cx);
                if reach == Reach::All {
                    report.collections.extend(stash::names(cx));
                }
                report.collections.retain(|name| patterns.matches(name));
                app.print(&report, layout)
            }
        })?;
        Ok(Status::Success)
    }
}

/// `describe`.
#[derive(Args)]
pub struct Describe {
    /// The name of the collection, or the path of its file [default: default]
    name: Option<String>,
    #[command(flatten)]
    output: TableOptions,
}

impl Command for Describe {
    fn run(self, app: &App) -> Result<Status> {
        let layout = self.output.layout();
        app.run(&[], |cx| describe(app, cx, self.name.as_deref(), layout))?;
        Ok(Status::Success)
    }
}

/// Prints what a collection holds.
pub(super) fn describe(app: &App, cx: &Context, typed: Option<&str>, layout: Layout) -> Result<()> {
    let name = typed.unwrap_or(DEFAULT_NAME);
    if project::file::is_to_read(cx, name) {
        return app.print(&project::save::describe(name)?, layout);
    }
    match (layout.format, cx.manners()) {
        (Format::Json, _) | (_, Manners::Rmod) => {
            app.print(&collections::describe(cx, name)?, layout)
        }
        (_, Manners::Modules) => app.deliver(&saved::saveshow(cx, typed)?, layout),
        (format, Manners::Lmod) => match lmod::describe(cx, name) {
            Ok(contents) => app.print_text(&contents, layout),
            Err(error) if lmod::is_absence(&error) => {
                if format == Format::Text {
                    cx.warn(error);
                }
                Ok(())
            }
            Err(error) => Err(error),
        },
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
                    announce(app, cx, &report);
                }
            }
            Ok(Status::Success)
        })
    }
}
