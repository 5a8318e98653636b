//! The Tcl commands that add entries to a list such as PATH or MODULEPATH, or remove them.

use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use bstr::{BString, ByteSlice};

use super::options::{Grammar, MODE, Position, Spellings, Words, is_spelled};
use super::{Answer, Call, nothing};
use crate::env::{End, Value, split};
use crate::glob;
use crate::lang::script::{PathAction, PathEdit, Script, Timing};
use crate::modulefile::{Effect, Host, Mode};

const SEPARATOR: Spellings = &["-d", "--delim", "-delim"];
const BY_INDEX: Spellings = &["--index"];
const BY_GLOB: Spellings = &["--glob"];
const NOOP_ON_UNLOAD: Spellings = &["--noop-on-unload"];
const REMOVE_ON_UNLOAD: Spellings = &["--remove-on-unload"];
const ON_UNLOAD: Spellings = &[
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
    const DUPLICATES: Spellings = &["--duplicates"];
    const GRAMMAR: Grammar = Grammar {
        flags: &[DUPLICATES, &["--ignore-refcount"]],
        valued: &[SEPARATOR, MODE],
        position: Position::Leading,
    };
    let words = Words::of_edit(call, &GRAMMAR, script.dialect())?;
    words.require(2)?;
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
    let separator = words.value(SEPARATOR).unwrap_or(b":");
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
        flags: &[BY_INDEX, BY_GLOB, ON_UNLOAD],
        valued: &[SEPARATOR, MODE],
        position: Position::Leading,
    };
    let words = Words::of_edit(call, &GRAMMAR, script.dialect())?;
    let name = words.text(0)?;
    words.require(2)?;
    let separator = words.value(SEPARATOR).unwrap_or(b":");

    // An unload option may also follow the values, and be followed by other values for the unload.
    let mut groups = words.operands[1..].split(|word| is_spelled(ON_UNLOAD, word));
    let named = groups.next().unwrap_or_default();
    let for_unload = groups.next().unwrap_or_default();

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

fn action_at_unload(call: &Call) -> Option<PathAction> {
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

const APPEND: Spellings = &["-a", "--append", "-append"];
const PREPEND: Spellings = &["-p", "--prepend", "-prepend"];
const USE_GRAMMAR: Grammar = Grammar {
    flags: &[APPEND, PREPEND, NOOP_ON_UNLOAD, REMOVE_ON_UNLOAD],
    valued: &[],
    position: Position::Anywhere,
};

/// `module use`. Of several directories, Environment Modules puts the first in front, and Lmod the last.
pub(super) fn use_trees(script: &mut Script, call: &Call) -> Answer {
    let mut words = Words::read(call, &USE_GRAMMAR)?;
    if words.has(APPEND) {
        return edit_modulepath(script, PathAction::Add(End::Back), &words.operands);
    }
    if !script.dialect().tcl_like_lmod {
        words.operands.reverse();
    }
    edit_modulepath(script, PathAction::Add(End::Front), &words.operands)
}

/// `module unuse`. Environment Modules does nothing for it at unload, unless an option says so.
pub(super) fn unuse_trees(script: &mut Script, call: &Call) -> Answer {
    let words = Words::read(call, &USE_GRAMMAR)?;
    if !script.dialect().tcl_like_lmod {
        if words.has(REMOVE_ON_UNLOAD) {
            script.ask_mode();
        } else if script.host.mode() == Mode::Unload {
            return nothing();
        }
    }
    edit_modulepath(script, PathAction::Remove, &words.operands)
}

fn edit_modulepath(script: &mut Script, action: PathAction, directories: &[&BString]) -> Answer {
    for directory in directories {
        if directory.is_empty() {
            continue;
        }
        let entry = modulepath_entry(script, directory);
        let edit = PathEdit::new(action, entry.as_os_str().as_bytes(), b":");
        script.edit_path("MODULEPATH", edit, Timing::Usual)?;
    }
    nothing()
}

/// A relative directory is taken from the working directory. `~` and `$NAME` are expanded later.
fn modulepath_entry(script: &mut Script, typed: &[u8]) -> PathBuf {
    let mut path = Value::from(typed).as_path().to_owned();
    if !matches!(typed, [b'/' | b'~' | b'$', ..]) {
        script.note(Effect::ReadsUnlistedFiles);
        path = std::path::absolute(&path).unwrap_or(path);
    }
    path.components().collect()
}

pub(super) fn have_dynamic_modulepath(script: &mut Script, _: &Call) -> Answer {
    script.note(Effect::DynamicModulepath);
    nothing()
}
