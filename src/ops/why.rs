//! `why`: which module set a variable, supplied a command or a path, or pulled in another module.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, VecDeque};
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::context::Context;
use super::error::Error;
use crate::diagnostic::{Result, nearest};
use crate::engine::{Force, Session};
use crate::env::{Entries, Key, Kind, Op, Value, split};
use crate::name::ModuleId;
use crate::state::{Loaded, Recording};

/// Everything that the loaded modules have to do with one name.
#[derive(Serialize)]
pub struct WhyReport {
    #[serde(skip)]
    pub name: String,
    pub answers: Vec<Answer>,
}

/// One fact about the name.
#[derive(Serialize)]
pub struct Answer {
    /// What the name is: `module`, `variable`, `alias`, `function`, `command` or `path`.
    pub kind: &'static str,
    /// The module that is responsible, if one is.
    pub module: Option<String>,
    pub text: String,
}

impl Answer {
    fn new(kind: &'static str, module: Option<&Loaded>, text: impl Into<String>) -> Self {
        Answer {
            kind,
            module: module.map(|module| module.id.to_string()),
            text: text.into(),
        }
    }
}

/// One thing that a module did to a variable, an alias or a function.
struct Step<'a> {
    module: &'a Loaded,
    key: &'a Key,
    op: &'a Op,
}

/// Explains a name in each of the senses that it has.
pub fn why(cx: &Context, name: &str) -> Result<WhyReport> {
    let session = cx.trial_session(Force::Off)?;
    let recording = session.recording();
    let steps = steps_of(&recording);

    let mut answers = about_module(&session, name);
    answers.extend(about_values(cx, &steps, name.trim_start_matches('$')));
    if name.contains('/') {
        answers.extend(about_path(&steps, Path::new(name)));
    } else {
        answers.extend(about_command(cx, &steps, name));
    }
    if answers.is_empty() {
        let known = steps
            .iter()
            .flat_map(|step| [step.module.id.name(), step.key.name()]);
        let error = Error::NothingToExplain {
            name: name.to_owned(),
            nearest: nearest(name, known).map(String::from),
        };
        return Err(error.into());
    }
    let name = name.to_owned();
    Ok(WhyReport { name, answers })
}

fn steps_of(recording: &Recording) -> Vec<Step<'_>> {
    let mut steps = Vec::new();
    for (position, key, op) in &recording.steps {
        let (module, _) = &recording.modules[*position];
        steps.push(Step { module, key, op });
    }
    steps
}

/// For each module that the user loaded and that needs this one, the shortest chain down to it.
fn about_module(session: &Session, name: &str) -> Vec<Answer> {
    let request = name.parse().ok();
    let Some(module) = request.and_then(|request| session.loaded_by_any_name(&request)) else {
        return Vec::new();
    };
    let mut answers = Vec::new();
    // For each module that has been reached, the next one on its way down.
    let mut below: HashMap<&ModuleId, Option<&Loaded>> = HashMap::from([(&module.id, None)]);
    let mut waiting = VecDeque::from([&**module]);
    while let Some(top) = waiting.pop_front() {
        if !top.automatic {
            let chain: Vec<_> = std::iter::successors(Some(top), |one| below[&one.id]).collect();
            answers.push(Answer::new("module", Some(top), describe_chain(&chain)));
        }
        for dependent in session.dependents(&top.id) {
            if let Entry::Vacant(unreached) = below.entry(&dependent.id) {
                unreached.insert(Some(top));
                waiting.push_back(dependent);
            }
        }
    }
    if answers.is_empty() {
        let text = format!("{} was pulled in by a module that has gone", module.id);
        answers.push(Answer::new("module", None, text));
    }
    answers
}

fn describe_chain(chain: &[&Loaded]) -> String {
    if let [module] = chain {
        return format!("you loaded {}, as {}", module.id, module.asked);
    }
    let names: Vec<_> = chain.iter().map(|module| module.id.full()).collect();
    format!("you loaded {}", names.join(", which needs "))
}

/// What the modules did to the variable, the alias and the function of this name.
fn about_values(cx: &Context, steps: &[Step], name: &str) -> Vec<Answer> {
    let kinds = [
        (Kind::Variable, "variable"),
        (Kind::Alias, "alias"),
        (Kind::Function, "function"),
    ];
    let mut answers = Vec::new();
    for (kind, title) in kinds {
        let mut last_op = None;
        for step in steps {
            if step.key.kind() == kind && step.key.name() == name {
                let text = format!("{} {}", step.module.id, describe_op(step.op));
                answers.push(Answer::new(title, Some(step.module), text));
                last_op = Some(step.op);
            }
        }
        // Only variables can be seen from outside the shell.
        if kind == Kind::Variable
            && let Some(text) = change_from_outside(last_op, cx.env().get(name))
        {
            answers.push(Answer::new(title, None, text));
        }
    }
    answers
}

fn describe_op(op: &Op) -> String {
    match op {
        Op::Set(value) => format!("set it to {value}"),
        Op::Add { entries, .. } => format!("added {}", entries.joined),
        Op::Remove(entries) => format!("removed {}", entries.joined),
        Op::Unset | Op::Seed { .. } => "unset it".to_owned(),
    }
}

/// What has happened to a variable since the last step of a module.
fn change_from_outside(last_op: Option<&Op>, now: Option<&Value>) -> Option<&'static str> {
    match last_op {
        None if now.is_some() => Some("no module set it"),
        Some(Op::Set(value)) if now != Some(value) => {
            Some("it has been changed since, and not by a module")
        }
        Some(Op::Unset) if now.is_some() => Some("it has been set since, and not by a module"),
        Some(Op::Add { entries, .. }) if has_lost_any(now, entries) => {
            Some("it has lost entries since: `module refresh` puts them back")
        }
        _ => None,
    }
}

fn has_lost_any(list: Option<&Value>, entries: &Entries) -> bool {
    let kept: Vec<&[u8]> = match list {
        Some(list) => split(list, &entries.separator).collect(),
        None => Vec::new(),
    };
    entries.iter().any(|entry| !kept.contains(&entry))
}

/// The modules that put this directory into a variable, or else the nearest directory above it.
fn about_path(steps: &[Step], path: &Path) -> Vec<Answer> {
    let below_root = path
        .ancestors()
        .take_while(|directory| directory.parent().is_some());
    for directory in below_root {
        let mut answers = Vec::new();
        for step in steps.iter().rev().filter(|step| adds(step, directory)) {
            let text = format!(
                "{} put {} in {}",
                step.module.id,
                directory.display(),
                step.key
            );
            answers.push(Answer::new("path", Some(step.module), text));
        }
        if !answers.is_empty() {
            return answers;
        }
    }
    Vec::new()
}

/// The program that this command runs, and those on PATH that it hides.
fn about_command(cx: &Context, steps: &[Step], name: &str) -> Vec<Answer> {
    let search_path = cx.env().get("PATH").map(Value::as_path);
    let found = which::which_in_all(name, search_path, ".");
    let mut programs: Vec<PathBuf> = found.into_iter().flatten().collect();
    // /bin is often a link to /usr/bin.
    programs.dedup_by_key(|program| program.parent()?.canonicalize().ok());

    let mut answers = Vec::new();
    for program in &programs {
        let directory = program.parent().unwrap_or(program);
        let step = steps
            .iter()
            .rfind(|step| step.key.is_variable("PATH") && adds(step, directory));
        let module = step.map(|step| step.module);
        let origin = module.map_or("no module", |module| module.id.full());
        let verb = if answers.is_empty() { "is" } else { "hides" };
        let text = format!("{verb} {}, from {origin}", program.display());
        answers.push(Answer::new("command", module, text));
    }
    answers
}

/// Whether the step puts the directory into a variable.
fn adds(step: &Step, directory: &Path) -> bool {
    let is_directory = |entry: &[u8]| Value::from(entry).as_path() == directory;
    match step.op {
        Op::Add { entries, .. } => entries.iter().any(is_directory),
        // Where a module sets a whole list, what it puts first is its own.
        Op::Set(list) if step.key.kind() == Kind::Variable => {
            split(list, b":").next().is_some_and(is_directory)
        }
        _ => false,
    }
}
