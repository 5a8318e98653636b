//! The commands that do something of their own, and neither change the shell nor list modules.

use std::ffi::OsString;
use std::num::NonZero;
use std::path::PathBuf;

use clap::{Args, Subcommand};

use super::container::{self, ContainerCommand};
use super::{Context, author, check, compare, lint, lmod, lock, package, run, usage, why};
use crate::diagnostic::{Diagnostic, Result};

#[derive(Subcommand)]
#[command(defer = true)]
pub enum Act {
    /// Run one command with some modules loaded
    Run(Run),
    /// Find what would go wrong in job scripts, without running them
    Check {
        #[arg(value_name = "SCRIPT", required = true)]
        scripts: Vec<PathBuf>,
    },
    /// Write down the loaded modules, so that they can be had again exactly
    Lock {
        /// The lock, or `-` for stdout [default: rmod.lock]
        #[arg(short, long, value_name = "FILE", conflicts_with = "file")]
        output: Option<PathBuf>,
        /// Write nothing; fail if anything has drifted from the lock
        #[arg(long)]
        check: bool,
        /// Hold only the modules and their files, not the values that they give
        #[arg(long, conflicts_with = "check")]
        no_effects: bool,
        /// As --output
        file: Option<PathBuf>,
    },
    /// Say which module set a variable, supplied a command or a path, or pulled in another
    Why { name: String },
    /// Build, pull and run Apptainer or Singularity images
    Container {
        #[command(subcommand)]
        command: ContainerCommand,
    },
    /// Write a modulefile for installed software, a set-up script or an image
    New(New),
    /// Turn Lua and Tcl modulefiles into YAML
    Convert {
        /// A tree, or one file
        source: PathBuf,
        /// The tree to write. No file in it is ever replaced
        #[arg(short, long, value_name = "FOLDER")]
        output: PathBuf,
    },
    /// Find faults in module trees
    Lint {
        /// A tree, or a file in one [default: the trees on MODULEPATH]
        #[arg(value_name = "TREE")]
        trees: Vec<PathBuf>,
        /// Fail for warnings too
        #[arg(long)]
        strict: bool,
    },
    /// Load each module under Lmod or Environment Modules and under rmod, and report the differences
    Compare(Compare),
    /// Print the JSON Schema of a YAML modulefile, for editors
    Schema,
    #[command(name = "__spider", hide = true)]
    LmodSpider {
        #[arg(short, long, default_value = "list")]
        output: String,
        trees: Vec<String>,
    },
    #[command(name = "__record", hide = true)]
    Record { log: PathBuf, records: Vec<String> },
    #[command(name = "__package", hide = true)]
    Package { prefix: PathBuf },
}

#[derive(Args)]
pub struct Run {
    /// Unload the loaded modules first
    #[arg(long)]
    pub purge: bool,
    /// Start from what this lock holds, or refuse if anything has drifted
    #[arg(long, value_name = "FILE")]
    pub lock: Option<PathBuf>,
    /// Apply the lock's recorded effects, and read no modulefile
    #[arg(long, requires = "lock")]
    pub frozen: bool,
    #[arg(value_name = "MODULE")]
    pub modules: Vec<String>,
    #[arg(last = true, required = true)]
    pub command: Vec<OsString>,
}

#[derive(Args)]
pub struct New {
    #[arg(value_name = "NAME/VERSION")]
    pub module: String,
    /// The folder that holds the software's bin, lib and so on
    #[arg(long, value_name = "FOLDER")]
    pub prefix: Option<PathBuf>,
    /// A script to source, such as a virtual environment's bin/activate
    #[arg(long, value_name = "FILE")]
    pub script: Option<PathBuf>,
    /// A container image: a URI or a file
    #[arg(long, value_name = "URI")]
    pub image: Option<PathBuf>,
    /// A command to run in the image; may be repeated [default: the module's name]
    #[arg(long, value_name = "NAME", requires = "image")]
    pub command: Vec<String>,
    /// One line on what it is
    #[arg(long, value_name = "TEXT")]
    pub description: Option<String>,
    /// The tree to write to [default: the first on MODULEPATH that you own, else ~/modulefiles]
    #[arg(short, long, value_name = "FOLDER")]
    pub output: Option<PathBuf>,
    /// For the script
    #[arg(last = true, requires = "script")]
    pub arguments: Vec<String>,
}

#[derive(Args)]
pub struct Compare {
    /// Lmod's libexec/lmod, or Environment Modules' modulecmd.tcl [default: $LMOD_CMD or $MODULES_CMD]
    #[arg(long, value_name = "PROGRAM")]
    pub with: Option<PathBuf>,
    /// Only so many modules, the same ones each time
    #[arg(long, value_name = "N")]
    pub sample: Option<NonZero<usize>>,
    /// How many at once [default: one a core, up to 8]
    #[arg(long, value_name = "N")]
    pub jobs: Option<NonZero<usize>>,
    /// Only the modules whose names hold this
    #[arg(value_name = "PATTERN")]
    pub patterns: Vec<String>,
}

impl Act {
    pub fn run(self, cx: &Context) -> Result<bool> {
        match self {
            Act::Run(run) => run::run(cx, &run),
            Act::Check { scripts } => check::run(cx, &scripts),
            Act::Lock {
                output,
                file,
                check,
                no_effects,
            } => {
                let path = output.or(file).unwrap_or(lock::DEFAULT_FILE.into());
                if check {
                    lock::check(cx, &path)
                } else {
                    lock::write(cx, &path, !no_effects)
                }
            }
            Act::Why { name } => why::run(cx, &name),
            Act::Container { command } => container::run(cx, command),
            Act::New(new) => author::new(cx, new),
            Act::Convert { source, output } => author::convert(cx, &source, &output),
            Act::Lint { trees, strict } => lint::run(cx, &trees, strict),
            Act::Compare(compare) => compare::run(cx, compare),
            Act::Schema => cx
                .console
                .text(&format!("{:#}\n", crate::lang::json_schema())),
            Act::LmodSpider { output, trees } => lmod::spider(cx, &output, &trees),
            Act::Record { log, records } => Ok(usage::write(&log, &records).is_ok()),
            Act::Package { prefix } => package::run(&prefix)
                .map(|()| true)
                .map_err(|error| Diagnostic::io("write to", &prefix, error)),
        }
    }
}
