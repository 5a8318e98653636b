//! The commands that check a site's trees: `lint` and `compare`.

use std::num::NonZero;
use std::path::PathBuf;

use clap::Args;

use crate::cli::app::App;
use crate::cli::command::{Command, Status};
use crate::cli::options::{FilterOptions, ListingOptions, QuietOption, ReportOptions};
use crate::diagnostic::Result;
use crate::lint::Level;
use crate::ops::compare::{CompareRequest, compare};
use crate::ops::lint::{LintRequest, lint};
use crate::render::findings::FaultsOnly;

/// `lint`.
#[derive(Args)]
#[command(mut_arg("quiet", |option| option.help("Show only the errors")))]
pub struct Lint {
    /// A tree, or a file in one [default: the trees on MODULEPATH]
    #[arg(value_name = "TREE")]
    trees: Vec<PathBuf>,
    /// Fail for warnings too
    #[arg(long)]
    strict: bool,
    /// Also check each module's paths, and its programs' interpreters and libraries
    #[arg(long)]
    software: bool,
    /// Leave out the faults that are in this earlier --json report
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    #[command(flatten)]
    quiet: QuietOption,
    #[command(flatten)]
    output: ListingOptions,
}

impl Command for Lint {
    const NAME_FOR_MODULEFILES: &'static str = "load";

    fn run(self, app: &App) -> Result<Status> {
        let request = LintRequest {
            paths: self.trees,
            software: self.software,
            baseline: self.baseline,
            fails_at: if self.strict {
                Level::Warning
            } else {
                Level::Error
            },
        };
        app.run(&[&self.quiet], |cx| {
            let report = lint(cx, &request)?;
            if cx.settings().quiet {
                app.print(&FaultsOnly(&report), self.output.layout())?;
            } else {
                app.print(&report, self.output.layout())?;
            }
            Ok(Status::from(report.ok))
        })
    }
}

/// `compare`.
#[derive(Args)]
pub struct Compare {
    /// Compare only the modules whose names hold one of these
    #[arg(value_name = "PATTERN")]
    patterns: Vec<String>,
    /// Lmod's libexec/lmod, or Environment Modules' modulecmd.tcl [default: $LMOD_CMD or $MODULES_CMD]
    #[arg(long, value_name = "PROGRAM")]
    with: Option<PathBuf>,
    /// Compare only so many modules, the same ones each time
    #[arg(long, value_name = "N")]
    sample: Option<NonZero<usize>>,
    /// Compare so many at once [default: one for each core, up to 8]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    #[command(flatten)]
    filter: FilterOptions,
    #[command(flatten)]
    output: ReportOptions,
}

impl Command for Compare {
    const NAME_FOR_MODULEFILES: &'static str = "load";

    fn run(self, app: &App) -> Result<Status> {
        let request = CompareRequest {
            program: self.with,
            patterns: self.filter.regexp.patterns(&self.patterns)?,
            hidden: self.filter.hidden(),
            sample: self.sample,
            jobs: self.jobs,
        };
        let report = app.run(&[], |cx| compare(cx, &request))?;
        app.print(&report, self.output.layout())?;
        Ok(Status::from(report.ok))
    }
}
