//! The reasons why an image cannot use the host's MPI, and the words for each.

use std::path::PathBuf;

use crate::diagnostic::{Category, Cause};
use crate::elf::{Glibc, Processor};

/// Why `--mpi` is refused.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot use the host's MPI: no loaded module has an MPI library")]
    NoModule,
    #[error("cannot use the host's MPI: {} needs {name}, which is not on this node", user.display())]
    LibraryMissing { name: String, user: PathBuf },
    #[error("cannot use the host's MPI: a running instance takes no new libraries")]
    Instance,
    #[error("cannot use the host's MPI: rmod cannot look inside {} to check it", .0.display())]
    Unreadable(PathBuf),
    #[error("cannot use the host's MPI: rmod finds no MPI library in {}", .0.display())]
    NoneInImage(PathBuf),
    #[error("cannot use the host's MPI: {module} has {on_host}, but the image has {in_image}")]
    OtherInterface {
        module: String,
        on_host: String,
        in_image: String,
    },
    #[error("cannot use the host's MPI: it is for {on_host}, but the image is for {in_image}")]
    OtherProcessor {
        on_host: Processor,
        in_image: Processor,
    },
    #[error("cannot use the host's MPI: it needs glibc, and the image has none")]
    NoGlibc,
    #[error(
        "cannot use the host's MPI: {} needs glibc {needed}, but the image has {in_image}",
        library.display()
    )]
    GlibcTooOld {
        library: PathBuf,
        needed: Glibc,
        in_image: Glibc,
    },
}

impl Cause for Error {
    fn category(&self) -> Category {
        match self {
            Error::LibraryMissing { .. } | Error::Unreadable(_) => Category::Fault,
            _ => Category::Refused,
        }
    }

    fn hint(&self) -> Option<String> {
        let hint = match self {
            Error::NoModule => "load an MPI module first; `module spider mpi` lists them",
            Error::LibraryMissing { .. } => "load the module that has it, or try a compute node",
            Error::Instance => "name the image in place of the instance",
            Error::Unreadable(_) => "make a sandbox of it with `rmod container build --sandbox`",
            Error::NoneInImage(_) => {
                "its program must use a shared libmpi, in a directory on the image's \
                 LD_LIBRARY_PATH"
            }
            Error::OtherInterface { .. } => {
                "load an MPI of the image's kind, or use the image's own by leaving out --mpi \
                 or `mpi: host`"
            }
            Error::OtherProcessor { .. } => "use an image that was built for this node",
            Error::NoGlibc | Error::GlibcTooOld { .. } => {
                "build the image on a newer base with glibc, or use the image's own MPI by \
                 leaving out --mpi or `mpi: host`"
            }
        };
        Some(hint.to_owned())
    }
}
