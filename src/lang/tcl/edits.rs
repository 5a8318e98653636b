//! The Tcl commands that set variables, aliases, functions and completions.

use bstr::ByteSlice;

use super::options::{Grammar, MODE, Position, Spellings, Words};
use super::{Answer, Call, nothing};
use crate::env::{Kind, Op};
use crate::lang::error::Error;
use crate::lang::script::{Script, ShellScript, Timing, without_last_semicolon};
use crate::modulefile::{Directive, Host, Mode, Moment, Trace};
use crate::shell::Shell;

pub(super) fn setenv(script: &mut Script, call: &Call) -> Answer {
    const IF_UNSET: Spellings = &["--set-if-undef", "--respect", "-respect", "-r"];
    const GRAMMAR: Grammar = Grammar {
        flags: &[IF_UNSET],
        valued: &[MODE],
        position: Position::Leading,
    };
    let words = Words::of_edit(call, &GRAMMAR, script.dialect())?;
    let typed = words.bytes(1)?;
    let name = words.text(0)?;
    let value = if script.dialect().tcl_like_lmod {
        typed.trim_end_with(|c| "\r\n ".contains(c)).into()
    } else if words.operands.len() == 2 {
        script.with_home(typed)
    } else {
        return Err(Error::TooManyValues(call.name.to_owned()).into());
    };
    if call.name == "pushenv" {
        script.note_trace(Trace::Pushed(name.to_string()));
    }
    if !words.has(IF_UNSET) || script.variable(&name).is_none() {
        script.edit(Kind::Variable, &name, Op::Set(value), words.timing())?;
    }
    nothing()
}

/// In Environment Modules a second operand is the value that the variable gets at unload.
pub(super) fn unsetenv(script: &mut Script, call: &Call) -> Answer {
    const UNSET_ON_UNLOAD: Spellings = &["--unset-on-unload"];
    const NOOP_ON_UNLOAD: Spellings = &["--noop-on-unload"];
    const GRAMMAR: Grammar = Grammar {
        flags: &[UNSET_ON_UNLOAD, NOOP_ON_UNLOAD],
        valued: &[MODE],
        position: Position::Leading,
    };
    let words = Words::of_edit(call, &GRAMMAR, script.dialect())?;
    let name = words.text(0)?;
    script.edit(Kind::Variable, &name, Op::Unset, words.timing())?;

    let later_value = words.optional(1).unwrap_or_default();
    let takes_value = !script.dialect().tcl_like_lmod && !words.has(NOOP_ON_UNLOAD);
    let at_unload = if takes_value && !later_value.is_empty() {
        Op::Set(later_value.into())
    } else if words.has(UNSET_ON_UNLOAD) {
        Op::Unset
    } else {
        return nothing();
    };
    script.edit(Kind::Variable, &name, at_unload, Timing::AT_UNLOAD)?;
    nothing()
}

pub(super) fn set_alias(script: &mut Script, call: &Call) -> Answer {
    let words = Words::plain(call)?;
    let name = words.text(0)?;
    let mut body = words.bytes(1)?;
    if script.dialect().tcl_like_lmod {
        body = without_last_semicolon(body.trim_ascii_end());
    }
    script.edit(Kind::Alias, &name, Op::Set(body.into()), Timing::Usual)?;
    nothing()
}

pub(super) fn unset_alias(script: &mut Script, call: &Call) -> Answer {
    let name = Words::plain(call)?.text(0)?;
    script.edit(Kind::Alias, &name, Op::Unset, Timing::Usual)?;
    nothing()
}

/// Environment Modules also exports the function, and Lmod does not.
pub(super) fn set_function(script: &mut Script, call: &Call) -> Answer {
    let words = Words::plain(call)?;
    let name = words.text(0)?;
    script.set_function(&name, words.bytes(1)?, b"")?;
    if !script.dialect().tcl_like_lmod {
        script.export_function(&name)?;
    }
    nothing()
}

pub(super) fn unset_function(script: &mut Script, call: &Call) -> Answer {
    script.unset_function(&Words::plain(call)?.text(0)?)?;
    nothing()
}

pub(super) fn complete(script: &mut Script, call: &Call) -> Answer {
    let words = Words::plain(call)?;
    let shell = words.text(0)?;
    let name = words.text(1)?;
    let body = bstr::join(" ", &words.operands[2..]);
    script.edit_completion(&shell, &name, Op::Set(body.into()))?;
    nothing()
}

pub(super) fn uncomplete(script: &mut Script, call: &Call) -> Answer {
    let name = Words::plain(call)?.text(0)?;
    for shell in ["bash", "tcsh", "fish"] {
        script.edit_completion(shell, &name, Op::Unset)?;
    }
    nothing()
}

pub(super) fn source_sh(script: &mut Script, call: &Call) -> Answer {
    let words = Words::plain(call)?;
    let shell = words.text(0)?;
    let path = words.bytes(1)?;
    let line = Shell::Sh.command(words.operands[1..].iter().map(|word| word.as_slice()));
    script.source_for_module(&ShellScript {
        shell: &shell,
        line: line.as_bytes().trim_ascii_end(),
        path: Some(path),
        prologue: "",
    })?;
    nothing()
}

pub(super) fn chdir(script: &mut Script, call: &Call) -> Answer {
    if script.host.mode() == Mode::Unload {
        return nothing();
    }
    let directory = Words::plain(call)?.bytes(0)?;
    let line = script.ask_shell().command([b"cd", directory]);
    let code = line.as_bytes().to_vec();
    script.host.perform(Directive::Code(Moment::After, code))?;
    nothing()
}
