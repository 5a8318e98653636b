//! The table of Lmod's options. To accept another one, add a row here.

use super::query::Query;
use crate::compat::grammar::Arity;
use Effect::{Asks, Becomes, Clears, Sets, SetsToValue};

/// One of Lmod's options.
pub struct LmodOption {
    /// Its names. On a command line, `_` may stand for `-` inside a name.
    names: &'static [&'static str],
    /// Its key in the table of options that Lmod gives to a site's code.
    pub key: &'static str,
    pub arity: Arity,
    pub effects: &'static [Effect],
}

/// What an option does, besides being recorded under its key.
#[derive(Clone, Copy)]
pub enum Effect {
    /// It becomes this option of rmod's.
    Becomes(&'static str),
    /// It gives one of Lmod's settings this value, for one command.
    Sets(&'static str, &'static str),
    /// It gives one of Lmod's settings the option's own value.
    SetsToValue(&'static str),
    /// It takes a setting's value away.
    Clears(&'static str),
    /// It asks a question, in place of any command.
    Asks(Query),
}

/// The key of the option that leaves out even an error's message.
pub const QUIET: &str = "quiet";
/// The key of the option that asks how long the command took.
pub const TIMER: &str = "reportTimer";
/// The key of the option with which Lmod's own `module` says that it has moved some variables.
pub const PROTECTED_VARIABLES: &str = "protected_vars";

const TRACES: Effect = Sets("LMOD_TRACING", "yes");

/// Where several questions are asked at once, Lmod answers the one that comes first here.
#[rustfmt::skip]
static OPTIONS: &[LmodOption] = &[
    switch(&["--dumpversion"], "dumpversion", &[Asks(Query::VersionNumber)]),
    switch(&["--dumpname"], "dumpname", &[Asks(Query::Name)]),
    switch(&["--gitversion"], "gitversion", &[Asks(Query::GitVersion)]),
    switch(&["-v", "-V", "--version"], "version", &[Asks(Query::Version)]),
    switch(&["--config"], "config", &[Asks(Query::Config)]),
    switch(&["--miniConfig"], "miniConfig", &[Asks(Query::MiniConfig)]),
    switch(&["--config-json"], "configjson", &[Asks(Query::ConfigJson)]),
    switch(&["--mt"], "reportMT", &[Asks(Query::ModuleTable)]),
    switch(&["-h", "-?", "-H", "--help"], "cmdHelp", &[Becomes("--help")]),
    switch(&["--pod"], "cmdPod", &[Becomes("--help")]),

    // Loading
    switch(&["-f", "--force"], "force", &[Becomes("--force")]),
    switch(&["--latest"], "latest", &[Becomes("--latest")]),
    switch(&["--initial-load"], "initial", &[Becomes("--initial-load")]),
    switch(&["--check-syntax", "--checkSyntax"], "checkSyntax", &[Becomes("--check-syntax")]),
    switch(&["--pin-versions"], "pinVersions", &[Sets("LMOD_PIN_VERSIONS", "yes")]),
    switch(&["--protected-vars"], PROTECTED_VARIABLES, &[]),

    // Messages
    switch(&["-q", "--quiet"], QUIET, &[Becomes("--quiet"), Sets("LMOD_QUIET", "1")]),
    switch(&["--expert"], "expert", &[Becomes("--quiet"), Sets("LMOD_EXPERT", "1")]),
    switch(&["--novice"], "novice", &[Clears("LMOD_EXPERT"), Clears("LMOD_QUIET")]),
    switch(&["-T", "--trace"], "trace", &[TRACES]),
    switch(&["-D"], "debug", &[TRACES]),
    valued(&["--debug"], "dbglvl", &[TRACES]),
    switch(&["--timer"], TIMER, &[]),

    // Listings. Those with no effect here are looked up by their keys.
    switch(&["-t", "--terse"], "terse", &[Becomes("--terse")]),
    switch(&["-d", "--default"], "defaultOnly", &[Becomes("--default")]),
    switch(&["-r", "--regexp"], "regexp", &[Becomes("--regexp")]),
    switch(&["-A", "--all", "--show-hidden"], "show_hidden", SHOWS_HIDDEN),
    switch(&["--raw"], "rawDisplay", &[Becomes("--raw")]),
    switch(&["--loc", "--location"], "location", &[Becomes("--location")]),
    switch(&["--nx", "--no-extensions"], "no_extensions", &[Sets("LMOD_AVAIL_EXTENSIONS", "no")]),
    switch(&["-b", "--brief"], "brief", &[]),
    switch(&["--terse-show-extensions"], "terseShowExtensions", &[]),
    valued(&["-s", "--style"], "availStyle", &[]),
    valued(&["-w", "--width"], "twidth", &[SetsToValue("LMOD_TERM_WIDTH")]),
    switch(&["--regression-testing"], "rt", &[Sets("LMOD_TERM_WIDTH", "80")]),
    switch(&["--redirect"], "redirect", &[Sets("LMOD_REDIRECT", "yes")]),
    switch(&["--no-redirect"], "redirect_off", &[Sets("LMOD_REDIRECT", "no")]),

    // Lmod's cache. rmod's index is never waited for, so a timeout has no effect.
    switch(&["-I", "--ignore-cache"], "ignoreCache", &[Sets("LMOD_IGNORE_CACHE", "yes")]),
    valued(&["--spider-timeout"], "timeout", &[]),
];

const SHOWS_HIDDEN: &[Effect] = &[Becomes("--show-hidden"), Sets("LMOD_SHOW_HIDDEN", "all")];

const fn switch(
    names: &'static [&'static str],
    key: &'static str,
    effects: &'static [Effect],
) -> LmodOption {
    LmodOption {
        names,
        key,
        arity: Arity::Switch,
        effects,
    }
}

const fn valued(
    names: &'static [&'static str],
    key: &'static str,
    effects: &'static [Effect],
) -> LmodOption {
    LmodOption {
        arity: Arity::TakesValue,
        ..switch(names, key, effects)
    }
}

/// The option that has this name.
pub fn find(typed: &str) -> Option<&'static LmodOption> {
    let name = typed.replace('_', "-");
    OPTIONS.iter().find(|option| option.names.contains(&&*name))
}

/// The question that Lmod would answer, if the options for which `is_given` holds ask any.
pub fn query(is_given: impl Fn(&str) -> bool) -> Option<Query> {
    let given = OPTIONS.iter().filter(|option| is_given(option.key));
    let mut effects = given.flat_map(|option| option.effects);
    effects.find_map(|effect| match effect {
        Asks(query) => Some(*query),
        _ => None,
    })
}
