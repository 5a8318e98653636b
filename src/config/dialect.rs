//! The one table of where Lmod and Environment Modules disagree.
//!
//! Each difference is a field of [`Dialect`]. Other code reads those fields, and never asks which
//! dialect is in force. What a YAML file says means the same in both dialects, so the fields about
//! replacing and requiring apply only to Lua and Tcl modules.

use super::handling::Handling;
use super::variable_rules::VariableRules;
use super::{Layout, Naming};
use crate::env::{IfPresent, Key, Op, Value};
use crate::name::{VariantSyntax, VersionOrder};

/// The release of Lmod whose modulefile functions rmod has. Files test it before using new ones.
pub const LMOD_VERSION: &str = "9.0.0";

/// The same for Environment Modules.
pub const MODULES_VERSION: &str = "5.6.1";

/// The variables from which a file would conclude that Lmod runs it.
const LMOD_IDENTITY: &[&str] = &[
    "LMOD_CMD",
    "LMOD_DIR",
    "LMOD_PKG",
    "LMOD_ROOT",
    "LMOD_VERSION",
    "LMOD_VERSION_MAJOR",
    "LMOD_VERSION_MINOR",
    "LMOD_VERSION_SUBMINOR",
];

/// The variables that Lmod leaves alone, whatever a sourced script does to them.
#[rustfmt::skip]
const UNSOURCED_BY_LMOD: &[&str] = &[
    "BASH_ENV", "COLUMNS", "DISPLAY", "EDITOR", "ENV", "ENV2", "GROUP", "HISTFILE", "HISTSIZE",
    "HOME", "HOST", "HOSTTYPE", "LC_ALL", "LINES", "LMOD_CMD", "LMOD_DIR", "LMOD_PKG", "LMOD_ROOT",
    "LMOD_VERSION", "LOGNAME", "MACHTYPE", "MAILER", "MODULESHOME", "OSTYPE", "PAGER", "PRINTER",
    "PS1", "PS2", "REMOTEHOST", "REPLYTO", "SHELL", "SSH_ASKPASS", "SSH_CLIENT", "SSH_CONNECTION",
    "SSH_TTY", "TERM", "TTY", "TZ", "USER", "VENDOR", "VISUAL",
];

/// Whose commands, options and output a command follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Manners {
    Rmod,
    Lmod,
    /// Environment Modules.
    Modules,
}

/// A file that can name the default version in its directory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Marker {
    /// `.modulerc.yaml`.
    YamlRules,
    /// A symbolic link named `default`.
    Link,
    /// `.modulerc.lua`.
    LuaRules,
    /// `.modulerc`.
    TclRules,
    /// `.version`.
    VersionFile,
}

/// What happens to a module that is loaded after another of the same name or family.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Second {
    /// It takes the place of the first.
    Replaces,
    /// Both are loaded.
    StaysBeside,
    /// The command fails.
    IsRefused,
}

/// What happens to a module when one that it needs is unloaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dependent {
    /// It stays, and the user gets a warning.
    IsWarned,
    /// It is unloaded too, and loaded again if it can be.
    Follows,
    /// The command fails.
    Objects,
}

/// One tool's answer to each question on which the two disagree.
#[derive(Clone, Debug)]
pub struct Dialect {
    /// The value of the `dialect` setting. It is for showing and recording, not for branching on.
    pub name: &'static str,
    /// The variables, with their values, from which a modulefile learns which tool runs it.
    pub identity: &'static [(&'static str, &'static str)],
    /// Whose command line `module` and `ml` follow.
    pub manners: Manners,
    /// The order of versions.
    pub order: VersionOrder,
    /// A name's default comes from the first MODULEPATH entry that has the name, not from them all.
    pub first_tree_wins: bool,
    /// The files that can name a default, the strongest first.
    pub markers: &'static [Marker],
    /// A default in the site's or the user's rules wins over a tree's own.
    pub global_defaults_win: bool,
    /// A Lua or Tcl file of rules at the top of a tree can give defaults.
    pub top_scripts_give_defaults: bool,
    /// `compilers` alone stands for a default under `compilers/`.
    pub categories_load: bool,
    /// A name alone stands for its highest version, if none is marked as the default.
    pub implicit_defaults: bool,
    /// A name alone stands for the version that is marked as the default.
    pub marked_defaults: bool,
    /// `gcc/12` stands for `gcc/12.2`.
    pub leading_parts: bool,
    /// A version that ends in a letter or a sign stands for all that start so: `1-i` for `1-ivy`.
    pub leading_letters: bool,
    /// `itk/1.2` stands for the hidden `itk/.1.2`.
    pub undotted_versions: bool,
    /// Of several trees' files with one full name, the one that is marked as the default wins.
    pub marked_copy_wins: bool,
    /// How variants are written after a module. With `None`, `+cuda` is a name like any other.
    pub variants: Option<VariantSyntax>,
    /// Which files are modules.
    pub layout: Layout,
    /// How a name is looked up.
    pub naming: Naming,
    /// Lua and Tcl rules have Lmod's meaning: they hold in their own tree, and for whole names.
    pub rules_like_lmod: bool,
    /// The variables in which a module can name the site's files of rules, the strongest first.
    pub rule_variables: &'static [&'static str],
    /// For so many days before a rule forbids a module, loading it gives a warning.
    pub nearly_forbidden_days: u16,
    /// A part of a version, or an alias, counts as the full name that it led to.
    pub completes_versions: bool,
    /// What loading a second version of a name does.
    pub second_version: Second,
    /// What loading a second member of a family does.
    pub second_in_family: Second,
    /// A prefix for the `*_FAMILY_*` variables, besides `LMOD`.
    pub family_prefix: Option<&'static str>,
    /// A conflict also keeps out modules that are loaded later.
    pub conflicts_last: bool,
    /// A `prereq` that is not met loads its module, instead of failing.
    pub prereq_loads: bool,
    /// What unloading a module does to those that need it.
    pub dependent: Dependent,
    /// Modules are unloaded and loaded again for each other's sake, in these ways.
    pub handling: Option<Handling>,
    /// Loading a loaded module unloads it and runs its file again.
    pub loads_again: bool,
    /// Loaded modules are looked up again when MODULEPATH changes.
    pub follows_modulepath: bool,
    /// What adding a path entry does if the entry is present already.
    pub if_present: IfPresent,
    /// Putting `a:b` at the front of a list puts `b` first.
    pub prepends_in_reverse: bool,
    /// The variables that no module sets or unsets. Their lists can still be edited.
    pub quarantined: Vec<String>,
    /// The variables that a site has protected, linked or given a first value.
    pub variable_rules: VariableRules,
    /// The other tool's identity variables, which a script does not see.
    pub hidden_variables: &'static [&'static str],
    /// A script's removal of a path entry only counts it down, if it has been added more than once.
    pub counts_path_entries: bool,
    /// `refresh` runs again each script that gave code to the shell, for that code.
    pub refresh_runs_code: bool,
    /// A sourced script can change the directory, and define aliases and functions in any shell.
    pub sourcing_takes_all: bool,
    /// The command that takes what a script puts on the channel `log`, if it is not the usual one.
    pub logger: Option<String>,
    /// What `tclsh` needs in its environment in order to start.
    pub tclsh_variables: Vec<(&'static str, Value)>,
    /// A module does not load if a script that it sources fails.
    pub sourcing_can_fail: bool,
    /// The variables that a sourced script cannot change.
    pub unsourced_variables: &'static [&'static str],
    /// `use a b` puts `a` first.
    pub use_keeps_order: bool,
    /// `~`, `.` and extra slashes are taken out of a module's path entries.
    pub tidies_paths: bool,
    /// Tcl commands have the meaning of their Lua counterparts.
    pub tcl_like_lmod: bool,
    /// `is-loaded a b` asks about both modules, and not about either.
    pub queries_need_all: bool,
}

impl Dialect {
    /// Whether an operation is one that the site or the user has barred modules from.
    pub fn is_quarantined(&self, key: &Key, op: &Op) -> bool {
        let mut names = self.quarantined.iter();
        names.any(|name| key.is_variable(name)) && op.entries().is_none()
    }

    /// How Lmod behaves before a site has changed any of its settings.
    pub const LMOD: Dialect = Dialect {
        name: "lmod",
        identity: &[
            ("ModuleTool", "Lmod"),
            ("ModuleToolVersion", LMOD_VERSION),
            ("LMOD_VERSION", LMOD_VERSION),
            ("LMOD_VERSION_MAJOR", "9"),
            ("LMOD_VERSION_MINOR", "0"),
            ("LMOD_VERSION_SUBMINOR", "0"),
        ],
        manners: Manners::Lmod,
        order: VersionOrder::Lmod,
        first_tree_wins: false,
        markers: &[
            Marker::YamlRules,
            Marker::Link,
            Marker::LuaRules,
            Marker::TclRules,
            Marker::VersionFile,
        ],
        global_defaults_win: true,
        top_scripts_give_defaults: false,
        categories_load: false,
        implicit_defaults: true,
        marked_defaults: true,
        leading_parts: true,
        leading_letters: true,
        undotted_versions: false,
        marked_copy_wins: true,
        variants: None,
        layout: Layout::USUAL,
        naming: Naming::LMOD,
        rules_like_lmod: true,
        rule_variables: &["LMOD_MODULERC", "LMOD_MODULERCFILE", "MODULERCFILE"],
        nearly_forbidden_days: 14,
        completes_versions: true,
        second_version: Second::Replaces,
        second_in_family: Second::Replaces,
        family_prefix: None,
        conflicts_last: false,
        prereq_loads: false,
        dependent: Dependent::IsWarned,
        handling: None,
        loads_again: true,
        follows_modulepath: true,
        if_present: IfPresent::Move,
        prepends_in_reverse: false,
        quarantined: Vec::new(),
        tclsh_variables: Vec::new(),
        variable_rules: VariableRules::NONE,
        hidden_variables: &["MODULES_CMD"],
        counts_path_entries: false,
        refresh_runs_code: false,
        sourcing_takes_all: false,
        logger: None,
        sourcing_can_fail: true,
        unsourced_variables: UNSOURCED_BY_LMOD,
        use_keeps_order: false,
        tidies_paths: true,
        tcl_like_lmod: true,
        queries_need_all: true,
    };

    /// How Environment Modules behaves before a site has changed any of its settings.
    pub const MODULES: Dialect = Dialect {
        name: "modules",
        identity: &[
            ("ModuleTool", "Modules"),
            ("ModuleToolVersion", MODULES_VERSION),
        ],
        manners: Manners::Modules,
        order: VersionOrder::Dictionary,
        first_tree_wins: true,
        markers: &[
            Marker::YamlRules,
            Marker::VersionFile,
            Marker::TclRules,
            Marker::LuaRules,
            Marker::Link,
        ],
        global_defaults_win: false,
        top_scripts_give_defaults: true,
        categories_load: true,
        implicit_defaults: true,
        marked_defaults: true,
        leading_parts: true,
        leading_letters: false,
        undotted_versions: false,
        marked_copy_wins: false,
        variants: Some(VariantSyntax::PLAIN),
        layout: Layout::MODULES,
        naming: Naming::MODULES,
        rules_like_lmod: false,
        rule_variables: &[],
        nearly_forbidden_days: 14,
        completes_versions: false,
        second_version: Second::StaysBeside,
        second_in_family: Second::IsRefused,
        family_prefix: Some("MODULES"),
        conflicts_last: true,
        prereq_loads: true,
        dependent: Dependent::Follows,
        handling: Some(Handling::USUAL),
        loads_again: false,
        follows_modulepath: false,
        if_present: IfPresent::Leave,
        prepends_in_reverse: false,
        quarantined: Vec::new(),
        tclsh_variables: Vec::new(),
        variable_rules: VariableRules::NONE,
        hidden_variables: LMOD_IDENTITY,
        counts_path_entries: true,
        refresh_runs_code: true,
        sourcing_takes_all: true,
        logger: None,
        sourcing_can_fail: false,
        unsourced_variables: &[],
        use_keeps_order: true,
        tidies_paths: false,
        tcl_like_lmod: false,
        queries_need_all: false,
    };
}
