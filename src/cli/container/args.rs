//! The sub-commands and options of `rmod container`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};

#[derive(Subcommand)]
#[command(defer = true)]
pub enum ContainerCommand {
    /// Make an image or a sandbox
    Build {
        /// Make a folder that can be changed, not a file
        #[arg(short, long)]
        sandbox: bool,
        /// Build as if you were root, as a definition file needs
        #[arg(long)]
        fakeroot: bool,
        #[command(flatten)]
        fetching: Fetching,
        /// The image or sandbox to make; --force replaces one that exists
        output: PathBuf,
        /// A URI, a sandbox, an image, a definition file or a container module
        source: PathBuf,
    },
    /// Fetch images into the store, and print their paths
    Pull {
        #[command(flatten)]
        fetching: Fetching,
        /// A URI or a container module; --force fetches it again
        #[arg(value_name = "TARGET", required = true)]
        targets: Vec<PathBuf>,
    },
    /// Start a shell in an image
    Shell {
        #[command(flatten)]
        launching: Launching,
        /// An image, a sandbox, a URI or a container module
        target: PathBuf,
    },
    /// Run a command in an image
    Exec {
        #[command(flatten)]
        launching: Launching,
        /// An image, a sandbox, a URI or a container module
        target: PathBuf,
        #[arg(required = true, trailing_var_arg = true)]
        command: Vec<OsString>,
    },
    /// Run an image's own program
    Run {
        #[command(flatten)]
        launching: Launching,
        /// An image, a sandbox, a URI or a container module. All that follows it goes to the program
        #[arg(value_names = ["TARGET", "ARGUMENT"], num_args = 1.., required = true, trailing_var_arg = true)]
        words: Vec<OsString>,
    },
    /// Show an image's origin, digest, CUDA version and labels
    Inspect {
        #[command(flatten)]
        fetching: Fetching,
        /// An image, a sandbox, a URI or a container module
        target: PathBuf,
    },
    /// List the pulled images
    List,
    /// Remove pulled images, after showing them
    Prune {
        /// Remove them without asking, as --force does
        #[arg(short, long)]
        yes: bool,
        /// A URI or a container module [default: all that no loaded module uses]
        #[arg(value_name = "TARGET")]
        targets: Vec<PathBuf>,
    },
    /// Check that containers can run on this node
    Doctor,
}

impl ContainerCommand {
    /// The target of a launch, and whether a GPU is asked for.
    pub fn launched(&self) -> Option<(&Path, bool)> {
        let (launching, target) = match self {
            Self::Shell { launching, target }
            | Self::Exec {
                launching, target, ..
            } => (launching, target.as_path()),
            Self::Run { launching, words } => (launching, Path::new(&words[0])),
            _ => return None,
        };
        Some((target, launching.nv || launching.rocm))
    }
}

#[derive(Args)]
pub struct Fetching {
    /// Reach the registry without TLS
    #[arg(long, alias = "nohttps")]
    pub no_https: bool,
    /// Pass one word to the runtime, such as -X--writable; may be repeated
    #[arg(
        short = 'X',
        long = "runtime-arg",
        value_name = "WORD",
        allow_hyphen_values = true
    )]
    pub runtime_args: Vec<OsString>,
}

#[derive(Args)]
pub struct Launching {
    /// Bind NVIDIA's driver [default: if this node has it]
    #[arg(long, conflicts_with_all = ["rocm", "no_gpu"])]
    pub nv: bool,
    /// Bind AMD's driver [default: if this node has it]
    #[arg(long, conflicts_with = "no_gpu")]
    pub rocm: bool,
    /// Bind no GPU driver
    #[arg(long)]
    pub no_gpu: bool,
    /// Show a host's folder or file in the container
    #[arg(short = 'B', long, value_name = "SOURCE[:DESTINATION[:ro]]")]
    pub bind: Vec<OsString>,
    /// Set a variable in the container; with no value, to the one that it has here
    #[arg(long, value_name = "NAME=VALUE")]
    pub env: Vec<OsString>,
    /// A module's `env`, which the user's APPTAINERENV_NAME wins over
    #[arg(long, hide = true)]
    pub default_env: Vec<OsString>,
    #[command(flatten)]
    pub fetching: Fetching,
}
