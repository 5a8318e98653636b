//! The features that only some versions of the runtimes have.

use crate::container::Runtime;
use crate::diagnostic::Result;

/// Stands for the first version with a feature, if no version has it.
const NEVER: [u32; 2] = [u32::MAX, 0];

/// A feature that the oldest supported runtime, Singularity 3.8, lacks.
#[derive(Clone, Copy)]
pub enum Feature {
    /// `--mount`, which takes any path.
    Mount,
    /// `--no-eval`, which `--compat` then implies.
    NoEval,
    /// `--fakeroot` for a user who has no range in `/etc/subuid`.
    FakerootWithoutRange,
    /// A setuid installation mounts images with FUSE, and not with the kernel's driver.
    FuseWhenSetuid,
    /// `--sharens`, by which the children of one process share a container.
    ShareNs,
}

impl Feature {
    /// Whether the runtime has the feature. The first call starts it to ask for its version.
    pub fn is_in(self, runtime: &Runtime) -> Result<bool> {
        let version = runtime.version()?;
        let since = if version.starts_with("apptainer") {
            self.first_apptainer()
        } else {
            self.first_singularity()
        };
        let words = version.split([' ', '.', '-']);
        let numbers = words.filter_map(|word| word.parse::<u32>().ok());
        Ok(numbers.take(2).ge(since))
    }

    fn first_apptainer(self) -> [u32; 2] {
        match self {
            Feature::Mount => [1, 0],
            Feature::NoEval | Feature::FakerootWithoutRange => [1, 1],
            Feature::FuseWhenSetuid | Feature::ShareNs => [1, 3],
        }
    }

    fn first_singularity(self) -> [u32; 2] {
        match self {
            Feature::Mount => [3, 9],
            Feature::NoEval => [3, 10],
            Feature::FakerootWithoutRange | Feature::FuseWhenSetuid | Feature::ShareNs => NEVER,
        }
    }
}
