//! Decides which GPU drivers a container gets, and whether NVIDIA's is new enough for the image.

use std::ffi::OsString;

use super::gpu_files::DriverPart;
use crate::container::contents::Contents;
use crate::container::cuda::{self, Compatibility};
use crate::container::error::Warning;
use crate::container::runtime::Preferences;
use crate::container::{Bind, Image, Runtime};
use crate::env::{Environment, Value};
use crate::machine::{self, Gpu};
use crate::modulefile::ContainerGpu;

/// The variables in which launchers give a process its rank on its node.
const LOCAL_RANKS: [&str; 3] = [
    "OMPI_COMM_WORLD_LOCAL_RANK",
    "MPI_LOCALRANKID",
    "SLURM_LOCALID",
];

/// The library without which no program can use an NVIDIA GPU.
const CUDA_DRIVER: &str = "libcuda.so.1";

/// The GPU drivers of the host that a container can use.
pub enum GpuAccess {
    /// These are bound. For any other, the runtime's own settings decide.
    Drivers(Vec<GpuDriver>),
    /// None is bound, whatever the runtime's settings say.
    Denied,
}

/// One driver that is bound.
pub struct GpuDriver {
    pub gpu: Gpu,
    /// What is bound of it, unless that is all that the runtime would bind.
    pub part: Option<DriverPart>,
}

impl GpuAccess {
    /// Unless told otherwise, binds only the drivers that the node has, and of those only what the
    /// image can load. Asking a runtime for an absent driver would still bind the host's GL.
    pub(super) fn choose(
        asked: ContainerGpu,
        image: Option<&Image>,
        runtime: &Runtime,
        options: &[OsString],
        preferences: &Preferences,
    ) -> Self {
        match asked {
            ContainerGpu::None => GpuAccess::Denied,
            ContainerGpu::Vendor(gpu) => GpuAccess::Drivers(vec![GpuDriver { gpu, part: None }]),
            ContainerGpu::Auto => {
                let mut gpus = vec![Gpu::Nvidia, Gpu::Amd];
                gpus.retain(|gpu| gpu.is_present() && !preferences.declined_gpus.contains(gpu));
                let part = |gpu| {
                    let list = runtime.gpu_list(options, gpu)?;
                    DriverPart::for_image(image?, gpu, &list, &runtime.env)
                };
                let driver = |gpu| GpuDriver {
                    gpu,
                    part: part(gpu),
                };
                GpuAccess::Drivers(gpus.into_iter().map(driver).collect())
            }
        }
    }

    /// The binds that take the place of the runtime's own for a driver.
    pub(super) fn binds(&self) -> impl Iterator<Item = &Bind> {
        let parts = self.drivers().iter().flat_map(|driver| &driver.part);
        parts.flat_map(|part| &part.binds)
    }

    /// Warns if NVIDIA's driver is bound and cannot serve the image. One rank on each node does so.
    ///
    /// `library_path` is the LD_LIBRARY_PATH that the user gives the container.
    pub(super) fn check_driver(
        &self,
        image: &Image,
        env: &Environment,
        library_path: Option<&Value>,
    ) -> Option<Warning> {
        let mut drivers = self.drivers().iter();
        let nvidia = drivers.find(|driver| driver.gpu == Gpu::Nvidia)?;
        if !is_first_on_node(env) {
            return None;
        }
        if let Some(part) = &nvidia.part
            && let Some(&needed) = part.left_out.get(CUDA_DRIVER)
        {
            let glibc = part.glibc;
            return Some(Warning::GlibcTooOldForDriver { glibc, needed });
        }
        driver_too_old(image, library_path)
    }

    /// The drivers that are bound.
    pub fn drivers(&self) -> &[GpuDriver] {
        match self {
            GpuAccess::Drivers(drivers) => drivers,
            GpuAccess::Denied => &[],
        }
    }
}

fn driver_too_old(image: &Image, library_path: Option<&Value>) -> Option<Warning> {
    let driver = machine::nvidia_driver()?;
    let metadata = image.metadata()?;
    let cuda = cuda::version(&metadata)?;
    let needed = cuda::least_driver(cuda)?;
    if !cuda::is_older(&driver, needed) {
        return None;
    }
    let compatibility = Contents::open(image).map(|contents| {
        let directories = match library_path {
            Some(list) => std::env::split_paths(list.as_path()).collect(),
            None => contents.search_paths().libraries,
        };
        Compatibility::of(&contents, &directories, cuda, &driver)
    });
    let unused_compatibility = match compatibility {
        Some(Compatibility::InUse) => return None,
        Some(Compatibility::Unused(directory)) => Some(directory),
        Some(Compatibility::Unavailable) | None => None,
    };
    Some(Warning::DriverTooOld {
        cuda: cuda.to_owned(),
        needed,
        usable_cuda: cuda::newest_for(&driver),
        unused_compatibility,
        driver,
    })
}

fn is_first_on_node(env: &Environment) -> bool {
    let rank = LOCAL_RANKS.iter().find_map(|name| env.text(name));
    rank.is_none_or(|rank| rank == "0")
}
