//! The questions that Lmod's command line can ask, and that rmod's own cannot.

use clap::ValueEnum;

/// The hidden command of rmod's that answers a [`Query`].
pub const QUERY_COMMAND: &str = "__lmod_query";

/// A command or an option of Lmod's for which rmod has no command of its own.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Query {
    /// The command has an empty list to work on.
    Nothing,
    Name,
    Version,
    VersionNumber,
    GitVersion,
    Config,
    MiniConfig,
    ConfigJson,
    ModuleTable,
    ActiveList,
    LastError,
}
