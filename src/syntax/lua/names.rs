//! The globals that Lua and rmod give a modulefile, by what each can do.

use crate::modulefile::Effect;
use crate::syntax::Role;

/// What a field of one of Lua's libraries can do, where that is less than the whole library can.
pub fn role_of_field(library: &str, field: &str) -> Option<Role> {
    Some(match (library, field) {
        ("os", "getenv") => Role::Plain,
        ("os", "date" | "time" | "clock") => Role::Has(Effect::Clock),
        ("os", "execute") | ("io", "popen") => Role::Has(Effect::RunsProgram),
        ("os", "remove" | "rename") => Role::Has(Effect::WritesFiles),
        ("io", "stderr") => Role::Logic,
        ("math", "random" | "randomseed") => Role::Has(Effect::Randomness),
        ("math", _) => Role::Logic,
        _ => return None,
    })
}

/// The most that a global can do. `None` if it is not built in.
#[rustfmt::skip]
pub fn role_of_global(name: &str) -> Option<Role> {
    Some(match name {
        "pathJoin" | "setenv" | "pushenv" | "unsetenv" | "prepend_path" | "append_path"
        | "remove_path" | "set_alias" | "unset_alias" | "set_shell_function"
        | "unset_shell_function" | "export_shell_function" | "complete" | "uncomplete"
        | "load" | "load_module" | "load_any" | "try_load" | "try_add" | "always_load" | "mgrload"
        | "depends_on" | "depends_on_any" | "prereq" | "prereq_any" | "unload" | "always_unload"
        | "purge" | "conflict" | "family" | "add_property" | "remove_property"
        | "between" | "atleast" | "atmost" | "latest" | "haveDynamicMPATH"
        | "help" | "whatis" | "extensions" | "LmodMessage" | "LmodMsgRaw" | "LmodWarning"
        | "myModuleName" | "myModuleVersion" | "myModuleFullName" | "LmodVersion"
        | "module_version" | "module_alias" | "module_virtual" | "hide_version" | "hide_modulefile"
        | "hide" | "forbid" | "hideRegex" | "forbidRegex" => Role::Plain,

        "string" | "table" | "utf8" | "assert" | "error" | "pcall" | "xpcall" | "ipairs" | "select"
        | "tonumber" | "tostring" | "type" | "unpack" | "rawequal" | "rawlen" | "print" | "_VERSION"
        | "mode" | "is_spider" | "isloaded" | "LmodError" | "LmodSystemError" | "LmodBreak"
        | "convertToCanonical" | "parseVersion" | "path_regularize" | "splitFileName" | "dirname"
        | "barefilename" | "extname" | "removeExt" | "pairsByKeys" | "colorize" | "color_banner"
        | "protected_getenv" | "TermWidth" => Role::Logic,

        "capture" | "subprocess" | "execute" | "source_sh" => Role::Has(Effect::RunsProgram),
        "io" | "lfs" | "posix" | "isFile" | "isDir" | "realpath" | "abspath"
            => Role::Has(Effect::ReadsFiles),
        "mkdir_recursive" => Role::Has(Effect::WritesFiles),

        "require" | "dofile" | "loadfile" | "loadstring" | "inherit" | "package" | "debug"
        | "_G" | "_ENV" | "rawget" | "rawset" | "setmetatable" | "getmetatable" | "declare"
        | "isDefined" | "isNotDefined" | "hook" | "sandbox_registration" | "cosmic" | "dbg"
            => Role::Has(Effect::IncludesCode),

        "myFileName" | "hierarchyA" => Role::Has(Effect::OwnLocation),
        "epoch" | "UUIDString" => Role::Has(Effect::Clock),
        // Lua goes through a table's keys in another order on each run.
        "math" | "pairs" | "next" => Role::Has(Effect::Randomness),
        "os" | "collectgarbage" => Role::Has(Effect::Machine),
        "userInGroup" | "userInGroups" | "myConfig" => Role::Has(Effect::User),
        "myShellName" | "myShellType" => Role::Has(Effect::Shell),
        "myModuleUsrName" | "myModuleUsrAndAliasName" | "requireFullName" | "optionTbl"
        | "masterTbl" | "moduleStackTraceBack" => Role::Has(Effect::Command),
        "isPending" | "loaded_modules" | "FrameStk" | "MT" | "MName"
            => Role::Has(Effect::LoadedModules),
        "isAvail" => Role::Has(Effect::AvailableModules),
        _ => return None,
    })
}
