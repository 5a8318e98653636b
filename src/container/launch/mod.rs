//! Works out a launch as data: the image, its binds, its variables and its GPUs.
//!
//! Nothing here knows how a runtime spells any of it.

mod directories;
mod gpu;
mod gpu_files;
mod isolation;
mod job_settings;
mod venv;
mod venv_setup;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::error::Warning;
use super::ranks::SharedContainer;
use super::runtime::Preferences;
use super::{Bind, Image, Runtime, Uri};
use crate::diagnostic::{Diagnostic, Result};
use crate::env::{Environment, Key, Value};
use crate::modulefile::{Container, ContainerGpu};
use crate::state::State;

pub use directories::{WorkingDirectory, hides_software};
pub use gpu::{GpuAccess, GpuDriver};
pub use venv::Venv;

/// What a launch starts in the container.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    /// An interactive shell.
    Shell,
    /// The command that the arguments give.
    Exec,
    /// The image's own program.
    Run,
}

/// What the user asked of a launch.
pub struct LaunchRequest {
    pub action: Action,
    pub arguments: Vec<OsString>,
    pub gpu: ContainerGpu,
    pub binds: Vec<Bind>,
    /// Variables to set inside, unless the user has told the runtime another value.
    pub default_env: Vec<(Key, Value)>,
    /// Variables to set inside, whatever else sets them.
    pub env: Vec<(Key, Value)>,
    /// Patterns for more variables that keep the values that modules gave them.
    pub kept_variables: Vec<String>,
    pub venv: Option<Venv>,
    /// Options that go to the runtime as they were typed.
    pub runtime_options: Vec<OsString>,
}

impl LaunchRequest {
    /// Asks for the virtual environment in a directory, unless one has been asked for already.
    pub fn add_venv(&mut self, directory: &Path) -> Result<()> {
        if self.venv.is_none() {
            self.venv = Some(Venv::at(directory)?);
        }
        Ok(())
    }

    /// The LD_LIBRARY_PATH that the user gives the container, in place of the image's.
    fn library_path<'a>(&'a self, preferences: &'a Preferences) -> Option<&'a Value> {
        let last_in = |variables: &'a [(Key, Value)]| {
            let mut variables = variables.iter();
            let (_, value) = variables.rfind(|(key, _)| key.is_variable("LD_LIBRARY_PATH"))?;
            Some(value)
        };
        let told = last_in(&self.env).or(preferences.library_path.as_ref());
        told.or_else(|| last_in(&self.default_env))
    }

    /// Adds what a container module asks for. A choice of GPU that the user made stays.
    pub fn add_module(&mut self, module: &Container) -> Result<()> {
        if self.gpu == ContainerGpu::Auto {
            self.gpu = module.gpu;
        }
        for list in &module.binds {
            let binds = Bind::parse_list(list.as_path().as_os_str())?;
            self.binds.extend(binds);
        }
        if let Some(directory) = &module.venv {
            self.add_venv(directory.as_path())?;
        }
        self.default_env.extend_from_slice(&module.env);
        Ok(())
    }
}

/// The container that a launch enters.
pub enum LaunchTarget {
    Image(Image),
    /// The path that an image would have had, if a dry run had pulled it.
    NotPulled(PathBuf),
    /// A container that is running already, and so takes no new binds.
    Instance(Uri),
}

impl LaunchTarget {
    /// The word by which the runtime is told the target.
    pub fn path(&self) -> &Path {
        match self {
            LaunchTarget::Image(image) => &image.path,
            LaunchTarget::NotPulled(path) => path,
            LaunchTarget::Instance(uri) => Path::new(uri.as_str()),
        }
    }

    /// The image, if there is one on the disk.
    pub fn image(&self) -> Option<&Image> {
        match self {
            LaunchTarget::Image(image) => Some(image),
            LaunchTarget::NotPulled(_) | LaunchTarget::Instance(_) => None,
        }
    }
}

/// Everything that a container will be given. [`Runtime::launch_line`] makes it a command line.
pub struct LaunchPlan {
    pub target: LaunchTarget,
    pub action: Action,
    pub arguments: Vec<OsString>,
    pub gpus: GpuAccess,
    /// The binds that were asked for and those that rmod adds, in the order of mounting.
    pub binds: Vec<Bind>,
    pub working_directory: WorkingDirectory,
    /// The variables that the container inherits: the host's, without what modules did to them.
    pub inherited_env: Environment,
    /// Variables to set inside, unless the user has told the runtime another value.
    pub default_env: Vec<(Key, Value)>,
    /// Variables to set inside, whatever else sets them.
    pub env: Vec<(Key, Value)>,
    /// Options that go to the runtime as they were typed.
    pub runtime_options: Vec<OsString>,
    /// The virtual environment whose programs come first on PATH.
    pub venv: Option<Venv>,
    /// Libraries of the host that go on the container's library path, for its MPI.
    pub libraries: Vec<PathBuf>,
    /// The container is shared with the other ranks on this node.
    pub shared: Option<SharedContainer>,
    /// What the user should be told before the launch.
    pub warnings: Vec<Diagnostic>,
}

impl LaunchPlan {
    /// Plans a launch on this node. `state` holds the modules that are loaded on the host.
    pub fn new(
        request: LaunchRequest,
        target: LaunchTarget,
        runtime: &Runtime,
        state: &State,
    ) -> Self {
        let preferences = runtime.preferences(&request.runtime_options);
        let mut warnings = Vec::new();

        let gpus = GpuAccess::choose(
            request.gpu,
            target.image(),
            runtime,
            &request.runtime_options,
            &preferences,
        );
        if let Some(image) = target.image()
            && let Some(warning) =
                gpus.check_driver(image, &runtime.env, request.library_path(&preferences))
        {
            warnings.push(warning.into());
        }

        let mut binds = request.binds;
        let mut working_directory = WorkingDirectory::LeftToRuntime;
        if matches!(target, LaunchTarget::Instance(_)) {
            binds.clear();
        } else if !preferences.is_contained {
            working_directory = directories::bind_automatically(&mut binds, &preferences, runtime);
        }
        if let Some(venv) = &request.venv {
            directories::bind_unless_mounted(
                &mut binds,
                Bind::in_place(venv.directory()),
                &preferences,
            );
        }
        for bind in gpus.binds() {
            let mut earlier = preferences.binds.iter().chain(&binds);
            if !earlier.any(|other| other.destination == bind.destination) {
                binds.push(bind.clone());
            }
        }
        if let WorkingDirectory::KeptOut(path) = &working_directory {
            warnings.push(Warning::WorkingDirectoryNotBound(path.clone()).into());
        }

        let inherited_env = isolation::without_modules(runtime, state, &request.kept_variables);
        let mut default_env = isolation::default_variables(&inherited_env);
        default_env.extend(request.default_env);

        LaunchPlan {
            target,
            action: request.action,
            arguments: request.arguments,
            gpus,
            binds,
            working_directory,
            inherited_env,
            default_env,
            env: request.env,
            venv: request.venv,
            libraries: Vec::new(),
            shared: None,
            runtime_options: request.runtime_options,
            warnings,
        }
    }
}
