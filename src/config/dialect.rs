//! The one table of where Lmod and Environment Modules disagree, and the variables with which sites tune each.
//!
//! What a YAML file says means the same in both, so the rows about replacing and requiring are for scripts.

use super::switch;
use crate::diagnostic::Result;
use crate::env::{Environment, IfPresent};
use crate::name::VersionOrder;

/// The releases whose modulefile functions rmod has. Files test these before they use a newer one.
pub const LMOD_VERSION: &str = "9.0.0";
const MODULES_VERSION: &str = "5.4.0";

/// A file that can name a folder's default version.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Marker {
    YamlRules,
    /// A symbolic link named `default`.
    Link,
    LuaRules,
    TclRules,
    /// `.version`.
    VersionFile,
}

/// What becomes of a loaded module when another of its name, or of its family, is loaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Second {
    Replaces,
    StaysBeside,
    IsRefused,
}

/// What becomes of a module when one that it needs is unloaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dependent {
    IsWarned,
    /// It is unloaded too, and loaded again if it can be.
    Follows,
    Objects,
}

#[derive(Clone, Debug)]
pub struct Dialect {
    pub name: &'static str,
    /// The variables from which a modulefile learns which tool runs it.
    pub identity: &'static [(&'static str, &'static str)],
    pub order: VersionOrder,
    /// A name's default comes from the first MODULEPATH entry that has the name, not from all of them.
    pub first_tree_wins: bool,
    /// The strongest first.
    pub markers: &'static [Marker],
    /// A default in the site's or the user's rules wins over a tree's own.
    pub global_defaults_win: bool,
    /// `compilers` alone stands for a default under `compilers/`.
    pub categories_load: bool,
    /// A name alone stands for its highest version, if none is marked; and for the marked one.
    pub implicit_defaults: bool,
    pub marked_defaults: bool,
    /// `gcc/12` stands for `gcc/12.2`.
    pub leading_parts: bool,
    pub second_version: Second,
    pub second_in_family: Second,
    /// Besides `LMOD_FAMILY_*`.
    pub family_prefix: Option<&'static str>,
    /// A conflict also keeps out modules that are loaded later.
    pub conflicts_last: bool,
    pub prereq_loads: bool,
    pub dependent: Dependent,
    /// Loading a loaded module unloads it and runs its file again.
    pub loads_again: bool,
    /// Modules are looked up again when MODULEPATH changes.
    pub follows_modulepath: bool,
    /// Adding a path entry that is present.
    pub if_present: IfPresent,
    /// `use a b` puts `a` first.
    pub use_keeps_order: bool,
    /// `~`, `.` and extra slashes are taken out of a module's path entries.
    pub tidies_paths: bool,
    /// Tcl commands have the meaning of their Lua counterparts.
    pub tcl_like_lmod: bool,
    /// `swap a b` loads b even if a is not loaded.
    pub swap_needs_nothing: bool,
    /// Asking to unload a sticky module is a failure, not just a message.
    pub sticky_unload_fails: bool,
    /// `is-loaded a b` asks about both, not about either.
    pub queries_need_all: bool,
}

impl Dialect {
    pub fn lmod(env: &Environment) -> Result<Self> {
        let is = |name, default| switch(env, name).map(|found| found.unwrap_or(default));
        let keeps_versions = is("LMOD_DISABLE_SAME_NAME_AUTOSWAP", false)?;
        Ok(Dialect {
            name: "lmod",
            identity: &[
                ("ModuleTool", "Lmod"),
                ("ModuleToolVersion", LMOD_VERSION),
                ("LMOD_VERSION", LMOD_VERSION),
                ("LMOD_VERSION_MAJOR", "9"),
                ("LMOD_VERSION_MINOR", "0"),
                ("LMOD_VERSION_SUBMINOR", "0"),
            ],
            order: VersionOrder::Lmod,
            first_tree_wins: is("LMOD_TMOD_FIND_FIRST", false)?,
            markers: &[
                Marker::YamlRules,
                Marker::Link,
                Marker::LuaRules,
                Marker::TclRules,
                Marker::VersionFile,
            ],
            global_defaults_win: true,
            categories_load: false,
            implicit_defaults: !is("LMOD_EXACT_MATCH", false)?,
            marked_defaults: !is("LMOD_EXACT_MATCH", false)?,
            leading_parts: is("LMOD_EXTENDED_DEFAULT", true)?,
            second_version: if keeps_versions {
                Second::IsRefused
            } else {
                Second::Replaces
            },
            second_in_family: if is("LMOD_AUTO_SWAP", true)? && !keeps_versions {
                Second::Replaces
            } else {
                Second::IsRefused
            },
            family_prefix: None,
            conflicts_last: is("LMOD_DOWNSTREAM_CONFLICTS", false)?,
            prereq_loads: is("MODULES_AUTO_HANDLING", false)?,
            dependent: Dependent::IsWarned,
            loads_again: true,
            follows_modulepath: true,
            if_present: match (
                is("LMOD_TMOD_PATH_RULE", false)?,
                is("LMOD_DUPLICATE_PATHS", false)?,
            ) {
                (true, _) => IfPresent::Leave,
                (_, true) => IfPresent::Repeat,
                _ => IfPresent::Move,
            },
            use_keeps_order: false,
            tidies_paths: true,
            tcl_like_lmod: true,
            swap_needs_nothing: false,
            sticky_unload_fails: false,
            queries_need_all: true,
        })
    }

    pub fn modules(env: &Environment) -> Result<Self> {
        let automatic = switch(env, "MODULES_AUTO_HANDLING")?.unwrap_or(true);
        Ok(Dialect {
            name: "modules",
            identity: &[
                ("ModuleTool", "Modules"),
                ("ModuleToolVersion", MODULES_VERSION),
            ],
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
            categories_load: true,
            implicit_defaults: switch(env, "MODULES_IMPLICIT_DEFAULT")?.unwrap_or(true),
            marked_defaults: true,
            leading_parts: switch(env, "MODULES_EXTENDED_DEFAULT")?.unwrap_or(true),
            second_version: Second::StaysBeside,
            second_in_family: Second::IsRefused,
            family_prefix: Some("MODULES"),
            conflicts_last: true,
            prereq_loads: automatic,
            dependent: if automatic {
                Dependent::Follows
            } else {
                Dependent::Objects
            },
            loads_again: false,
            follows_modulepath: false,
            if_present: IfPresent::Leave,
            use_keeps_order: true,
            tidies_paths: false,
            tcl_like_lmod: false,
            swap_needs_nothing: true,
            sticky_unload_fails: true,
            queries_need_all: false,
        })
    }
}
