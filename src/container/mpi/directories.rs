//! The places on the host that an MPI opens while it runs: its own files, and the job's sockets.

use std::path::{Path, PathBuf};

use super::host::directories_in;
use super::needs::Library;
use crate::env::Environment;

/// Libraries that read files of their installation, each with those of a system's own package.
const WITH_FILES: [(&str, &[&str]); 6] = [
    ("libmpi", &[]),
    ("libucs.so", &["/etc/ucx"]),
    ("libibverbs.so", &["/etc/libibverbs.d"]),
    ("libopen-pal.so", &["/etc/openmpi", "/usr/share/openmpi"]),
    ("libpmix.so", &["/usr/share/pmix"]),
    ("libslurm", &["/etc/slurm", "/run/munge"]),
];

/// The variables in which launchers name the directories of their sockets and shared files.
const JOB_DIRECTORIES: [&str; 7] = [
    "PMIX_SERVER_TMPDIR",
    "PMIX_SYSTEM_TMPDIR",
    "PMIX_DSTORE_21_BASE_PATH",
    "PMIX_DSTORE_ESH_BASE_PATH",
    "OMPI_MCA_orte_top_session_dir",
    "PALS_SPOOL_DIR",
    "SLURM_PMIX_TMPDIR",
];

/// The variables that name more directories of plugins.
const PLUGIN_PATHS: [&str; 2] = ["FI_PROVIDER_PATH", "UCX_MODULE_DIR"];

/// The directories of the plugins that some libraries load.
pub fn of_plugins(libraries: &[Library], env: &Environment) -> Vec<PathBuf> {
    let named = PLUGIN_PATHS.iter().flat_map(|it| directories_in(it, env));
    let beside = libraries.iter().flat_map(Library::plugin_directories);
    named.map(Path::to_owned).chain(beside).collect()
}

/// The directories in which some libraries keep their settings and messages.
pub fn of_installations(libraries: &[Library]) -> Vec<PathBuf> {
    let mut directories = Vec::new();
    for library in libraries {
        let mut rows = WITH_FILES.iter();
        let Some((_, of_system)) = rows.find(|(start, _)| library.name.starts_with(start)) else {
            continue;
        };
        directories.extend(of_system.iter().map(PathBuf::from));
        directories.extend(prefix_of(&library.path));
    }
    directories
}

/// The directories through which a rank reaches its launcher.
pub fn of_job(env: &Environment) -> Vec<PathBuf> {
    let directories = JOB_DIRECTORIES.iter().filter_map(|name| env.path(name));
    directories.map(Path::to_owned).collect()
}

fn prefix_of(library: &Path) -> Option<PathBuf> {
    let mut above = library.ancestors();
    let libraries = above.find(|it| it.ends_with("lib") || it.ends_with("lib64"))?;
    libraries.parent()?.canonicalize().ok()
}
