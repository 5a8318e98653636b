//! The commands and options, and their help text.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand};

use super::act::Act;
use crate::catalog::normal;
use crate::diagnostic::{Diagnostic, Result};
use crate::name::Request;
use crate::shell::Shell;

const FIRST_STEPS: &str = "\
Commands that change the shell print code for it:
  eval \"$(rmod load tensorflow)\"
Or define `module` and `ml` once, and use them:
  eval \"$(rmod init bash)\"; module load tensorflow";

/// Environment modules for HPC clusters
#[derive(Parser)]
#[command(name = "rmod", version, after_help = FIRST_STEPS, arg_required_else_help = true)]
#[command(
    disable_help_subcommand = true,
    args_override_self = true,
    max_term_width = 110
)]
pub struct Cli {
    #[command(flatten)]
    pub options: Options,
    #[command(subcommand)]
    pub command: Command,
}

impl Cli {
    /// With the options allowed after the command too.
    pub fn whole() -> clap::Command {
        Cli::command().mut_args(|option| option.global(true))
    }

    /// clap copies a global option into every command, which takes a quarter of the time of a small load.
    /// So that is done only for a command line that needs it.
    pub fn read(arguments: &[OsString]) -> Result<Self, clap::Error> {
        // Setting clap up at all is a tenth of a small load.
        let names = || {
            arguments[2..]
                .iter()
                .map(|word| {
                    word.to_str()
                        .filter(|word| !word.starts_with('-'))
                        .map(String::from)
                })
                .collect::<Option<Vec<_>>>()
        };
        let common = match arguments.get(1).and_then(|word| word.to_str()) {
            Some("load") if arguments.len() > 2 => names().map(|modules| Change::Load {
                modules,
                unload: Vec::new(),
            }),
            Some("unload") => names().map(|modules| Change::Unload { modules }),
            Some("purge") if arguments.len() == 2 => Some(Change::Purge),
            _ => None,
        };
        if let Some(change) = common {
            return Ok(Cli {
                options: Options::default(),
                command: Command::Change(change),
            });
        }
        let matches = Cli::command()
            .try_get_matches_from(arguments)
            .or_else(|_| Cli::whole().try_get_matches_from(arguments));
        Cli::from_arg_matches_mut(
            &mut matches.map_err(|error| super::misuse::improve(error, arguments))?,
        )
    }
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Options for any command")]
pub struct Options {
    /// The shell to print code for [default: code for sh, bash, zsh and ksh alike]
    #[arg(long, hide_possible_values = true)]
    pub shell: Option<Shell>,
    /// Go on past a broken requirement, a conflict or a sticky module
    #[arg(short, long)]
    pub force: bool,
    /// Say what would change, and change nothing
    #[arg(short = 'n', long)]
    pub dry_run: bool,
    /// Leave out notes, warnings and modules' messages
    #[arg(short, long)]
    pub quiet: bool,
    /// List one item a line
    #[arg(short, long, overrides_with = "json")]
    pub terse: bool,
    /// List as JSON
    #[arg(short, long)]
    pub json: bool,
    /// List hidden modules too
    #[arg(short = 'A', long, alias = "all")]
    pub show_hidden: bool,
    /// List only default versions
    #[arg(short, long)]
    pub default: bool,
    /// Take patterns as regular expressions
    #[arg(short, long)]
    pub regexp: bool,
    /// Lay listings out for this many columns
    #[arg(short, long, value_name = "COLUMNS")]
    pub width: Option<usize>,
    /// Print listings on stdout
    #[arg(long, overrides_with = "no_redirect")]
    pub redirect: bool,
    /// Print listings on stderr, as `module` does in a script
    #[arg(long)]
    pub no_redirect: bool,
    /// Take a name's highest version, not its default
    #[arg(long)]
    pub latest: bool,
    /// Only check that the modules' files run; load nothing
    #[arg(long)]
    pub check_syntax: bool,
    /// For a login profile: be quiet, and let `reset` come back to the trees used so far
    #[arg(long)]
    pub initial_load: bool,
    /// Load whatever a module lies behind, and a missing `prereq`
    #[arg(long, overrides_with = "no_auto")]
    pub auto: bool,
    #[arg(long, hide = true)]
    pub no_auto: bool,
    /// `show` the file's text
    #[arg(long, hide = true)]
    pub raw: bool,
    /// `show` the file's path
    #[arg(long, hide = true)]
    pub location: bool,
    /// A good explanation is worth the wait for an index.
    #[arg(skip)]
    pub is_thorough: bool,
    /// A wrong setting does not stop the command.
    #[arg(skip)]
    pub is_lenient: bool,
}

#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    #[command(flatten)]
    Change(Change),
    #[command(flatten)]
    Tell(Tell),
    #[command(flatten)]
    Act(Act),
    /// Print the code that defines `module` and `ml`
    Init {
        /// bash, zsh, ksh, sh, fish or tcsh
        #[arg(value_name = "SHELL", hide_possible_values = true)]
        shell_name: Shell,
    },
    /// Print the code for tab completion alone; `init` includes it
    Completions {
        /// bash, zsh or fish
        #[arg(value_name = "SHELL", hide_possible_values = true)]
        shell_name: Shell,
    },
}

#[derive(Clone, Subcommand)]
#[command(defer = true)]
pub enum Change {
    /// Load modules and what they depend on
    #[command(visible_alias = "add", alias = "lo")]
    Load {
        /// NAME, NAME/VERSION or NAME@LOW:HIGH
        #[arg(value_name = "MODULE", required_unless_present = "unload")]
        modules: Vec<String>,
        /// Unload this one first, as `ml -MODULE` does
        #[arg(long, value_name = "MODULE")]
        unload: Vec<String>,
    },
    /// Load those of the modules that exist and do not decline
    #[command(aliases = ["try-add", "try_load", "try_add", "tryload", "tryadd", "try"])]
    TryLoad {
        #[arg(value_name = "MODULE", required = true)]
        modules: Vec<String>,
    },
    /// Load one of the modules: a loaded one, else the first that fits
    #[command(alias = "add-any")]
    LoadAny {
        #[arg(value_name = "MODULE", required = true)]
        modules: Vec<String>,
    },
    /// Unload modules, and the dependencies that nothing else needs
    #[command(visible_aliases = ["rm", "del"], aliases = ["remove", "delete", "erase", "unlo"])]
    Unload {
        #[arg(value_name = "MODULE")]
        modules: Vec<String>,
    },
    /// Replace a loaded module with another
    #[command(visible_alias = "switch", alias = "sw")]
    Swap {
        /// OLD NEW, or NEW alone to replace the loaded version of it
        #[arg(value_name = "MODULE", required = true, num_args = 1..=2)]
        modules: Vec<String>,
    },
    /// Unload all modules but the sticky ones
    #[command(alias = "pu")]
    Purge,
    /// Go back to the MODULEPATH and the default modules of a login
    Reset,
    /// Put back the aliases and path entries that this shell has lost
    Refresh,
    /// Run the loaded modules' files again
    #[command(alias = "reload")]
    Update,
    /// Load a saved collection, or a lock, in place of the loaded modules
    #[command(alias = "getdefault")]
    Restore {
        /// [default: the collection `default`, or else as `reset`]
        name: Option<String>,
        /// Give what this lock holds, or refuse if anything has drifted
        #[arg(long, value_name = "FILE", conflicts_with = "name")]
        lock: Option<PathBuf>,
        /// Apply the lock's recorded effects, and read no modulefile
        #[arg(long, requires = "lock")]
        frozen: bool,
    },
    /// Add trees to MODULEPATH
    Use {
        #[arg(value_name = "FOLDER", required = true)]
        folders: Vec<PathBuf>,
        /// At the end, not the front
        #[arg(short, long, overrides_with = "prepend")]
        append: bool,
        #[arg(short, long, hide = true)]
        prepend: bool,
        /// Stay ahead of trees that are added later with a lower priority
        #[arg(long, default_value_t = 0, value_name = "N")]
        priority: i32,
    },
    /// Take trees off MODULEPATH
    Unuse {
        #[arg(value_name = "FOLDER", required = true)]
        folders: Vec<PathBuf>,
    },
}

#[derive(Subcommand)]
#[command(defer = true)]
pub enum Tell {
    /// List the loaded modules
    #[command(aliases = ["l", "li", "lis"])]
    List {
        #[arg(value_name = "PATTERN")]
        patterns: Vec<String>,
    },
    /// List the modules that can be loaded now
    #[command(visible_alias = "av", aliases = ["ava", "avai", "available"])]
    Avail {
        #[arg(value_name = "PATTERN")]
        patterns: Vec<String>,
    },
    /// Search all modules, also those behind others
    #[command(aliases = ["sp", "spi"])]
    Spider {
        /// A name, NAME/VERSION, or a part of either
        #[arg(value_name = "PATTERN")]
        patterns: Vec<String>,
    },
    /// Search descriptions, help and packages
    #[command(visible_alias = "search", aliases = ["key", "apropos"])]
    Keyword {
        #[arg(value_name = "PATTERN", required = true)]
        patterns: Vec<String>,
    },
    /// Find the modules that supply a package or a command
    Provides {
        /// Such as numpy, numpy/1.17 or mpicc
        name: String,
    },
    /// List the names that can be loaded now, each with its number of versions
    #[command(alias = "ov")]
    Overview {
        #[arg(value_name = "PATTERN")]
        patterns: Vec<String>,
    },
    /// Look after the search index, which needs none as a rule
    Index {
        #[command(subcommand)]
        action: IndexAction,
    },
    #[command(name = "__complete", hide = true)]
    Complete { words: Vec<String> },
    /// Show what loading a module does
    #[command(visible_alias = "display", aliases = ["sh", "disp"])]
    Show {
        #[arg(value_name = "MODULE", required = true)]
        modules: Vec<String>,
    },
    /// Show a module's help, or rmod's
    Help {
        #[arg(value_name = "MODULE")]
        modules: Vec<String>,
    },
    /// Show a module's description
    #[command(alias = "wh")]
    Whatis {
        #[arg(value_name = "MODULE", required = true)]
        modules: Vec<String>,
    },
    /// Succeed if the modules are loaded
    #[command(aliases = ["isloaded", "is_loaded", "isLoaded"])]
    IsLoaded {
        #[arg(value_name = "MODULE")]
        modules: Vec<String>,
    },
    /// Succeed if the modules are on MODULEPATH
    #[command(aliases = ["isavail", "is_avail", "isAvail"])]
    IsAvail {
        #[arg(value_name = "MODULE", required = true)]
        modules: Vec<String>,
    },
    /// Save the loaded modules as a collection
    #[command(alias = "setdefault")]
    Save {
        /// [default: default]
        name: Option<String>,
    },
    /// List the collections
    #[command(alias = "sl")]
    Savelist,
    /// List the modules of a collection
    #[command(aliases = ["mcc", "saveshow"])]
    Describe {
        /// [default: default]
        name: Option<String>,
    },
    /// Put a collection out of use, keeping its file
    #[command(alias = "saverm")]
    Disable { name: String },
    /// Show the settings in force
    Config,
    /// Draw the dependencies of some modules, or of the loaded ones
    Tree {
        #[arg(value_name = "MODULE")]
        modules: Vec<String>,
        /// As a graph for Graphviz
        #[arg(long)]
        dot: bool,
    },
}

#[derive(Subcommand)]
pub enum IndexAction {
    /// Read every modulefile again
    Build {
        /// For all users, in the `shared_index` folder
        #[arg(long)]
        shared: bool,
    },
    /// Say what is indexed, and where
    Status,
    /// Remove the indexes
    Clear {
        /// Those in the `shared_index` folder
        #[arg(long)]
        shared: bool,
    },
}

/// A bad name is a failure to find a module, not a fault of usage, so it is not left to clap.
/// An empty argument, which is what an unset variable leaves, asks for nothing.
pub fn requests(typed: &[String]) -> Result<Vec<Request>> {
    let request = |text: &String| match text.strip_prefix('+').unwrap_or(text) {
        path if path.starts_with("./") => normal(path.as_ref()).to_string_lossy().parse(),
        name => name.parse(),
    };
    typed
        .iter()
        .filter(|text| !text.is_empty())
        .map(|text| request(text).map_err(Diagnostic::fault))
        .collect()
}

impl Command {
    /// As `module-info command` gives it.
    pub fn name_for_scripts(&self) -> &'static str {
        match self {
            Command::Change(Change::Load { .. }) => "load",
            Command::Change(Change::TryLoad { .. }) => "try-load",
            Command::Change(Change::LoadAny { .. }) => "load-any",
            Command::Change(Change::Unload { .. }) => "unload",
            Command::Change(Change::Swap { .. }) => "switch",
            Command::Change(Change::Purge) => "purge",
            Command::Change(Change::Reset) => "reset",
            Command::Change(Change::Update) => "reload",
            Command::Change(Change::Restore { .. }) => "restore",
            Command::Tell(Tell::Show { .. }) => "display",
            Command::Tell(Tell::Help { .. }) => "help",
            Command::Tell(Tell::Whatis { .. }) => "whatis",
            Command::Act(_) => "load",
            _ => "spider",
        }
    }
}
