//! The choices that a site has in how Environment Modules handles dependencies.

/// How modules are unloaded and loaded again for each other's sake.
///
/// Whether that happens at all is the dialect's `dependent`.
#[derive(Clone, Debug)]
pub struct Handling {
    /// A load unloads the modules that it conflicts with, instead of failing.
    pub unloads_conflicts: bool,
    /// A module needs the one that has put its tree on MODULEPATH.
    pub requires_opener: bool,
    /// Every module conflicts with the first part of its own name.
    pub has_unique_names: bool,
    /// A file's `module load` is a requirement, and its `module unload` is a conflict.
    pub loads_are_requirements: bool,
    /// A module answers to the names of its extensions.
    pub provides_extensions: bool,
    /// Of several loaded modules that a name fits, it means the first and not the last.
    pub takes_first_match: bool,
    /// A switch fails if one of the dependents fails to load again.
    pub switch_needs_dependents: bool,
    /// A purge that cannot unload every module unloads none.
    pub purge_needs_all: bool,
    pub sticky_purge: StickyPurge,
}

/// What a purge says of a sticky module that it leaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StickyPurge {
    Error,
    Warning,
    Silent,
}

impl Handling {
    /// The choices of a site that has made none.
    pub const USUAL: Handling = Handling {
        unloads_conflicts: false,
        requires_opener: false,
        has_unique_names: false,
        loads_are_requirements: true,
        provides_extensions: true,
        takes_first_match: false,
        switch_needs_dependents: false,
        purge_needs_all: false,
        sticky_purge: StickyPurge::Error,
    };
}
