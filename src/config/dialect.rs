//! The one table of where Lmod and Environment Modules disagree.

use crate::name::VersionOrder;

/// A file that can name a folder's default version.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Marker {
    YamlRules,
    /// A symbolic link named `default`.
    Link,
}

#[derive(Clone, Debug)]
pub struct Dialect {
    pub order: VersionOrder,
    /// A name's default comes from the first MODULEPATH entry that has the name, not from all of them.
    pub first_tree_wins: bool,
    /// The strongest first.
    pub markers: &'static [Marker],
    /// `compilers` alone stands for a default under `compilers/`.
    pub categories_load: bool,
    /// Loading a loaded module unloads it and runs its file again.
    pub loads_again: bool,
    /// Asking to unload a sticky module is a failure, not just a message.
    pub sticky_unload_fails: bool,
    /// `is-loaded a b` asks about both, not about either.
    pub queries_need_all: bool,
}

impl Dialect {
    pub const LMOD: Dialect = Dialect {
        order: VersionOrder::Lmod,
        first_tree_wins: false,
        markers: &[Marker::YamlRules, Marker::Link],
        categories_load: false,
        loads_again: true,
        sticky_unload_fails: false,
        queries_need_all: true,
    };

    pub const MODULES: Dialect = Dialect {
        order: VersionOrder::Dictionary,
        first_tree_wins: true,
        markers: &[Marker::YamlRules, Marker::Link],
        categories_load: true,
        loads_again: false,
        sticky_unload_fails: true,
        queries_need_all: false,
    };
}
