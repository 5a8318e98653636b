//! What rmod needs from a family of container runtimes.
//!
//! To add a runtime, implement [`Driver`] in a module beside `apptainer` and list it in `DRIVERS`.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use super::Runtime;
use crate::container::error::Obstacle;
use crate::container::ranks::{Reason, Sharing};
use crate::container::{Bind, Build, Image, LaunchPlan, Metadata, Pull};
use crate::diagnostic::Result;
use crate::env::{Environment, Value};
use crate::machine::Gpu;
use crate::process::CommandLine;

/// Translates between rmod's plans and the options, variables and messages of a runtime.
pub trait Driver {
    /// The names of the programs that this driver serves, the preferred one first.
    fn programs(&self) -> &'static [&'static str];

    /// Adjusts the environment in which `program` will be started.
    fn prepare_environment(&self, program: &Path, env: &mut Environment);

    /// Whether the runtime itself reads a variable, so that a module's value for it must stay.
    fn needs_variable(&self, name: &str) -> bool;

    /// Reads what the user has told the runtime through its own options and variables.
    fn preferences(&self, runtime: &Runtime, options: &[OsString]) -> Preferences;

    /// Refuses those of the user's options under which rmod could not keep its promises.
    fn check_options(&self, runtime: &Runtime, options: &[OsString]) -> Result<()>;

    /// The processor for which the user's options have an image pulled, if they name one.
    fn processor_asked(&self, runtime: &Runtime, options: &[OsString]) -> Option<String>;

    /// Asks the runtime what it brings with it.
    fn abilities(&self, runtime: &Runtime) -> Abilities;

    /// What the runtime would bind for a GPU, unless rmod must leave that choice to it.
    fn gpu_list(&self, runtime: &Runtime, options: &[OsString], gpu: Gpu) -> Option<GpuList>;

    /// Whether the runtime's command line can express a bind.
    fn can_bind(&self, runtime: &Runtime, bind: &Bind) -> bool;

    /// Whether the ranks on a node need to share a container, and whether they can.
    fn sharing(&self, runtime: &Runtime, options: &[OsString]) -> Sharing;

    /// Checks what the runtime needs of the user's account in order to share a container.
    fn check_ready_to_share(&self, runtime: &Runtime) -> Result<(), Reason>;

    /// Removes what is left of a container that the children of a former `launcher` shared.
    fn forget_shared_container(&self, runtime: &Runtime, launcher: i32) -> io::Result<()>;

    /// The command line that carries out a launch.
    fn launch_line(&self, runtime: &Runtime, plan: &LaunchPlan) -> Result<CommandLine>;

    /// The command line that pulls an image into the file `output`.
    fn pull_line(&self, runtime: &Runtime, pull: &Pull, output: &Path) -> CommandLine;

    /// The command line that builds `output` from `source`, which stand in for the build's own.
    fn build_line(
        &self,
        runtime: &Runtime,
        build: &Build,
        source: &Path,
        output: &Path,
    ) -> CommandLine;

    /// Whether the user's options make a build change an existing sandbox where it stands.
    fn builds_in_place(&self, runtime: &Runtime, build: &Build) -> bool;

    /// Recognises what stopped a build or a pull from the end of its output.
    fn diagnose(&self, line: &CommandLine, output: &str) -> Option<Obstacle>;

    /// The command line that has the runtime describe an image in its own words.
    fn inspect_line(&self, runtime: &Runtime, options: &[OsString], image: &Path) -> CommandLine;

    /// Asks the runtime for an image's metadata.
    fn read_metadata(&self, runtime: &Runtime, image: &Image) -> Result<Metadata>;

    /// Whether the runtime is installed setuid, and so needs neither user namespaces nor FUSE.
    fn is_setuid(&self, runtime: &Runtime) -> bool;
}

/// What the user has told the runtime directly, as far as a plan must respect it.
pub struct Preferences {
    /// The container is to get no directory of the host that was not asked for.
    pub is_contained: bool,
    /// The working directory is not to be bound.
    pub declines_working_directory: bool,
    /// The user has chosen the directory in which the program starts.
    pub names_start_directory: bool,
    /// The drivers that are not to be bound, even if the node has them.
    pub declined_gpus: Vec<Gpu>,
    /// The LD_LIBRARY_PATH that the runtime is to set in the container.
    pub library_path: Option<Value>,
    /// The binds that the runtime will make in any case.
    pub binds: Vec<Bind>,
}

/// What an installation of a runtime can do, as far as that decides what it needs of the node.
pub struct Abilities {
    /// The directories in which it keeps its own copies of programs such as `mksquashfs`.
    pub helper_directories: Vec<PathBuf>,
    /// It can act as root in a build, for a user who has no range in `/etc/subuid`.
    pub fakes_root_without_range: bool,
    /// It mounts images with FUSE even when it is setuid.
    pub always_uses_fuse: bool,
}

/// The files that a runtime binds for one make of GPU.
pub struct GpuList {
    /// The starts of libraries' names, or whole paths.
    pub libraries: Vec<String>,
    /// The names of programs, and the paths of other files.
    pub others: Vec<String>,
    /// The container has a `/dev` of its own, so the GPU's devices must be bound too.
    pub hides_devices: bool,
}
