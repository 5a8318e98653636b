//! What is fixed for the whole of a command.

use crate::catalog::Catalog;
use crate::env::Key;

/// The parts of a session that never change.
pub struct Context<'a> {
    pub catalog: &'a Catalog,
    pub force: Force,
    pub writing: Writing,
    /// The key of MODULEPATH, which is needed too often to be made each time.
    pub modulepath_key: Key,
}

/// Whether a command goes on past a broken requirement, a conflict or a sticky module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Force {
    Off,
    On,
}

/// From the `--force` flag.
impl From<bool> for Force {
    fn from(is_forced: bool) -> Self {
        if is_forced { Force::On } else { Force::Off }
    }
}

/// Whether a load may write the scripts that stand for a container's commands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Writing {
    Allowed,
    /// The command only shows or checks what a load would do.
    Never,
}
