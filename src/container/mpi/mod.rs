//! Gives an image the host's MPI in place of its own, once the two are known to fit.
//!
//! The host's libraries go on the container's library path. Each is also bound over the image's
//! copy, because a program's RPATH would lead to that copy first.

mod choice;
mod directories;
mod error;
mod host;
mod image;
mod needs;

use std::path::{Path, PathBuf};

use super::contents::{Contents, MpiFamily, MpiLibrary};
use super::launch::hides_software;
use super::{Bind, LaunchPlan, LaunchTarget, Runtime};
use crate::diagnostic::Result;
use crate::env::{Environment, Key};
use error::Error;
use image::ImageLibraries;
use needs::Library;

pub use host::HostMpi;

/// The variables by which an MPI that has been moved finds its own files.
const INSTALLATION_VARIABLES: [&str; 4] = [
    "I_MPI_ROOT",
    "OPAL_PREFIX",
    "OPAL_LIBDIR",
    "PMIX_INSTALL_PREFIX",
];

impl LaunchPlan {
    /// Adds the MPI of the loaded modules, or says why the image cannot use it.
    pub fn add_host_mpi(&mut self, mut host: HostMpi, runtime: &Runtime) -> Result<()> {
        let env = &runtime.env;
        let image = match &self.target {
            LaunchTarget::Image(image) => image,
            LaunchTarget::NotPulled(_) => return Ok(()),
            LaunchTarget::Instance(_) => return Err(Error::Instance.into()),
        };
        let contents = Contents::open(image).ok_or(Error::Unreadable(image.path.clone()))?;
        let own = contents.mpi();
        let own = own.ok_or(Error::NoneInImage(image.path.clone()))?;
        if own.family == MpiFamily::Standard {
            host.prefer_standard_interface();
        }
        check_interface(&host, &own)?;

        let in_image = ImageLibraries::list(&contents, &own);
        let libraries = choice::gather(&host, &contents, &in_image, &self.gpus, env)?;

        let mut binds = Vec::new();
        for library in &libraries {
            let copies = in_image.files_of(&library.name).into_iter();
            binds.extend(copies.map(|copy| cover(copy, &library.path)));
        }
        binds.extend(
            contents
                .resolve(&own.path)
                .map(|it| cover(it, &host.library.path)),
        );
        binds.extend(directory_binds(&libraries, &contents, env));
        self.add_unless_mounted(binds, runtime);

        self.libraries
            .extend(libraries.into_iter().map(|library| library.path));
        for name in INSTALLATION_VARIABLES {
            let value = env.get(name).cloned();
            self.default_env
                .extend(value.map(|it| (Key::own(name), it)));
        }
        Ok(())
    }

    /// A bind is left out if it would hide another mount, or if one shows its place already.
    fn add_unless_mounted(&mut self, mut binds: Vec<Bind>, runtime: &Runtime) {
        let of_user = runtime.preferences(&self.runtime_options).binds;
        binds.sort_by(|a, b| a.destination.cmp(&b.destination));
        for bind in binds {
            let place = &bind.destination;
            let mut mounts = of_user.iter().chain(&self.binds);
            if mounts.any(|mount| place.starts_with(&mount.destination)) {
                continue;
            }
            // The runtime mounts in order, so a directory goes before the mounts within it.
            let is_within = |mount: &Bind| mount.destination.starts_with(place);
            if !of_user.iter().any(is_within) {
                let position = self.binds.iter().position(is_within);
                let position = position.unwrap_or(self.binds.len());
                self.binds.insert(position, bind);
            }
        }
    }
}

fn check_interface(host: &HostMpi, own: &MpiLibrary) -> Result<(), Error> {
    let soname = |library: &MpiLibrary| library.elf.soname.clone().unwrap_or_default();
    let interface = |it: &MpiLibrary| (it.family, soname(it).rsplit('.').next().map(String::from));
    let describe = |library: &MpiLibrary| format!("{} ({})", library.family, soname(library));
    if interface(&host.library) != interface(own) {
        return Err(Error::OtherInterface {
            module: host.module.to_string(),
            on_host: describe(&host.library),
            in_image: describe(own),
        });
    }
    let (on_host, in_image) = (host.library.elf.processor, own.elf.processor);
    if on_host != in_image {
        return Err(Error::OtherProcessor { on_host, in_image });
    }
    Ok(())
}

fn cover(in_image: PathBuf, on_host: &Path) -> Bind {
    Bind {
        source: on_host.to_owned(),
        destination: in_image,
        options: Some("ro".to_owned()),
    }
}

/// Shows the MPI's own files and the job's sockets at the paths that they have on the host.
fn directory_binds(libraries: &[Library], contents: &Contents, env: &Environment) -> Vec<Bind> {
    let mut wanted = directories::of_installations(libraries);
    // A prefix such as /usr or /opt/conda would hide the image's own software.
    let is_system = |directory: &Path| directory.starts_with("/etc");
    wanted.retain(|it| is_system(it) || (!hides_software(it) && contents.list(it).is_empty()));
    wanted.extend(directories::of_plugins(libraries, env));
    wanted.extend(directories::of_job(env));
    wanted.extend(env.path("I_MPI_PMI_LIBRARY").map(Path::to_owned));
    wanted.retain(|path| path.exists() && path != Path::new("/tmp"));
    wanted.iter().map(|path| Bind::in_place(path)).collect()
}
