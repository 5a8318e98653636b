//! Tcl modulefiles, run by the real Tcl unless they are plain. `helper.tcl` only carries their commands here.

mod commands;
mod helper;
mod options;
mod plain;
mod queries;
mod rules;

use std::collections::VecDeque;
use std::os::unix::ffi::OsStrExt;
use std::rc::Rc;

use bstr::{BString, ByteSlice};

use super::Script;
use super::script::Finished;
use super::script::rules::RuleBook;
use crate::diagnostic::{Diagnostic, Result, nearest};
use crate::modulefile::Mode;
pub use helper::Helper;
use plain::Command;

pub const MAGIC: &[u8] = b"#%Module";

/// One command of a file.
struct Call<'a> {
    name: &'a str,
    arguments: &'a [BString],
    line: Option<u32>,
}

/// What a command gives back: one word, or for a few a list.
type Answer = Result<Vec<BString>>;

pub fn evaluate(script: &mut Script) -> Result<()> {
    let purpose = match script.host.mode() {
        Mode::Load | Mode::Unload => "act",
        Mode::Help => "help",
        Mode::Show => "show",
        Mode::Spider => "index",
        _ => "describe",
    };
    match without_tcl(script.file.source()?, purpose) {
        Some(commands) => perform(script, commands, commands::call),
        None => converse(script, purpose, commands::call),
    }
}

/// As Tcl's own `source` reads a file.
fn with_newlines(source: &[u8]) -> Vec<u8> {
    source.replace("\r\n", "\n").replace("\r", "\n")
}

fn plain_commands(source: &[u8]) -> Option<plain::Plain> {
    if source.contains(&b'\r') {
        plain::commands(&with_newlines(source))
    } else {
        plain::commands(source)
    }
}

/// What the helper would send, if the file has only commands that give no value, and a `ModulesHelp`.
fn without_tcl(source: &[u8], purpose: &str) -> Option<Vec<Command>> {
    let (mut commands, mut help) = (Vec::new(), None);
    for command in plain_commands(source)?.0 {
        match (command.words[0].to_str().ok()?, &command.words[1..]) {
            ("proc", [name, parameters, body])
                if name == "ModulesHelp" && parameters.iter().all(|byte| *byte == b' ') =>
            {
                help = Some(body.clone())
            }
            (name, _) if commands::DESCRIBING.contains(&name) => {
                commands.extend((purpose != "act").then_some(command))
            }
            (name, _) if commands::QUEUED.contains(&name) || commands::FALLIBLE.contains(&name) => {
                commands.push(command)
            }
            _ => return None,
        }
    }
    if let Some(body) = help.filter(|_| ["help", "index"].contains(&purpose)) {
        for Command { line, words } in plain::commands(&body)?.0 {
            let [puts, _, text] = words
                .first_chunk()
                .filter(|_| words.len() == 3 && words[1] == "stderr")?;
            commands.push((puts == "puts").then(|| Command {
                line,
                words: vec![
                    puts.clone(),
                    "help".into(),
                    [text, &b"\n"[..]].concat().into(),
                ],
            })?);
        }
    }
    Some(commands)
}

fn perform(
    script: &mut Script,
    commands: Vec<Command>,
    mut answer: impl FnMut(&mut Script, &Call) -> Answer,
) -> Result<()> {
    let file = script.file;
    commands
        .into_iter()
        .try_for_each(|Command { line, words }| {
            let call = Call {
                name: &words[0].to_str_lossy(),
                arguments: &words[1..],
                line: Some(line),
            };
            let outcome = script
                .count_call(words.iter().map(|word| word.len()).sum())
                .and_then(|()| answer(script, &call));
            outcome.map(drop).map_err(|error| {
                if error.chain.is_empty() {
                    error.at(&file.path, line)
                } else {
                    error
                }
            })
        })
}

pub fn rules(script: &mut Script, book: &mut RuleBook) -> Result<()> {
    let file = script.file;
    // Both older tools pass over such a file without the magic line.
    if !file.source()?.starts_with(MAGIC) {
        return Ok(());
    }
    let is_rule = |command: &Command| rules::RULES.iter().any(|rule| command.words[0] == *rule);
    let Some((mut commands, variables)) =
        plain_commands(file.source()?).filter(|(all, _)| all.iter().all(is_rule))
    else {
        return converse(script, "rules", |script, call| {
            rules::call(book, script, call)
        });
    };
    let default = variables
        .into_iter()
        .rfind(|(name, _)| name == "ModulesVersion");
    commands.extend(default.map(|(name, version)| Command {
        line: 1,
        words: vec!["set".into(), name, version],
    }));
    perform(script, commands, |script, call| {
        rules::call(book, script, call)
    })
}

/// Has the helper run a file, and answers its commands. An answer may run other files first.
fn converse(
    script: &mut Script,
    purpose: &str,
    mut answer: impl FnMut(&mut Script, &Call) -> Answer,
) -> Result<()> {
    let file = script.file;
    let helper = started(script).map_err(|error| error.at(&file.path, None))?;
    let text = with_newlines(file.source()?);
    script.note_means_to_write(&text, &["exec ", "[open ", "file ", "source ", "package "]);
    let may_catch = ["catch", "try"]
        .iter()
        .any(|word| text.find_iter(word).any(|at| opens_a_command(&text[..at])));
    helper.send(&[
        b"run",
        purpose.as_bytes(),
        file.path.as_os_str().as_bytes(),
        &text,
        if may_catch { b"1" } else { b"0" },
    ]);
    let mut watch = helper.watch();
    // A file may catch the failure of a command that it waits for, but not of one that it has run on past.
    let (mut catchable, mut fatal) = (None, None);
    let mut batch = VecDeque::new();
    loop {
        // Nothing is answered until the helper is listening: an answer may have to run another file.
        while batch
            .back()
            .is_none_or(|last: &Vec<BString>| last[0] == "tell")
        {
            let size = batch
                .back()
                .map_or(0, |last| last.iter().map(|word| word.len()).sum());
            script
                .count_call(size)
                .map_err(|endless| helper.stop(&endless.message).at(&file.path, None))?;
            batch.push_back(
                helper
                    .receive(&mut watch)
                    .map_err(|error| error.at(&file.path, None))?,
            );
        }
        let words = batch.pop_front().unwrap_or_default();
        let [kind, line, name, arguments @ ..] = &words[..] else {
            return Err(helper.stop("tclsh said something senseless"));
        };
        let call = Call {
            name: &name.to_str_lossy(),
            arguments,
            line: line.to_str().ok().and_then(|line| line.parse().ok()),
        };
        if kind == "done" {
            return fatal.map_or_else(|| conclude(script, &call, catchable), Err);
        }
        let outcome = match (&fatal, call.name) {
            (Some(error), _) => Err(error.clone()),
            (_, "exec-once") => exec_once(script, &helper, &call),
            _ => watch.pausing(|| answer(script, &call)),
        };
        let outcome = outcome.map_err(|error| {
            if error.chain.is_empty() {
                error.at(&file.path, call.line)
            } else {
                error
            }
        });
        match (kind == "ask", outcome) {
            (true, Ok(words)) => helper.send(
                &[&b"ok"[..]]
                    .into_iter()
                    .chain(words.iter().map(|word| &word[..]))
                    .collect::<Vec<_>>(),
            ),
            (true, Err(error)) => {
                helper.send(&[b"error", error.message.as_bytes()]);
                *(if call.name == "exit" {
                    &mut fatal
                } else {
                    &mut catchable
                }) = Some(error);
            }
            (false, Ok(_)) => {}
            (false, Err(error)) => fatal = Some(error),
        }
    }
}

/// Tcl's `exec` has a syntax of its own, so the helper runs it; but only if no file has before.
fn exec_once(script: &mut Script, helper: &Helper, call: &Call) -> Answer {
    let command: Vec<&[u8]> = [&b"exec"[..]]
        .into_iter()
        .chain(call.arguments.iter().map(|word| &word[..]))
        .collect();
    let finished = script.once(&command, |script| {
        let env = script.environment();
        helper.send(
            &[&b"exec"[..]]
                .into_iter()
                .chain(
                    env.iter()
                        .flat_map(|(name, value)| [name.as_bytes(), value]),
                )
                .collect::<Vec<_>>(),
        );
        Ok(Finished {
            status: 0,
            stdout: helper.receive(&mut helper.watch())?.swap_remove(0).into(),
        })
    })?;
    Ok(vec![finished.stdout.into()])
}

fn opens_a_command(before: &[u8]) -> bool {
    before
        .iter()
        .rfind(|byte| !b" \t".contains(byte))
        .is_none_or(|last| b"\n;[{:\"".contains(last))
}

fn conclude(script: &Script, end: &Call, last_refusal: Option<Diagnostic>) -> Result<()> {
    let message = end
        .arguments
        .first()
        .map(ToString::to_string)
        .unwrap_or_default();
    let unknown = message
        .strip_prefix("invalid command name \"")
        .and_then(|rest| rest.strip_suffix('"'));
    let unset = message
        .strip_prefix("can't read \"env(")
        .and_then(|rest| rest.split_once(')'))
        .map(|(name, _)| super::UnsetVariable { name: name.into() });
    let mut error = match (end.name, last_refusal, unknown) {
        ("ok", ..) => return Ok(()),
        ("break", ..) if script.host.mode() == Mode::Unload => {
            Diagnostic::refused("the file stops with `break`")
        }
        ("break", ..) if script.host.mode() != Mode::Load => return Ok(()),
        ("break", ..) => script.decline(),
        ("refused", Some(refusal), _) => return Err(refusal),
        (_, _, Some(name)) => Diagnostic::fault(format!("there is no command `{name}`")).hint(
            nearest(name, commands::all()).map(|command| format!("did you mean `{command}`?")),
        ),
        _ if message.starts_with("can't find package") => {
            Diagnostic::fault(message).hint("add its folder to TCLLIBPATH".to_owned())
        }
        _ => Diagnostic::fault(message),
    };
    if let Some(unset) = unset {
        error = error.also(unset);
    }
    Err(error.at(&script.file.path, end.line))
}

/// One helper serves the whole command, unless it has had to be stopped.
fn started(script: &Script) -> Result<Rc<Helper>> {
    let mut slot = script.languages.tcl.borrow_mut();
    if let Some(helper) = slot.as_ref().filter(|helper| helper.is_alive()) {
        return Ok(helper.clone());
    }
    Ok(slot
        .insert(Rc::new(Helper::start(script.languages)?))
        .clone())
}
