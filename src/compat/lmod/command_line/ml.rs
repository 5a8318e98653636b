//! Lmod's shorthand `ml`.
//!
//! `ml` alone lists the loaded modules, `ml a -b` unloads b and loads a, and `ml COMMAND…` is
//! `module COMMAND…`.

use std::ffi::OsString;
use std::rc::Rc;

use super::error::Error;
use super::options;
use super::parts::{is_option_of_load, is_plain_word};
use crate::compat::grammar::{Arity, Vocabulary};
use crate::compat::shorthand::{is_module, is_own_command};
use crate::diagnostic::Result;
use crate::env::Environment;
use crate::shell::ShellCode;

/// The commands that `ml` has. Any other short form, such as `sp`, is a module's name to it.
#[rustfmt::skip]
const COMMANDS: &[&str] = &[
    "add", "av", "avail", "available", "cat", "category", "del", "delete", "describe", "disable",
    "gd", "getdefault", "help", "is-avail", "is-loaded", "isAvail", "isloaded", "key", "keyword",
    "last-error", "last_error", "ld", "list", "listdefault", "load", "mcc", "ov", "overview",
    "purge", "r", "refresh", "reset", "restore", "rm", "s", "save", "savelist", "sd", "search",
    "setdefault", "show", "sl", "spider", "sw", "swap", "switch", "tablelist", "try-add",
    "try-load", "tryadd", "tryload", "unload", "unuse", "update", "use", "whatis",
];

/// The slips for `--version` that `ml` forgives.
const FOR_VERSION: [&str; 3] = ["--v", "--ver", "--versoin"];

/// What a command line of `ml` stands for.
#[derive(Default)]
pub struct Expansion {
    /// The arguments of `module` that do the same.
    pub words: Vec<OsString>,
    pub echo: Echo,
}

/// Whether the user wants to see the `module` line.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Echo {
    #[default]
    No,
    /// `--Verbose` shows it, and runs it.
    AndRun,
    /// `--show` only shows it.
    Only,
}

impl Expansion {
    /// The `module` command, as a line for a Bourne shell.
    pub fn line(&self) -> String {
        let mut code = ShellCode::default();
        code.word(b"module");
        for word in &self.words {
            code.word(word.as_encoded_bytes());
        }
        String::from_utf8_lossy(code.as_bytes()).into_owned()
    }
}

/// Whether the arguments of `ml` are modules to load, and nothing else.
pub fn names_only_modules(words: &[OsString], vocabulary: &dyn Vocabulary) -> bool {
    let is_module = |word: &OsString| {
        let text = word.to_str().unwrap_or_default();
        is_plain_word(word) && !COMMANDS.contains(&text) && !is_own_command(text, vocabulary)
    };
    !words.is_empty() && words.iter().all(is_module)
}

/// Expands the arguments of `ml`. A module comes before a command that Lmod's `ml` lacks.
pub fn expand(
    words: &[OsString],
    env: &Rc<Environment>,
    vocabulary: &dyn Vocabulary,
) -> Result<Expansion> {
    let mut expansion = Expansion::default();
    let mut command = None;
    let mut operands = Vec::new();
    let mut rest = words.iter().cloned();
    while let Some(word) = rest.next() {
        let text = word.to_str().unwrap_or_default();
        let is_first = operands.is_empty();
        match text {
            "--" => operands.extend(&mut rest),
            "--Verbose" => expansion.echo = Echo::AndRun,
            "--show" => expansion.echo = Echo::Only,
            // It makes Lmod unload in one command and load in another, which ends the same.
            "--old_style" => {}
            _ if FOR_VERSION.contains(&text) => expansion.words.push("--version".into()),
            // Lmod finds a command anywhere, and so takes `ml base r` for `module restore base`.
            _ if is_first
                && (COMMANDS.contains(&text)
                    || (is_own_command(text, vocabulary) && !is_module(text, env))) =>
            {
                command = Some(word);
                operands.extend(&mut rest);
            }
            _ => match arity(text, vocabulary)? {
                None => operands.push(word),
                Some(Arity::Switch) => expansion.words.push(word),
                Some(Arity::TakesValue) => {
                    expansion.words.push(word);
                    expansion.words.extend(rest.next());
                }
            },
        }
    }

    let asks_for_help = expansion.words.iter().any(is_help);
    if command.is_none() && !operands.is_empty() {
        expansion.words.push("load".into());
        // Otherwise `ml -fq` would give two options.
        if operands
            .iter()
            .any(|word| word.to_str().is_some_and(is_option_of_load))
        {
            expansion.words.push("--".into());
        }
    } else if command.is_none() && !asks_for_help {
        expansion.words.push("list".into());
    }
    expansion.words.extend(command);
    expansion.words.extend(operands);
    Ok(expansion)
}

/// How an option is used, or `None` if the word is an operand, as `-name` is.
fn arity(word: &str, vocabulary: &dyn Vocabulary) -> Result<Option<Arity>, Error> {
    if !word.starts_with('-') {
        return Ok(None);
    }
    let name = word.split('=').next().unwrap_or(word);
    let in_lmod = options::find(name).map(|option| option.arity);
    match in_lmod.or_else(|| vocabulary.option_named(name)) {
        Some(_) if name != word => Ok(Some(Arity::Switch)),
        None if word.starts_with("--") => Err(Error::UnknownToMl(word.to_owned())),
        arity => Ok(arity),
    }
}

fn is_help(word: &OsString) -> bool {
    let option = word.to_str().and_then(options::find);
    option.is_some_and(|option| option.key == "cmdHelp")
}
