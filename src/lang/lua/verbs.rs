//! The table of Lua functions that rmod answers. A new modulefile function is one row here.
//!
//! Functions that need nothing from rmod are written in Lua, in `runtime/modulefile.lua`.

mod witness;

use super::arguments::Call;
use super::{
    Answer, cosmic, edits, files, messages, queries, relations, rules, site, startup, system,
};
use crate::lang::script::Script;
use crate::modulefile::Host;

pub(super) type Verb = (&'static str, fn(&mut Script, &Call) -> Answer);

/// The functions that are globals. The table is searched in order, so the commonest come first.
const GLOBALS: &[Verb] = &[
    ("prepend_path", edits::prepend_path),
    ("pathJoin", queries::path_join),
    ("setenv", edits::setenv),
    ("depends_on", relations::depends_on),
    ("conflict", relations::conflict),
    ("whatis", messages::whatis),
    ("help", messages::help),
    ("load_module", relations::load),
    ("isloaded", queries::is_loaded),
    ("mode", queries::mode),
    // Variables, aliases and functions
    ("append_path", edits::append_path),
    ("remove_path", edits::remove_path),
    ("pushenv", edits::pushenv),
    ("unsetenv", edits::unsetenv),
    ("set_alias", edits::set_alias),
    ("unset_alias", edits::unset_alias),
    ("set_shell_function", edits::set_function),
    ("unset_shell_function", edits::unset_function),
    ("export_shell_function", edits::export_function),
    ("complete", edits::complete),
    ("uncomplete", edits::uncomplete),
    ("execute", edits::execute),
    ("source_sh", edits::source_sh),
    ("haveDynamicMPATH", edits::have_dynamic_modulepath),
    // Other modules
    ("load_any", relations::load_any),
    ("try_load", relations::try_load),
    ("try_add", relations::try_load),
    ("always_load", relations::always_load),
    ("mgrload", relations::manager_load),
    ("depends_on_any", relations::depends_on_any),
    ("prereq", relations::prereq),
    ("prereq_any", relations::prereq_any),
    ("unload", relations::unload),
    ("always_unload", relations::unload),
    ("purge", relations::purge),
    ("family", relations::family),
    ("add_property", relations::add_property),
    ("remove_property", relations::remove_property),
    ("inherit", relations::inherit),
    ("requireFullName", relations::require_full_name),
    // Descriptions, messages and ways to stop
    ("extensions", messages::extensions),
    ("LmodMessage", messages::say_line),
    ("LmodMsgRaw", messages::say),
    ("LmodWarning", messages::warn),
    ("LmodError", messages::refuse),
    ("LmodSystemError", messages::refuse),
    ("LmodBreak", messages::decline),
    // Questions
    ("isPending", queries::is_pending),
    ("isAvail", queries::is_available),
    ("loaded_modules", site::loaded_modules),
    ("myModuleName", queries::name),
    ("myModuleVersion", queries::version),
    ("myModuleFullName", queries::full_name),
    ("myModuleUsrName", queries::asked_name),
    ("myFileName", queries::file_name),
    ("myShellName", queries::shell_name),
    ("myShellType", queries::shell_type),
    ("LmodVersion", queries::lmod_version),
    ("convertToCanonical", queries::canonical_version),
    ("parseVersion", queries::canonical_version),
    ("path_regularize", queries::regularize_path),
    // The system
    ("subprocess", system::subprocess),
    ("userInGroup", system::user_in_groups),
    ("userInGroups", system::user_in_groups),
    ("isFile", files::is_file),
    ("isDir", files::is_directory),
    ("realpath", files::real_path),
    ("abspath", files::real_path),
    ("mkdir_recursive", files::make_directories),
    // Rules, which act only in a rule file
    ("module_version", rules::misplaced),
    ("module_alias", rules::misplaced),
    ("module_virtual", rules::misplaced),
    ("hide_version", rules::misplaced),
    ("hide_modulefile", rules::misplaced),
    ("hide", rules::misplaced),
    ("hideRegex", rules::misplaced),
    ("forbid", rules::misplaced),
    ("forbidRegex", rules::misplaced),
];

/// What the runtime calls on a file's behalf.
const INTERNAL: &[Verb] = &[
    ("os.getenv", system::getenv),
    ("os.execute", system::execute),
    ("os.exit", messages::exit),
    ("posix.setenv", system::set_private),
    ("stdout", messages::shell_code),
    ("stderr", messages::say),
    ("uname", system::uname),
    ("ids", system::user_ids),
    ("access", files::access),
    ("dir", files::list),
    ("stat", files::stat),
    ("lstat", files::link_stat),
    ("readlink", files::read_link),
    ("mkdir", files::make_directory),
    ("setting", cosmic::value),
    ("setting default", cosmic::default),
    ("assign setting", cosmic::assign),
    // Reports of what Lua's own library is about to do
    ("note", system::note),
    ("read", files::before_reading),
    ("include", files::before_including),
    ("write", files::before_writing),
    ("begin package", system::begin_package),
    ("end package", system::end_package),
    ("site global", startup::use_global),
];

/// The names of the functions that are globals.
pub fn global_names() -> impl Iterator<Item = &'static str> {
    GLOBALS.iter().map(|(name, _)| *name)
}

/// Whether rmod answers a global function with this name.
pub fn is_global(name: &str) -> bool {
    global_names().any(|known| known == name)
}

/// Performs one call of a modulefile.
pub(super) fn call(script: &mut Script, call: &Call) -> Answer {
    let mut verbs = GLOBALS.iter().chain(INTERNAL).chain(site::VERBS);
    let Some((_, perform)) = verbs.find(|(name, _)| *name == call.name) else {
        unreachable!("the runtime calls only the verbs in these tables")
    };
    if script.host.mode().displays() {
        witness::report(script, call);
    }
    perform(script, call)
}
