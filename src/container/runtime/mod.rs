//! Finds the container runtime on this node, and speaks to it through its driver.

mod apptainer;
mod driver;

use std::cell::OnceCell;
use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::rc::Rc;

use super::error::Error;
use super::{Bind, Image, LaunchPlan, Metadata, commands};
use crate::diagnostic::{Diagnostic, Result};
use crate::env::{Environment, Value, split};
use crate::machine::{Gpu, SYSTEM_PATH};
use crate::process::CommandLine;

use driver::Driver;
pub use driver::{Abilities, GpuList, Preferences};

/// Every family of runtimes, the preferred one first. The first also serves any unknown program.
const DRIVERS: [&dyn Driver; 1] = [&apptainer::Apptainer];

/// An installed container runtime.
pub struct Runtime {
    /// The program.
    pub path: PathBuf,
    /// The environment in which it is started.
    pub env: Environment,
    /// The environment of rmod's own process.
    pub(super) process_env: Rc<Environment>,
    pub(super) driver: &'static dyn Driver,
    version: OnceCell<Result<String>>,
}

impl Runtime {
    /// Looks for a runtime on the PATH of `env`, without starting it.
    ///
    /// `named` is the setting `container_runtime`, which is a path or a program's name.
    pub fn find(
        named: Option<&Path>,
        mut env: Environment,
        process_env: Rc<Environment>,
    ) -> Result<Self> {
        let search_path = env.get("PATH").cloned();
        let search_path = search_path.unwrap_or_else(|| SYSTEM_PATH.into());
        // A container module's `python` or `unsquashfs` must not serve the runtime itself.
        let mut directories: Vec<&[u8]> = split(&search_path, b":").collect();
        directories.retain(|directory| !commands::is_directory(directory));
        let path = find_program(named, &directories)?;

        // An installation keeps helpers such as squashfuse beside its program.
        let real_path = path.canonicalize().unwrap_or_else(|_| path.clone());
        if let Some(installation) = real_path.parent() {
            let installation = installation.as_os_str().as_bytes();
            if !directories.contains(&installation) {
                directories.push(installation);
            }
        }
        env.set("PATH", Some(directories.join(&b':').into()));

        let driver = driver_for(&path);
        driver.prepare_environment(&real_path, &mut env);
        Ok(Runtime {
            path,
            env,
            process_env,
            driver,
            version: OnceCell::new(),
        })
    }

    /// The command line that carries out a launch.
    pub fn launch_line(&self, plan: &LaunchPlan) -> Result<CommandLine> {
        self.driver.launch_line(self, plan)
    }

    /// The command line that has the runtime describe an image, with the user's own options.
    pub fn inspect_line(&self, options: &[OsString], image: &Path) -> CommandLine {
        self.driver.inspect_line(self, options, image)
    }

    /// Starts the runtime to read an image's metadata. Try [`Image::metadata`] first.
    pub fn read_metadata(&self, image: &Image) -> Result<Metadata> {
        self.driver.read_metadata(self, image)
    }

    /// Whether the runtime is installed setuid, and so needs neither user namespaces nor FUSE.
    pub fn is_setuid(&self) -> bool {
        self.driver.is_setuid(self)
    }

    /// What the runtime calls itself, such as `singularity-ce version 3.9.5`.
    pub fn version(&self) -> Result<&str> {
        let ask = || self.ask(&self.line("--version"));
        let version = self.version.get_or_init(ask);
        version.as_deref().map_err(Diagnostic::clone)
    }

    /// Refuses those of the user's options for the runtime that rmod does not support.
    pub fn check_options(&self, options: &[OsString]) -> Result<()> {
        self.driver.check_options(self, options)
    }

    /// The processor for which the user's options have an image pulled, if they name one.
    pub fn processor_asked(&self, options: &[OsString]) -> Option<String> {
        self.driver.processor_asked(self, options)
    }

    /// Starts the runtime to learn what it brings with it.
    pub fn abilities(&self) -> Abilities {
        self.driver.abilities(self)
    }

    pub(super) fn preferences(&self, options: &[OsString]) -> Preferences {
        self.driver.preferences(self, options)
    }

    pub(super) fn gpu_list(&self, options: &[OsString], gpu: Gpu) -> Option<GpuList> {
        self.driver.gpu_list(self, options, gpu)
    }

    pub(super) fn can_bind(&self, bind: &Bind) -> bool {
        self.driver.can_bind(self, bind)
    }

    pub(super) fn needs_variable(&self, name: &str) -> bool {
        self.driver.needs_variable(name)
    }

    /// The start of a command line: the program and one of its commands.
    fn line(&self, command: &str) -> CommandLine {
        CommandLine {
            words: vec![self.path.clone().into(), command.into()],
            env: self.env.clone(),
        }
    }

    /// Runs a line and returns its output. That takes some 80 ms, so a usual launch asks nothing.
    fn ask(&self, line: &CommandLine) -> Result<String> {
        let mut command = line.command(&self.process_env);
        let output = command.stdin(Stdio::null()).output();
        let output = output.map_err(|error| Diagnostic::io("run", &self.path, error))?;
        if !output.status.success() {
            let failure = Error::QueryFailed {
                runtime: self.path.clone(),
                command: line.words[1].to_string_lossy().into(),
                stderr: String::from_utf8_lossy(&output.stderr).into(),
            };
            return Err(failure.into());
        }
        Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }
}

fn find_program(named: Option<&Path>, directories: &[&[u8]]) -> Result<PathBuf, Error> {
    let search_path = Value::from(directories.join(&b':'));
    let look_up = |name: &Path| which::which_in(name, Some(search_path.as_path()), ".").ok();
    if let Some(named) = named {
        return look_up(named).ok_or_else(|| Error::NamedRuntimeMissing(named.to_owned()));
    }
    let mut known = DRIVERS.iter().flat_map(|driver| driver.programs());
    let found = known.find_map(|name| look_up(Path::new(name)));
    found.ok_or(Error::NoRuntime)
}

fn driver_for(program: &Path) -> &'static dyn Driver {
    let serves = |driver: &&dyn Driver| {
        let mut names = driver.programs().iter();
        names.any(|name| program.ends_with(name))
    };
    DRIVERS.into_iter().find(serves).unwrap_or(DRIVERS[0])
}
