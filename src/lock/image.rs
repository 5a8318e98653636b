//! Turns a module's container into its entry in a lock and back, and checks its image.

use std::collections::BTreeMap;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::Error;
use super::error::Drift;
use super::format::LockedContainer;
use super::words::{GPUS, MPIS, text};
use crate::container::{Source, Store};
use crate::diagnostic::{Diagnostic, Result};
use crate::env::{Key, Kind};
use crate::modulefile::{Container, ContainerMpi};

/// The kinds of address in which `@sha256:…` makes the registry check what it serves.
const SCHEMES_WITH_DIGESTS: [&str; 3] = ["docker", "docker-daemon", "oras"];

/// The entry for a container. `warn` is called if its image is not there to take a digest of.
pub fn lock_container(
    container: &Container,
    store: &Store,
    warn: &dyn Fn(Diagnostic),
) -> Result<LockedContainer> {
    let mut locked = LockedContainer::without_digest(container)?;
    // The registry vouches for such an image, and any conversion of it will do.
    if is_pinned_by_digest(&locked.image) {
        return Ok(locked);
    }
    if let Some(file) = find(&locked.image, store) {
        locked.stamp = stamp(&file);
        locked.sha256 = Some(Store::digest(&file)?);
    } else {
        warn(why_not_found(&locked.image).into());
    }
    Ok(locked)
}

impl LockedContainer {
    fn without_digest(container: &Container) -> Result<Self, Error> {
        let mut env = BTreeMap::new();
        for (key, value) in &container.env {
            env.insert(key.to_string(), text(value)?);
        }
        let binds = container.binds.iter().map(|bind| text(bind));
        let mpi = Some(container.mpi).filter(|mpi| *mpi != ContainerMpi::Image);
        Ok(LockedContainer {
            image: text(&container.image)?,
            sha256: None,
            stamp: None,
            commands: container.commands.clone(),
            gpu: GPUS.word(container.gpu).to_owned(),
            mpi: mpi.map(|mpi| MPIS.word(mpi).to_owned()),
            bind: binds.collect::<Result<_, _>>()?,
            env,
            venv: container.venv.as_ref().map(|path| text(path)).transpose()?,
        })
    }

    /// The container as its modulefile gave it.
    pub fn to_container(&self) -> Result<Container> {
        let mut env = Vec::new();
        for (name, value) in &self.env {
            env.push((Key::new(Kind::Variable, name)?, value.into()));
        }
        Ok(Container {
            image: (&self.image).into(),
            commands: self.commands.clone(),
            gpu: GPUS.meaning(&self.gpu)?,
            mpi: match &self.mpi {
                Some(word) => MPIS.meaning(word)?,
                None => ContainerMpi::Image,
            },
            venv: self.venv.as_ref().map(Into::into),
            binds: self.bind.iter().map(Into::into).collect(),
            env,
        })
    }

    /// How the image of `module` differs from the one whose digest was taken, if it does.
    pub fn drift<'a>(&'a self, module: &'a str, store: &Store) -> Option<Drift<'a>> {
        let locked_digest = self.sha256.as_ref()?;
        let image = &self.image;
        let Some(file) = find(image, store) else {
            return Some(Drift::ImageMissing { module, image });
        };
        let is_same = stamp(&file) == self.stamp
            || Store::digest(&file).is_ok_and(|digest| digest == *locked_digest);
        (!is_same).then_some(Drift::ImageChanged { module, image })
    }
}

fn is_pinned_by_digest(image: &str) -> bool {
    let Some((scheme, reference)) = image.split_once(':') else {
        return false;
    };
    let Some((_, digest)) = reference.rsplit_once('@') else {
        return false;
    };
    SCHEMES_WITH_DIGESTS.contains(&scheme) && digest.starts_with("sha256:")
}

/// The image's file on this machine.
fn find(image: &str, store: &Store) -> Option<PathBuf> {
    match Source::of(image.as_ref()) {
        Source::Uri(uri) => store.find(&uri),
        Source::Path(path) => path.is_file().then_some(path),
    }
}

fn why_not_found(image: &str) -> Error {
    let source = Source::of(image.as_ref());
    let image = image.to_owned();
    match source {
        Source::Uri(uri) => Error::ImageNotPulled {
            image,
            uri: uri.to_string(),
        },
        Source::Path(_) => Error::ImageNotAFile { image },
    }
}

/// A file's size and the time at which it was last written.
fn stamp(file: &Path) -> Option<String> {
    let metadata = file.metadata().ok()?;
    let size = metadata.len();
    let seconds = metadata.mtime();
    let nanoseconds = metadata.mtime_nsec();
    Some(format!("{size} bytes at {seconds}.{nanoseconds:09}"))
}
