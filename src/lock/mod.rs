//! Lock files. A lock records the loaded modules, the digests of their files and images, and what
//! each of them did, so that the same environment can be had again, or any drift from it found.

mod drift;
mod effects;
mod error;
mod file;
mod format;
mod image;
mod module;
mod moves;
mod software;
mod step;
#[cfg(test)]
mod tests;
mod words;

use crate::container::Store;
use crate::diagnostic::{Diagnostic, Result};
use crate::env::{Environment, Value};
use crate::state::Recording;
pub use drift::different_effects;
pub use effects::ContainerCommands;
use error::Error;
pub use format::Lock;
use format::{CONTAINER_FORMAT, FORMAT, LockedModule, SOFTWARE_FORMAT, VARIANTS_FORMAT};
pub use moves::Moves;

impl Lock {
    /// A lock of the recording's modules, as yet without their effects. It reads their files and
    /// images for the digests, and calls `warn` for each image that it cannot read.
    pub fn new(
        recording: &Recording,
        env: &Environment,
        dialect: &str,
        store: &Store,
        warn: &dyn Fn(Diagnostic),
    ) -> Result<Self> {
        let mut modules = Vec::new();
        for (index, (loaded, container)) in recording.modules.iter().enumerate() {
            let mut module = LockedModule::new(loaded)?;
            module.software = software::directories_of(recording, index);
            if let Some(container) = container {
                module.container = Some(image::lock_container(container, store, warn)?);
            }
            modules.push(module);
        }

        let asked_by_user = modules.iter().filter(|module| !module.automatic);
        let requests = asked_by_user.map(|module| module.asked.clone()).collect();

        let mut modulepath = None;
        if let Some(value) = env.get("MODULEPATH") {
            modulepath = Some(words::text(value)?.split(':').map(String::from).collect());
        }

        let has_variants = modules.iter().any(|module| !module.variants.is_empty());
        let has_software = modules.iter().any(|module| !module.software.is_empty());
        let mut containers = modules.iter().flat_map(|module| &module.container);
        let has_new_container = containers.any(|container| container.needs_container_format());
        Ok(Lock {
            format: if has_new_container {
                CONTAINER_FORMAT
            } else if has_software {
                SOFTWARE_FORMAT
            } else if has_variants {
                VARIANTS_FORMAT
            } else {
                FORMAT
            },
            dialect: dialect.to_owned(),
            requests,
            modulepath,
            modules,
            effects: None,
            checksum: String::new(),
        })
    }

    /// MODULEPATH as it was with all the modules loaded, or `None` if it was unset.
    pub fn modulepath(&self) -> Option<Value> {
        let entries = self.modulepath.as_ref()?;
        Some(entries.join(":").into())
    }

    /// Whether the lock records what its modules did, and so can be restored without their files.
    pub fn has_effects(&self) -> bool {
        self.effects.is_some()
    }
}
