//! The commands for job scripts: `run`, `check` and `lock`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::Args;

use super::change::shared::{ChangeOptions, LoadOptions, give_notices};
use super::change::whole_shell::LockOptions;
use crate::cli::app::App;
use crate::cli::command::{Command, Status};
use crate::cli::options::{
    DryRunOption, FitOption, Format, ListingOptions, QuietOption, ReportOptions,
};
use crate::diagnostic::Result;
use crate::engine::Force;
use crate::ops::change::change;
use crate::ops::change::request::{Change, ChangeRequest};
use crate::ops::context::Context;
use crate::ops::lock::{self, CheckReport, Contents};
use crate::ops::script::ScriptCommand;
use crate::ops::{check, check_syntax, run, usage};
use crate::render::findings::FaultsOnly;

/// `run`.
#[derive(Args)]
pub struct Run {
    /// The modules to load for the command
    #[arg(value_name = "MODULE")]
    modules: Vec<String>,
    /// The command and its arguments
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
    /// Unload the loaded modules first
    #[arg(long)]
    purge: bool,
    #[command(flatten)]
    lock: LockOptions,
    #[command(flatten)]
    options: ChangeOptions,
    #[command(flatten)]
    loading: LoadOptions,
    #[command(flatten)]
    fit: FitOption,
}

impl Run {
    fn request(&self) -> ChangeRequest {
        let mut changes = Vec::new();
        // Restoring a lock unloads everything anyway.
        changes.extend(self.lock.change().or(self.purge.then_some(Change::Purge)));
        changes.push(Change::Load {
            modules: self.modules.clone(),
            unload: Vec::new(),
        });
        ChangeRequest {
            fitting: self.fit.choice(),
            ..self.options.request(changes, self.loading.versions())
        }
    }
}

impl Command for Run {
    const NAME_FOR_MODULEFILES: &'static str = "load";

    fn run(self, app: &App) -> Result<Status> {
        let request = self.request();
        app.run(&[&self.options], |cx| {
            if self.options.dry_run.check_syntax {
                return check_syntax::check_syntax(cx, &request);
            }
            let outcome = change(cx, &request)?;
            give_notices(app, cx, &outcome);
            if !request.is_frozen() {
                usage::record(cx, &outcome);
            }
            app.exec(
                cx,
                &run::command_line(cx, outcome.difference, &self.command)?,
            )
        })?;
        Ok(Status::Success)
    }

    fn in_script(self) -> ScriptCommand {
        ScriptCommand::Run {
            request: self.request(),
            auto: self.options.auto.choice(),
        }
    }
}

/// `check`.
#[derive(Args)]
#[command(mut_arg("quiet", |option| option.help("Show only the errors")))]
pub struct Check {
    /// A job script. Nothing in it is run
    #[arg(value_name = "SCRIPT", required = true)]
    scripts: Vec<PathBuf>,
    #[command(flatten)]
    fit: FitOption,
    #[command(flatten)]
    quiet: QuietOption,
    #[command(flatten)]
    output: ListingOptions,
}

impl Command for Check {
    const NAME_FOR_MODULEFILES: &'static str = "load";

    fn run(self, app: &App) -> Result<Status> {
        app.run(&[&self.quiet], |cx| {
            let report = check::check(cx, &self.scripts, app.grammar, self.fit.choice());
            if cx.settings().quiet {
                app.print(&FaultsOnly(&report), self.output.layout())?;
            } else {
                app.print(&report, self.output.layout())?;
            }
            Ok(Status::from(report.ok))
        })
    }
}

/// `lock`.
#[derive(Args)]
pub struct Lock {
    /// The same as --output
    file: Option<PathBuf>,
    /// The lock to write or check, or `-` for stdout [default: rmod.lock]
    #[arg(short, long, value_name = "FILE", conflicts_with = "file")]
    output: Option<PathBuf>,
    /// Write nothing, and fail if anything has drifted from the lock
    #[arg(long)]
    check: bool,
    /// Hold only the modules and their files, and not the values that they give
    #[arg(long, conflicts_with = "check")]
    no_effects: bool,
    /// Lock what the files give now, and replace a file that is not a lock
    #[arg(short, long)]
    force: bool,
    #[command(flatten)]
    dry_run: DryRunOption,
    #[command(flatten)]
    quiet: QuietOption,
    #[command(flatten)]
    report: ReportOptions,
}

impl Lock {
    fn path(&self) -> &Path {
        let named = self.output.as_deref().or(self.file.as_deref());
        named.unwrap_or(Path::new(lock::DEFAULT_FILE))
    }

    fn write(&self, app: &App, cx: &Context) -> Result<Status> {
        let force = Force::from(self.force);
        let contents = if self.no_effects {
            Contents::WithoutEffects
        } else {
            Contents::WithEffects
        };
        let text = lock::create(cx, contents, force)?;
        if self.path() == Path::new("-") || cx.is_dry_run() {
            app.print_file(&text)?;
        } else {
            lock::write(self.path(), &text, force)?;
            cx.note(&format!(
                "the loaded modules are locked in {}",
                self.path().display()
            ));
        }
        Ok(Status::Success)
    }

    fn check(&self, app: &App, cx: &Context) -> Result<Status> {
        let outcome = lock::check(cx, self.path());
        let layout = self.report.layout();
        if layout.format == Format::Json {
            let report = CheckReport::from(outcome);
            app.print_json(&report, layout)?;
            return Ok(Status::from(report.ok));
        }
        outcome?;
        cx.note(&format!(
            "{} holds: nothing has drifted",
            self.path().display()
        ));
        Ok(Status::Success)
    }
}

impl Command for Lock {
    const NAME_FOR_MODULEFILES: &'static str = "load";

    fn run(self, app: &App) -> Result<Status> {
        app.run(&[&self.dry_run, &self.quiet], |cx| {
            if self.check {
                self.check(app, cx)
            } else {
                self.write(app, cx)
            }
        })
    }

    fn in_script(self) -> ScriptCommand {
        if self.check || self.dry_run.is_set() {
            return ScriptCommand::Other;
        }
        let path = self.path().to_owned();
        ScriptCommand::WriteLock { path }
    }
}
