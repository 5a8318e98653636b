//! The Tcl commands that set variables, aliases, functions and completions.

use bstr::ByteSlice;

use super::options::{Grammar, MODE, Position, Spellings, Words};
use super::{Answer, Call, nothing};
use crate::env::{Kind, Op};
use crate::lang::error::Error;
use crate::lang::script::{Element, Script, ShellScript, Timing, without_last_semicolon};
use crate::modulefile::Trace;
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
    let has_option = words.has(NOOP_ON_UNLOAD) || words.has(UNSET_ON_UNLOAD);
    let takes_value = !script.dialect().tcl_like_lmod && !has_option;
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
    let typed = words.bytes(1)?;
    let body = if script.dialect().tcl_like_lmod {
        without_last_semicolon(typed.trim_ascii_end()).to_vec()
    } else {
        alias_body(script, typed)
    };
    script.edit(Kind::Alias, &name, Op::Set(body.into()), Timing::Usual)?;
    nothing()
}

/// To Environment Modules `\$` is a plain `$`. For a C shell, `$1` and `$*` are the alias's arguments.
fn alias_body(script: &mut Script, typed: &[u8]) -> Vec<u8> {
    let mut body = Vec::new();
    for (index, &byte) in typed.iter().enumerate() {
        let is_escaped = index > 0 && typed[index - 1] == b'\\';
        match (byte, typed.get(index + 1)) {
            (b'\\', Some(b'$')) => {}
            (b'$', Some(&next @ (b'*' | b'0'..=b'9')))
                if !is_escaped && script.ask_shell().family() == "csh" =>
            {
                body.extend_from_slice(if next == b'*' { b"!" } else { b"!!:" });
            }
            _ => body.push(byte),
        }
    }
    body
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
    const IGNORE: Spellings = &["--ignore"];
    const GRAMMAR: Grammar = Grammar {
        flags: &[],
        valued: &[IGNORE],
        position: Position::Leading,
    };
    let words = Words::read(call, &GRAMMAR)?;
    let ignored = words.option_text(IGNORE).unwrap_or_default();
    let ignored = ignored.split_terminator(':').map(element_named);
    let ignored: Vec<_> = ignored.collect::<Result<_, _>>()?;

    let shell = words.text(0)?;
    let path = words.bytes(1)?;
    let line = Shell::Sh.command(words.operands[1..].iter().map(|word| word.as_slice()));
    let shell_script = ShellScript {
        shell: &shell,
        line: line.as_bytes().trim_ascii_end(),
        path: Some(path),
        prologue: "",
    };
    let texts = words.operands.iter().map(ToString::to_string);
    script.note_trace(Trace::SourceCall(texts.collect()));
    script.source_ignoring(&shell_script, &ignored)?;
    nothing()
}

fn element_named(name: &str) -> Result<Element, Error> {
    match name {
        "envvar" => Ok(Element::Variable),
        "alias" => Ok(Element::Alias),
        "function" => Ok(Element::Function),
        "complete" => Ok(Element::Completion),
        "chdir" => Ok(Element::Directory),
        _ => Err(Error::CannotIgnore(name.to_owned())),
    }
}

pub(super) fn chdir(script: &mut Script, call: &Call) -> Answer {
    script.change_directory(Words::plain(call)?.bytes(0)?, call.line)?;
    nothing()
}
