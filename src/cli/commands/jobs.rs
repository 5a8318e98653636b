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
use crate::ops::{check, check_syntax, project, run, usage};
use crate::render::findings::FaultsOnly;

/// `run`.
#[derive(Args)]
pub struct Run {
    /// The modules to load for the command. The first may be the path of a project file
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
        let mut modules = self.modules.clone();
        let starts_with_project = modules
            .first()
            .is_some_and(|first| project::file::is_path_among_modules(first));
        if starts_with_project {
            let file = modules.remove(0);
            changes.push(Change::LoadProject { file });
        }
        changes.push(Change::Load {
            modules,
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
    /// A job script, of which nothing is run, or a project file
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
    /// A project file to lock in place of the loaded modules. Any other file is the same as --output
    file: Option<PathBuf>,
    /// The lock to write or check, or `-` for stdout [default: rmod.lock]
    #[arg(short, long, value_name = "FILE")]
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
        let file = self.file.as_deref().filter(|_| self.project().is_none());
        let named = self.output.as_deref().or(file);
        named.unwrap_or(Path::new(lock::DEFAULT_FILE))
    }

    fn project(&self) -> Option<&Path> {
        let file = self.file.as_deref();
        file.filter(|file| self.output.is_some() || project::jobs::is_to_lock(file))
    }

    fn write(&self, app: &App, cx: &Context) -> Result<Status> {
        let force = Force::from(self.force);
        let contents = if self.no_effects {
            Contents::WithoutEffects
        } else {
            Contents::WithEffects
        };
        let (text, modules) = match self.project() {
            Some(file) => (
                project::jobs::create_lock(cx, file, contents, force)?,
                format!("the modules of {}", file.display()),
            ),
            None => (
                lock::create(cx, contents, force)?,
                "the loaded modules".to_owned(),
            ),
        };
        if self.path() == Path::new("-") || cx.is_dry_run() {
            app.print_file(&text)?;
        } else {
            lock::write(self.path(), &text, force)?;
            cx.note(&format!(
                "{modules} are locked in {}",
                self.path().display()
            ));
        }
        Ok(Status::Success)
    }

    fn check(&self, app: &App, cx: &Context) -> Result<Status> {
        let outcome = match self.project() {
            Some(file) => project::jobs::check_lock(cx, file, self.path()),
            None => Ok(()),
        };
        let outcome = outcome.and_then(|()| lock::check(cx, self.path()));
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
