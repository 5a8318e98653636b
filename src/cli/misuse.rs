//! Better advice than clap's, for a command line that it refuses.

use clap::error::{ContextKind, ContextValue, ErrorKind};

use super::command::Entry;
use super::commands;
use crate::compat::GRAMMARS;
use crate::compat::grammar::replacement_for;
use crate::diagnostic::nearest;

/// Replaces clap's suggestion where rmod knows better. `path` is the command, as far as known.
pub fn improve(mut error: clap::Error, path: &[&Entry]) -> clap::Error {
    let tip = match (error.kind(), path) {
        (ErrorKind::InvalidSubcommand, []) => {
            tip_for_command(&context(&error, ContextKind::InvalidSubcommand))
        }
        (ErrorKind::UnknownArgument, [parent, ..]) if parent.name == "container" => {
            tip_for_runtime_option(&error)
        }
        _ => None,
    };
    if let Some(tip) = tip {
        error.remove(ContextKind::SuggestedSubcommand);
        error.remove(ContextKind::SuggestedArg);
        error.insert(
            ContextKind::Suggested,
            ContextValue::StyledStrs(vec![tip.into()]),
        );
    }
    error
}

fn tip_for_command(typed: &str) -> Option<String> {
    if let Some(instead) = replacement_for(&GRAMMARS, typed) {
        return Some(format!("rmod does not support `{typed}`; {instead}"));
    }
    let visible = commands::all().filter(|entry| !entry.is_internal());
    let meant = nearest(typed, visible.map(|entry| entry.name))?;
    Some(format!("did you mean `{meant}`?"))
}

/// An unknown option is most likely the runtime's, unless it is a slip for one of rmod's.
fn tip_for_runtime_option(error: &clap::Error) -> Option<String> {
    let option = context(error, ContextKind::InvalidArg);
    let similar = context(error, ContextKind::SuggestedArg);
    let is_slip = nearest(&option, [similar.as_str()]).is_some();
    (option.starts_with('-') && !is_slip)
        .then(|| format!("to give it to the runtime, write -X{option}"))
}

fn context(error: &clap::Error, kind: ContextKind) -> String {
    error.get(kind).map(ToString::to_string).unwrap_or_default()
}
