//! What `avail` can be asked for.

use crate::index::Hidden;
use crate::ops::search::patterns::Patterns;

/// Which of the modules on MODULEPATH to list.
pub struct AvailRequest {
    pub patterns: Patterns,
    pub hidden: Hidden,
    pub versions: Versions,
    pub company: Company,
    /// The numbers of the MODULEPATH entries that are listed whole, whatever the patterns are.
    pub whole_trees: Vec<usize>,
}

/// Whether a module has to fit beside the loaded ones in order to be listed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Company {
    Any,
    Loaded,
}

/// What a listing shows that only evaluating the modulefiles can tell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Labels {
    None,
    Properties,
    PropertiesAndPackages,
}

/// Which versions of each name to list.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Versions {
    All,
    DefaultOnly,
}
