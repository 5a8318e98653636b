//! The table of all Environment Modules' options: each one's default, and what rmod makes of it.

use std::ffi::{OsStr, OsString};

use crate::compat::lmod::settings::known::Support::{
    self, Descriptive, Honoured, Lacking, Unneeded,
};
use crate::config::OlderSettings;
use Kind::{List, Number, OneOf, SomeOf, Switch, Text};

/// How `module config` shows an option that has no value.
pub const UNSET: &str = "<undef>";

/// The options that only siteconfig.tcl can set. Their variables' names are for rmod's own use.
const FOR_THE_SITE_ONLY: [&str; 4] = ["csh_limit", "ignored_dirs", "locked_configs", "siteconfig"];

/// The options that a site can keep its users from changing.
const LOCKABLE: [&str; 4] = [
    "extra_siteconfig",
    "implicit_default",
    "logged_events",
    "logger",
];

/// What `avail` and `spider` can show.
#[rustfmt::skip]
pub const OF_AVAIL: &[&str] = &[
    "modulepath", "alias", "provided-alias", "dirwsym", "indesym", "sym", "tag", "key", "hidden",
    "variant", "variantifspec", "via",
];

/// What `list` can show.
#[rustfmt::skip]
pub const OF_LIST: &[&str] =
    &["header", "idx", "variant", "alias", "indesym", "sym", "tag", "hidden", "key"];

/// The commands that can be told to stop at their first error.
#[rustfmt::skip]
const ABORTABLE: &[&str] = &[
    "load", "ml", "mod-to-sh", "purge", "reload", "switch", "switch_unload", "try-load", "unload",
];

/// One option.
pub struct Known {
    pub name: &'static str,
    pub variable: &'static str,
    pub default: &'static str,
    pub kind: Kind,
    pub support: Support,
}

/// The values that an option can have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Switch,
    OneOf(&'static [&'static str]),
    /// A whole number from the first to the second.
    Number(i64, i64),
    /// Items that are joined by colons.
    List,
    /// A list that has only these items.
    SomeOf(&'static [&'static str]),
    Text,
}

impl Known {
    /// The value as rmod keeps it, if the option can have it. A switch becomes `1` or `0`.
    pub fn accepted(&self, value: &OsStr) -> Option<OsString> {
        let text = value.to_string_lossy();
        let is_valid = match self.kind {
            Switch => {
                return match text.to_ascii_lowercase().as_str() {
                    "1" | "yes" | "true" | "on" => Some("1".into()),
                    "0" | "no" | "false" | "off" => Some("0".into()),
                    _ => None,
                };
            }
            OneOf(choices) => choices.contains(&&*text),
            SomeOf(choices) => {
                let mut items = text.strip_prefix(['+', '-']).unwrap_or(&text).split(':');
                items.all(|item| item.is_empty() || choices.contains(&item))
            }
            Number(least, most) => text
                .parse()
                .is_ok_and(|number| (least..=most).contains(&number)),
            List | Text => true,
        };
        is_valid.then(|| value.to_owned())
    }

    /// Whether a variable or `module config` can set the option.
    pub fn has_variable(&self) -> bool {
        !FOR_THE_SITE_ONLY.contains(&self.name)
    }

    /// Whether the site has locked the option.
    pub fn is_locked(&self, older: &OlderSettings) -> bool {
        let locked = older.text("MODULES_LOCKED_CONFIGS").unwrap_or_default();
        LOCKABLE.contains(&self.name) && locked.split(' ').any(|name| name == self.name)
    }
}

/// The option of this name.
pub fn named(name: &str) -> Option<&'static Known> {
    OPTIONS.iter().find(|option| option.name == name)
}

/// The option that this variable sets.
pub fn with_variable(variable: &str) -> Option<&'static Known> {
    let mut options = OPTIONS.iter();
    options.find(|option| option.variable == variable && option.has_variable())
}

const NO_CACHE: Support = Unneeded("rmod reads none of Environment Modules' caches");
const NO_QUARANTINE: Support = Unneeded("no variable can reach rmod's binary or its tclsh");
const OWN_LOOKS: Support = Unneeded("rmod has its own colours and messages");
const OWN_LOG: Support = Lacking("set rmod's `usage_log` in its place");
const NOT_READ: Support = Lacking("rmod behaves as with the option's default");

const fn row(
    name: &'static str,
    variable: &'static str,
    default: &'static str,
    kind: Kind,
    support: Support,
) -> Known {
    Known {
        name,
        variable,
        default,
        kind,
        support,
    }
}

#[rustfmt::skip]
pub const OPTIONS: &[Known] = &[
    row("abort_on_error", "MODULES_ABORT_ON_ERROR", "ml:reload:switch_unload", SomeOf(ABORTABLE), Honoured),
    row("advanced_version_spec", "MODULES_ADVANCED_VERSION_SPEC", "1", Switch, Honoured),
    row("auto_handling", "MODULES_AUTO_HANDLING", "1", Switch, Honoured),
    row("avail_indepth", "MODULES_AVAIL_INDEPTH", "1", Switch, Honoured),
    row("avail_output", "MODULES_AVAIL_OUTPUT", "modulepath:alias:dirwsym:sym:tag:variantifspec:key", SomeOf(OF_AVAIL), Honoured),
    row("avail_terse_output", "MODULES_AVAIL_TERSE_OUTPUT", "modulepath:alias:dirwsym:sym:tag:variantifspec", SomeOf(OF_AVAIL), Honoured),
    row("cache_buffer_bytes", "MODULES_CACHE_BUFFER_BYTES", "32768", Number(4096, 1000000), NO_CACHE),
    row("cache_expiry_secs", "MODULES_CACHE_EXPIRY_SECS", "0", Number(0, 31536000), NO_CACHE),
    row("collection_pin_tag", "MODULES_COLLECTION_PIN_TAG", "0", Switch, Honoured),
    row("collection_pin_version", "MODULES_COLLECTION_PIN_VERSION", "0", Switch, Honoured),
    row("collection_target", "MODULES_COLLECTION_TARGET", UNSET, Text, Honoured),
    row("color", "MODULES_COLOR", "never", OneOf(&["never", "auto", "always"]), Honoured),
    row("colors", "MODULES_COLORS", "", List, OWN_LOOKS),
    row("conflict_unload", "MODULES_CONFLICT_UNLOAD", "0", Switch, Honoured),
    row("contact", "MODULECONTACT", "root@localhost", Text, OWN_LOOKS),
    row("csh_limit", "MODULES_CSH_LIMIT", "4000", Number(0, i64::MAX), Unneeded("rmod gives tcsh whole values")),
    row("domainname", "MODULES_DOMAINNAME", "domainname", Text, NOT_READ),
    row("editor", "MODULES_EDITOR", "vi", Text, Honoured),
    row("extended_default", "MODULES_EXTENDED_DEFAULT", "1", Switch, Honoured),
    row("extra_siteconfig", "MODULES_SITECONFIG", UNSET, Text, Honoured),
    row("hide_auto_loaded", "MODULES_HIDE_AUTO_LOADED", "0", Switch, Honoured),
    row("home", "MODULESHOME", "", Text, Descriptive),
    row("icase", "MODULES_ICASE", "search", OneOf(&["never", "search", "always"]), Honoured),
    row("ignore_cache", "MODULES_IGNORE_CACHE", "0", Switch, Honoured),
    row("ignore_user_rc", "MODULES_IGNORE_USER_RC", "0", Switch, Honoured),
    row("ignored_dirs", "MODULES_IGNORED_DIRS", "CVS RCS SCCS .svn .git .SYNC .sos", Text, Honoured),
    row("implicit_default", "MODULES_IMPLICIT_DEFAULT", "1", Switch, Honoured),
    row("implicit_requirement", "MODULES_IMPLICIT_REQUIREMENT", "1", Switch, Honoured),
    row("info_extension", "MODULES_INFO_EXTENSION", "0", Switch, Honoured),
    row("init_envvars", "MODULES_INIT_ENVVARS", "", List, Honoured),
    row("linked_envvars", "MODULES_LINKED_ENVVARS", "", List, Honoured),
    row("list_output", "MODULES_LIST_OUTPUT", "header:idx:variant:sym:tag:key", SomeOf(OF_LIST), Honoured),
    row("list_terse_output", "MODULES_LIST_TERSE_OUTPUT", "header", SomeOf(OF_LIST), Honoured),
    row("locked_configs", "MODULES_LOCKED_CONFIGS", "", Text, Honoured),
    row("logged_events", "MODULES_LOGGED_EVENTS", "", List, OWN_LOG),
    row("logger", "MODULES_LOGGER", "logger -t modules", Text, Honoured),
    row("mcookie_check", "MODULES_MCOOKIE_CHECK", "always", OneOf(&["eval", "always"]), Honoured),
    row("mcookie_version_check", "MODULES_MCOOKIE_VERSION_CHECK", "1", Switch, Honoured),
    row("ml", "MODULES_ML", "1", Switch, Lacking("rmod always defines `ml`; unset it in the login profile")),
    row("modulepath_ignore", "MODULES_MODULEPATH_IGNORE", "1", Switch, Unneeded("in rmod, `modulepath-ignore` never hides a file")),
    row("nearly_forbidden_days", "MODULES_NEARLY_FORBIDDEN_DAYS", "14", Number(0, 365), Honoured),
    row("non_exportable_tags", "MODULES_NON_EXPORTABLE_TAGS", "", List, NOT_READ),
    row("pager", "MODULES_PAGER", "less -eFKRX", Text, Honoured),
    row("paginate", "MODULES_PAGINATE", "1", Switch, Honoured),
    row("path_entry_reorder", "MODULES_PATH_ENTRY_REORDER", "0", Switch, Honoured),
    row("protected_envvars", "MODULES_PROTECTED_ENVVARS", UNSET, List, Honoured),
    row("quarantine_support", "MODULES_QUARANTINE_SUPPORT", "0", Switch, NO_QUARANTINE),
    row("rcfile", "MODULERCFILE", UNSET, List, Honoured),
    row("redirect_output", "MODULES_REDIRECT_OUTPUT", "1", Switch, Honoured),
    row("require_via", "MODULES_REQUIRE_VIA", "0", Switch, Honoured),
    row("reset_target_state", "MODULES_RESET_TARGET_STATE", "__init__", Text, Honoured),
    row("run_quarantine", "MODULES_RUN_QUARANTINE", UNSET, Text, NO_QUARANTINE),
    row("search_match", "MODULES_SEARCH_MATCH", "starts_with", OneOf(&["starts_with", "contains"]), Honoured),
    row("set_shell_startup", "MODULES_SET_SHELL_STARTUP", "0", Switch, Unneeded("rmod always gives bash scripts `module`, through BASH_ENV")),
    row("shells_with_ksh_fpath", "MODULES_SHELLS_WITH_KSH_FPATH", "", List, Unneeded("the files of init/ always put the functions for ksh on FPATH")),
    row("silent_shell_debug", "MODULES_SILENT_SHELL_DEBUG", "0", Switch, Unneeded("rmod always keeps its code out of a trace")),
    row("siteconfig", "MODULES_MAIN_SITECONFIG", "", Text, Descriptive),
    row("source_cache", "MODULES_SOURCE_CACHE", "0", Switch, NO_CACHE),
    row("spider_indepth", "MODULES_SPIDER_INDEPTH", "1", Switch, Honoured),
    row("spider_output", "MODULES_SPIDER_OUTPUT", "modulepath:alias:dirwsym:sym:tag:variantifspec:via:key", SomeOf(OF_AVAIL), Honoured),
    row("spider_terse_output", "MODULES_SPIDER_TERSE_OUTPUT", "modulepath:alias:dirwsym:sym:tag:variantifspec", SomeOf(OF_AVAIL), Honoured),
    row("sticky_purge", "MODULES_STICKY_PURGE", "error", OneOf(&["error", "warning", "silent"]), Honoured),
    row("tag_abbrev", "MODULES_TAG_ABBREV", "auto-loaded=aL:loaded=L:hidden=H:hidden-loaded=H:forbidden=F:nearly-forbidden=nF:sticky=S:super-sticky=sS:keep-loaded=kL:warning=W", List, Honoured),
    row("tag_color_name", "MODULES_TAG_COLOR_NAME", "", List, OWN_LOOKS),
    row("tcl_linter", "MODULES_TCL_LINTER", "nagelfar.tcl", Text, Unneeded("`rmod lint` has its own checks")),
    row("term_background", "MODULES_TERM_BACKGROUND", "dark", OneOf(&["dark", "light"]), OWN_LOOKS),
    row("term_width", "MODULES_TERM_WIDTH", "0", Number(0, 1000), Honoured),
    row("unique_name_loaded", "MODULES_UNIQUE_NAME_LOADED", "0", Switch, Honoured),
    row("unload_match_order", "MODULES_UNLOAD_MATCH_ORDER", "returnlast", OneOf(&["returnlast", "returnfirst"]), Honoured),
    row("variant_shortcut", "MODULES_VARIANT_SHORTCUT", "", List, Honoured),
    row("verbosity", "MODULES_VERBOSITY", "normal", OneOf(&["silent", "concise", "normal", "verbose", "verbose2", "trace", "debug", "debug2"]), Honoured),
    row("wa_277", "MODULES_WA_277", "0", Switch, Unneeded("rmod has no need of this workaround for tcsh")),
];
