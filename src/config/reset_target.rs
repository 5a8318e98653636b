//! What `reset` and `stash` go back to.

/// The state that counts as a fresh start.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ResetTarget {
    /// The modules and the MODULEPATH of a login.
    Login,
    /// No modules, and MODULEPATH as it stands.
    Purged,
    /// The collection of this name, or at this path.
    Collection(String),
}
