//! The commands that put the loaded modules aside for a while, and bring them back.

use clap::Args;

use super::change::shared::{ShellChange, ShellOptions};
use super::collections::{ListOptions, announce, describe};
use crate::cli::app::App;
use crate::cli::command::{Command, Status};
use crate::cli::options::{DryRunOption, QuietOption, TableOptions};
use crate::compat::modules::saved;
use crate::config::Manners;
use crate::diagnostic::Result;
use crate::ops::change::request::Change;
use crate::ops::{collections, stash};

/// For a command that takes one stash.
#[derive(Args)]
struct Choice {
    /// A stash's name, or its number in `stashlist`
    #[arg(default_value = "0")]
    stash: String,
}

/// `stash`.
#[derive(Args)]
pub struct Stash {
    #[command(flatten)]
    options: ShellOptions,
}

impl ShellChange for Stash {
    const NAME_FOR_MODULEFILES: &'static str = "stash";

    fn into_parts(self) -> (Change, ShellOptions) {
        (Change::Stash, self.options)
    }
}

/// `stashpop`.
#[derive(Args)]
pub struct Stashpop {
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    options: ShellOptions,
}

impl ShellChange for Stashpop {
    const NAME_FOR_MODULEFILES: &'static str = "stashpop";

    fn into_parts(self) -> (Change, ShellOptions) {
        let stash = self.choice.stash;
        (Change::PopStash { stash }, self.options)
    }
}

/// `stashlist`.
#[derive(Args)]
pub struct Stashlist {
    #[command(flatten)]
    output: ListOptions,
}

impl Command for Stashlist {
    fn run(self, app: &App) -> Result<Status> {
        let layout = self.output.layout();
        app.run(&[], |cx| {
            if cx.manners() == Manners::Modules {
                return app.deliver(&saved::stashlist(cx, self.output.form()), layout);
            }
            app.print(&stash::list(cx), layout)
        })?;
        Ok(Status::Success)
    }
}

/// `stashshow`.
#[derive(Args)]
pub struct Stashshow {
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    output: TableOptions,
}

impl Command for Stashshow {
    fn run(self, app: &App) -> Result<Status> {
        app.run(&[], |cx| {
            let name = stash::find(cx, &self.choice.stash)?;
            describe(app, cx, Some(&name), self.output.layout())
        })?;
        Ok(Status::Success)
    }
}

/// `stashrm`.
#[derive(Args)]
pub struct Stashrm {
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    dry_run: DryRunOption,
    #[command(flatten)]
    quiet: QuietOption,
}

impl Command for Stashrm {
    fn run(self, app: &App) -> Result<Status> {
        app.run(&[&self.dry_run, &self.quiet], |cx| {
            let name = stash::find(cx, &self.choice.stash)?;
            announce(app, cx, &collections::remove(cx, &name)?);
            Ok(Status::Success)
        })
    }
}

/// `stashclear`.
#[derive(Args)]
pub struct Stashclear {
    #[command(flatten)]
    dry_run: DryRunOption,
    #[command(flatten)]
    quiet: QuietOption,
}

impl Command for Stashclear {
    fn run(self, app: &App) -> Result<Status> {
        app.run(&[&self.dry_run, &self.quiet], |cx| {
            for name in stash::names(cx) {
                announce(app, cx, &collections::remove(cx, &name)?);
            }
            Ok(Status::Success)
        })
    }
}
