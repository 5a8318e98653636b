//! The commands that are about a module's file: `path`, `paths`, `edit` and `test`.

use clap::Args;

use crate::cli::app::App;
use crate::cli::command::{Command, Status};
use crate::cli::console::Stream;
use crate::cli::error::Error;
use crate::cli::options::{DryRunOption, Format, Layout, QuietOption, ReportOptions};
use crate::compat::modules::tested;
use crate::config::Manners;
use crate::diagnostic::Result;
use crate::ops::context::Context;
use crate::ops::files::{self, TestReport};
use crate::ops::names::{path_text, specs};

/// `path`.
#[derive(Args)]
pub struct Path {
    /// NAME or NAME/VERSION
    #[arg(value_name = "MODULE", required = true)]
    modules: Vec<String>,
}

impl Command for Path {
    const NAME_FOR_MODULEFILES: &'static str = "path";

    fn run(self, app: &App) -> Result<Status> {
        app.run(&[], |cx| {
            let mut paths = Vec::new();
            for request in files::requests(cx, &self.modules)? {
                match files::file_of(cx, &request) {
                    Ok(file) => paths.push(path_text(&file.path)),
                    // Scripts that are written for Environment Modules test for an empty answer.
                    Err(error) if cx.manners() == Manners::Modules => app.console.error(&error),
                    Err(error) => return Err(error),
                }
            }
            app.print_answer(&paths)
        })?;
        Ok(Status::Success)
    }
}

/// `paths`.
#[derive(Args)]
pub struct Paths {
    /// NAME, NAME@LOW:HIGH, or a pattern with wildcards
    #[arg(value_name = "PATTERN", required = true)]
    patterns: Vec<String>,
}

impl Command for Paths {
    const NAME_FOR_MODULEFILES: &'static str = "paths";

    fn run(self, app: &App) -> Result<Status> {
        app.run(&[], |cx| {
            let patterns = specs(cx.catalog(), &self.patterns);
            let paths = patterns.iter().flat_map(|one| files::paths(cx, one));
            app.print_answer(&paths.collect::<Vec<_>>())
        })?;
        Ok(Status::Success)
    }
}

/// `edit`.
#[derive(Args)]
pub struct Edit {
    /// NAME or NAME/VERSION
    #[arg(value_name = "MODULE", required = true)]
    modules: Vec<String>,
    #[command(flatten)]
    dry_run: DryRunOption,
}

impl Command for Edit {
    const NAME_FOR_MODULEFILES: &'static str = "edit";

    fn run(self, app: &App) -> Result<Status> {
        // A caller that evaluates stdout must not be given the editor's screen.
        let screen = match app.caller.evaluating_shell() {
            Some(_) => Stream::Stderr,
            None => Stream::Stdout,
        };
        app.run(&[&self.dry_run], |cx| {
            for request in files::requests(cx, &self.modules)? {
                let line = files::editor_for(cx, &*files::file_of(cx, &request)?);
                if cx.is_dry_run() {
                    screen.write(line.code(&app.env).as_bytes())?;
                    continue;
                }
                let ending = line.command(&app.env).stdout(screen.for_child()).status();
                let program = line.words[0].clone().into();
                let ending = ending.map_err(|error| Error::CannotRun { program, error })?;
                if !ending.success() {
                    return Ok(Status::Failure);
                }
            }
            Ok(Status::Success)
        })
    }
}

/// `test`.
#[derive(Args)]
pub struct Test {
    /// NAME or NAME/VERSION
    #[arg(value_name = "MODULE", required = true)]
    modules: Vec<String>,
    #[command(flatten)]
    quiet: QuietOption,
    #[command(flatten)]
    output: ReportOptions,
}

impl Command for Test {
    const NAME_FOR_MODULEFILES: &'static str = "test";

    fn run(self, app: &App) -> Result<Status> {
        let layout = self.output.layout();
        app.run(&[&self.quiet], |cx| {
            let mut reports = Vec::new();
            let mut has_found_all = true;
            for request in files::requests(cx, &self.modules)? {
                match files::test(cx, &request) {
                    Ok(report) => {
                        reports.push(report);
                        print_last(app, cx, &reports, layout)?;
                    }
                    Err(error) => {
                        app.console.error(&error);
                        has_found_all = false;
                    }
                }
            }
            if layout.format == Format::Json {
                app.print_json(&serde_json::json!({ "tests": reports }), layout)?;
            }
            let has_failed = |one: &TestReport| one.failure.is_some() || one.passed == Some(false);
            Ok((has_found_all && !reports.iter().any(has_failed)).into())
        })
    }
}

/// Each report is printed as soon as it is made, since a test may take long.
fn print_last(app: &App, cx: &Context, reports: &[TestReport], layout: Layout) -> Result<()> {
    let [earlier @ .., report] = reports else {
        return Ok(());
    };
    match (layout.format, cx.manners()) {
        (Format::Json, _) => {}
        (_, Manners::Modules) => {
            let opening = earlier.is_empty().then(tested::opening).unwrap_or_default();
            app.deliver(&(opening + &tested::text(report)), layout)?;
        }
        _ => app.print_text(report, layout)?,
    }
    if let Some(failure) = &report.failure {
        app.console.error(failure);
    }
    Ok(())
}
