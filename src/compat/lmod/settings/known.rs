//! The table of all Lmod's settings: each one's default, and what rmod makes of it.

use crate::config::Fallback::{self, No, Number, Text, Unset, Yes};

/// One of Lmod's settings.
pub struct Known {
    pub name: &'static str,
    pub default: Fallback,
    /// Its key in the output of `--config-json`, if a site can fix it when it builds Lmod.
    pub build_key: Option<&'static str>,
    pub support: Support,
}

/// What rmod makes of a setting.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Support {
    Honoured,
    /// It tunes something that rmod does without, for this reason.
    Unneeded(&'static str),
    /// rmod does not do what it asks. This is what the site can do about it.
    Lacking(&'static str),
    /// Lmod sets it to describe itself, so it asks for nothing.
    Descriptive,
}

use Support::{Descriptive, Honoured, Lacking, Unneeded};

const NO_CACHE: Support = Unneeded("rmod checks its index against the files by itself");
const OWN_LUA: Support = Unneeded("rmod has its own Lua, and runs Tcl in tclsh");
const NO_SETTARG: Support = Lacking("rmod has no settarg; keep Lmod for the users who need it");
const ENGLISH_ONLY: Support = Lacking(ACCEPT_ENGLISH);

/// What a site can do about a setting that asks for another language.
pub const ACCEPT_ENGLISH: &str = "rmod's messages are in English; set LMOD_LANG=en to accept that";

const fn setting(name: &'static str, default: Fallback, support: Support) -> Known {
    Known {
        name,
        default,
        build_key: None,
        support,
    }
}

const fn built(
    name: &'static str,
    key: &'static str,
    default: Fallback,
    support: Support,
) -> Known {
    Known {
        build_key: Some(key),
        ..setting(name, default, support)
    }
}

/// The row of a setting, if Lmod has one of that name.
pub fn find(name: &str) -> Option<&'static Known> {
    SETTINGS.iter().find(|known| known.name == name)
}

#[rustfmt::skip]
pub const SETTINGS: &[Known] = &[
    // The site's files
    built("LMOD_ADMIN_FILE", "nag", Unset, Honoured),
    built("LMOD_CONFIG_DIR", "configDir", Text("/etc/lmod"), Honoured),
    built("LMOD_MODULEPATH_INIT", "mpath_init", Unset, Honoured),
    built("LMOD_MODULERC", "modRC", Unset, Honoured),
    setting("LMOD_MODULERCFILE", Unset, Honoured),
    setting("MODULERCFILE", Unset, Honoured),
    setting("LMOD_PACKAGE_PATH", Text(""), Honoured),
    setting("LMOD_RC", Text(""), Honoured),
    setting("LMOD_ROOT", Unset, Honoured),
    built("LMOD_SITE_MSG_FILE", "lang_site", Unset, Honoured),
    setting("LMOD_SITE_MODULEPATH", Unset, Honoured),
    built("LMOD_SITEPACKAGE_PREPEND", "sitePkgPrepend", Unset, Honoured),
    built("MODULEPATH_ROOT", "mpath_root", Text(""), Honoured),

    // The site's names
    built("LMOD_SITE_NAME", "siteName", Unset, Honoured),
    built("LMOD_SYSHOST", "syshost", Unset, Honoured),
    setting("LMOD_SYSTEM_NAME", Unset, Honoured),

    // Loading
    built("LMOD_ALLOW_ROOT_USE", "allowRoot", Yes, Honoured),
    built("LMOD_ALLOW_TCL_MFILES", "allowTCL", Yes, Honoured),
    built("LMOD_AUTO_SWAP", "autoSwap", Yes, Honoured),
    built("LMOD_DISABLE_NAME_AUTOSWAP", "disable1N", No, Honoured),
    setting("LMOD_DISABLE_SAME_NAME_AUTOSWAP", No, Honoured),
    setting("LMOD_DOT_HIDDEN_LOAD_ALIAS", No, Honoured),
    built("LMOD_DOWNSTREAM_CONFLICTS", "dsConflicts", No, Honoured),
    built("LMOD_DUPLICATE_PATHS", "dupPaths", No, Honoured),
    built("LMOD_EXACT_MATCH", "exactMatch", No, Honoured),
    built("LMOD_EXTENDED_DEFAULT", "extendDflt", Yes, Honoured),
    setting("LMOD_FILE_IGNORE_PATTERNS", Unset, Honoured),
    setting("LMOD_MAXDEPTH", Text(""), Honoured),
    setting("LMOD_NEARLY_FORBIDDEN_DAYS", Number(14), Honoured),
    built("LMOD_PREPEND_BLOCK", "prpnd_blk", Text("normal"), Honoured),
    setting("LMOD_QUARANTINE_VARS", Unset, Honoured),
    setting("LMOD_TCLSH", Text("tclsh"), Honoured),
    built("LMOD_TMOD_FIND_FIRST", "tmod_find1st", No, Honoured),
    built("LMOD_TMOD_PATH_RULE", "tmod_rule", No, Honoured),
    setting("LMOD_TRACING", No, Honoured),
    built("MODULES_AUTO_HANDLING", "mAutoHndl", No, Honoured),
    built("LMOD_LD_LIBRARY_PATH", "ld_lib_path", Unset, Honoured),
    built("LMOD_LD_PRELOAD", "ld_preload", Unset, Honoured),

    // Collections
    built("LMOD_PIN_VERSIONS", "pin_v", No, Honoured),
    setting("LMOD_SYSTEM_DEFAULT_MODULES", Text(""), Honoured),
    built("LMOD_USE_DOT_CONFIG_ONLY", "dotConfOnly", No, Honoured),

    // What is shown
    built("LMOD_AVAIL_EXTENSIONS", "disp_av_ext", Yes, Honoured),
    setting("LMOD_AVAIL_STYLE", Text("<system>"), Honoured),
    built("LMOD_CASE_INDEPENDENT_SORTING", "case", No, Honoured),
    built("LMOD_COLORIZE", "colorize", Text("yes"), Honoured),
    setting("LMOD_DEBUG", Unset, Honoured),
    setting("LMOD_EXPERT", Unset, Honoured),
    built("LMOD_HIDDEN_ITALIC", "hiddenItalic", No, Honoured),
    built("LMOD_MPATH_AVAIL", "mpath_av", No, Honoured),
    setting("LMOD_OPTIONS", Unset, Honoured),
    setting("LMOD_PAGER", Text("less"), Honoured),
    setting("LMOD_PAGER_OPTS", Text("-XqMREF"), Honoured),
    setting("MODULES_PAGER", Unset, Honoured),
    setting("LMOD_QUIET", Unset, Honoured),
    built("LMOD_REDIRECT", "redirect", No, Honoured),
    setting("LMOD_SHOW_HIDDEN", Text("no"), Honoured),
    setting("LMOD_TERM_WIDTH", Unset, Honoured),
    built("LMOD_TERSE_DECORATIONS", "terse_decorate", Yes, Honoured),
    built("LMOD_LANG", "lang", Text("en"), ENGLISH_ONLY),
    setting("LMOD_OVERRIDE_LANG", Text("en"), ENGLISH_ONLY),

    // The shell
    built("LMOD_EXPORT_MODULE", "expMCmd", Yes, Honoured),
    built("LMOD_KSH_SUPPORT", "ksh_support", No, Honoured),
    setting("LMOD_RTM_TESTING", Unset, Honoured),
    setting("LMOD_SH_DBG_ON", Unset, Honoured),
    setting("LMOD_BASH_INITIALIZE", Yes, Unneeded("rmod quotes every value, so the shell expands none")),
    built("LMOD_SETTARG_FULL_SUPPORT", "settarg", No, NO_SETTARG),
    setting("LMOD_SETTARG_FUNCTIONS", No, NO_SETTARG),
    setting("LMOD_SETTARG_IN_PROMPT", No, NO_SETTARG),
    setting("LMOD_SETTARG_TARG_PATH_LOCATION", Unset, NO_SETTARG),
    setting("LMOD_SETTARG_TITLE_BAR", No, NO_SETTARG),

    // Lmod's cache and its interpreters
    built("LMOD_ANCIENT_TIME", "tm_ancient", Number(86400), NO_CACHE),
    built("LMOD_CACHED_LOADS", "spdr_loads", No, NO_CACHE),
    built("LMOD_DYNAMIC_SPIDER_CACHE", "dynamicC", Yes, NO_CACHE),
    setting("LMOD_IGNORE_CACHE", No, Honoured),
    built("LMOD_SHORT_TIME", "tm_short", Number(2), NO_CACHE),
    setting("LMOD_THRESHOLD", Number(1), NO_CACHE),
    setting("LMOD_HASHSUM_PATH", Text("sha1sum"), Unneeded("rmod works out its own digests")),
    built("LMOD_FAST_TCL_INTERP", "fastTCL", Yes, OWN_LUA),
    setting("LMOD_HAVE_LUA_TERM", No, OWN_LUA),
    setting("PATH_TO_LUA", Text("lua"), OWN_LUA),

    // What Lmod says of itself
    setting("LMOD_BRANCH", Text("main"), Descriptive),
    setting("LMOD_BUILT_IN_RC", Unset, Descriptive),
    setting("LMOD_CMD", Unset, Descriptive),
    setting("LMOD_CONFIG_LOCATION", Text("no"), Descriptive),
    setting("LMOD_DEFAULT_MODULEPATH", Unset, Descriptive),
    setting("LMOD_DIR", Unset, Descriptive),
    setting("LMOD_PKG", Unset, Descriptive),
    setting("LMOD_SETTARG_CMD", Unset, Descriptive),
    setting("LMOD_SHELL_PRGM", Unset, Descriptive),
    setting("LMOD_SITEPACKAGE_LOCATION", Unset, Descriptive),
    setting("LMOD_USING_FAST_TCL_INTERP", Yes, Descriptive),
    setting("LMOD_VERSION", Unset, Descriptive),
    setting("LMOD_arch", Unset, Descriptive),
    setting("LMOD_sys", Unset, Descriptive),
];
