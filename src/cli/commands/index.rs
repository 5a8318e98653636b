//! `index build`, `index status` and `index clear`.

use clap::Args;

use crate::cli::app::App;
use crate::cli::command::{Command, Entry, Status};
use crate::cli::options::{DryRunOption, QuietOption, ReportOptions};
use crate::diagnostic::Result;
use crate::ops::index::{self, Scope};

/// The subcommands of `index`.
pub const COMMANDS: &[Entry] = &[
    Entry::new::<Build>("build", "Read every modulefile again")
        .example("rmod index build --shared"),
    Entry::new::<ShowStatus>("status", "Say what is indexed, and where")
        .example("rmod index status"),
    Entry::new::<Clear>("clear", "Remove the indexes").example("rmod index clear"),
];

/// The options of the subcommands that write.
#[derive(Args)]
struct WriteOptions {
    /// Work on the index for all users, in the `shared_index` directory
    #[arg(long)]
    shared: bool,
    #[command(flatten)]
    dry_run: DryRunOption,
    #[command(flatten)]
    quiet: QuietOption,
}

impl WriteOptions {
    fn scope(&self) -> Scope {
        if self.shared {
            Scope::Shared
        } else {
            Scope::Own
        }
    }
}

#[derive(Args)]
struct Build {
    #[command(flatten)]
    options: WriteOptions,
}

impl Command for Build {
    fn run(self, app: &App) -> Result<Status> {
        app.run(&[&self.options.dry_run, &self.options.quiet], |cx| {
            app.announce(cx, &index::build(cx, self.options.scope())?);
            Ok(Status::Success)
        })
    }
}

#[derive(Args)]
struct Clear {
    #[command(flatten)]
    options: WriteOptions,
}

impl Command for Clear {
    fn run(self, app: &App) -> Result<Status> {
        app.run(&[&self.options.dry_run, &self.options.quiet], |cx| {
            app.announce(cx, &index::clear(cx, self.options.scope())?);
            Ok(Status::Success)
        })
    }
}

#[derive(Args)]
struct ShowStatus {
    #[command(flatten)]
    output: ReportOptions,
}

impl Command for ShowStatus {
    fn run(self, app: &App) -> Result<Status> {
        let report = app.run(&[], |cx| Ok(index::status(cx)))?;
        app.print(&report, self.output.layout())?;
        Ok(Status::Success)
    }
}
