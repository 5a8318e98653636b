//! The Tcl commands that put trees on MODULEPATH, or take them off.

use std::os::unix::ffi::OsStrExt;

use bstr::BString;

use super::options::{Grammar, Position, Spellings, Words};
use super::paths::{ON_UNLOAD, action_at_unload};
use super::{Answer, Call, nothing};
use crate::diagnostic::Result;
use crate::env::{End, split};
use crate::lang::script::{PathAction, PathEdit, Script, Timing};
use crate::modulefile::{Effect, Host, Mode};

const APPEND: Spellings = &["-a", "--append", "-append"];
const PREPEND: Spellings = &["-p", "--prepend", "-prepend"];
const GRAMMAR: Grammar = Grammar {
    flags: &[APPEND, PREPEND, ON_UNLOAD],
    valued: &[],
    position: Position::Anywhere,
};

/// `module use`. Of several directories, Environment Modules puts the first in front, and Lmod the last.
pub(super) fn use_trees(script: &mut Script, call: &Call) -> Answer {
    let mut words = Words::read(call, &GRAMMAR)?;
    let end = if words.has(APPEND) {
        End::Back
    } else {
        End::Front
    };
    if end == End::Front && !script.dialect().tcl_like_lmod {
        words.operands.reverse();
    }
    edit(script, PathAction::Add(end), &words.operands, Timing::Usual)?;
    nothing()
}

/// `module unuse`. Environment Modules does nothing for it at unload, unless an option says so.
pub(super) fn unuse_trees(script: &mut Script, call: &Call) -> Answer {
    let directories = Words::read(call, &GRAMMAR)?.operands;
    let is_like_lmod = script.dialect().tcl_like_lmod;
    if is_like_lmod || script.host.mode() != Mode::Unload {
        edit(script, PathAction::Remove, &directories, Timing::Usual)?;
    }
    if let Some(action) = action_at_unload(call).filter(|_| !is_like_lmod) {
        edit(script, action, &directories, Timing::AT_UNLOAD)?;
    }
    nothing()
}

fn edit(
    script: &mut Script,
    action: PathAction,
    directories: &[&BString],
    timing: Timing,
) -> Result<()> {
    for typed in directories.iter().filter(|typed| !typed.is_empty()) {
        let path = script.tree_path(typed);
        let mut entry = path.as_os_str().as_bytes();
        if action == PathAction::Remove && is_used_as_typed(script, typed) {
            entry = typed;
        }
        script.edit_path("MODULEPATH", PathEdit::new(action, entry, b":"), timing)?;
    }
    Ok(())
}

/// Environment Modules can take off an entry that is relative, or has `..` in it.
fn is_used_as_typed(script: &mut Script, typed: &[u8]) -> bool {
    if script.dialect().tcl_like_lmod {
        return false;
    }
    let modulepath = script.variable("MODULEPATH").unwrap_or_default();
    split(&modulepath, b":").any(|entry| entry == typed)
}

pub(super) fn have_dynamic_modulepath(script: &mut Script, _: &Call) -> Answer {
    script.note(Effect::DynamicModulepath);
    nothing()
}
