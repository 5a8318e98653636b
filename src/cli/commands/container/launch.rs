//! The commands that start a container: `shell`, `exec` and `run`.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::Args;

use super::options::{ImageOptions, SiteCodeIfNeeded};
use crate::cli::app::App;
use crate::cli::command::{Command, Status};
use crate::container::Action;
use crate::diagnostic::Result;
use crate::machine::Gpu;
use crate::modulefile::{ContainerGpu, ContainerMpi};
use crate::ops::container::launch::{Prepared, TypedLaunch, prepare};
use crate::ops::context::Context;
use crate::ops::script::ScriptCommand;

/// The options of every launch.
#[derive(Args)]
struct LaunchOptions {
    /// Bind NVIDIA's driver [default: if this node has it]
    #[arg(long, conflicts_with_all = ["rocm", "no_gpu"])]
    nv: bool,
    /// Bind AMD's driver [default: if this node has it]
    #[arg(long, conflicts_with = "no_gpu")]
    rocm: bool,
    /// Bind no GPU driver
    #[arg(long)]
    no_gpu: bool,
    /// Use the MPI of a loaded module in place of the image's
    #[arg(long)]
    mpi: bool,
    /// Show a directory or a file of the host in the container
    #[arg(short = 'B', long, value_name = "SOURCE[:DESTINATION[:ro]]")]
    bind: Vec<OsString>,
    /// Set a variable in the container; with no value, to the one that it has here
    #[arg(long, value_name = "NAME=VALUE")]
    env: Vec<OsString>,
    /// Use a Python virtual environment on top of the image's packages; it is made if need be
    #[arg(long, value_name = "DIRECTORY")]
    venv: Option<PathBuf>,
    /// A module's `env`, which the user's APPTAINERENV_NAME wins over
    #[arg(long, hide = true)]
    default_env: Vec<OsString>,
    #[command(flatten)]
    image: ImageOptions,
}

impl LaunchOptions {
    fn gpu(&self) -> ContainerGpu {
        if self.nv {
            ContainerGpu::Vendor(Gpu::Nvidia)
        } else if self.rocm {
            ContainerGpu::Vendor(Gpu::Amd)
        } else if self.no_gpu {
            ContainerGpu::None
        } else {
            ContainerGpu::Auto
        }
    }

    fn launch(
        self,
        app: &App,
        action: Action,
        target: PathBuf,
        arguments: Vec<OsString>,
    ) -> Result<Status> {
        let launch = TypedLaunch {
            action,
            target,
            arguments,
            gpu: self.gpu(),
            mpi: if self.mpi {
                ContainerMpi::Host
            } else {
                ContainerMpi::Image
            },
            runtime_options: self.image.for_runtime(),
            binds: self.bind,
            env: self.env,
            venv: self.venv,
            default_env: self.default_env,
        };
        app.run(&[&SiteCodeIfNeeded, &self.image], |cx| {
            start(app, cx, &prepare(cx, launch)?)
        })?;
        Ok(Status::Success)
    }

    fn in_script(&self, target: PathBuf) -> ScriptCommand {
        ScriptCommand::Launch {
            target,
            wants_gpu: self.nv || self.rocm,
            auto: self.image.auto.choice(),
        }
    }
}

/// Becomes the runtime. A dry run prints its command line, after that of any pull.
pub fn start(app: &App, cx: &Context, prepared: &Prepared) -> Result<()> {
    for pull in &prepared.skipped_pulls {
        app.print_command(pull)?;
    }
    app.exec(cx, &prepared.command)
}

/// `container shell`.
#[derive(Args)]
pub struct Shell {
    #[command(flatten)]
    options: LaunchOptions,
    /// An image, a sandbox, a URI or a container module
    target: PathBuf,
}

impl Command for Shell {
    const NAME_FOR_MODULEFILES: &'static str = "load";

    fn run(self, app: &App) -> Result<Status> {
        self.options
            .launch(app, Action::Shell, self.target, Vec::new())
    }

    fn in_script(self) -> ScriptCommand {
        self.options.in_script(self.target)
    }
}

/// `container exec`.
#[derive(Args)]
pub struct Exec {
    #[command(flatten)]
    options: LaunchOptions,
    /// An image, a sandbox, a URI or a container module
    target: PathBuf,
    /// The command and its arguments
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
}

impl Command for Exec {
    const NAME_FOR_MODULEFILES: &'static str = "load";

    fn run(self, app: &App) -> Result<Status> {
        self.options
            .launch(app, Action::Exec, self.target, self.command)
    }

    fn in_script(self) -> ScriptCommand {
        self.options.in_script(self.target)
    }
}

/// `container run`.
#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    options: LaunchOptions,
    /// An image, a sandbox, a URI or a container module. All that follows goes to its program
    #[arg(value_names = ["TARGET", "ARGUMENT"], num_args = 1.., required = true)]
    #[arg(trailing_var_arg = true)]
    words: Vec<OsString>,
}

impl Command for Run {
    const NAME_FOR_MODULEFILES: &'static str = "load";

    fn run(mut self, app: &App) -> Result<Status> {
        let target = PathBuf::from(self.words.remove(0));
        if self.words.first().is_some_and(|word| word == "--") {
            self.words.remove(0);
        }
        self.options.launch(app, Action::Run, target, self.words)
    }

    fn in_script(self) -> ScriptCommand {
        self.options.in_script(PathBuf::from(&self.words[0]))
    }
}
