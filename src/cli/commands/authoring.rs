//! The commands that write modulefiles: `new`, `convert` and `schema`.

use std::path::PathBuf;

use clap::Args;

use crate::author::IfExists;
use crate::cli::app::App;
use crate::cli::command::{Command, Status};
use crate::cli::options::{DryRunOption, QuietOption, ReportOptions};
use crate::diagnostic::Result;
use crate::lang::json_schema;
use crate::ops::convert::convert;
use crate::ops::new::{Language, NewReport, NewRequest, new};
use crate::render::notes::how_to_load;

/// `new`.
#[derive(Args)]
pub struct New {
    /// The module to write
    #[arg(value_name = "NAME/VERSION")]
    module: String,
    /// The directory that holds the software's bin and lib, or a conda or virtual environment
    #[arg(long, value_name = "DIRECTORY")]
    prefix: Option<PathBuf>,
    /// A script to source, such as a vendor's setvars.sh
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// A container image: a URI or a file
    #[arg(long, value_name = "URI")]
    image: Option<PathBuf>,
    /// A command to run in the image; may be repeated [default: the module's name, or else
    /// the image's own commands]
    #[arg(long, value_name = "NAME", requires = "image")]
    command: Vec<String>,
    /// One line on what the software is
    #[arg(long, value_name = "TEXT")]
    description: Option<String>,
    /// The tree to write to [default: the first on MODULEPATH that you own, else ~/modulefiles]
    #[arg(short, long, value_name = "DIRECTORY")]
    output: Option<PathBuf>,
    /// Write Lua, which Lmod reads too, in place of YAML
    #[arg(long, conflicts_with_all = ["tcl", "image"])]
    lua: bool,
    /// Write Tcl, which Lmod and Environment Modules read too, in place of YAML
    #[arg(long, conflicts_with = "image")]
    tcl: bool,
    /// Replace the modulefile if it exists
    #[arg(short, long)]
    force: bool,
    /// The arguments of the script
    #[arg(last = true, requires = "script")]
    arguments: Vec<String>,
    #[command(flatten)]
    dry_run: DryRunOption,
    #[command(flatten)]
    quiet: QuietOption,
}

impl Command for New {
    const NAME_FOR_MODULEFILES: &'static str = "load";

    fn run(self, app: &App) -> Result<Status> {
        let request = NewRequest {
            module: self.module,
            description: self.description,
            prefix: self.prefix,
            script: self.script,
            script_arguments: self.arguments,
            image: self.image,
            commands: self.command,
            tree: self.output,
            language: match (self.lua, self.tcl) {
                (true, _) => Some(Language::Lua),
                (_, true) => Some(Language::Tcl),
                _ => None,
            },
            if_exists: if self.force {
                IfExists::Replace
            } else {
                IfExists::Refuse
            },
        };
        app.run(&[&self.dry_run, &self.quiet], |cx| {
            match new(cx, request, app.grammar)? {
                NewReport::Draft(text) => app.print_file(&text),
                NewReport::Written {
                    module,
                    path,
                    tree_to_use,
                } => {
                    for note in how_to_load(&module, tree_to_use.as_deref()) {
                        cx.note(&note);
                    }
                    app.print_file(&format!("{}\n", path.display()))
                }
            }
        })?;
        Ok(Status::Success)
    }
}

/// `convert`.
#[derive(Args)]
pub struct Convert {
    /// A tree, or one modulefile
    source: PathBuf,
    /// The tree to write. No file in it is ever replaced
    #[arg(short, long, value_name = "DIRECTORY")]
    output: PathBuf,
    #[command(flatten)]
    dry_run: DryRunOption,
    #[command(flatten)]
    report: ReportOptions,
}

impl Command for Convert {
    const NAME_FOR_MODULEFILES: &'static str = "load";

    fn run(self, app: &App) -> Result<Status> {
        let report = app.run(&[&self.dry_run], |cx| {
            convert(cx, &self.source, &self.output)
        })?;
        app.print(&report, self.report.layout())?;
        Ok(Status::Success)
    }
}

/// `schema`.
#[derive(Args)]
pub struct Schema {}

impl Command for Schema {
    fn run(self, app: &App) -> Result<Status> {
        app.print_file(&format!("{:#}\n", json_schema()))?;
        Ok(Status::Success)
    }
}
