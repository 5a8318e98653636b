//! The ways in which work on containers can fail, and the words for each.

use std::fmt;
use std::io;
use std::path::PathBuf;
use std::process::ExitStatus;

use crate::diagnostic::{Category, Cause};
use crate::elf::Glibc;

/// Why an image cannot be found, made or launched.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("no container runtime: neither apptainer nor singularity is on PATH")]
    NoRuntime,
    #[error("the container runtime {} is not a program here", .0.display())]
    NamedRuntimeMissing(PathBuf),
    #[error("{} {command} failed", runtime.display())]
    QueryFailed {
        runtime: PathBuf,
        command: String,
        stderr: String,
    },

    #[error("cannot bind {}: it does not exist on this node", .0.display())]
    BindSourceMissing(PathBuf),
    #[error("cannot bind {}: {error}", path.display())]
    BindSourceUnreachable { path: PathBuf, error: io::Error },
    #[error("cannot bind to {}: a path in the container starts with /", .0.display())]
    RelativeBindDestination(PathBuf),
    #[error("{runtime} cannot bind {}: the path holds its syntax", path.display())]
    BindNotExpressible { runtime: String, path: PathBuf },

    #[error("{} is neither an image nor a sandbox", .0.display())]
    NotAnImage(PathBuf),
    #[error("the image {} is truncated: it has {size} of {expected} bytes", path.display())]
    Truncated {
        path: PathBuf,
        size: u64,
        expected: u64,
    },
    #[error("the image {} is truncated: it has {size} bytes", path.display())]
    TruncatedHeader { path: PathBuf, size: u64 },

    #[error("{} is an OCI-SIF image, which rmod does not support", .0.display())]
    OciSif(PathBuf),
    #[error("rmod does not support --oci, in which a job's variables do not reach the container")]
    OciMode,
    #[error("`pull` keeps image files in the store, and the runtime has made a sandbox")]
    PulledSandbox,

    #[error("{} is neither empty nor a virtual environment", .0.display())]
    NotAVenv(PathBuf),
    #[error("the virtual environment {} cannot go on PATH: its path has a colon", .0.display())]
    ColonInVenv(PathBuf),
    #[error("a running instance cannot be given a virtual environment")]
    VenvInInstance,
    #[error("cannot use the virtual environment {} with this image", directory.display())]
    VenvUnusable { directory: PathBuf, stderr: String },

    #[error("the output comes first")]
    OutputIsUri(PathBuf),
    #[error("cannot write {}: {} is not a directory", output.display(), parent.display())]
    NoOutputDirectory { output: PathBuf, parent: PathBuf },
    #[error("{} exists already", .0.display())]
    OutputExists(PathBuf),
    #[error(
        "{} exists and is not an image or a sandbox, so not even --force replaces it",
        .0.display()
    )]
    OutputIsNotAnImage(PathBuf),
    #[error("something is mounted inside {}, and would be emptied with it", .0.display())]
    OutputHoldsMount(PathBuf),
    #[error("it is saved as UTF-16")]
    Utf16Definition,

    #[error("cannot {0}: interrupted")]
    Interrupted(Task),
    #[error("cannot {task}: {obstacle}")]
    Obstructed { task: Task, obstacle: Obstacle },
    #[error("cannot {task}: {runtime} failed ({status})")]
    RuntimeFailed {
        task: Task,
        runtime: String,
        status: ExitStatus,
    },

    #[error("there is no place for images: {0}")]
    NoStore(io::Error),
    #[error("cannot write to the image store {}: {error}", store.display())]
    StoreUnwritable { store: PathBuf, error: io::Error },
    #[error("cannot write the commands of {module}: {error}")]
    CommandsUnwritable { module: String, error: io::Error },
}

impl Cause for Error {
    fn category(&self) -> Category {
        match self {
            Error::OutputExists(_) | Error::OutputIsNotAnImage(_) | Error::OutputHoldsMount(_) => {
                Category::Refused
            }
            _ => Category::Fault,
        }
    }

    fn details(&self) -> Vec<String> {
        match self {
            Error::QueryFailed { stderr, .. } | Error::VenvUnusable { stderr, .. } => {
                stderr.lines().map(String::from).collect()
            }
            _ => Vec::new(),
        }
    }

    fn hint(&self) -> Option<String> {
        let hint = match self {
            Error::NoRuntime => {
                "load its module (`module spider apptainer singularity`), or name it in the \
                 setting `container_runtime` or `container_runtime_module`"
            }
            Error::NamedRuntimeMissing(_) => {
                "correct the setting `container_runtime`, or RMOD_CONTAINER_RUNTIME"
            }
            Error::BindSourceMissing(_) | Error::BindSourceUnreachable { .. } => {
                "create it, or take it out of `--bind` or `bind:`"
            }
            Error::BindNotExpressible { .. } => {
                "bind a directory above it, or a symbolic link to it"
            }
            Error::Truncated { .. } | Error::TruncatedHeader { .. } => {
                "check the free space, and copy or build it again"
            }
            Error::OciSif(_) => {
                "pull or build it again from its source, with -X--no-oci if your site has made \
                 OCI mode the default"
            }
            Error::OciMode => {
                "leave out --oci and SINGULARITY_OCI; -X--compat gives much the same isolation"
            }
            Error::PulledSandbox => "rmod container build --sandbox DIRECTORY URI",
            Error::NotAVenv(_) | Error::ColonInVenv(_) => "choose another directory",
            Error::VenvInInstance => "name the instance's image instead",
            Error::VenvUnusable { .. } => {
                "the image needs `python3` on its PATH, and each Python needs a directory of its own"
            }
            Error::OutputIsUri(uri) => &format!("rmod container build OUTPUT {}", uri.display()),
            Error::OutputExists(_) => "choose another name, or replace it with --force",
            Error::OutputIsNotAnImage(_) => "choose another name",
            Error::OutputHoldsMount(_) => "unmount it first",
            Error::Utf16Definition => "save it as UTF-8",
            Error::Obstructed { obstacle, .. } => obstacle.remedy(),
            Error::RuntimeFailed { .. } => {
                "its own message is above; `rmod container doctor` checks the set-up"
            }
            Error::NoStore(_) => "set RMOD_IMAGE_STORE",
            Error::StoreUnwritable { .. } => {
                "choose another place with RMOD_IMAGE_STORE, or make room with \
                 `rmod container prune`"
            }
            Error::CommandsUnwritable { .. } => {
                "set XDG_DATA_HOME to a directory that your jobs can reach"
            }
            Error::QueryFailed { .. }
            | Error::RelativeBindDestination(_)
            | Error::NotAnImage(_)
            | Error::NoOutputDirectory { .. }
            | Error::Interrupted(_) => return None,
        };
        Some(hint.to_owned())
    }
}

/// What a runtime was started to do.
#[derive(Debug)]
pub enum Task {
    /// Build the image at this path.
    Build(PathBuf),
    /// Pull the image with this URI.
    Pull(String),
}

impl fmt::Display for Task {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Task::Build(output) => write!(f, "build {}", output.display()),
            Task::Pull(uri) => write!(f, "pull {uri}"),
        }
    }
}

/// What stopped a build or a pull, as far as the runtime's output shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Obstacle {
    #[error("the disk is full, or over its quota")]
    DiskFull,
    #[error("the registry has no TLS")]
    NoTls,
    #[error("the registry limits how often you may pull")]
    RateLimit,
    #[error("the registry refuses access")]
    AccessDenied,
    #[error("the registry has no such image")]
    NoSuchImage,
    #[error("the registry cannot be reached")]
    Unreachable,
    #[error("the runtime finds no mksquashfs or unsquashfs")]
    NoSquashfsTools,
    #[error("a definition file needs root")]
    NeedsRoot,
    #[error("--fakeroot is not set up for you")]
    NoFakeroot,
    #[error("the runtime lacks the rights that it needs")]
    NoPrivilege,
}

impl Obstacle {
    fn remedy(self) -> &'static str {
        match self {
            Obstacle::DiskFull => {
                "free some space, or choose other places: APPTAINER_TMPDIR and \
                 APPTAINER_CACHEDIR for the work, RMOD_IMAGE_STORE for pulled images"
            }
            Obstacle::NoTls => "if you trust the network, add --no-https",
            Obstacle::RateLimit => {
                "try later, or set APPTAINER_DOCKER_USERNAME and APPTAINER_DOCKER_PASSWORD"
            }
            Obstacle::AccessDenied => {
                "check the name; if the image is private, set APPTAINER_DOCKER_USERNAME and \
                 APPTAINER_DOCKER_PASSWORD"
            }
            Obstacle::NoSuchImage => "check the name and the tag",
            Obstacle::Unreachable => {
                "compute nodes often have no network: pull on a login node first, or set \
                 HTTPS_PROXY"
            }
            Obstacle::NoSquashfsTools => {
                "put their directory on PATH, or ask an administrator for the squashfs-tools \
                 package"
            }
            Obstacle::NeedsRoot => "add --fakeroot",
            Obstacle::NoFakeroot => {
                "ask an administrator for the uidmap package and a range in /etc/subuid and \
                 /etc/subgid, or build where you are root"
            }
            Obstacle::NoPrivilege => "rmod container doctor",
        }
    }
}

/// Something that the user should know about a launch, which goes ahead all the same.
#[derive(Debug, thiserror::Error)]
pub enum Warning {
    #[error("the working directory is not bound: it would hide the image's {}", .0.display())]
    WorkingDirectoryNotBound(PathBuf),
    #[error(
        "the image has CUDA {cuda}, which needs NVIDIA driver {needed} or later; \
         this node has {driver}"
    )]
    DriverTooOld {
        cuda: String,
        needed: &'static str,
        driver: String,
        /// The newest CUDA that this node's driver runs.
        usable_cuda: Option<&'static str>,
        /// The image's forward-compatibility libraries, which are not on its library path.
        unused_compatibility: Option<PathBuf>,
    },
    #[error("the GPU cannot be used: its driver needs glibc {needed}, and the image has {glibc}")]
    GlibcTooOldForDriver { glibc: Glibc, needed: Glibc },
}

impl Cause for Warning {
    fn hint(&self) -> Option<String> {
        let Warning::DriverTooOld {
            usable_cuda,
            unused_compatibility,
            ..
        } = self
        else {
            return None;
        };
        let mut hint = "use a node with a newer driver".to_owned();
        if let Some(cuda) = usable_cuda {
            hint += &format!(", or an image with CUDA {cuda}");
        }
        if let Some(directory) = unused_compatibility {
            hint = format!(
                "on a data-centre GPU, put the image's {} on its LD_LIBRARY_PATH with --env; \
                 or else {hint}",
                directory.display()
            );
        }
        Some(hint)
    }
}
