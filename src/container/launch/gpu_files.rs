//! Picks the files of a GPU driver that an image with an older glibc can load.
//!
//! A runtime binds every library on its list ahead of the image's own. Those that the host's
//! distribution built, such as `libGL`, need the host's glibc, and stop any program that uses them.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::container::contents::Contents;
use crate::container::runtime::GpuList;
use crate::container::{Bind, Image};
use crate::elf::{Elf, Glibc, LoaderCache};
use crate::env::Environment;
use crate::machine::Gpu;

/// The runtimes bind this beside NVIDIA's files, if it is there.
const NVIDIA_SOCKET: &str = "/var/run/nvidia-persistenced/socket";

/// The part of a driver that rmod binds itself, in place of the runtime's switch for all of it.
pub struct DriverPart {
    /// The libraries for the runtime to put on the container's library path.
    pub libraries: Vec<PathBuf>,
    /// The driver's programs, descriptions and devices.
    pub binds: Vec<Bind>,
    /// The image's glibc, and the libraries that it cannot load, with the glibc that each needs.
    pub glibc: Glibc,
    pub left_out: BTreeMap<String, Glibc>,
}

impl DriverPart {
    /// It is `None` if the image can load the whole driver, or its glibc is not known.
    pub(super) fn for_image(
        image: &Image,
        gpu: Gpu,
        list: &GpuList,
        env: &Environment,
    ) -> Option<Self> {
        let mut libraries = host_libraries(list);
        let needs = libraries.values().map(|(_, elf)| elf.glibc_needed);
        let newest_needed = needs.max().flatten()?;
        let contents = Contents::open(image)?;
        let glibc = contents.glibc_before(newest_needed)?;

        let mut left_out = BTreeMap::new();
        while let Some((name, needed)) = unloadable(&libraries, &left_out, glibc) {
            libraries.remove(&name);
            left_out.insert(name, needed);
        }

        let others = list.others.iter();
        let mut binds: Vec<Bind> = others.filter_map(|name| bind(name, glibc, env)).collect();
        if gpu == Gpu::Nvidia {
            binds.extend(bind(NVIDIA_SOCKET, glibc, env));
        }
        if list.hides_devices {
            binds.extend(devices(gpu).iter().map(|device| Bind::in_place(device)));
        }
        Some(DriverPart {
            libraries: libraries.into_values().map(|(path, _)| path).collect(),
            binds,
            glibc,
            left_out,
        })
    }
}

/// Libraries of the host, by the names that programs ask for.
type Libraries = BTreeMap<String, (PathBuf, Elf)>;

/// As the runtimes do, takes each library in the loader's cache whose name starts as a listed one.
fn host_libraries(list: &GpuList) -> Libraries {
    let cache = LoaderCache::of_node();
    let is_listed = |name: &str| list.libraries.iter().any(|start| name.starts_with(start));
    let cached = cache.libraries().filter(|(name, _)| is_listed(name));
    let by_path = list.libraries.iter().map(Path::new);
    let by_path = by_path.filter(|path| path.is_absolute());
    let by_path = by_path.filter_map(|path| Some((path.file_name()?.to_str()?, path)));

    let mut libraries = Libraries::new();
    for (name, path) in cached.chain(by_path) {
        if !libraries.contains_key(name)
            && let Some(elf) = Elf::open(path)
            && elf.processor.is_64_bit
        {
            libraries.insert(name.to_owned(), (path.to_owned(), elf));
        }
    }
    libraries
}

/// A library that needs a newer glibc, by itself or through one that is left out already.
fn unloadable(
    libraries: &Libraries,
    left_out: &BTreeMap<String, Glibc>,
    glibc: Glibc,
) -> Option<(String, Glibc)> {
    libraries.iter().find_map(|(name, (_, elf))| {
        let through_others = elf.needed.iter().filter_map(|other| left_out.get(other));
        let needed = through_others.copied().max().max(elf.glibc_needed)?;
        (needed > glibc).then(|| (name.clone(), needed))
    })
}

/// A path is bound in place. A program is looked up on PATH, and goes into `/usr/bin`.
fn bind(name: &str, glibc: Glibc, env: &Environment) -> Option<Bind> {
    let path = Path::new(name);
    if path.is_absolute() {
        return path.exists().then(|| Bind::in_place(path));
    }
    let source = which::which_in(name, env.path("PATH"), "/").ok()?;
    let needed = Elf::open(&source).and_then(|elf| elf.glibc_needed);
    (needed <= Some(glibc)).then(|| Bind {
        source,
        destination: Path::new("/usr/bin").join(name),
        options: Some("ro".into()),
    })
}

fn devices(gpu: Gpu) -> Vec<PathBuf> {
    let starts: &[&str] = match gpu {
        Gpu::Nvidia => &["/dev/nvidia"],
        Gpu::Amd => &["/dev/kfd", "/dev/dri"],
    };
    let entries = fs::read_dir("/dev").into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
    paths.retain(|path| {
        let path = path.to_string_lossy();
        starts.iter().any(|start| path.starts_with(start))
    });
    paths.sort();
    paths
}
