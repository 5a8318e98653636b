//! Finds the command that a command line names, and parses its arguments.

use std::ffi::OsString;

use clap::error::ErrorKind;
use clap::{ArgMatches, ValueEnum};

use super::app::App;
use super::command::{Body, Entry, Output, Runner, Status};
use super::commands::{in_script_without_options, run_without_options};
use super::vocabulary::find_command;
use super::{bare, definition, misuse, released};
use crate::compat::grammar::Arity;
use crate::diagnostic;
use crate::ops::change::request::Change;
use crate::ops::script::ScriptCommand;
use crate::shell::Shell;

/// A command, and its arguments.
pub struct Parsed {
    pub runner: &'static Runner,
    arguments: Arguments,
}

enum Arguments {
    Matches(ArgMatches),
    /// A change that was asked for with no option.
    Bare(Change),
}

/// A command line that is wrong, or that asks for help or the version.
pub struct Misuse {
    pub error: clap::Error,
    /// The command would have printed code, or is unknown, so stdout may go to `eval`.
    pub may_be_evaluated: bool,
    /// The shell that `--shell` names.
    pub shell: Option<Shell>,
}

impl Parsed {
    /// Runs the command.
    pub fn run(&self, app: &App) -> diagnostic::Result<Status> {
        match &self.arguments {
            Arguments::Matches(matches) => (self.runner.run)(matches, app),
            Arguments::Bare(change) => run_without_options(change.clone(), app),
        }
    }

    /// What the command means for the rest of a script that holds it.
    pub fn in_script(self) -> ScriptCommand {
        match self.arguments {
            Arguments::Matches(matches) => (self.runner.in_script)(&matches),
            Arguments::Bare(change) => in_script_without_options(change),
        }
    }

    /// The shell that `--shell` names.
    pub fn shell(&self) -> Option<Shell> {
        self.option("shell")
    }

    /// Whether the user has asked for a dry run of a command that does not declare one.
    pub fn has_undeclared_dry_run(&self) -> bool {
        let is_set = |name| self.option(name) == Some(true);
        is_set("dry-run") || is_set("check-syntax")
    }

    fn option<T: Copy + Send + Sync + 'static>(&self, name: &str) -> Option<T> {
        match &self.arguments {
            Arguments::Matches(matches) => matches.try_get_one(name).ok().flatten().copied(),
            Arguments::Bare(_) => None,
        }
    }
}

/// Parses the words that follow `rmod`.
pub fn parse(words: &[OsString]) -> Result<Parsed, Misuse> {
    let located = Located::in_words(words);
    let runner = match located.path.last().map(|entry| &entry.body) {
        Some(Body::Runner(runner)) => Some(runner),
        Some(Body::Subcommands(_)) | None => None,
    };
    let error = match (located.parse(), runner) {
        (Ok(arguments), Some(runner)) => return Ok(Parsed { runner, arguments }),
        (Ok(_), None) => clap::Error::new(ErrorKind::MissingSubcommand),
        (Err(error), _) => error,
    };
    let may_be_evaluated = match runner {
        Some(runner) => runner.output == Output::ShellChange,
        None => located.path.is_empty() && may_name_a_change(located.rest),
    };
    Err(Misuse {
        error: misuse::improve(error, &located.path),
        may_be_evaluated,
        shell: named_shell(words),
    })
}

/// A command line, split at its command.
struct Located<'a> {
    /// The command, and then its subcommand. It ends early at a word that is unknown.
    path: Vec<&'static Entry>,
    /// The options that stand before the command's last word.
    early_options: Vec<&'a OsString>,
    rest: &'a [OsString],
}

impl<'a> Located<'a> {
    fn in_words(words: &'a [OsString]) -> Self {
        let mut located = Located {
            path: Vec::new(),
            early_options: Vec::new(),
            rest: words,
        };
        while located.take_word().is_some() {}
        located
    }

    /// Takes the next option or part of the command's name. `None` if there is neither.
    fn take_word(&mut self) -> Option<()> {
        let subcommands = match self.path.last().map(|entry| &entry.body) {
            None => None,
            Some(Body::Subcommands(entries)) => Some(*entries),
            Some(Body::Runner(_)) => return None,
        };
        let word = self.rest.first()?.to_str()?;
        if let Some(arity) = released::arity_in_any_form(word) {
            let length = if arity == Arity::TakesValue { 2 } else { 1 };
            let (option, rest) = self.rest.split_at_checked(length)?;
            self.early_options.extend(option);
            self.rest = rest;
            return Some(());
        }
        self.path.push(match subcommands {
            None => find_command(word)?,
            Some(entries) => entries.iter().find(|entry| entry.answers_to(word))?,
        });
        self.rest = &self.rest[1..];
        Some(())
    }

    /// Parses the arguments as if all the options stood after the command.
    fn parse(&self) -> Result<Arguments, clap::Error> {
        if let ([entry], []) = (&self.path[..], &self.early_options[..])
            && let Some(change) = bare::change(entry.name, self.rest)
        {
            return Ok(Arguments::Bare(change));
        }
        let mut command = match self.path.last() {
            Some(entry) => definition::of_entry(entry),
            None => definition::outline(),
        };
        let arguments = self.early_options.iter().copied().chain(self.rest);
        // Lmod's programs have letters of their own.
        let is_internal = self.path.last().is_some_and(|entry| entry.is_internal());
        if !is_internal && arguments.clone().any(is_option) {
            command = released::accept_the_rest(command);
        }
        let mut name = String::from("rmod");
        for entry in &self.path {
            name.extend([" ", entry.name]);
        }
        command
            .bin_name(name)
            .no_binary_name(true)
            .try_get_matches_from(arguments)
            .map(Arguments::Matches)
    }
}

/// Whether the first word that is no option is a command that prints code, or is unknown.
fn may_name_a_change(words: &[OsString]) -> bool {
    let Some(word) = words.iter().find(|word| !is_option(word)) else {
        return false;
    };
    match find_command(&word.to_string_lossy()).map(|entry| &entry.body) {
        Some(Body::Runner(runner)) => runner.output == Output::ShellChange,
        Some(Body::Subcommands(_)) => false,
        None => true,
    }
}

fn is_option(word: &OsString) -> bool {
    word.as_encoded_bytes().starts_with(b"-")
}

/// Finds `--shell NAME` or `--shell=NAME` in a command line that could not be parsed.
fn named_shell(words: &[OsString]) -> Option<Shell> {
    let texts = words.iter().filter_map(|word| word.to_str());
    let parts: Vec<&str> = texts.flat_map(|text| text.splitn(2, '=')).collect();
    let pair = parts.windows(2).find(|pair| pair[0] == "--shell")?;
    Shell::from_str(pair[1], false).ok()
}
