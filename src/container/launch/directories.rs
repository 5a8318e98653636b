//! The directories that rmod binds without being asked: the working directory and scratch space.

use std::path::{Path, PathBuf};

use crate::container::runtime::Preferences;
use crate::container::{Bind, Runtime};
use crate::env::Environment;

/// These variables reach the container, so the directories that they name must too.
pub const SCRATCH_VARIABLES: [&str; 3] = ["SCRATCHDIR", "SCRATCH", "TMPDIR"];

/// The prefixes under which an image has its software.
const PREFIXES: [&str; 3] = ["/", "/usr", "/usr/local"];
/// Binding one of these in a prefix would hide software, but a directory within one would not.
const SOFTWARE_DIRECTORIES: [&str; 5] = ["", "opt", "run", "share", "var"];
/// Binding one of these in a prefix, or any directory within one, would hide software.
const SOFTWARE_TREES: [&str; 7] = ["bin", "etc", "include", "lib", "lib64", "libexec", "sbin"];

/// Where the program in a container starts.
pub enum WorkingDirectory {
    /// In the host's working directory, which is bound at the same path.
    Host(PathBuf),
    /// Wherever the runtime and the user's options for it say.
    LeftToRuntime,
    /// Not in the host's working directory, which must stay unbound: it would hide the image's.
    KeptOut(PathBuf),
}

/// Adds the working and scratch directories to `binds`, and says where the program starts.
pub fn bind_automatically(
    binds: &mut Vec<Bind>,
    preferences: &Preferences,
    runtime: &Runtime,
) -> WorkingDirectory {
    let here = std::env::current_dir().ok();
    let here = here.filter(|_| !preferences.declines_working_directory);

    for directory in wanted_directories(here.as_deref(), &runtime.env) {
        if !is_mounted(&directory, binds, preferences)
            && !is_bound_by_runtime(&directory, &runtime.env)
            && let Some(bind) = nearest_bind(&directory, runtime)
        {
            bind_unless_mounted(binds, bind, preferences);
        }
    }

    match here {
        Some(here) if !preferences.names_start_directory => {
            let all_binds = preferences.binds.iter().chain(binds.iter());
            start_in(here, all_binds)
        }
        _ => WorkingDirectory::LeftToRuntime,
    }
}

/// Adds a bind of rmod's own, in such a way that whatever the user has mounted wins.
pub fn bind_unless_mounted(binds: &mut Vec<Bind>, new: Bind, preferences: &Preferences) {
    // A second bind below one of the user's would undo its `ro`.
    if is_mounted(&new.destination, binds, preferences) {
        return;
    }
    // A later bind above one of the user's would hide it.
    let is_below = |bind: &Bind| bind.destination.starts_with(&new.destination);
    let position = binds.iter().position(is_below).unwrap_or(binds.len());
    binds.insert(position, new);
}

fn is_mounted(directory: &Path, binds: &[Bind], preferences: &Preferences) -> bool {
    let mut all = preferences.binds.iter().chain(binds);
    all.any(|bind| directory.starts_with(&bind.destination))
}

/// The physical directories, parents first, and then the links by which variables name them.
fn wanted_directories(here: Option<&Path>, env: &Environment) -> Vec<PathBuf> {
    let scratch = SCRATCH_VARIABLES.iter().filter_map(|name| env.path(name));

    let mut physical: Vec<PathBuf> = here.map(Path::to_owned).into_iter().collect();
    for directory in scratch.clone() {
        physical.extend(directory.canonicalize().ok());
    }
    physical.sort();

    // A link is in the container already if the directory that holds it is.
    let is_inside = |link: &Path| {
        physical.iter().any(|directory| link.starts_with(directory))
            || env.path("HOME").is_some_and(|home| link.starts_with(home))
            || link.starts_with("/tmp")
    };
    let links = scratch.filter(|link| !is_inside(link) && link.exists());
    let links: Vec<PathBuf> = links.map(Path::to_owned).collect();
    [physical, links].concat()
}

fn is_bound_by_runtime(directory: &Path, env: &Environment) -> bool {
    let mut kernel_trees = ["/dev", "/proc", "/sys"].iter();
    env.path("HOME") == Some(directory)
        || directory == Path::new("/tmp")
        || directory == Path::new("/var/tmp")
        || kernel_trees.any(|tree| directory.starts_with(tree))
}

/// Binds the directory, or if the runtime cannot be told its path, the nearest one above it.
fn nearest_bind(directory: &Path, runtime: &Runtime) -> Option<Bind> {
    let candidates = directory.ancestors();
    let harmless = candidates.take_while(|candidate| !hides_software(candidate));
    let mut binds = harmless.map(Bind::in_place);
    binds.find(|bind| runtime.can_bind(bind))
}

fn start_in<'a>(here: PathBuf, binds: impl Iterator<Item = &'a Bind>) -> WorkingDirectory {
    if here == Path::new("/") {
        return WorkingDirectory::Host(here);
    }
    if hides_software(&here) {
        return WorkingDirectory::KeptOut(here);
    }
    let above = binds.filter(|bind| here.starts_with(&bind.destination));
    match above.max_by_key(|bind| &bind.destination) {
        // The user has put some other directory at this path.
        Some(bind) if bind.source != bind.destination => WorkingDirectory::LeftToRuntime,
        _ => WorkingDirectory::Host(here),
    }
}

/// Whether a bind at a path would hide software that an image has there.
pub fn hides_software(directory: &Path) -> bool {
    PREFIXES.iter().any(|prefix| {
        let Ok(rest) = directory.strip_prefix(prefix) else {
            return false;
        };
        SOFTWARE_DIRECTORIES.map(Path::new).contains(&rest)
            || SOFTWARE_TREES.iter().any(|tree| rest.starts_with(tree))
    })
}
