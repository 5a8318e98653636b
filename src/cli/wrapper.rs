//! Who is calling: a person, a tool that takes rmod for Lmod, or the `module` and `ml` functions, which call
//! `rmod __module SHELL FLAGS ARGUMENTS…`.
//!
//! The functions evaluate all that they are given, so they need not know the commands. For one that does
//! not change the shell they are given a command line, and it runs with the terminal or pipe as its own.
//! Exported functions travel with queued jobs, so this form is as fixed as the state's.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use clap::error::ErrorKind;
use clap::{CommandFactory, Subcommand, ValueEnum};

use super::args::{Change, Cli, Options};
use super::console::Console;
use super::{USAGE, legacy, lmod};
use crate::config::{folders, switch};
use crate::container::commands;
use crate::diagnostic::Result;
use crate::env::Environment;
use crate::shell::{Difference, Shell};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Caller {
    Direct,
    /// `$LMOD_CMD SHELL …`: stdout is code whatever the command, and all text goes to stderr.
    Lmod(Option<Shell>),
    Function {
        shell: Shell,
        interactive: bool,
    },
}

impl Caller {
    /// Also gives the arguments as they would be typed after `rmod`.
    pub fn identify(mut arguments: Vec<OsString>) -> (Caller, Vec<OsString>) {
        let word = |index: usize| arguments.get(index).and_then(|word| word.to_str());
        let shell = word(2).and_then(|name| Shell::from_str(name, false).ok());
        let (Some(function @ ("__module" | "__ml")), Some(shell), Some(flags)) =
            (word(1), shell, word(3))
        else {
            return Caller::identify_program(arguments);
        };
        // `$-` in the Bourne shells, and `$?prompt` in tcsh.
        let interactive = if shell == Shell::Tcsh {
            flags == "1"
        } else {
            flags.contains('i')
        };
        let is_ml = function == "__ml";
        arguments.drain(1..4);
        let arguments = legacy::translate(arguments);
        (
            Caller::Function { shell, interactive },
            if is_ml {
                expand_ml(arguments)
            } else {
                arguments
            },
        )
    }

    /// The arguments that a script's line of `module`, `ml` or `rmod` comes to.
    pub fn as_typed(words: &[impl AsRef<str>]) -> Vec<OsString> {
        let mut words = words.iter().map(|word| word.as_ref().to_owned());
        let function = words.next().filter(|program| program != "rmod");
        let start = function
            .into_iter()
            .flat_map(|name| [format!("__{name}"), "bash".into(), String::new()]);
        Caller::identify(
            ["rmod".into()]
                .into_iter()
                .chain(start)
                .chain(words)
                .map(OsString::from)
                .collect(),
        )
        .1
    }

    fn identify_program(mut arguments: Vec<OsString>) -> (Caller, Vec<OsString>) {
        let is_named = |name: &str| {
            arguments
                .first()
                .is_some_and(|program| Path::new(program).ends_with(name))
        };
        let first = arguments
            .get(1)
            .and_then(|word| word.to_str())
            .unwrap_or_default();
        let shell = Shell::from_str(if first == "shell" { "sh" } else { first }, false).ok();
        let caller = match shell {
            _ if first == commands::SCRIPT_FLAG => {
                let own = arguments
                    .get(2)
                    .and_then(|script| commands::arguments(script.as_ref()));
                own.into_iter()
                    .for_each(|own| drop(arguments.splice(1..3, own)));
                Caller::Direct
            }
            _ if is_named("spider") => {
                arguments.insert(1, "__spider".into());
                Caller::Direct
            }
            Some(_) => {
                arguments.remove(1);
                Caller::Lmod(shell)
            }
            None if is_named("lmod") && first.starts_with('-') => Caller::Lmod(None),
            None => Caller::Direct,
        };
        (caller, legacy::translate(arguments))
    }

    pub fn shell(self, options: &Options) -> Shell {
        match self {
            Caller::Direct | Caller::Lmod(None) => options.shell.unwrap_or(Shell::Sh),
            Caller::Function { shell, .. } | Caller::Lmod(Some(shell)) => shell,
        }
    }

    pub fn hand_back(
        self,
        arguments: &[OsString],
        env: &Environment,
        console: &Console,
    ) -> Result<bool> {
        let Caller::Function { shell, interactive } = self else {
            return Ok(false);
        };
        let rmod = folders::own_path()?;
        let on_stdout = switch(env, "LMOD_REDIRECT")?
            .or(switch(env, "MODULES_REDIRECT_OUTPUT")?)
            .unwrap_or(interactive);
        let stream = (!on_stdout).then_some(&b"--no-redirect"[..]);
        let words = [rmod.as_os_str().as_bytes()].into_iter().chain(stream);
        console
            .code(&shell.command(words.chain(arguments[1..].iter().map(|word| word.as_bytes()))))?;
        Ok(true)
    }

    /// For a command with no code of its own: EasyBuild takes an empty stdout for a failure.
    pub fn succeed(self, console: &Console) {
        if let Caller::Lmod(Some(shell)) = self {
            let _ = shell
                .render(&Difference::default())
                .and_then(|code| console.code(&code));
        }
    }

    /// `eval` sees only what is printed. The functions see the status, but for tcsh's.
    pub fn fail(self, shell: Shell, status: u8, console: &Console) {
        if !matches!(self, Caller::Function { .. }) && !console.stdout_is_terminal()
            || shell == Shell::Tcsh
        {
            // There is nowhere left to report a failure to write.
            let _ = console.code(&shell.failure(status));
        }
    }
}

/// `ml` lists, `ml a -b` unloads b and loads a, and `ml COMMAND…` is `module COMMAND…`.
fn expand_ml(mut arguments: Vec<OsString>) -> Vec<OsString> {
    let cli = Cli::command();
    let mut operands = operands(&cli, &arguments).into_iter().peekable();
    let is_command = |word: &OsString| {
        cli.find_subcommand(word)
            .is_some_and(|command| !is_shortened(command, word) && !legacy::is_own(word))
    };
    match operands.peek() {
        Some(&first) if arguments[first] == "r" => arguments[first] = "restore".into(),
        Some(&first) if arguments[first] == "s" => arguments[first] = "save".into(),
        None => arguments.insert(1, "list".into()),
        Some(&first) if is_command(&arguments[first]) => {}
        Some(_) => {
            for index in operands {
                if let Some(name) = arguments[index]
                    .to_str()
                    .and_then(|word| word.strip_prefix('-'))
                {
                    arguments[index] = format!("--unload={name}").into();
                }
            }
            arguments.insert(1, "load".into());
        }
    }
    arguments
}

/// `ml sp` loads a module of that name. Only the short forms that Lmod's `ml` has are commands there.
fn is_shortened(command: &clap::Command, word: &OsString) -> bool {
    let word = word.to_string_lossy();
    command.get_name() != word
        && command.get_name().starts_with(&*word)
        && !["av", "sw", "ov", "key"].contains(&&*word)
}

/// The indexes of the arguments that are not options or their values. `-name` counts as an operand.
fn operands(cli: &clap::Command, arguments: &[OsString]) -> Vec<usize> {
    let mut found = Vec::new();
    let mut words = arguments
        .iter()
        .map(|word| word.to_string_lossy())
        .enumerate()
        .skip(1);
    while let Some((index, word)) = words.next() {
        let is_this = |option: &&clap::Arg| match word.strip_prefix("--") {
            Some(long) => {
                option.get_long() == Some(long)
                    || option
                        .get_all_aliases()
                        .is_some_and(|all| all.contains(&long))
            }
            None => option
                .get_short()
                .is_some_and(|short| word == format!("-{short}")),
        };
        match cli.get_arguments().find(is_this) {
            Some(option) if option.get_action().takes_values() => drop(words.next()),
            None if !word.starts_with("--") && word != "-h" => found.push(index),
            _ => {}
        }
    }
    found
}

/// Prints clap's help or complaint, keeping it off a stdout that will be evaluated.
pub fn usage(error: &clap::Error, arguments: &[OsString], caller: Caller, console: &Console) -> u8 {
    let cli = Cli::command();
    let word = operands(&cli, arguments)
        .into_iter()
        .map(|index| &arguments[index])
        .find(|word| !word.as_bytes().starts_with(b"-"));
    let is_other = |command: &clap::Command| !Change::has_subcommand(command.get_name());
    let evaluated = caller != Caller::Direct
        || word.is_some_and(|word| !cli.find_subcommand(word).is_some_and(is_other));
    match error.kind() {
        ErrorKind::DisplayVersion if caller != Caller::Direct => console.say(&lmod::version()),
        _ => console.usage(&error.render(), evaluated || error.use_stderr()),
    }
    if !error.use_stderr() {
        caller.succeed(console);
        return 0;
    }
    if evaluated {
        let typed: Vec<_> = arguments
            .iter()
            .filter_map(|word| word.to_str())
            .flat_map(|word| word.splitn(2, '='))
            .collect();
        let shell = typed
            .windows(2)
            .find(|pair| pair[0] == "--shell")
            .and_then(|pair| Shell::from_str(pair[1], false).ok());
        caller.fail(
            caller.shell(&Options {
                shell,
                ..Options::default()
            }),
            USAGE,
            console,
        );
    }
    USAGE
}
