//! The commands and variables that Tcl and rmod give a modulefile, by what each can do.

use super::tree::{Command, Word};
use crate::modulefile::Effect;
use crate::syntax::Role;

/// What a command can do, apart from running the scripts that it is given. `None` if it is not
/// built in.
pub fn role_of_command(name: &str, command: &Command) -> Option<Role> {
    let role = match (name, command.argument(0)) {
        ("file", Some("join" | "dirname" | "tail" | "extension" | "rootname" | "split")) => {
            Role::Logic
        }
        ("module-info", Some("name")) => Role::Plain,
        ("module-info", Some("mode")) => Role::Logic,
        ("array", Some("set" | "get" | "names" | "size" | "exists" | "unset")) => Role::Logic,
        (
            "dict",
            Some(
                "create" | "get" | "set" | "unset" | "exists" | "keys" | "values" | "size"
                | "merge" | "append" | "lappend" | "incr" | "remove" | "replace" | "for" | "map",
            ),
        ) => Role::Logic,
        ("lsort" | "regsub", _) if !command.arguments().iter().any(is_command_option) => {
            Role::Logic
        }
        _ => return role_of_name(name),
    };
    Some(role)
}

/// Whether the word is `-command`, or short for it.
fn is_command_option(word: &Word) -> bool {
    word.outline("").starts_with(b"-c")
}

/// The most that a command of this name can do. `None` if it is not built in.
#[rustfmt::skip]
pub fn role_of_name(name: &str) -> Option<Role> {
    Some(match name {
        "set" | "global" | "puts" | "proc" | "getenv"
        | "setenv" | "pushenv" | "unsetenv" | "prepend-path" | "append-path" | "remove-path"
        | "set-alias" | "unset-alias" | "set-function" | "unset-function" | "complete"
        | "uncomplete" | "chdir" | "x-resource"
        | "module" | "depends-on" | "depends-on-any" | "prereq" | "prereq-any" | "prereq-all"
        | "always-load" | "conflict" | "family" | "add-property" | "remove-property"
        | "module-whatis" | "module-help" | "extensions" | "provide" | "report" | "reportWarning"
        | "haveDynamicMPATH" | "module-log" | "module-trace" | "module-user" | "module-verbosity"
        | "module-version" | "module-alias" | "module-virtual" | "module-hide" | "module-forbid"
        | "module-hide-regex" | "module-forbid-regex"
        | "module-tag" | "module-warn" | "hide-version" | "hide-modulefile" | "modulepath-label"
        | "modulepath-ignore" => Role::Plain,

        "if" | "switch" | "for" | "foreach" | "lmap" | "while" | "catch" | "try" | "expr"
        | "return" | "break" | "continue" | "error" | "throw" | "exit" | "reportError"
        | "append" | "lappend" | "incr" | "lset" | "lassign" | "unset" | "variable"
        | "string" | "format" | "scan" | "regexp" | "binary" | "split" | "join" | "concat"
        | "list" | "lindex" | "linsert" | "llength" | "lrange" | "lrepeat" | "lreplace"
        | "lreverse" | "lsearch" | "lremove" | "flush"
        | "versioncmp" | "is-loaded" | "is-used" | "variant" | "getvariant" => Role::Logic,

        "exec" | "system" | "source-sh" | "lsb-release" | "socket"
            => Role::Has(Effect::RunsProgram),

        "file" | "glob" | "open" | "cd" | "pwd" | "chan" | "close" | "eof" | "fblocked"
        | "fconfigure" | "fcopy" | "fileevent" | "gets" | "read" | "seek" | "tell" | "zlib"
        | "zipfs" | "readFile" | "writeFile" | "foreachLine" | "auto_execok"
            => Role::Has(Effect::ReadsFiles),

        "source" | "package" | "load" | "unload" | "eval" | "uplevel" | "upvar" | "subst"
        | "interp" | "rename" | "namespace" | "apply" | "trace" | "unknown" | "case" | "history"
        | "coroutine" | "tailcall" | "yield" | "yieldto" | "update" | "vwait" | "parray"
        | "auto_load" | "auto_import" | "auto_mkindex" | "pkg_mkIndex"
        // These can run code in some of their forms.
        | "array" | "dict" | "lsort" | "regsub" => Role::Has(Effect::IncludesCode),

        "clock" | "time" | "timerate" | "after" => Role::Has(Effect::Clock),
        "pid" => Role::Has(Effect::Randomness),
        "info" | "module-info" | "uname" | "encoding" => Role::Has(Effect::Machine),
        "is-saved" => Role::Has(Effect::User),
        "require-fullname" => Role::Has(Effect::Command),
        "is-avail" => Role::Has(Effect::AvailableModules),

        // Tcl's own namespaces hold the parts of `file`, `clock` and others under further names.
        _ if name.starts_with("tcl::") || name.starts_with("oo::")
            => Role::Has(Effect::IncludesCode),
        _ => return None,
    })
}

/// Whether the command can fail because of other modules. A script that catches such a failure
/// learns which modules there are. A procedure of the script's own may hold such a command.
#[rustfmt::skip]
pub fn may_be_refused(name: &str) -> bool {
    role_of_name(name).is_none() || matches!(
        name,
        "module" | "depends-on" | "depends-on-any" | "prereq" | "prereq-any" | "prereq-all"
            | "always-load" | "conflict" | "family"
    )
}

/// The effect of reading a variable that the interpreter sets.
pub fn effect_of_variable(name: &str) -> Option<Effect> {
    match name {
        "ModulesCurrentModulefile" => Some(Effect::OwnLocation),
        "auto_path" => Some(Effect::IncludesCode),
        "tcl_platform" | "tcl_version" | "tcl_patchLevel" | "tcl_library" | "tcl_pkgPath" => {
            Some(Effect::Machine)
        }
        _ => None,
    }
}
