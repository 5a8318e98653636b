//! Finds the MPI library of the loaded modules, whatever their names are.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::error::Error;
use crate::container::contents::MpiLibrary;
use crate::diagnostic::Result;
use crate::elf::Elf;
use crate::env::{Environment, Op, split};
use crate::name::ModuleId;
use crate::state::State;

/// Asking for these is quicker than listing the directories of a hundred modules.
const MAIN_LIBRARIES: [&str; 7] = [
    "libmpi.so.12",
    "libmpi.so.40",
    "libmpi.so.20",
    "libmpi.so",
    "libmpich.so.12",
    "libmpi_cray.so.12",
    "libmpi_abi.so.1",
];
const LAUNCHERS: [&str; 2] = ["mpiexec", "mpirun"];

/// The MPI of a loaded module.
pub struct HostMpi {
    pub module: ModuleId,
    pub library: MpiLibrary,
}

impl HostMpi {
    /// Looks where the loader would, then beside a launcher, and then where the linker would.
    pub fn find(env: &Environment, state: &State) -> Result<Self> {
        let search = |variable: &str, look: fn(&Path) -> Option<MpiLibrary>| {
            let mut directories = added_by_modules(variable, env, state).into_iter();
            directories.find_map(|(directory, module)| {
                let library = look(directory)?;
                let module = module.clone();
                Some(HostMpi { module, library })
            })
        };
        search("LD_LIBRARY_PATH", in_directory)
            .or_else(|| search("CRAY_LD_LIBRARY_PATH", in_directory))
            .or_else(|| search("PATH", beside_launcher))
            .or_else(|| search("LIBRARY_PATH", in_directory))
            .ok_or_else(|| Error::NoModule.into())
    }

    /// The directory of the main library.
    pub fn directory(&self) -> &Path {
        self.library.path.parent().unwrap_or(Path::new("/"))
    }

    /// Takes the library with the standard's interface, if this MPI has one beside its own.
    pub(super) fn prefer_standard_interface(&mut self) {
        let path = self.directory().join("libmpi_abi.so.1");
        if let Some(library) = MpiLibrary::among(&[path], Elf::open) {
            self.library = library;
        }
    }
}

/// The absolute paths in a variable such as PATH.
pub fn directories_in<'a>(variable: &str, env: &'a Environment) -> Vec<&'a Path> {
    let value = env.get(variable).map_or(&[][..], |value| value);
    let paths = split(value, b":").map(|entry| Path::new(OsStr::from_bytes(entry)));
    paths.filter(|path| path.is_absolute()).collect()
}

/// The entries of a list that loaded modules have put there, in order, each with its module.
fn added_by_modules<'a>(
    variable: &str,
    env: &'a Environment,
    state: &'a State,
) -> Vec<(&'a Path, &'a ModuleId)> {
    let mut histories = state.histories.iter();
    let Some((_, steps)) = histories.find(|(key, _)| key.is_variable(variable)) else {
        return Vec::new();
    };
    let module_of = |directory: &Path| {
        let mut ops = steps.iter().filter_map(|step| step.op());
        let (owner, _) = ops.find(|(_, op)| {
            let mut entries = split(op.operand(), b":");
            !matches!(op, Op::Remove(_))
                && entries.any(|entry| entry == directory.as_os_str().as_bytes())
        })?;
        let module = state.active.iter().find(|module| module.owner == owner)?;
        Some(&module.id)
    };
    let directories = directories_in(variable, env).into_iter();
    let added = directories.filter_map(|directory| Some((directory, module_of(directory)?)));
    added.collect()
}

fn in_directory(directory: &Path) -> Option<MpiLibrary> {
    let paths = MAIN_LIBRARIES.map(|name| directory.join(name));
    MpiLibrary::among(&paths, Elf::open)
}

/// The launcher may be a link into its installation, so the real one is asked first.
fn beside_launcher(directory: &Path) -> Option<MpiLibrary> {
    let mut launchers = LAUNCHERS.iter().map(|name| directory.join(name));
    let launcher = launchers.find(|path| path.exists())?;
    let real = launcher.canonicalize().ok()?;
    let debian = format!("lib/{}-linux-gnu", std::env::consts::ARCH);
    let in_installation = |program: &PathBuf| {
        let prefix = program.parent()?.parent()?;
        let mut names = ["lib", "lib64", "lib/release", &debian].into_iter();
        names.find_map(|name| in_directory(&prefix.join(name)))
    };
    [real, launcher].iter().find_map(in_installation)
}
