//! The commands that make and look after images, and `doctor`.

use std::path::PathBuf;

use clap::Args;

use super::launch::start;
use super::options::{ImageOptions, SiteCodeIfNeeded};
use crate::cli::app::App;
use crate::cli::command::{Command, Status};
use crate::cli::options::{
    DryRunOption, ListingOptions, QuietOption, ReportOptions, StreamOptions,
};
use crate::container::{IfExists, OutputForm, Privilege};
use crate::diagnostic::Result;
use crate::ops::container::build::{BuildRequest, Made, build};
use crate::ops::container::doctor::doctor;
use crate::ops::container::inspect::{Inspection, inspect};
use crate::ops::container::store::{self, PullRequest};
use crate::ops::names::path_text;
use crate::ops::script::ScriptCommand;

/// `container build`.
#[derive(Args)]
pub struct Build {
    /// The image or sandbox to make
    output: PathBuf,
    /// A URI, a sandbox, an image, a definition file or a container module
    source: PathBuf,
    /// Make a directory that can be changed, and not a file
    #[arg(short, long)]
    sandbox: bool,
    /// Build as if you were root, as a definition file needs
    #[arg(long)]
    fakeroot: bool,
    /// Replace the output if it exists
    #[arg(short, long)]
    force: bool,
    #[command(flatten)]
    options: ImageOptions,
}

impl Command for Build {
    const NAME_FOR_MODULEFILES: &'static str = "load";

    fn run(self, app: &App) -> Result<Status> {
        let request = BuildRequest {
            output: self.output,
            source: self.source,
            form: if self.sandbox {
                OutputForm::Sandbox
            } else {
                OutputForm::File
            },
            privilege: if self.fakeroot {
                Privilege::Fakeroot
            } else {
                Privilege::User
            },
            if_exists: if self.force {
                IfExists::Replace
            } else {
                IfExists::Keep
            },
            runtime_options: self.options.for_runtime(),
        };
        app.run(&[&SiteCodeIfNeeded, &self.options], |cx| {
            match build(cx, &request)? {
                Made::At(path) => cx.note(&format!("{} is ready", path.display())),
                Made::WouldRun(line) => app.print_command(&line)?,
            }
            Ok(Status::Success)
        })
    }

    fn in_script(self) -> ScriptCommand {
        ScriptCommand::MakeImage
    }
}

/// `container pull`.
#[derive(Args)]
pub struct Pull {
    /// A URI or a container module
    #[arg(value_name = "TARGET", required = true)]
    targets: Vec<PathBuf>,
    /// Fetch the images again, even if the store has them
    #[arg(short, long)]
    force: bool,
    #[command(flatten)]
    options: ImageOptions,
    #[command(flatten)]
    output: StreamOptions,
}

impl Command for Pull {
    const NAME_FOR_MODULEFILES: &'static str = "load";

    fn run(self, app: &App) -> Result<Status> {
        let request = PullRequest {
            targets: self.targets,
            if_exists: if self.force {
                IfExists::Replace
            } else {
                IfExists::Keep
            },
            runtime_options: self.options.for_runtime(),
        };
        let print = |made| match made {
            Made::At(path) => app.print_text(&vec![path_text(&path)], self.output.layout()),
            Made::WouldRun(line) => app.print_command(&line),
        };
        app.run(&[&SiteCodeIfNeeded, &self.options], |cx| {
            store::pull(cx, &request, &print)
        })?;
        Ok(Status::Success)
    }

    fn in_script(self) -> ScriptCommand {
        ScriptCommand::MakeImage
    }
}

/// `container inspect`.
#[derive(Args)]
pub struct Inspect {
    /// An image, a sandbox, a URI or a container module
    target: PathBuf,
    #[command(flatten)]
    options: ImageOptions,
    #[command(flatten)]
    output: ReportOptions,
}

impl Command for Inspect {
    const NAME_FOR_MODULEFILES: &'static str = "load";

    fn run(self, app: &App) -> Result<Status> {
        app.run(&[&SiteCodeIfNeeded, &self.options], |cx| {
            match inspect(cx, &self.target, &self.options.for_runtime())? {
                Inspection::Described(report) => app.print(&*report, self.output.layout()),
                Inspection::ByRuntime(prepared) => start(app, cx, &prepared),
                Inspection::Absent(pulls) => {
                    pulls.iter().try_for_each(|pull| app.print_command(pull))
                }
            }
        })?;
        Ok(Status::Success)
    }

    fn in_script(self) -> ScriptCommand {
        ScriptCommand::MakeImage
    }
}

/// `container list`.
#[derive(Args)]
pub struct List {
    #[command(flatten)]
    output: ListingOptions,
}

impl Command for List {
    fn run(self, app: &App) -> Result<Status> {
        let report = app.run(&[&SiteCodeIfNeeded], store::list)?;
        app.print(&report, self.output.layout())?;
        Ok(Status::Success)
    }
}

/// `container prune`.
#[derive(Args)]
pub struct Prune {
    /// A URI or a container module [default: all images that no loaded module uses]
    #[arg(value_name = "TARGET")]
    targets: Vec<PathBuf>,
    /// Remove them without asking
    #[arg(short, long)]
    yes: bool,
    /// The same as --yes
    #[arg(short, long)]
    force: bool,
    #[command(flatten)]
    dry_run: DryRunOption,
    #[command(flatten)]
    quiet: QuietOption,
    #[command(flatten)]
    output: StreamOptions,
}

impl Command for Prune {
    const NAME_FOR_MODULEFILES: &'static str = "load";

    fn run(self, app: &App) -> Result<Status> {
        app.run(&[&SiteCodeIfNeeded, &self.dry_run, &self.quiet], |cx| {
            let pruning = store::plan_pruning(cx, &self.targets)?;
            app.print_text(&pruning, self.output.layout())?;
            if pruning.is_empty() {
                return Ok(Status::Success);
            }
            if cx.is_dry_run() {
                cx.note("nothing was removed, since this is a dry run");
            } else if self.yes || self.force || app.console.confirm("Remove them?") {
                pruning.perform()?;
                cx.note("they are removed");
            } else {
                cx.note("nothing was removed; --yes removes them without asking");
            }
            Ok(Status::Success)
        })
    }
}

/// `container doctor`.
#[derive(Args)]
pub struct Doctor {
    #[command(flatten)]
    quiet: QuietOption,
    #[command(flatten)]
    output: ReportOptions,
}

impl Command for Doctor {
    const NAME_FOR_MODULEFILES: &'static str = "load";

    fn run(self, app: &App) -> Result<Status> {
        let report = app.run(&[&SiteCodeIfNeeded, &self.quiet], |cx| Ok(doctor(cx)))?;
        app.print(&report, self.output.layout())?;
        Ok(Status::from(report.ok))
    }
}
