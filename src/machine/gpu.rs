//! The GPUs that the node has, as far as the kernel's files show them.

use std::path::Path;

const NVIDIA_VERSION_FILES: [&str; 2] =
    ["/sys/module/nvidia/version", "/proc/driver/nvidia/version"];

const AMD_DEVICE: &str = "/dev/kfd";

/// A make of GPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gpu {
    Nvidia,
    Amd,
}

impl Gpu {
    /// Whether the kernel has loaded the driver for this make.
    pub fn is_present(self) -> bool {
        let exists = |path: &str| Path::new(path).exists();
        match self {
            Gpu::Nvidia => NVIDIA_VERSION_FILES.into_iter().any(exists),
            Gpu::Amd => exists(AMD_DEVICE),
        }
    }

    /// The maker's name, as messages spell it.
    pub fn vendor(self) -> &'static str {
        match self {
            Gpu::Nvidia => "NVIDIA",
            Gpu::Amd => "AMD",
        }
    }
}

/// The version of the NVIDIA driver that the kernel has loaded.
pub fn nvidia_driver() -> Option<String> {
    let read = |file| std::fs::read_to_string(file).ok();
    let text = NVIDIA_VERSION_FILES.into_iter().find_map(read)?;
    let version = text.split_whitespace().find(|word| is_version(word))?;
    Some(version.to_owned())
}

fn is_version(word: &str) -> bool {
    word.contains('.') && word.split('.').all(|part| part.parse::<u32>().is_ok())
}
