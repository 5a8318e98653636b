//! Turns one operation into the list of words that a lock has for it, and back.
//!
//! ```text
//! [set, NAME, VALUE]        or set-alias, set-function, …
//! [unset, NAME]             or unset-alias, unset-function, …
//! [prepend, NAME, ENTRIES, SEPARATOR, IF_PRESENT, PRIORITY]    or append
//! [remove, NAME, ENTRIES, SEPARATOR]
//! ```
//!
//! Options at the end of a step are left out if they have their defaults.

use super::Error;
use super::words::{ENDS, IF_PRESENT, KINDS, text};
use crate::container::commands;
use crate::diagnostic::Result;
use crate::env::{Entries, Key, Kind, Op};

/// The only word of the step that puts a container's commands on PATH. Their directory lies in the
/// home of whoever restores the lock, so it is not written down.
pub const CONTAINER_COMMANDS: &str = "container-commands";

/// The defaults of a list operation's options: the separator, what happens to an entry that is
/// present, and the priority.
const DEFAULT_OPTIONS: [&str; 3] = [":", "move", "0"];

/// Whether the operation puts the directory of a container's commands on PATH.
pub fn adds_container_commands(key: &Key, op: &Op) -> bool {
    let Op::Add { entries, .. } = op else {
        return false;
    };
    key.is_variable("PATH") && commands::is_directory(&entries.joined)
}

/// The words for an operation.
pub fn to_words(key: &Key, op: &Op) -> Result<Vec<String>, Error> {
    if adds_container_commands(key, op) {
        return Ok(vec![CONTAINER_COMMANDS.to_owned()]);
    }
    match op {
        Op::Set(value) => Ok(vec![verb_for("set", key), key.to_string(), text(value)?]),
        Op::Unset => Ok(vec![verb_for("unset", key), key.to_string()]),
        Op::Add {
            entries,
            end,
            if_present,
            priority,
        } => {
            let options = [IF_PRESENT.word(*if_present), &priority.to_string()];
            list_words(ENDS.word(*end), key, entries, &options)
        }
        Op::Remove(entries) => list_words("remove", key, entries, &[]),
        Op::Seed { .. } => unreachable!("a recording holds no seeds"),
    }
}

fn verb_for(action: &str, key: &Key) -> String {
    match key.kind() {
        Kind::Variable => action.to_owned(),
        kind => format!("{action}-{}", KINDS.word(kind)),
    }
}

/// `later_options` are those that follow the separator.
fn list_words(
    verb: &str,
    key: &Key,
    entries: &Entries,
    later_options: &[&str],
) -> Result<Vec<String>, Error> {
    let separator = text(&entries.separator)?;
    let mut options = vec![separator.as_str()];
    options.extend(later_options);
    while let Some(last) = options.last()
        && *last == DEFAULT_OPTIONS[options.len() - 1]
    {
        options.pop();
    }

    let mut words = vec![verb.to_owned(), key.to_string(), text(&entries.joined)?];
    words.extend(options.into_iter().map(String::from));
    Ok(words)
}

/// The operation that some words stand for.
pub fn from_words(words: &[String]) -> Result<(Key, Op)> {
    let unknown = || Error::UnknownStep(words.to_vec());
    let [verb, name, operands @ ..] = words else {
        return Err(unknown().into());
    };
    let (action, kind) = verb.split_once('-').unwrap_or((verb, ""));
    let key = Key::new(KINDS.meaning(kind)?, name)?;

    let op = match (action, operands) {
        ("set", [value]) => Op::Set(value.into()),
        ("unset", []) => Op::Unset,
        (_, [joined, options @ ..]) => {
            let [separator, if_present, priority] = with_defaults(options);
            let entries = Entries {
                joined: joined.into(),
                separator: separator.into(),
            };
            if action == "remove" {
                Op::Remove(entries)
            } else {
                Op::Add {
                    entries,
                    end: ENDS.meaning(action)?,
                    if_present: IF_PRESENT.meaning(if_present)?,
                    priority: priority.parse().map_err(|_| unknown())?,
                }
            }
        }
        _ => return Err(unknown().into()),
    };
    Ok((key, op))
}

fn with_defaults(given: &[String]) -> [&str; 3] {
    let mut options = DEFAULT_OPTIONS;
    for (option, word) in options.iter_mut().zip(given) {
        *option = word;
    }
    options
}
