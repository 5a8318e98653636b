//! The features that only some versions of the runtimes have.

use crate::container::Runtime;
use crate::diagnostic::Result;

/// A feature that the oldest supported runtime, Singularity 3.8, lacks.
#[derive(Clone, Copy)]
pub enum Feature {
    /// `--mount`, which takes any path.
    Mount,
    /// `--no-eval`, which `--compat` then implies.
    NoEval,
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
            Feature::NoEval => [1, 1],
        }
    }

    fn first_singularity(self) -> [u32; 2] {
        match self {
            Feature::Mount => [3, 9],
            Feature::NoEval => [3, 10],
        }
    }
}
