//! The Tcl commands that add entries to a list such as PATH, or remove them.

use bstr::{BString, ByteSlice};

use super::options::{Grammar, MODE, Position, Spellings, Words, is_spelled};
use super::{Answer, Call, nothing};
use crate::diagnostic::Result;
use crate::env::{End, split};
use crate::glob;
use crate::lang::error::Error;
use crate::lang::script::{PathAction, PathEdit, Script, Timing};
use crate::modulefile::{Host, Mode};

const SEPARATOR: Spellings = &["-d", "--delim", "-delim"];
const BY_INDEX: Spellings = &["--index"];
const BY_GLOB: Spellings = &["--glob"];
const DUPLICATES: Spellings = &["--duplicates"];
pub(super) const ON_UNLOAD: Spellings = &[
    "--noop-on-unload",
    "--remove-on-unload",
    "--append-on-unload",
    "--prepend-on-unload",
];

pub(super) fn prepend_path(script: &mut Script, call: &Call) -> Answer {
    add_path(script, call, End::Front)
}

pub(super) fn append_path(script: &mut Script, call: &Call) -> Answer {
    add_path(script, call, End::Back)
}

fn add_path(script: &mut Script, call: &Call, end: End) -> Answer {
    const GRAMMAR: Grammar = Grammar {
        flags: &[DUPLICATES, &["--ignore-refcount"], BY_INDEX, BY_GLOB],
        valued: &[SEPARATOR, MODE],
        position: Position::Leading,
    };
    let words = Words::of_edit(call, &GRAMMAR, script.dialect())?;
    words.require(2)?;
    warn_of_idle(script, call, &words, &[BY_INDEX, BY_GLOB])?;
    let mut values = &words.operands[1..];
    let mut priority = 0;
    // To Lmod a number after the value is a priority. To Environment Modules it is one more value.
    if script.dialect().tcl_like_lmod
        && let Some(second) = values.get(1)
        && let Ok(number) = second.to_str_lossy().parse()
    {
        priority = number;
        values = &values[..1];
    }
    let separator = separator(script, &words)?;
    let edit = PathEdit {
        action: PathAction::Add(end),
        value: &bstr::join(separator, values),
        separator,
        priority,
        allows_duplicates: words.has(DUPLICATES),
    };
    script.edit_path(&words.text(0)?, edit, words.timing())?;
    nothing()
}

pub(super) fn remove_path(script: &mut Script, call: &Call) -> Answer {
    const GRAMMAR: Grammar = Grammar {
        flags: &[BY_INDEX, BY_GLOB, ON_UNLOAD, DUPLICATES],
        valued: &[SEPARATOR, MODE],
        position: Position::Leading,
    };
    let words = Words::of_edit(call, &GRAMMAR, script.dialect())?;
    let name = words.text(0)?;
    words.require(2)?;
    warn_of_idle(script, call, &words, &[DUPLICATES])?;
    let separator = separator(script, &words)?;

    // An unload option may also follow the values, and be followed by other values for the unload.
    let mut groups = words.operands[1..].split(|word| is_spelled(ON_UNLOAD, word));
    let named = groups.next().unwrap_or_default();
    let for_unload = groups.next().unwrap_or_default();
    if !script.dialect().tcl_like_lmod {
        check_removal(call, &words, named, separator)?;
    }

    let entries = entries_to_remove(script, &words, &name, named);
    let mut value = bstr::join(separator, &entries);
    let removes_now = script.host.mode() != Mode::Unload || script.dialect().tcl_like_lmod;
    if removes_now && !entries.is_empty() {
        let edit = PathEdit::new(PathAction::Remove, &value, separator);
        script.edit_path(&name, edit, words.timing())?;
    }
    if let Some(action) = action_at_unload(call) {
        if !for_unload.is_empty() {
            value = bstr::join(separator, for_unload);
        }
        let edit = PathEdit::new(action, &value, separator);
        script.edit_path(&name, edit, Timing::AT_UNLOAD)?;
    }
    nothing()
}

/// The operands are the entries themselves, unless an option makes them indexes or patterns.
fn entries_to_remove(
    script: &mut Script,
    words: &Words,
    variable: &str,
    operands: &[&BString],
) -> Vec<BString> {
    if !words.has(BY_INDEX) && !words.has(BY_GLOB) {
        return operands.iter().copied().cloned().collect();
    }
    let list = script.variable(variable).unwrap_or_default();
    let separator = words.value(SEPARATOR).unwrap_or(b":");
    let mut entries = Vec::new();
    for (index, entry) in split(&list, separator).enumerate() {
        let is_meant = if words.has(BY_INDEX) {
            operands.iter().any(|word| **word == index.to_string())
        } else {
            operands.iter().any(|word| glob::matches(word, entry))
        };
        if is_meant {
            entries.push(entry.into());
        }
    }
    entries
}

/// What the options of `remove-path` or `module unuse` ask to be done at unload.
pub(super) fn action_at_unload(call: &Call) -> Option<PathAction> {
    let has = |option: &str| call.arguments.iter().any(|word| word == option);
    if has("--noop-on-unload") {
        None
    } else if has("--remove-on-unload") {
        Some(PathAction::Remove)
    } else if has("--append-on-unload") {
        Some(PathAction::Add(End::Back))
    } else if has("--prepend-on-unload") {
        Some(PathAction::Add(End::Front))
    } else {
        None
    }
}

/// Warns of options that belong to another of these commands.
fn warn_of_idle(script: &mut Script, call: &Call, words: &Words, idle: &[Spellings]) -> Result<()> {
    for option in idle.iter().filter(|option| words.has(option)) {
        let command = call.name.to_owned();
        let option = option[0].to_owned();
        script.warn(Error::IdleOption { command, option }, call.line)?;
    }
    Ok(())
}

fn separator<'a>(script: &Script, words: &Words<'a>) -> Result<&'a [u8]> {
    let separator = words.value(SEPARATOR).unwrap_or(b":");
    if separator.is_empty() && !script.dialect().tcl_like_lmod {
        return Err(Error::EmptySeparator.into());
    }
    Ok(separator)
}

/// Refuses what Environment Modules gives no meaning to.
fn check_removal(call: &Call, words: &Words, named: &[&BString], separator: &[u8]) -> Result<()> {
    let clash = |one: Spellings, other: &str| Error::OptionsClash(one[0].into(), other.into());
    let at_unload = action_at_unload(call);
    if words.has(BY_INDEX) && words.has(BY_GLOB) {
        return Err(clash(BY_INDEX, BY_GLOB[0]).into());
    }
    if words.has(BY_INDEX) && at_unload.is_some() {
        return Err(clash(BY_INDEX, "an action at unload").into());
    }
    if words.has(BY_GLOB) && matches!(at_unload, Some(PathAction::Add(_))) {
        return Err(clash(BY_GLOB, "an addition at unload").into());
    }
    for word in named {
        if **word == separator {
            return Err(Error::RemovesSeparator.into());
        }
        if words.has(BY_INDEX) && word.to_str_lossy().parse::<i64>().is_err() {
            return Err(Error::BadIndex(word.to_string()).into());
        }
    }
    Ok(())
}
