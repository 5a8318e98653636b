//! `why`: which module set a variable, supplied a command or a path entry, or pulled in another module.

use std::collections::VecDeque;
use std::path::Path;

use serde::Serialize;

use super::Context;
use super::layout::{PLAIN, STRONG};
use crate::diagnostic::{Diagnostic, Result, nearest};
use crate::engine::Session;
use crate::env::{Key, Kind, Op, Value, split};
use crate::state::{Loaded, Recording};

#[derive(Serialize)]
struct Answer {
    /// `module`, `variable`, `alias`, `function`, `command` or `path`.
    kind: &'static str,
    module: Option<String>,
    text: String,
}

fn answer(kind: &'static str, module: Option<&Loaded>, text: String) -> Answer {
    Answer {
        kind,
        module: module.map(|module| module.id.to_string()),
        text,
    }
}

type Step<'a> = (&'a Loaded, &'a Key, &'a Op);

fn steps(recording: &Recording) -> impl DoubleEndedIterator<Item = Step<'_>> {
    recording
        .steps
        .iter()
        .map(|(module, key, op)| (&*recording.modules[*module].0, key, op))
}

pub fn run(cx: &Context, name: &str) -> Result<bool> {
    let session = cx.whole_session()?;
    let recording = session.recording();
    let module = name
        .parse()
        .ok()
        .and_then(|request| session.loaded_by_any_name(&request));
    let mut answers = module
        .map(|module| pulled_in(&session, module))
        .unwrap_or_default();
    answers.extend(values(cx, &recording, name.trim_start_matches('$')));
    answers.extend(if name.contains('/') {
        entries(&recording, name.as_ref())
    } else {
        command(cx, &recording, name)
    });
    if answers.is_empty() {
        let known = steps(&recording).flat_map(|(module, key, _)| [module.id.name(), key.name()]);
        let message = format!(
            "{name} is not a loaded module, a variable, a command, or a path that a module added"
        );
        return Err(Diagnostic::refused(message)
            .hint(nearest(name, known).map(|near| format!("did you mean {near}?"))));
    }
    if cx.options.json {
        return cx.console.json(&serde_json::json!({ "answers": answers }));
    }
    let mut page = cx.console.page();
    if cx.options.terse {
        let mut modules: Vec<_> = answers.iter().flat_map(|answer| &answer.module).collect();
        modules.dedup();
        modules
            .into_iter()
            .for_each(|module| _ = page.line(PLAIN, module));
        return cx.console.show(page);
    }
    for group in answers.chunk_by(|one, next| one.kind == next.kind) {
        page.gap()
            .line(STRONG, &format!("The {} {name}:", group[0].kind));
        group
            .iter()
            .for_each(|answer| _ = page.line(PLAIN, &format!("  {}", answer.text)));
    }
    cx.console.show(page)
}

/// For each module that the user loaded and that needs this one, the shortest chain down to it.
fn pulled_in(session: &Session, module: &Loaded) -> Vec<Answer> {
    let (mut answers, mut seen, mut chains) =
        (Vec::new(), vec![&module.id], VecDeque::from([vec![module]]));
    while let Some(chain) = chains.pop_front() {
        let names: Vec<_> = chain.iter().map(|link| link.id.full()).collect();
        match names.len() {
            _ if chain[0].automatic => {}
            1 => answers.push(answer(
                "module",
                Some(module),
                format!("you loaded {}, as {}", module.id, module.asked),
            )),
            _ => answers.push(answer(
                "module",
                Some(chain[0]),
                format!("you loaded {}", names.join(", which needs ")),
            )),
        }
        for holder in session.active() {
            if !seen.contains(&&holder.id)
                && holder
                    .edges
                    .iter()
                    .any(|edge| edge.target.as_ref() == Some(&chain[0].id))
            {
                seen.push(&holder.id);
                chains.push_back([&[&**holder], &chain[..]].concat());
            }
        }
    }
    if answers.is_empty() {
        answers.push(answer(
            "module",
            None,
            format!("{} was pulled in by a module that has gone", module.id),
        ));
    }
    answers
}

fn values(cx: &Context, recording: &Recording, name: &str) -> Vec<Answer> {
    let mut answers = Vec::new();
    for (kind, title) in [
        (Kind::Variable, "variable"),
        (Kind::Alias, "alias"),
        (Kind::Function, "function"),
    ] {
        let own: Vec<_> = steps(recording)
            .filter(|(_, key, _)| key.kind() == kind && key.name() == name)
            .collect();
        for (module, _, op) in &own {
            let did = match op {
                Op::Set(value) => format!("set it to {value}"),
                Op::Add { entries, .. } => format!("added {}", entries.joined),
                Op::Remove(entries) => format!("removed {}", entries.joined),
                Op::Unset | Op::Seed { .. } => "unset it".to_owned(),
            };
            answers.push(answer(title, Some(module), format!("{} {did}", module.id)));
        }
        let now = cx.catalog.env().get(name);
        let is_lost = |entries: &crate::env::Entries| {
            entries.iter().any(|entry| {
                now.is_none_or(|now| split(now, &entries.separator).all(|kept| kept != entry))
            })
        };
        let outside = match own.last().map(|(.., op)| op) {
            _ if kind != Kind::Variable => None,
            None => now.map(|_| "no module set it"),
            Some(Op::Set(value)) if now != Some(value) => {
                Some("it has been changed since, and not by a module")
            }
            Some(Op::Unset) if now.is_some() => Some("it has been set since, and not by a module"),
            Some(Op::Add { entries, .. }) if is_lost(entries) => {
                Some("it has lost entries since: `module refresh` puts them back")
            }
            _ => None,
        };
        answers.extend(outside.map(|text| answer(title, None, text.to_owned())));
    }
    answers
}

/// The steps that put a folder into a variable, the last first.
fn adding<'a>(recording: &'a Recording, folder: &'a Path) -> impl Iterator<Item = Step<'a>> {
    steps(recording).rev().filter(move |(_, key, op)| {
        let is_it = |entry: &[u8]| Value::from(entry).as_path() == folder;
        match op {
            Op::Add { entries, .. } => entries.iter().any(is_it),
            // Where a module sets a whole list, what it put first is its own.
            Op::Set(value) => {
                key.kind() == Kind::Variable && split(value, b":").next().is_some_and(is_it)
            }
            _ => false,
        }
    })
}

/// A folder, or a file in one.
fn entries(recording: &Recording, path: &Path) -> Vec<Answer> {
    let of = |folder: &Path| -> Vec<_> {
        let said = |(module, key, _): Step| {
            answer(
                "path",
                Some(module),
                format!("{} put {} in {key}", module.id, folder.display()),
            )
        };
        adding(recording, folder).map(said).collect()
    };
    path.ancestors()
        .take_while(|folder| folder.parent().is_some())
        .map(of)
        .find(|found| !found.is_empty())
        .unwrap_or_default()
}

fn command(cx: &Context, recording: &Recording, name: &str) -> Vec<Answer> {
    let path = cx.catalog.env().get("PATH").map(Value::as_path);
    let mut found: Vec<_> = which::which_in_all(name, path, ".")
        .into_iter()
        .flatten()
        .collect();
    found.dedup_by_key(|file| {
        file.canonicalize()
            .ok()
            .and(file.parent().and_then(|folder| folder.canonicalize().ok()))
    });
    let said = |(index, file): (usize, &std::path::PathBuf)| {
        let mut adders = adding(recording, file.parent().unwrap_or(file));
        let module = adders
            .find(|(_, key, _)| key.is_variable("PATH"))
            .map(|(module, ..)| module);
        let from = module.map_or("no module".to_owned(), |module| module.id.to_string());
        answer(
            "command",
            module,
            format!(
                "{} {}, from {from}",
                if index == 0 { "is" } else { "hides" },
                file.display()
            ),
        )
    };
    found.iter().enumerate().map(said).collect()
}
