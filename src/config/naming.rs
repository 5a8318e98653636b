//! How a name is looked up, and what files of rules can do.

/// For which commands upper and lower case are the same in a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IgnoreCase {
    Never,
    /// For those that only search, such as `avail` and `whatis`.
    InSearches,
    Always,
}

/// The part of a dialect that says how a name is looked up.
#[derive(Clone, Debug)]
pub struct Naming {
    /// The trees are asked in turn, each with its own rules, and the first answer counts.
    pub tree_by_tree: bool,
    /// When the case of a name does not matter.
    pub ignore_case: IgnoreCase,
    /// `@` starts a version or a range, and every name has the versions `default` and `latest`.
    pub version_specs: bool,
    /// `$NAME` in an entry of MODULEPATH stands for the variable's value.
    pub expands_modulepath: bool,
    /// The site's and the user's rules run before each command, and may change the shell.
    pub global_rules_act: bool,
    /// A modulefile can state rules, which hold for the rest of the command.
    pub modulefiles_give_rules: bool,
}

impl Naming {
    /// How Lmod looks names up.
    pub const LMOD: Naming = Naming {
        tree_by_tree: false,
        ignore_case: IgnoreCase::Never,
        version_specs: true,
        expands_modulepath: false,
        global_rules_act: false,
        modulefiles_give_rules: false,
    };

    /// How Environment Modules does, before a site has changed any of its settings.
    pub const MODULES: Naming = Naming {
        tree_by_tree: true,
        ignore_case: IgnoreCase::InSearches,
        version_specs: true,
        expands_modulepath: true,
        global_rules_act: true,
        modulefiles_give_rules: true,
    };
}
