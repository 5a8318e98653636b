//! Builds clap's definitions from the table of commands, and with them the help.
//!
//! Running a command needs only that command's definition. Building all of them would take a
//! quarter of the time of a small load.

use std::fmt::Write;

use anstyle::Style;
use clap::builder::StyledStr;

use super::command::{Body, Entry};
use super::commands::{self, GROUPS};
use crate::compat::GRAMMARS;

const HEADING: Style = Style::new().bold().underline();
const NAME: Style = Style::new().bold();
const HELP_WIDTH: usize = 100;

const FIRST_STEPS: &str = "\
`rmod COMMAND --help` gives a command's options and an example.

Commands that change the shell print code for it:
  eval \"$(rmod load tensorflow)\"
Or define `module` and `ml` once, and use them:
  eval \"$(rmod init bash)\"; module load tensorflow";

/// One command with its own arguments or subcommands.
pub fn of_entry(entry: &Entry) -> clap::Command {
    let command = clap::Command::new(entry.name);
    let command = match &entry.body {
        Body::Runner(runner) => (runner.declare_arguments)(command),
        Body::Subcommands(entries) => {
            with_subcommands(command).subcommands(entries.iter().map(of_entry))
        }
    };
    // The comments on the structs of arguments are for programmers, so they are overwritten.
    described(command, entry)
        .long_about(None)
        .after_help(example(entry))
        .args_override_self(true)
        .max_term_width(HELP_WIDTH)
}

/// rmod with its commands' names only. That is enough for its own help, and for a complaint.
pub fn outline() -> clap::Command {
    let names = commands::all().map(|entry| described(clap::Command::new(entry.name), entry));
    top_level().subcommands(names)
}

/// rmod with every command's arguments, for completion and the manual pages.
pub fn whole() -> clap::Command {
    let mut whole = top_level();
    for entry in commands::all() {
        whole = whole.subcommand(of_entry(entry).aliases(older_names(entry)));
    }
    whole
}

fn top_level() -> clap::Command {
    with_subcommands(clap::Command::new("rmod"))
        .version(env!("CARGO_PKG_VERSION"))
        .about("Environment modules for HPC clusters")
        .override_usage("rmod COMMAND [OPTIONS] [ARGUMENTS]")
        .help_template(grouped_help())
        .after_help(FIRST_STEPS)
        .max_term_width(HELP_WIDTH)
}

fn with_subcommands(command: clap::Command) -> clap::Command {
    command
        .subcommand_required(true)
        .arg_required_else_help(true)
        // rmod's `help` is about modules first.
        .disable_help_subcommand(true)
}

fn described(command: clap::Command, entry: &Entry) -> clap::Command {
    command
        .about(entry.summary)
        .visible_aliases(entry.aliases)
        .hide(entry.is_internal())
}

fn example(entry: &Entry) -> StyledStr {
    format!("{HEADING}Example:{HEADING:#}\n  {}", entry.example).into()
}

/// The names that only the older tools have for a command.
fn older_names(entry: &Entry) -> impl Iterator<Item = &'static &'static str> {
    let aliases = GRAMMARS.iter().flat_map(|grammar| grammar.aliases);
    let own = aliases.filter(|(command, _)| *command == entry.name);
    own.flat_map(|(_, names)| *names)
}

/// clap can list commands only under one heading, so the list is written into its template.
fn grouped_help() -> StyledStr {
    let mut text = String::from("{about}\n\n{usage-heading} {usage}\n");
    for group in GROUPS {
        let _ = writeln!(text, "\n{HEADING}{}:{HEADING:#}", group.title);
        for entry in group.entries {
            let _ = write!(text, "  {NAME}{:13}{NAME:#}{}", entry.name, entry.summary);
            if !entry.aliases.is_empty() {
                let _ = write!(text, " (also: {})", entry.aliases.join(", "));
            }
            text.push('\n');
        }
    }
    let _ = write!(
        text,
        "\n{HEADING}Options:{HEADING:#}\n{{options}}{{after-help}}"
    );
    text.into()
}
