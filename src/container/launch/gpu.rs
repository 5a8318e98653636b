//! Decides which GPU drivers a container gets, and whether NVIDIA's is new enough for the image.

use crate::container::error::Warning;
use crate::container::runtime::Preferences;
use crate::container::{Image, cuda};
use crate::env::Environment;
use crate::machine::{self, Gpu};
use crate::modulefile::ContainerGpu;

/// The variables in which launchers give a process its rank on its node.
const LOCAL_RANKS: [&str; 3] = [
    "OMPI_COMM_WORLD_LOCAL_RANK",
    "MPI_LOCALRANKID",
    "SLURM_LOCALID",
];

/// The GPU drivers of the host that a container can use.
pub enum GpuAccess {
    /// These are bound. For any other, the runtime's own settings decide.
    Drivers(Vec<Gpu>),
    /// None is bound, whatever the runtime's settings say.
    Denied,
}

impl GpuAccess {
    /// Unless told otherwise, binds only the drivers that the node has. Asking a runtime for an
    /// absent driver would still put the host's GL libraries in the container.
    pub(super) fn choose(asked: ContainerGpu, preferences: &Preferences) -> Self {
        match asked {
            ContainerGpu::None => GpuAccess::Denied,
            ContainerGpu::Vendor(gpu) => GpuAccess::Drivers(vec![gpu]),
            ContainerGpu::Auto => {
                let mut gpus = vec![Gpu::Nvidia, Gpu::Amd];
                gpus.retain(|gpu| gpu.is_present() && !preferences.declined_gpus.contains(gpu));
                GpuAccess::Drivers(gpus)
            }
        }
    }

    /// Warns if NVIDIA's driver is bound and is too old. Only one rank on each node does so.
    pub(super) fn check_driver(&self, image: &Image, env: &Environment) -> Option<Warning> {
        let binds_nvidia = matches!(self, GpuAccess::Drivers(gpus) if gpus.contains(&Gpu::Nvidia));
        if !binds_nvidia || !is_first_on_node(env) {
            return None;
        }
        let driver = machine::nvidia_driver()?;
        let metadata = image.metadata()?;
        let cuda = cuda::version(&metadata)?;
        let needed = cuda::least_driver(cuda)?;
        if !cuda::is_older(&driver, needed) {
            return None;
        }
        Some(Warning::DriverTooOld {
            cuda: cuda.to_owned(),
            needed,
            usable_cuda: cuda::newest_for(&driver),
            driver,
        })
    }
}

fn is_first_on_node(env: &Environment) -> bool {
    let rank = LOCAL_RANKS.iter().find_map(|name| env.text(name));
    rank.is_none_or(|rank| rank == "0")
}
