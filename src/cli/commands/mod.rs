//! The table of commands, grouped by task as `rmod --help` lists them.
//!
//! To add a command, write a struct of arguments that implements `Command`, and give it a row here.

mod audit;
mod authoring;
mod avail;
mod catalogue;
mod change;
mod clear;
mod collections;
mod complete;
mod container;
mod files;
mod index;
mod init;
mod internal;
mod jobs;
mod kernel;
mod lmod_programs;
mod lmod_query;
mod loaded;
mod modules_config;
mod modules_report;
mod questions;
mod scripts;
mod search;
mod setup;
mod show;
mod site;
mod stash;
mod upkeep;

use super::command::{Entry, Group};
use crate::compat::lmod::command_line::QUERY_COMMAND;
use crate::compat::modules::command_line::REPORT_COMMAND;
use crate::ops::usage::WRITER_COMMAND;
pub use change::shared::{in_script_without_options, run_without_options};
use change::{by_hand, load, modulepath, whole_shell};

/// The commands that users type.
pub const GROUPS: &[Group] = &[
    Group {
        title: "Load and unload modules",
        entries: LOADING,
    },
    Group {
        title: "Change the shell without loading a module",
        entries: BY_HAND,
    },
    Group {
        title: "See what is loaded",
        entries: LOADED,
    },
    Group {
        title: "Find software",
        entries: FINDING,
    },
    Group {
        title: "Save and restore sets of modules",
        entries: SAVING,
    },
    Group {
        title: "Put the loaded modules aside for a while",
        entries: STASHING,
    },
    Group {
        title: "Run jobs and containers",
        entries: RUNNING,
    },
    Group {
        title: "Write modulefiles",
        entries: AUTHORING,
    },
    Group {
        title: "Set up a shell or a site",
        entries: SETTING_UP,
    },
];

/// Every command, the internal ones included.
pub fn all() -> impl Iterator<Item = &'static Entry> {
    GROUPS
        .iter()
        .flat_map(|group| group.entries)
        .chain(INTERNAL)
        .chain(lmod_programs::COMMANDS)
}

const LOADING: &[Entry] = &[
    Entry::new::<load::Load>("load", "Load modules and what they depend on")
        .aliases(&["add"])
        .example("module load cuda/10.1 cudnn"),
    Entry::new::<load::Unload>("unload", "Unload modules, and what only they needed")
        .aliases(&["rm", "del"])
        .example("module unload cudnn"),
    Entry::new::<load::Swap>("swap", "Replace a loaded module with another")
        .aliases(&["switch"])
        .example("module swap openmpi mpich"),
    Entry::new::<load::Upgrade>("upgrade", "Move to the highest versions that fit together")
        .example("module upgrade --dry-run"),
    Entry::new::<load::TryLoad>("try-load", "Load those of the modules that exist")
        .example("module try-load cuda rocm"),
    Entry::new::<load::LoadAny>("load-any", "Load one of several modules")
        .example("module load-any openmpi mpich"),
    Entry::new::<whole_shell::Purge>("purge", "Unload all modules but the sticky ones")
        .example("module purge"),
    Entry::new::<whole_shell::Reset>("reset", "Go back to the modules of a fresh login")
        .example("module reset"),
    Entry::new::<whole_shell::Refresh>("refresh", "Put back lost aliases and path entries")
        .example("module refresh"),
    Entry::new::<whole_shell::Update>("update", "Run the loaded modules' files again")
        .example("module update"),
    Entry::new::<modulepath::Use>("use", "Add directories to MODULEPATH")
        .example("module use ~/modulefiles"),
    Entry::new::<modulepath::Unuse>("unuse", "Take directories off MODULEPATH")
        .example("module unuse ~/modulefiles"),
];

const BY_HAND: &[Entry] = &[
    Entry::new::<by_hand::Source>("source", "Make a modulefile's changes, and keep no record")
        .example("module source ./project.lua"),
    Entry::new::<by_hand::PrependPath>(
        "prepend-path",
        "Add entries at the front of a list such as PATH",
    )
    .example("module prepend-path PATH ~/bin"),
    Entry::new::<by_hand::AppendPath>("append-path", "Add entries at the end of a list")
        .example("module append-path PATH ~/bin"),
    Entry::new::<by_hand::RemovePath>("remove-path", "Take entries out of a list")
        .example("module remove-path PATH ~/bin"),
    Entry::new::<clear::Clear>("clear", "Forget the loaded modules, and keep their changes")
        .example("module clear --force"),
];

const LOADED: &[Entry] = &[
    Entry::new::<loaded::List>("list", "List the loaded modules").example("module list"),
    Entry::new::<loaded::IsLoaded>("is-loaded", "Succeed if the modules are loaded")
        .example("module is-loaded cuda && echo yes"),
    Entry::new::<questions::InfoLoaded>("info-loaded", "Print the full name of a loaded module")
        .example("module info-loaded cuda"),
    Entry::new::<questions::IsUsed>("is-used", "Succeed if a directory is on MODULEPATH")
        .example("module is-used ~/modulefiles && echo yes"),
    Entry::new::<loaded::Tree>("tree", "Draw the dependencies of modules")
        .example("module tree tensorflow"),
    Entry::new::<loaded::Why>(
        "why",
        "Say which module set a variable or brought a command",
    )
    .example("module why PATH"),
];

const FINDING: &[Entry] = &[
    Entry::new::<avail::Avail>("avail", "List the modules that can be loaded now")
        .aliases(&["av"])
        .example("module avail cuda"),
    Entry::new::<avail::Overview>(
        "overview",
        "List those modules' names, without the versions",
    )
    .example("module overview"),
    Entry::new::<avail::IsAvail>("is-avail", "Succeed if the modules are on MODULEPATH")
        .example("module is-avail cuda && echo yes"),
    Entry::new::<search::Spider>("spider", "Search all modules, also those behind others")
        .example("module spider tensorflow"),
    Entry::new::<search::Keyword>("keyword", "Search descriptions, help and packages")
        .aliases(&["search"])
        .example("module keyword learning"),
    Entry::new::<search::Category>(
        "category",
        "List the kinds of software, or those of one kind",
    )
    .example("module category chemistry"),
    Entry::new::<search::Provides>(
        "provides",
        "Find the modules with a package, command, library or header",
    )
    .example("module provides numpy"),
    Entry::new::<show::Show>("show", "Show what loading a module does")
        .aliases(&["display"])
        .example("module show cuda/10.1"),
    Entry::new::<show::Whatis>("whatis", "Show a module's description")
        .example("module whatis cuda"),
    Entry::new::<files::Path>("path", "Print the path of a module's file")
        .example("module path cuda"),
    Entry::new::<files::Paths>("paths", "Print the paths of all the matching files")
        .example("module paths cuda"),
    Entry::new::<show::Help>("help", "Show a module's help, or a command's")
        .example("module help tensorflow"),
];

const SAVING: &[Entry] = &[
    Entry::new::<collections::Save>("save", "Save the loaded modules as a collection")
        .example("module save thesis"),
    Entry::new::<whole_shell::Restore>("restore", "Load a collection or a lock in their place")
        .example("module restore thesis"),
    Entry::new::<collections::Savelist>("savelist", "List the collections")
        .example("module savelist"),
    Entry::new::<collections::Describe>("describe", "List the modules of a collection")
        .example("module describe thesis"),
    Entry::new::<collections::Disable>("disable", "Put a collection out of use, and keep its file")
        .example("module disable thesis"),
    Entry::new::<questions::IsSaved>("is-saved", "Succeed if a collection exists")
        .example("module is-saved thesis && echo yes"),
    Entry::new::<jobs::Lock>("lock", "Write down the loaded modules exactly, in a file")
        .example("rmod lock --output paper.lock"),
];

const STASHING: &[Entry] = &[
    Entry::new::<stash::Stash>("stash", "Save the loaded modules, and reset")
        .example("module stash"),
    Entry::new::<stash::Stashpop>("stashpop", "Restore a stash, and delete it")
        .example("module stashpop"),
    Entry::new::<stash::Stashlist>("stashlist", "List the stashes").example("module stashlist"),
    Entry::new::<stash::Stashshow>("stashshow", "List the modules of a stash")
        .example("module stashshow 1"),
    Entry::new::<stash::Stashrm>("stashrm", "Delete a stash").example("module stashrm 1"),
    Entry::new::<stash::Stashclear>("stashclear", "Delete all the stashes")
        .example("module stashclear"),
];

const RUNNING: &[Entry] = &[
    Entry::new::<jobs::Run>("run", "Run one command with some modules loaded")
        .example("rmod run tensorflow -- python train.py"),
    Entry::new::<jobs::Check>("check", "Find what would go wrong in job scripts")
        .example("rmod check job.sh"),
    Entry::new::<kernel::Kernel>("kernel", "Make a Jupyter kernel of the loaded modules")
        .example("rmod kernel thesis"),
    Entry::parent(
        "container",
        "Build, pull and run container images",
        container::COMMANDS,
    )
    .example("rmod container shell tensor.simg"),
];

const AUTHORING: &[Entry] = &[
    Entry::new::<authoring::New>(
        "new",
        "Write a modulefile for software, a script or an image",
    )
    .example("rmod new mytool/1.0 --prefix ~/opt/mytool"),
    Entry::new::<authoring::Convert>("convert", "Turn Lua and Tcl modulefiles into YAML")
        .example("rmod convert /apps/modules --output /apps/modules-yaml"),
    Entry::new::<files::Edit>("edit", "Open a module's file in your editor")
        .example("module edit mytool/1.0"),
    Entry::new::<files::Test>("test", "Run a Tcl modulefile's own test")
        .example("module test mytool/1.0"),
    Entry::new::<scripts::ShToMod>("sh-to-mod", "Print what a script does, as a Tcl modulefile")
        .example("rmod sh-to-mod bash /opt/tool/env.sh"),
    Entry::new::<scripts::ModToSh>("mod-to-sh", "Print what loading modules does, as a script")
        .example("rmod mod-to-sh bash cuda > cuda.sh"),
    Entry::new::<site::Lint>("lint", "Find faults in module trees")
        .example("rmod lint ~/modulefiles"),
    Entry::new::<authoring::Schema>("schema", "Print the JSON Schema of a YAML modulefile")
        .example("rmod schema > modulefile.schema.json"),
];

const SETTING_UP: &[Entry] = &[
    Entry::new::<init::Init>("init", "Print the code that defines `module` and `ml`")
        .example("eval \"$(rmod init bash)\""),
    Entry::new::<setup::Completions>("completions", "Print the code for tab completion alone")
        .example("eval \"$(rmod completions bash)\""),
    Entry::new::<setup::Config>("config", "Show the settings in force").example("rmod config"),
    Entry::parent("index", "Look after the search index", index::COMMANDS)
        .example("rmod index status"),
    Entry::parent("site", "Look after a site and its trees", audit::COMMANDS)
        .example("rmod site audit"),
    Entry::new::<site::Compare>("compare", "Compare rmod with Lmod or Environment Modules")
        .example("rmod compare --sample 50"),
];

/// The commands that only rmod's own scripts and processes call.
const INTERNAL: &[Entry] = &[
    Entry::new::<complete::Complete>("__complete", "Complete a command line"),
    Entry::new::<lmod_query::LmodQuery>(QUERY_COMMAND, "Answer as Lmod does"),
    Entry::new::<modules_report::ModulesReport>(REPORT_COMMAND, "Report as Modules does"),
    Entry::new::<modules_config::ModulesConfig>(
        "__modules_config",
        "Show or change an option of Environment Modules",
    ),
    Entry::new::<internal::Record>(WRITER_COMMAND, "Write usage records"),
    Entry::new::<internal::Package>("__package", "Write the files of a release"),
];
