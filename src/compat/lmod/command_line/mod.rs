//! Lmod's command line, which `module` has in the lmod dialect, and `$LMOD_CMD` always.
//!
//! `scan` sorts the words by the tables in `commands` and `options`. `rewrite` then says the same in
//! rmod's own words, and this file notes what was typed, for the site's code.

mod commands;
mod error;
pub mod ml;
mod options;
mod parts;
mod query;
mod rewrite;
mod scan;

use std::ffi::OsString;
use std::path::Path;

use crate::compat::grammar::Vocabulary;
use crate::config::TypedCommand;
use crate::diagnostic::{Diagnostic, Result};
use crate::env::Environment;
use crate::render::printable::printable;
use options::Effect;
pub use options::{QUIET, TIMER};
use parts::{Parts, is_plain_word};
pub use query::{QUERY_COMMAND, Query};

/// The variable with options for every command.
const OPTIONS_VARIABLE: &str = "LMOD_OPTIONS";

/// The variables that Lmod's own `module` moves out of the way, so that Lua can start.
const PROTECTED_VARIABLES: [&str; 2] = ["LD_LIBRARY_PATH", "LD_PRELOAD"];

/// What one of Lmod's command lines comes to.
pub struct Reading {
    /// The arguments for `rmod` that do the same.
    pub words: Vec<OsString>,
    pub typed: TypedCommand,
    pub query: Option<Query>,
    /// Words that are left out, as Lmod leaves them out.
    pub warnings: Vec<Diagnostic>,
}

/// Whether the words are a load, an unload or a purge that every grammar reads alike.
pub fn is_plain(words: &[OsString], env: &Environment) -> bool {
    let is_plain_command = match words {
        [command] => command == "purge",
        [command, ..] => command == "load" || command == "unload",
        [] => false,
    };
    let is_steered = env.text(OPTIONS_VARIABLE).is_some() || is_switched_off(env);
    is_plain_command && words.iter().all(is_plain_word) && !is_steered
}

/// Whether the user has asked Lmod to do nothing at all.
pub fn is_switched_off(env: &Environment) -> bool {
    env.get("LMOD_RTM_TESTING").is_some()
}

/// Whether Lmod's program is given one of Lmod's commands, with no shell before it.
pub fn lacks_only_shell(program: &Path, words: &[OsString]) -> bool {
    let word = words.first().and_then(|word| word.to_str());
    program.ends_with("lmod") && word.is_some_and(|word| commands::find(word, None).is_some())
}

/// Reads the arguments of `module`.
pub fn read(words: &[OsString], env: &Environment, own: &dyn Vocabulary) -> Result<Reading> {
    let standing = env.text(OPTIONS_VARIABLE).unwrap_or_default();
    let standing = standing.split_whitespace();
    let standing = standing.map(|word| word.trim_matches(['"', '\'']).into());
    let mut parts = scan::scan(standing.chain(words.iter().cloned()).collect(), own)?;

    let mut typed = describe(&parts);
    typed.settings = settings(&parts);
    let (words, query) = rewrite::in_rmod_words(&mut parts, &typed)?;
    if options::query(|key| typed.is_set(key)).is_some() {
        // The option is answered in place of the command, so hooks are not told of one.
        typed.name = None;
    }
    Ok(Reading {
        words,
        typed,
        query,
        warnings: parts.warnings.into_iter().map(Diagnostic::from).collect(),
    })
}

/// How a site's code is to see a command line that is in rmod's own words.
pub fn describe_own(words: &[OsString], own: &dyn Vocabulary) -> TypedCommand {
    let Ok(parts) = scan::scan(words.to_vec(), own) else {
        return TypedCommand::default();
    };
    describe(&parts)
}

fn describe(parts: &Parts) -> TypedCommand {
    let operands = parts.operands.iter();
    let options = parts.options.iter();
    TypedCommand {
        name: parts.command.map(|command| command.name),
        arguments: operands.map(|word| word.to_string_lossy().into()).collect(),
        options: options
            .map(|(option, value)| (option.key, value.clone()))
            .collect(),
        settings: Vec::new(),
    }
}

fn settings(parts: &Parts) -> Vec<(&'static str, Option<String>)> {
    let mut settings = Vec::new();
    for (option, value) in &parts.options {
        for effect in option.effects {
            match *effect {
                Effect::Sets(name, text) => settings.push((name, Some(text.to_owned()))),
                Effect::SetsToValue(name) => settings.push((name, value.clone())),
                Effect::Clears(name) => settings.push((name, None)),
                Effect::Becomes(_) | Effect::Asks(_) => {}
            }
        }
    }
    settings
}

/// The line with which the trace of a command starts.
pub fn trace_heading(typed: &TypedCommand) -> String {
    let arguments = typed.arguments.iter().map(String::as_str);
    let words: Vec<&str> = typed.name.into_iter().chain(arguments).collect();
    format!("running: module {}\n", printable(&words.join(" ")))
}

/// Puts back the variables that Lmod's own `module` has moved, if the command line says that it has.
pub fn restore_protected_variables(typed: &TypedCommand, env: &mut Environment) {
    if !typed.is_set(options::PROTECTED_VARIABLES) {
        return;
    }
    for name in PROTECTED_VARIABLES {
        let holder = format!("__LMOD_PROTECTED_{name}");
        if let Some(value) = env.get(&holder).cloned() {
            env.set(name, Some(value).filter(|value| !value.is_empty()));
            env.set(&holder, None);
        }
    }
}
