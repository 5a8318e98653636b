//! Says what a command line of Lmod's asks for, in rmod's own words.

use std::ffi::OsString;

use clap::ValueEnum;

use super::commands::{Command, Operands, Response};
use super::error::Error;
use super::options::{self, Effect};
use super::parts::Parts;
use super::query::{QUERY_COMMAND, Query};
use crate::config::TypedCommand;

/// The arguments for `rmod`, and the question that they ask if it is one of Lmod's.
type Rewritten = (Vec<OsString>, Option<Query>);

/// Rewrites the parts. A warning about them is added to theirs.
pub fn in_rmod_words(parts: &mut Parts, typed: &TypedCommand) -> Result<Rewritten, Error> {
    if !parts.options.is_empty()
        && let Some(query) = options::query(|key| typed.is_set(key))
    {
        return Ok(ask(query, Vec::new()));
    }
    let mut options = own_options(parts);
    let mut operands = std::mem::take(&mut parts.operands);
    let Some(command) = parts.command else {
        return Ok((around_own_command(parts, options, operands), None));
    };

    let is_empty = operands.is_empty() && !options.iter().any(stands_for_operands);
    let stand_in = command.without_operands.filter(|_| is_empty);
    match command.operands {
        Operands::AtMost(count) => drop_surplus(command, &mut operands, count, parts),
        Operands::ModulesToLoad => operands = split_off_unloads(operands, &mut options)?,
        Operands::Any | Operands::Directories => {}
    }
    match stand_in.unwrap_or(command.response) {
        Response::Answers(query) => Ok(ask(query, operands)),
        Response::Runs(start) => {
            let mut words: Vec<OsString> = start.iter().map(OsString::from).collect();
            words.extend(options);
            if operands.iter().any(starts_with_minus) {
                words.push("--".into());
            }
            words.extend(operands);
            Ok((words, None))
        }
    }
}

fn ask(query: Query, operands: Vec<OsString>) -> Rewritten {
    let value = query.to_possible_value().expect("no query is skipped");
    let mut words = vec![QUERY_COMMAND.into(), value.get_name().into(), "--".into()];
    words.extend(operands);
    (words, Some(query))
}

fn own_options(parts: &mut Parts) -> Vec<OsString> {
    let mut words = Vec::new();
    for effect in parts.options.iter().flat_map(|(option, _)| option.effects) {
        if let Effect::Becomes(word) = effect {
            words.push(word.into());
        }
    }
    words.append(&mut parts.own_options);
    words
}

/// A command that Lmod lacks may have a subcommand or a program to run, so the options go first.
fn around_own_command(
    parts: &Parts,
    mut options: Vec<OsString>,
    operands: Vec<OsString>,
) -> Vec<OsString> {
    let asks_for_help = options.iter().any(|option| option == "--help");
    options.retain(|option| option != "--help");
    let mut words = options;
    if parts.word.is_none() {
        words.clear();
    }
    words.extend(parts.word.clone());
    words.extend(operands);
    if asks_for_help {
        words.push("--help".into());
    }
    words
}

fn stands_for_operands(option: &OsString) -> bool {
    option == "--help" || option.as_encoded_bytes().starts_with(b"--unload")
}

fn starts_with_minus(word: &OsString) -> bool {
    word.as_encoded_bytes().starts_with(b"-")
}

fn drop_surplus(command: &Command, operands: &mut Vec<OsString>, count: usize, parts: &mut Parts) {
    if operands.len() > count {
        let surplus = operands.split_off(count).join(" ".as_ref());
        parts.warnings.push(Error::SurplusOperands {
            command: command.name,
            operands: surplus.to_string_lossy().into_owned(),
        });
    }
}

/// Gives the modules to load. Each `-name` becomes an option that unloads the module first.
fn split_off_unloads(
    operands: Vec<OsString>,
    options: &mut Vec<OsString>,
) -> Result<Vec<OsString>, Error> {
    let mut modules = Vec::with_capacity(operands.len());
    for operand in operands {
        match operand.to_str().and_then(|text| text.split_at_checked(1)) {
            Some(("-", "")) => return Err(Error::LoneMinus),
            Some(("-", name)) => options.push(format!("--unload={name}").into()),
            Some(("+", name)) => modules.push(name.into()),
            _ => modules.push(operand),
        }
    }
    Ok(modules)
}
