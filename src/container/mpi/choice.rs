//! Chooses the host's libraries that go into a container with its MPI.

use std::fs;
use std::path::Path;

use super::directories;
use super::error::Error;
use super::host::{self, HostMpi};
use super::image::ImageLibraries;
use super::needs::{Library, Needs};
use crate::container::contents::{Contents, MpiLibrary};
use crate::container::launch::GpuAccess;
use crate::diagnostic::Result;
use crate::elf::Glibc;
use crate::env::Environment;
use crate::machine::Gpu;

/// The libraries of a GPU's driver, which `--nv` and `--rocm` bring.
const OF_NVIDIA_DRIVER: [&str; 2] = ["libcuda.so", "libnvidia-"];
const WITH_AMD_DRIVER: [&str; 3] = ["libdrm", "libnuma.so", "libpci.so"];
const WITH_ANY_DRIVER: &str = "libOpenCL.so";

impl HostMpi {
    /// The oldest glibc that loads this MPI and all that it needs.
    pub fn glibc_needed(&self, env: &Environment) -> Result<Option<Glibc>> {
        let is_provided = |name: &str, _: Option<&Path>| is_of_nvidia_driver(name);
        let mut needs = Needs::new(env, self.directory(), &is_provided);
        needs.add(self.main_library())?;
        let libraries = needs.libraries.iter();
        Ok(libraries.filter_map(|it| it.elf.glibc_needed).max())
    }

    fn main_library(&self) -> Library {
        let MpiLibrary { path, elf, .. } = &self.library;
        let name = elf.soname.clone().unwrap_or_default();
        let by_soname = Some(path.with_file_name(&name)).filter(|path| path.exists());
        Library {
            name,
            path: by_soname.unwrap_or_else(|| path.clone()),
            elf: elf.clone(),
        }
    }
}

/// The host's libraries that the container is to get. The image's glibc can load them all.
pub fn gather(
    host: &HostMpi,
    contents: &Contents,
    in_image: &ImageLibraries,
    gpus: &GpuAccess,
    env: &Environment,
) -> Result<Vec<Library>, Error> {
    let is_provided = |name: &str, on_host: Option<&Path>| {
        comes_with_gpu(name, gpus) || in_image.has_as_new(name, on_host)
    };
    let mut needs = Needs::new(env, host.directory(), &is_provided);
    needs.add(host.main_library())?;
    for library in language_bindings(host, in_image) {
        needs.add(library)?;
    }
    // Intel MPI loads these two while it runs.
    let intel_fabric = env.path("I_MPI_ROOT").and_then(|_| {
        let mut directories = host::directories_in("LD_LIBRARY_PATH", env).into_iter();
        directories.find_map(|directory| Library::at(&directory.join("libfabric.so.1")))
    });
    let intel_pmi = env.path("I_MPI_PMI_LIBRARY").and_then(Library::at);
    for library in intel_fabric.into_iter().chain(intel_pmi) {
        needs.add(library)?;
    }

    let glibc = contents.glibc().ok_or(Error::NoGlibc)?;
    let newest = needs.libraries.iter().max_by_key(|it| it.elf.glibc_needed);
    if let Some(library) = newest
        && let Some(needed) = library.elf.glibc_needed.filter(|needed| *needed > glibc)
    {
        return Err(Error::GlibcTooOld {
            library: library.path.clone(),
            needed,
            in_image: glibc,
        });
    }

    // What one plugin needs may have plugins of its own.
    let mut done = Vec::new();
    loop {
        let mut directories = directories::of_plugins(&needs.libraries, env).into_iter();
        let Some(directory) = directories.find(|directory| !done.contains(directory)) else {
            return Ok(needs.libraries);
        };
        needs.add_for_plugins(&directory, |it| it.elf.glibc_needed <= Some(glibc));
        done.push(directory);
    }
}

/// The MPI's libraries for Fortran and C++, as far as the image has them too.
fn language_bindings(host: &HostMpi, in_image: &ImageLibraries) -> Vec<Library> {
    let entries = fs::read_dir(host.directory()).into_iter().flatten();
    let names = entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
    let names = names.filter(|name| name.starts_with("libmpi") && name.contains(".so."));
    let shared = names.filter(|name| !in_image.files_of(name).is_empty());
    let libraries = shared.filter_map(|name| Library::at(&host.directory().join(name)));
    let by_soname = libraries.filter(|it| it.elf.soname.as_ref() == Some(&it.name));
    by_soname.collect()
}

fn is_of_nvidia_driver(name: &str) -> bool {
    OF_NVIDIA_DRIVER.iter().any(|start| name.starts_with(start))
}

/// The runtime fails if it is given a library twice.
fn comes_with_gpu(name: &str, gpus: &GpuAccess) -> bool {
    let gpus: Vec<Gpu> = gpus.drivers().iter().map(|driver| driver.gpu).collect();
    let is_with_amd = WITH_AMD_DRIVER.iter().any(|start| name.starts_with(start));
    is_of_nvidia_driver(name)
        || (is_with_amd && gpus.contains(&Gpu::Amd))
        || (name.starts_with(WITH_ANY_DRIVER) && !gpus.is_empty())
}
