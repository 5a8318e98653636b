//! The table of Environment Modules' options.

use super::report::Report;
use Effect::{Becomes, Chooses, Help, Only, Reports, Sets, SetsToValue, Timer, Unsupported};
use Value::{Joined, Needed, None as Switch};

/// One option.
pub struct ModulesOption {
    spellings: &'static [&'static str],
    /// The commands for which the option has this meaning. An empty list stands for all.
    commands: &'static [&'static str],
    pub value: Value,
    pub effects: &'static [Effect],
}

/// How an option is given a value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Value {
    None,
    /// It follows `=`, or is the next word.
    Needed,
    /// It follows `=`. Without one, it is this.
    Joined(&'static str),
}

/// What an option does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    /// It becomes this option of rmod's, with its value.
    Becomes(&'static str),
    /// The same, but only the last option of the group counts.
    Chooses(Group, &'static str),
    /// It overrides a setting for this command.
    Sets(&'static str, &'static str),
    SetsToValue(&'static str),
    /// It is answered in place of the command.
    Reports(Report),
    Help,
    Timer,
    /// Environment Modules warns of it, and goes on.
    Unsupported,
    /// Only other commands have it, and to give it here is an error.
    Only(&'static str),
}

/// Options that exclude each other.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Group {
    Format,
    Versions,
    End,
}

const ALL: &[&str] = &[];
const PATH_COMMANDS: &[&str] = &["append-path", "prepend-path", "remove-path"];
const LOADING: &[&str] = &["load", "try-load", "load-any", "switch"];
const WITH_ELEMENTS: &[&str] = &["avail", "list", "spider"];
const WITH_LONG_FORM: &[&str] = &["avail", "list", "spider", "savelist", "stashlist"];
const VERBOSITY: &str = "MODULES_VERBOSITY";

/// The first row that has the spelling and the command counts. A row with no effect is for the
/// commands on which the option has none in Environment Modules either.
#[rustfmt::skip]
static OPTIONS: &[ModulesOption] = &[
    row(&["-h", "--help"], ALL, Switch, &[Help]),
    row(&["-V", "--version"], ALL, Switch, &[Reports(Report::Version)]),
    row(&["--dumpname"], ALL, Switch, &[Reports(Report::Name)]),
    row(&["--timer"], ALL, Switch, &[Timer]),
    row(&["-s", "--silent"], ALL, Switch, &[Sets(VERBOSITY, "silent")]),
    row(&["-v", "--verbose"], ALL, Switch, &[Sets(VERBOSITY, "verbose")]),
    row(&["-vv"], ALL, Switch, &[Sets(VERBOSITY, "verbose2")]),
    row(&["-T", "--trace"], ALL, Switch, &[Sets(VERBOSITY, "trace")]),
    row(&["-D", "--debug"], ALL, Switch, &[Sets(VERBOSITY, "debug")]),
    row(&["-DD"], ALL, Switch, &[Sets(VERBOSITY, "debug2")]),

    row(&["-a", "--append", "-append"], &["use"], Switch, &[Chooses(Group::End, "--append")]),
    row(&["-p", "--prepend", "-prepend"], &["use"], Switch, &[Chooses(Group::End, "--prepend")]),
    row(&["-d", "--delim", "-delim"], PATH_COMMANDS, Needed, &[Becomes("--delim")]),
    row(&["--tag"], LOADING, Needed, &[Becomes("--tag")]),
    row(&["--tag"], &["unload"], Needed, &[]),
    row(&["--tag"], ALL, Needed, &[Only("load, try-load, load-any and switch")]),

    row(&["-p", "--paginate"], ALL, Switch, &[Sets("MODULES_PAGINATE", "1")]),
    row(&["-P", "--no-pager"], ALL, Switch, &[Sets("MODULES_PAGINATE", "0")]),
    row(&["--redirect"], ALL, Switch, &[Sets("MODULES_REDIRECT_OUTPUT", "1")]),
    row(&["--no-redirect", "--no_redirect"], ALL, Switch, &[Sets("MODULES_REDIRECT_OUTPUT", "0")]),
    row(&["--color"], ALL, Joined("always"), &[SetsToValue("MODULES_COLOR")]),
    row(&["-w", "--width"], ALL, Needed, &[SetsToValue("MODULES_TERM_WIDTH")]),

    row(&["-f", "--force"], ALL, Switch, &[Becomes("--force")]),
    row(&["--auto"], ALL, Switch, &[Sets("MODULES_AUTO_HANDLING", "1"), Becomes("--auto")]),
    row(&["--no-auto"], ALL, Switch, &[Sets("MODULES_AUTO_HANDLING", "0"), Becomes("--no-auto")]),
    row(&["-i", "--icase"], ALL, Switch, &[Sets("MODULES_ICASE", "always")]),
    row(&["--ignore-cache", "--ignore_cache"], ALL, Switch, &[Sets("MODULES_IGNORE_CACHE", "1")]),
    row(&["--ignore-user-rc"], ALL, Switch, &[Sets("MODULES_IGNORE_USER_RC", "1")]),
    row(&["--no-modulepath-ignore"], ALL, Switch, &[Sets("MODULES_MODULEPATH_IGNORE", "0")]),
    row(&["--initial_load"], ALL, Switch, &[Becomes("--initial-load")]),

    row(&["-t", "--terse"], ALL, Switch, &[Chooses(Group::Format, "--terse")]),
    row(&["-j", "--json"], ALL, Switch, &[Chooses(Group::Format, "--json")]),
    row(&["-l", "--long"], WITH_LONG_FORM, Switch, &[Chooses(Group::Format, "--long")]),
    row(&["-l", "--long"], ALL, Switch, &[]),
    row(&["-o", "--output"], WITH_ELEMENTS, Needed, &[Becomes("--output")]),
    row(&["-o", "--output"], ALL, Needed, &[Only("avail, list and spider")]),
    row(&["-a", "--all", "--show_hidden"], ALL, Switch, &[Becomes("--all")]),
    row(&["-d", "--default"], ALL, Switch, &[Chooses(Group::Versions, "--default")]),
    row(&["-L", "--latest"], ALL, Switch, &[Chooses(Group::Versions, "--latest")]),
    row(&["-S", "--starts-with"], ALL, Switch, &[Sets("MODULES_SEARCH_MATCH", "starts_with")]),
    row(&["-C", "--contains"], ALL, Switch, &[Sets("MODULES_SEARCH_MATCH", "contains")]),
    row(&["--indepth"], &["spider"], Switch, &[Sets("MODULES_SPIDER_INDEPTH", "1")]),
    row(&["--no-indepth"], &["spider"], Switch, &[Sets("MODULES_SPIDER_INDEPTH", "0")]),
    row(&["--indepth"], ALL, Switch, &[Sets("MODULES_AVAIL_INDEPTH", "1")]),
    row(&["--no-indepth"], ALL, Switch, &[Sets("MODULES_AVAIL_INDEPTH", "0")]),

    row(&["--human", "-c", "--create"], ALL, Switch, &[Unsupported]),
    row(&["-u", "--userlvl"], ALL, Needed, &[Unsupported]),
];

const fn row(
    spellings: &'static [&'static str],
    commands: &'static [&'static str],
    value: Value,
    effects: &'static [Effect],
) -> ModulesOption {
    ModulesOption {
        spellings,
        commands,
        value,
        effects,
    }
}

/// The option of this name, as a command reads it. An option is read again once the command is known.
pub fn find(name: &str, command: Option<&str>) -> Option<&'static ModulesOption> {
    OPTIONS.iter().find(|option| {
        let is_for_command = command.is_some_and(|command| option.commands.contains(&command));
        option.spellings.contains(&name) && (option.commands.is_empty() || is_for_command)
    })
}
