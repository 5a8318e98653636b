//! Says what a command line of Environment Modules' asks for, in rmod's own words.

use std::ffi::OsString;

use clap::ValueEnum;

use super::commands::{Command, Response};
use super::error::Error;
use super::options::{Effect, Group};
use super::report::{REPORT_COMMAND, Report};
use super::scan::{Given, Parts};
use crate::compat::GRAMMARS;
use crate::compat::grammar::Vocabulary;
use crate::compat::translate::translate;
use crate::diagnostic::Diagnostic;
use crate::shell::Shell;

const WIDEST: usize = 1000;

/// The options of rmod's that a report has too. Any other is for rmod's own listing.
const FOR_REPORTS: [&str; 6] = ["-q", "--quiet", "-A", "--show-hidden", "-n", "--dry-run"];

/// The options of rmod's that a report takes, of those that Environment Modules' options become.
#[rustfmt::skip]
const REPORT_OPTIONS: [&str; 7] =
    ["--terse", "--long", "--json", "--all", "--default", "--latest", "--output"];

/// What one of Environment Modules' command lines comes to.
#[derive(Default)]
pub struct Reading {
    /// The arguments for `rmod` that do the same.
    pub words: Vec<OsString>,
    /// The settings that the options make for this command.
    pub settings: Vec<(&'static str, Option<String>)>,
    /// Options that are left out, as Environment Modules leaves them out.
    pub warnings: Vec<Diagnostic>,
    /// The command answers yes or no.
    pub is_question: bool,
    pub is_timed: bool,
}

/// What the options of a command line add up to.
#[derive(Default)]
struct Choices {
    reading: Reading,
    /// rmod's options, each with the group of which it is the last.
    options: Vec<(Option<Group>, String)>,
    report: Option<Report>,
    wants_help: bool,
}

/// Rewrites the parts of a command line that was given in this shell.
pub fn in_rmod_words(
    mut parts: Parts,
    shell: Shell,
    own: &dyn Vocabulary,
) -> Result<Reading, Error> {
    let mut choices = Choices::default();
    for given in &parts.options {
        for effect in given.option.effects {
            choices.take(*effect, given)?;
        }
    }
    let options = choices.options.iter().map(|(_, option)| option.into());
    let options = options.collect();
    let mut reading = choices.reading;
    reading.is_question = parts.command.is_some_and(Command::is_question);
    if parts.command.is_some_and(|it| it.name == "cachebuild") && !parts.operands.is_empty() {
        parts.operands.clear();
        reading.warnings.push(Error::IndexOfAllTrees.into());
    }

    reading.words = match (choices.report, parts.command) {
        (Some(report), _) if !choices.wants_help => ask(report, Vec::new(), Vec::new()),
        (_, Some(command)) if choices.wants_help => help_for(command, own),
        (_, Some(command)) => for_command(command, parts, options, shell, own)?,
        (_, None) if parts.word.is_none() && parts.own_options.is_empty() => vec!["help".into()],
        (_, None) => {
            let mut words = around_own_command(parts, options, own);
            words.extend(choices.wants_help.then(|| "--help".into()));
            words
        }
    };
    Ok(reading)
}

impl Choices {
    fn take(&mut self, effect: Effect, given: &Given) -> Result<(), Error> {
        let settings = &mut self.reading.settings;
        match effect {
            Effect::Becomes(option) => self.add(None, option, given),
            Effect::Chooses(group, option) => self.add(Some(group), option, given),
            Effect::Sets(name, value) => settings.push((name, Some(value.to_owned()))),
            Effect::SetsToValue(name) => {
                check_width(name, given)?;
                settings.push((name, given.value.clone()));
            }
            Effect::Reports(report) => self.report = Some(report),
            Effect::Help => self.wants_help = true,
            Effect::Timer => self.reading.is_timed = true,
            Effect::Unsupported => {
                let warning = Error::ObsoleteOption(given.name.clone());
                self.reading.warnings.push(warning.into());
            }
            Effect::Only(commands) => {
                let option = given.name.clone();
                return Err(Error::MisplacedOption { option, commands });
            }
        }
        Ok(())
    }

    /// Adds one of rmod's options, in place of the same one or another of its group.
    fn add(&mut self, group: Option<Group>, option: &str, given: &Given) {
        self.options.retain(|(earlier_group, earlier)| {
            name_of(earlier) != option && (group.is_none() || *earlier_group != group)
        });
        let word = match &given.value {
            Some(value) => format!("{option}={value}"),
            None => option.to_owned(),
        };
        self.options.push((group, word));
    }
}

fn name_of(option: &str) -> &str {
    option.split('=').next().unwrap_or(option)
}

fn check_width(setting: &str, given: &Given) -> Result<(), Error> {
    let value = given.value.as_deref().unwrap_or_default();
    let is_width = value.is_empty() || value.parse().is_ok_and(|width: usize| width <= WIDEST);
    if setting == "MODULES_TERM_WIDTH" && !is_width {
        return Err(Error::BadWidth(value.to_owned()));
    }
    Ok(())
}

/// A command for which rmod has no page of help gets the general one.
fn help_for(command: &Command, own: &dyn Vocabulary) -> Vec<OsString> {
    match own.command_named(command.own_name()) {
        Some(name) if !name.starts_with("__") => vec![name.into(), "--help".into()],
        _ => vec!["help".into()],
    }
}

fn for_command(
    command: &'static Command,
    mut parts: Parts,
    mut options: Vec<OsString>,
    shell: Shell,
    own: &dyn Vocabulary,
) -> Result<Vec<OsString>, Error> {
    let is_bare = parts.operands.is_empty() && parts.own_options.iter().all(is_for_reports);
    let stand_in = command.without_operands.filter(|_| is_bare);
    let start = match stand_in.unwrap_or(command.response) {
        Response::Lists(_, name) if !parts.own_options.iter().all(is_for_reports) => vec![name],
        Response::Reports(report) | Response::Lists(report, _) => {
            options.retain(|option| REPORT_OPTIONS.contains(&name_of(&option.to_string_lossy())));
            options.extend(parts.own_options);
            return Ok(ask(report, options, parts.operands));
        }
        Response::Refuses => return Err(Error::NoModule(command.name)),
        Response::Runs(start) => start.to_vec(),
        Response::Lacking(advice) => {
            let command = command.name;
            return Err(Error::Unsupported { command, advice });
        }
    };
    if command.name == "autoinit" {
        parts.operands.insert(0, shell.name().into());
    }

    let mut words: Vec<OsString> = start.iter().map(OsString::from).collect();
    words.extend(options);
    words.extend(translate(parts.own_options, &GRAMMARS, own));
    // The operands of `lint` are as they were typed, with its own options among them.
    if parts.operands.iter().any(starts_with_minus) && command.name != "lint" {
        words.push("--".into());
    }
    words.extend(parts.operands);
    Ok(words)
}

fn is_for_reports(option: &OsString) -> bool {
    FOR_REPORTS.iter().any(|known| option == known)
}

fn starts_with_minus(word: &OsString) -> bool {
    word.as_encoded_bytes().starts_with(b"-")
}

fn ask(report: Report, options: Vec<OsString>, operands: Vec<OsString>) -> Vec<OsString> {
    let value = report.to_possible_value().expect("no report is skipped");
    let mut words = vec![REPORT_COMMAND.into(), value.get_name().into()];
    words.extend(options);
    words.push("--".into());
    words.extend(operands);
    words
}

/// A command that only rmod has may have a subcommand or a program to run, so the options go first.
fn around_own_command(parts: Parts, options: Vec<OsString>, own: &dyn Vocabulary) -> Vec<OsString> {
    let mut words = options;
    words.extend(parts.own_options);
    words.extend(parts.word);
    words.extend(parts.operands);
    translate(words, &GRAMMARS, own)
}
