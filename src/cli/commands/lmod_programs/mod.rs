//! The hidden commands that stand in for the programs in `$LMOD_DIR`.
//!
//! Each is called `__` and the name of its program, and has that program's options.

mod shell;
mod trees;

use crate::cli::command::Entry;

/// The commands.
pub const COMMANDS: &[Entry] = &[
    Entry::new::<shell::Addto>("__addto", "Print a list such as PATH, with more entries")
        .example("export MODULEPATH=$(addto --append MODULEPATH /apps/modules)"),
    Entry::new::<shell::Clear>("__clearLMOD_cmd", "Print the code of clearMT and clearLmod")
        .example("eval \"$(clearLMOD_cmd --shell bash --simple)\""),
    Entry::new::<shell::Ml>("__ml_cmd", "Print the `module` line for a line of `ml`")
        .example("eval \"$(ml_cmd gcc -intel)\""),
    Entry::new::<shell::ShToModulefile>("__sh_to_modulefile", "Turn a script into a modulefile")
        .example("sh_to_modulefile --output foo/1.0.lua /apps/foo/setup.sh"),
    Entry::new::<trees::Spider>("__spider", "Describe all modules, for other programs")
        .example("spider -o jsonSoftwarePage $MODULEPATH"),
    Entry::new::<trees::CheckSyntax>("__check_module_tree_syntax", "Find broken modulefiles")
        .example("check_module_tree_syntax $MODULEPATH"),
    Entry::new::<trees::UpdateCache>(
        "__update_lmod_system_cache_files",
        "Build the shared index, Lmod's cache and the reverse maps",
    )
    .example("update_lmod_system_cache_files -d /apps/cache -t /apps/system.txt $MODULEPATH"),
];
