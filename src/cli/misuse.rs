//! Better advice than clap's, for a command line that it refuses.

use std::ffi::OsString;

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{CommandFactory, Subcommand};

use super::args::{Cli, Command};
use crate::diagnostic::nearest;

/// Commands of the older tools that rmod lacks, and what to do instead.
const UNSUPPORTED: [(&str, &str); 7] = [
    ("source", "load the file by its path: `module load ./FILE`"),
    (
        "edit path paths",
        "`rmod -t show MODULE` gives the file's path",
    ),
    (
        "test",
        "`module --check-syntax load MODULE` runs the file, and `rmod lint` checks a tree",
    ),
    ("clear", "`module --force purge` unloads everything"),
    (
        "aliases category",
        "`module avail` lists the aliases, and `module keyword WORD` searches the categories",
    ),
    (
        "stash stashpop stashrm stashshow stashlist stashclear",
        "use `module save NAME` and `module restore NAME`",
    ),
    (
        "prepend-path append-path remove-path",
        "change the variable in the shell; rmod keeps such changes",
    ),
];

/// The command that a word is, or is a slip for.
pub fn command_near(word: &str) -> Option<String> {
    let cli = Cli::command();
    let visible = cli
        .get_subcommands()
        .filter(|command| !command.is_hide_set());
    nearest(word, visible.map(clap::Command::get_name)).map(String::from)
}

pub fn improve(mut error: clap::Error, arguments: &[OsString]) -> clap::Error {
    let [option, typed] = [ContextKind::InvalidArg, ContextKind::InvalidSubcommand]
        .map(|kind| error.get(kind).map(ToString::to_string).unwrap_or_default());
    let first = arguments
        .iter()
        .skip(1)
        .filter_map(|word| word.to_str())
        .find(|word| Command::has_subcommand(word));
    let tip = match error.kind() {
        ErrorKind::UnknownArgument if first == Some("container") => option
            .starts_with('-')
            .then(|| format!("to give it to the runtime, write -X{option}")),
        ErrorKind::InvalidSubcommand if !matches!(first, Some("container" | "index")) => {
            let lacking = UNSUPPORTED
                .iter()
                .find(|(names, _)| names.split(' ').any(|name| name == typed));
            let lacking =
                lacking.map(|(_, instead)| format!("rmod does not support `{typed}`; {instead}"));
            lacking.or_else(|| Some(format!("did you mean `{}`?", command_near(&typed)?)))
        }
        _ => None,
    };
    if let Some(tip) = tip {
        error.remove(ContextKind::SuggestedSubcommand);
        let is_slip = |similar: &ContextValue| nearest(&option, [&*similar.to_string()]).is_some();
        if !error.get(ContextKind::SuggestedArg).is_some_and(is_slip) {
            error.remove(ContextKind::SuggestedArg);
            error.insert(
                ContextKind::Suggested,
                ContextValue::StyledStrs(vec![tip.into()]),
            );
        }
    }
    error
}
