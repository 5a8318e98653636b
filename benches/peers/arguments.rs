//! The benchmark's command line.

use std::path::PathBuf;

use clap::Parser;

/// A program that `.ci/install` puts under `target/peers`.
macro_rules! installed {
    ($path:literal) => {
        concat!(env!("CARGO_MANIFEST_DIR"), "/target/peers/", $path)
    };
}

/// Times rmod beside Lmod and Environment Modules, or beside another build of rmod
#[derive(Parser)]
pub struct Arguments {
    /// A module tree, or a directory that holds the same modules as yaml/, lua/ and tcl/ [default: a seeded one]
    #[arg(long)]
    pub site: Option<PathBuf>,
    /// A module to load; may be repeated. The last is also unloaded, checked and locked
    #[arg(long = "module")]
    pub modules: Vec<String>,
    /// A word to search for, in the Lua tree
    #[arg(long)]
    pub search: Option<String>,
    /// A module with many dependencies, and one more to load on top of it, to set beside the last --module
    #[arg(long, num_args = 2, value_names = ["MODULE", "EXTRA"])]
    pub large: Vec<String>,
    /// Also time `load --fit` on sets that are drawn from these names, beside the --large module
    #[arg(long, value_name = "NAMES", value_delimiter = ',', requires = "large")]
    pub fit: Vec<String>,
    /// Also time the last --module from files with logic, and under a site's hook
    #[arg(long, conflicts_with = "against")]
    pub logic: bool,
    /// Also time the last --module with 1 ms added to every file-system call
    #[arg(long)]
    pub network: bool,
    /// Also time a login that restores the last --module, with the same delay
    #[arg(long, conflicts_with = "against")]
    pub login: bool,
    /// With --large or --linear, also time the peers, which takes many minutes
    #[arg(long, conflicts_with = "against")]
    pub slow_peers: bool,

    /// The number of modules in the seeded site
    #[arg(long, default_value_t = 20_000, conflicts_with = "site")]
    pub size: usize,
    /// The seed of the seeded site
    #[arg(long, default_value_t = 1, conflicts_with = "site")]
    pub seed: u64,

    /// Time a container launch and a container module, in place of the rest
    #[arg(long)]
    pub containers: bool,
    /// Time a load and a search on the seeded site and on one ten times its size, in place of the rest
    #[arg(long, conflicts_with = "site")]
    pub scale: bool,
    /// Time the commands that look after --site, in place of the rest. `tree --reverse` is of the last --module [default: zlib]
    #[arg(long, requires = "site", conflicts_with_all = ["containers", "against"])]
    pub care: bool,
    /// Time work on very many modules or conditions, in place of the rest
    #[arg(long, conflicts_with = "site")]
    pub linear: bool,
    /// Time commands on inputs of their usual size and of ten times that, in place of the rest
    #[arg(long, conflicts_with_all = ["site", "against"])]
    pub tenfold: bool,
    /// Time another build of rmod beside this one, in place of Lmod and Environment Modules
    #[arg(long, value_name = "PROGRAM", conflicts_with_all = ["containers", "scale", "rounds"])]
    pub against: Option<PathBuf>,

    /// Runs of a peer for each figure. rmod runs up to 40 times as often, in between
    #[arg(long, default_value_t = 5)]
    pub rounds: usize,
    /// With --against, the time to spend on each figure
    #[arg(long, default_value_t = 4.0, requires = "against")]
    pub seconds: f64,

    /// The build of rmod under test
    #[arg(long, value_name = "PROGRAM", default_value = env!("CARGO_BIN_EXE_rmod"))]
    pub rmod: PathBuf,
    /// Lmod's `libexec/lmod`
    #[arg(long, default_value = installed!("lmod/lmod/lmod/libexec/lmod"))]
    pub lmod: PathBuf,
    /// Environment Modules' `libexec/modulecmd.tcl`
    #[arg(long, default_value = installed!("modules/libexec/modulecmd.tcl"))]
    pub environment_modules: PathBuf,
    /// Apptainer or Singularity
    #[arg(long, default_value = installed!("apptainer/bin/apptainer"))]
    pub runtime: PathBuf,

    /// Given by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}
