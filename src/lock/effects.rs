//! A recording as a lock's `effects`, and back. A step is a list of words: `[prepend, PATH, /opt/bin]`.

use std::os::unix::ffi::OsStrExt;
use std::rc::Rc;

use serde_saphyr::FlowSeq;

use super::format::{Lock, Turn, meaning_of, word_for};
use super::text;
use crate::container::commands;
use crate::diagnostic::{Diagnostic, Result};
use crate::env::{End, Entries, Environment, IfPresent, Key, Kind, Op};
use crate::modulefile::Moment;
use crate::state::Recording;

/// After `set` and `unset`, as in `set-alias`.
const KINDS: [(Kind, &str); 8] = [
    (Kind::Variable, ""),
    (Kind::Alias, "alias"),
    (Kind::Function, "function"),
    (Kind::CshFunction, "csh-function"),
    (Kind::FunctionExport, "function-export"),
    (Kind::BashCompletion, "bash-completion"),
    (Kind::TcshCompletion, "tcsh-completion"),
    (Kind::FishCompletion, "fish-completion"),
];
const ENDS: [(End, &str); 2] = [(End::Front, "prepend"), (End::Back, "append")];
const IF_PRESENT: [(IfPresent, &str); 3] = [
    (IfPresent::Move, "move"),
    (IfPresent::Leave, "leave"),
    (IfPresent::Repeat, "repeat"),
];
const MOMENTS: [(Moment, &str); 2] = [(Moment::Before, "run-before"), (Moment::After, "run-after")];
/// A container's commands lie in the home of whoever restores the lock, so their folder is not written down.
const COMMANDS: &str = "container-commands";
/// The separator, what happens to an entry that is present, and the priority, where a step leaves them out.
const USUAL: [&str; 3] = [":", "move", "0"];

pub(super) fn words(key: &Key, op: &Op) -> Result<Vec<String>> {
    let of_kind = |verb: &str| {
        format!("{verb}-{}", word_for(&KINDS, key.kind()))
            .trim_end_matches('-')
            .to_owned()
    };
    let (verb, entries, mut rest) = match op {
        Op::Set(value) => return Ok(vec![of_kind("set"), key.to_string(), text(value)?]),
        Op::Unset => return Ok(vec![of_kind("unset"), key.to_string()]),
        Op::Add { entries, .. }
            if key.is_variable("PATH") && commands::is_folder(&entries.joined) =>
        {
            return Ok(vec![COMMANDS.to_owned()]);
        }
        Op::Add {
            entries,
            end,
            if_present,
            priority,
        } => (
            word_for(&ENDS, *end),
            entries,
            vec![word_for(&IF_PRESENT, *if_present), priority.to_string()],
        ),
        Op::Remove(entries) => ("remove".to_owned(), entries, Vec::new()),
        Op::Seed { .. } => unreachable!("a recording holds no seeds"),
    };
    rest.insert(0, text(&entries.separator)?);
    while rest
        .last()
        .is_some_and(|last| last == USUAL[rest.len() - 1])
    {
        rest.pop();
    }
    Ok([vec![verb, key.to_string(), text(&entries.joined)?], rest].concat())
}

fn step(words: &[String]) -> Result<(Key, Op)> {
    let unknown = || Diagnostic::fault(format!("the lock holds the unknown step {words:?}"));
    let [verb, name, rest @ ..] = words else {
        return Err(unknown());
    };
    let (verb, kind) = verb.split_once('-').unwrap_or((verb, ""));
    let key = Key::new(meaning_of(&KINDS, kind)?, name).map_err(Diagnostic::fault)?;
    let option = |index: usize| rest.get(index + 1).map_or(USUAL[index], String::as_str);
    let entries = |joined: &String| Entries {
        joined: joined.into(),
        separator: option(0).into(),
    };
    let op = match (verb, rest) {
        ("set", [value]) => Op::Set(value.into()),
        ("unset", []) => Op::Unset,
        ("remove", [joined, ..]) => Op::Remove(entries(joined)),
        (_, [joined, ..]) => Op::Add {
            entries: entries(joined),
            end: meaning_of(&ENDS, verb)?,
            if_present: meaning_of(&IF_PRESENT, option(1))?,
            priority: option(2).parse().map_err(|_| unknown())?,
        },
        _ => return Err(unknown()),
    };
    Ok((key, op))
}

impl Lock {
    pub fn add_effects(&mut self, recording: &Recording) -> Result<()> {
        self.modules
            .iter_mut()
            .zip(&recording.modules)
            .for_each(|(module, (loaded, _))| module.add_record(loaded));
        let mut turns = Vec::new();
        for steps in recording.steps.chunk_by(|one, next| one.0 == next.0) {
            let by = Some(self.modules[steps[0].0].module.clone());
            turns.push(Turn {
                by,
                steps: steps
                    .iter()
                    .map(|(_, key, op)| words(key, op).map(FlowSeq))
                    .collect::<Result<_>>()?,
            });
        }
        let lasting = recording.lasting.iter().map(|(key, op)| words(key, op));
        let code = recording
            .code
            .iter()
            .map(|(moment, code)| Ok(vec![word_for(&MOMENTS, *moment), text(code)?]));
        let steps: Vec<_> = lasting
            .chain(code)
            .map(|words| words.map(FlowSeq))
            .collect::<Result<_>>()?;
        turns.extend((!steps.is_empty()).then_some(Turn { by: None, steps }));
        self.effects = Some(turns);
        Ok(())
    }

    /// Writes the commands of its containers, if this user does not have them yet.
    pub fn recording(&self, env: &Environment) -> Result<Recording> {
        let mut recording = Recording::default();
        for module in &self.modules {
            let container = module
                .container
                .as_ref()
                .map(|container| container.own())
                .transpose()?;
            recording
                .modules
                .push((Rc::new(module.loaded(&self.modules)?), container));
        }
        for Turn { by, steps } in self.effects.iter().flatten() {
            let index = self
                .modules
                .iter()
                .position(|module| Some(&module.module) == by.as_ref());
            for FlowSeq(words) in steps {
                match (
                    index,
                    &words[..],
                    index.map(|index| &recording.modules[index]),
                ) {
                    (Some(index), [word], Some((module, Some(container)))) if word == COMMANDS => {
                        let folder = commands::install(env, &module.id, container)?;
                        let op = Op::add(
                            Entries::colon_separated(folder.as_os_str().as_bytes()),
                            End::Front,
                        );
                        recording.steps.push((index, Key::own("PATH"), op));
                    }
                    (Some(index), ..) => recording
                        .steps
                        .push(step(words).map(|(key, op)| (index, key, op))?),
                    (None, [verb, code], _) if verb.starts_with("run-") => {
                        recording
                            .code
                            .push((meaning_of(&MOMENTS, verb)?, code.clone().into()));
                    }
                    (None, ..) => recording.lasting.push(step(words)?),
                }
            }
        }
        Ok(recording)
    }
}
