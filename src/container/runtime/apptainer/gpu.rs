//! What the runtime's `--nv` and `--rocm` would bind, read from its configuration files.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::options::{UserOptions, gpu_switch};
use crate::container::Runtime;
use crate::container::runtime::GpuList;
use crate::machine::Gpu;

/// These stand in for the runtime's lists if it is behind a wrapper, and they cannot be found.
const USUAL_NVIDIA_FILES: &str = "nvidia-smi libcuda.so libcudadebugger.so libnvcuvid.so \
    libnvoptix.so libnvidia- libOpenCL.so libOpenGL.so libEGL libGL.so libGLX libGLES \
    libGLdispatch.so";
const USUAL_AMD_FILES: &str =
    "rocm-smi rocminfo libdrm.so libdrm_amdgpu.so libnuma.so libpci.so libOpenCL.so";

/// It is `None` if the user has asked the runtime for the driver, or NVIDIA's own tool binds it.
pub fn list(runtime: &Runtime, options: &[OsString], gpu: Gpu) -> Option<GpuList> {
    let options = UserOptions::new(runtime, options);
    let switch = gpu_switch(gpu);
    let directory = configuration_directory(&runtime.path);
    let read = |name: &str| fs::read_to_string(directory.as_ref()?.join(name)).ok();
    let settings = read("apptainer.conf").or_else(|| read("singularity.conf"));
    let settings = settings.unwrap_or_default();

    let uses_tool = options.is_on("nvccli") || has(&settings, "use nvidia-container-cli", "yes");
    if options.is_on(switch) || (gpu == Gpu::Nvidia && uses_tool) {
        return None;
    }

    let text = read(&format!("{switch}liblist.conf"));
    let text = text.as_deref().unwrap_or(match gpu {
        Gpu::Nvidia => USUAL_NVIDIA_FILES,
        Gpu::Amd => USUAL_AMD_FILES,
    });
    let lines = text.lines().filter(|line| !line.trim().starts_with('#'));
    let names = lines.flat_map(str::split_whitespace).map(String::from);
    let (libraries, others) =
        names.partition(|name| name.contains(".so") || name.starts_with("lib"));

    let mut containing = ["contain", "containall", "compat"].iter();
    Some(GpuList {
        libraries,
        others,
        hides_devices: containing.any(|name| options.is_on(name))
            || has(&settings, "mount dev", "minimal"),
    })
}

/// Asking the runtime would take 80 ms, so this goes by where the program is installed.
fn configuration_directory(program: &Path) -> Option<PathBuf> {
    let program = program.canonicalize().ok()?;
    let name = program.file_name()?;
    let prefix = program.parent()?.parent()?;
    let candidates = [prefix, Path::new("/")].map(|root| root.join("etc").join(name));
    candidates.into_iter().find(|directory| directory.is_dir())
}

/// Whether the configuration has the line `key = value`.
fn has(settings: &str, key: &str, value: &str) -> bool {
    let mut pairs = settings.lines().filter_map(|line| line.split_once('='));
    pairs.any(|pair| (pair.0.trim(), pair.1.trim()) == (key, value))
}
