//! What a command is: a struct of arguments that implements [`Command`], and a row in the table.

use clap::{ArgMatches, Args};

use super::app::App;
use crate::diagnostic::Result;
use crate::ops::script::ScriptCommand;

/// The arguments of one command, and what the command does with them.
pub trait Command: Args {
    /// What the command prints on stdout.
    const OUTPUT: Output = Output::Text;

    /// What a Tcl modulefile is told by `module-info command`.
    const NAME_FOR_MODULEFILES: &'static str = "spider";

    /// Makes a request of `ops`, and prints the report.
    fn run(self, app: &App) -> Result<Status>;

    /// What the command means for the rest of a script that holds it.
    fn in_script(self) -> ScriptCommand {
        ScriptCommand::Other
    }
}

/// What a command prints on stdout.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Output {
    /// Code that changes the shell. `module` evaluates it.
    ShellChange,
    /// Anything else. `module` is handed the command line to run.
    Text,
}

/// How a command that has met no error came out. `is-loaded`, for one, may answer no.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Success,
    Failure,
}

impl From<bool> for Status {
    fn from(is_success: bool) -> Self {
        if is_success {
            Status::Success
        } else {
            Status::Failure
        }
    }
}

/// The commands for one task, which `--help` lists together.
pub struct Group {
    pub title: &'static str,
    pub entries: &'static [Entry],
}

/// One row of the table of commands.
pub struct Entry {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    /// One line for the help.
    pub summary: &'static str,
    pub example: &'static str,
    pub body: Body,
}

/// What stands behind a command's name.
pub enum Body {
    Runner(Runner),
    /// A further word names one of these, as in `index build`.
    Subcommands(&'static [Entry]),
}

/// A [`Command`], with its type erased so that it can stand in the table.
pub struct Runner {
    pub output: Output,
    pub name_for_modulefiles: &'static str,
    pub declare_arguments: fn(clap::Command) -> clap::Command,
    pub run: fn(&ArgMatches, &App) -> Result<Status>,
    pub in_script: fn(&ArgMatches) -> ScriptCommand,
}

impl Entry {
    /// The row for the command whose arguments are `C`.
    pub const fn new<C: Command>(name: &'static str, summary: &'static str) -> Self {
        let runner = Runner {
            output: C::OUTPUT,
            name_for_modulefiles: C::NAME_FOR_MODULEFILES,
            declare_arguments: C::augment_args,
            run: |matches, app| arguments::<C>(matches).run(app),
            in_script: |matches| arguments::<C>(matches).in_script(),
        };
        Entry::with_body(name, summary, Body::Runner(runner))
    }

    /// The row for a command that only chooses among subcommands.
    pub const fn parent(
        name: &'static str,
        summary: &'static str,
        entries: &'static [Entry],
    ) -> Self {
        Entry::with_body(name, summary, Body::Subcommands(entries))
    }

    const fn with_body(name: &'static str, summary: &'static str, body: Body) -> Self {
        Entry {
            name,
            aliases: &[],
            summary,
            example: "",
            body,
        }
    }

    /// Gives the command other names, which its help shows.
    pub const fn aliases(mut self, aliases: &'static [&'static str]) -> Self {
        self.aliases = aliases;
        self
    }

    /// Gives the command line that ends the command's help.
    pub const fn example(mut self, example: &'static str) -> Self {
        self.example = example;
        self
    }

    /// Whether the word is the command's name or one of its aliases.
    pub fn answers_to(&self, word: &str) -> bool {
        self.name == word || self.aliases.contains(&word)
    }

    /// Whether only rmod's own scripts and processes call the command.
    pub fn is_internal(&self) -> bool {
        self.name.starts_with("__")
    }
}

fn arguments<C: Command>(matches: &ArgMatches) -> C {
    C::from_arg_matches(matches).expect("the matches were parsed by this command's own declaration")
}
