//! Lmod's programs for whole trees: `spider`, `check_module_tree_syntax` and the cache's script.

use std::path::PathBuf;

use clap::{ArgAction, Args};

use crate::catalog::normal;
use crate::cli::app::App;
use crate::cli::command::{Command, Status};
use crate::cli::options::QuietOption;
use crate::compat::lmod::companions::cache_update::{self, UpdateRequest};
use crate::compat::lmod::companions::error::Warning;
use crate::compat::lmod::companions::spider::{self, Format};
use crate::compat::lmod::companions::tree_syntax;
use crate::compat::lmod::programs::version_text;
use crate::diagnostic::Result;

/// The trees that a program works on.
#[derive(Args)]
struct Trees {
    /// Trees, each alone or with colons between them. The default is MODULEPATH
    trees: Vec<PathBuf>,
}

impl Trees {
    fn paths(&self) -> Vec<PathBuf> {
        let paths = self.trees.iter().flat_map(std::env::split_paths);
        let named = paths.filter(|path| !path.as_os_str().is_empty());
        named.map(|path| normal(&path)).collect()
    }
}

/// The options with which Lmod's programs say what they are doing.
#[derive(Args)]
struct TraceOptions {
    /// Name each modulefile on stderr
    #[arg(short = 'T', long, short_alias = 'D', action = ArgAction::Count)]
    trace: u8,
    /// The same, at any level
    #[arg(long, value_name = "LEVEL")]
    debug: Option<u8>,
}

impl TraceOptions {
    fn is_on(&self) -> bool {
        self.trace > 0 || self.debug.is_some()
    }
}

/// `spider`.
#[derive(Args)]
#[command(override_usage = "spider [OPTIONS] [TREES]...")]
pub struct Spider {
    /// What to print
    #[arg(short, long, default_value = "list", value_name = "FORMAT")]
    output: Format,
    /// The timestamp file that the output is to name
    #[arg(long = "timestampFn", value_name = "FILE")]
    timestamp: Option<PathBuf>,
    /// Print the version
    #[arg(short, long)]
    version: bool,
    #[arg(short, long = "no_recursion", hide = true)]
    no_recursion: bool,
    #[arg(long, hide = true)]
    preload: bool,
    #[arg(long = "regression_testing", hide = true)]
    regression_testing: bool,
    #[command(flatten)]
    trace: TraceOptions,
    #[command(flatten)]
    quiet: QuietOption,
    #[command(flatten)]
    trees: Trees,
}

impl Spider {
    fn options_without_effect(&self) -> impl Iterator<Item = &'static str> {
        let options = [
            ("--no_recursion", self.no_recursion),
            ("--preload", self.preload),
            ("--regression_testing", self.regression_testing),
        ];
        let given = options.into_iter().filter(|(_, is_given)| *is_given);
        given.map(|(option, _)| option)
    }
}

impl Command for Spider {
    const NAME_FOR_MODULEFILES: &'static str = "load";

    fn run(self, app: &App) -> Result<Status> {
        if self.version {
            app.console.say(&version_text());
            return Ok(Status::Success);
        }
        let text = app.run(&[&self.quiet], |cx| {
            for option in self.options_without_effect() {
                cx.warn(Warning::NoEffect { option });
            }
            let survey = spider::survey(cx, &self.trees.paths())?;
            if self.trace.is_on() {
                app.console.say(&survey.files());
            }
            survey.write(cx, self.output, self.timestamp.as_deref())
        })?;
        app.print_file(&text)?;
        Ok(Status::Success)
    }
}

/// `check_module_tree_syntax`.
#[derive(Args)]
#[command(override_usage = "check_module_tree_syntax [OPTIONS] [TREES]...")]
pub struct CheckSyntax {
    #[command(flatten)]
    trace: TraceOptions,
    #[command(flatten)]
    trees: Trees,
}

impl Command for CheckSyntax {
    fn run(self, app: &App) -> Result<Status> {
        let trees = self.trees.paths();
        let faults = app.run(&[], |cx| {
            if self.trace.is_on() {
                app.console.say(&spider::survey(cx, &trees)?.files());
            }
            tree_syntax::run(cx, &trees)
        })?;
        app.console.say(&faults.listing());
        app.print_file(&faults.verdict())?;
        Ok(Status::from(faults.count() == 0))
    }
}

/// `update_lmod_system_cache_files`.
#[derive(Args)]
#[command(override_usage = "update_lmod_system_cache_files [OPTIONS] [TREES]...")]
#[command(disable_help_flag = true)]
pub struct UpdateCache {
    /// The cache's directory. The default is the one in lmodrc.lua
    #[arg(short, value_name = "DIRECTORY")]
    directory: Option<PathBuf>,
    /// The cache's timestamp file. The default is the one in lmodrc.lua
    #[arg(short, value_name = "FILE")]
    timestamp: Option<PathBuf>,
    /// Write reverseMapT.lua too
    #[arg(short)]
    reverse_map: bool,
    /// The same as -r, with all the maps in this directory
    #[arg(short = 'R', value_name = "DIRECTORY")]
    map_directory: Option<PathBuf>,
    /// Write jsonReverseMapT.json too
    #[arg(short = 'J')]
    json_map: bool,
    /// Write xalt_rmapT.json too
    #[arg(short = 'K')]
    xalt_map: bool,
    /// Name what has been written
    #[arg(short = 'D', short_alias = 'X', action = ArgAction::Count)]
    debug: u8,
    #[arg(short = 'm', hide = true)]
    unused: bool,
    /// Print help
    #[arg(short, long, short_alias = 'H', action = ArgAction::Help)]
    help: Option<bool>,
    #[command(flatten)]
    trees: Trees,
}

impl Command for UpdateCache {
    fn run(self, app: &App) -> Result<Status> {
        let maps = [
            (
                Format::ReverseMap,
                self.reverse_map || self.map_directory.is_some(),
            ),
            (Format::JsonReverseMap, self.json_map),
            (Format::XaltMap, self.xalt_map),
        ];
        let wanted = maps.into_iter().filter(|(_, is_wanted)| *is_wanted);
        let request = UpdateRequest {
            trees: self.trees.paths(),
            directory: self.directory,
            timestamp: self.timestamp,
            maps: wanted.map(|(map, _)| map).collect(),
            map_directory: self.map_directory,
        };
        let written = app.run(&[], |cx| {
            if self.unused {
                cx.warn(Warning::NoEffect { option: "-m" });
            }
            cache_update::run(cx, &request)
        })?;
        if self.debug > 0 {
            for path in written {
                app.print_file(&format!("wrote {}\n", path.display()))?;
            }
        }
        Ok(Status::Success)
    }
}
