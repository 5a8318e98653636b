//! The reports that are laid out as Environment Modules lays them out.

use clap::ValueEnum;

/// The hidden command of rmod's that makes a [`Report`].
pub const REPORT_COMMAND: &str = "__modules_report";

/// What a command or an option of Environment Modules' asks to be told.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Report {
    /// The command has an empty list to work on.
    Nothing,
    Name,
    Version,
    /// The directories of MODULEPATH.
    ModulePath,
    Avail,
    Spider,
    List,
    Aliases,
    Show,
    Help,
    Whatis,
    Search,
    Paths,
}
