//! The options that the first release accepted on every command, before it or after it.
//!
//! Scripts have been written that way. So a command that has no use for one of these still accepts
//! it, and leaves it out of its help. No option is ever added to this list.

use clap::{Arg, ArgAction, value_parser};

use crate::compat::grammar::Arity;
use crate::shell::Shell;

/// Each option by its long name, with its letter.
const OPTIONS: [(&str, Option<char>); 19] = [
    ("auto", None),
    ("check-syntax", None),
    ("default", Some('d')),
    ("dry-run", Some('n')),
    ("force", Some('f')),
    ("initial-load", None),
    ("json", Some('j')),
    ("latest", None),
    ("location", None),
    ("no-auto", None),
    ("no-redirect", None),
    ("quiet", Some('q')),
    ("raw", None),
    ("redirect", None),
    ("regexp", Some('r')),
    ("shell", None),
    ("show-hidden", Some('A')),
    ("terse", Some('t')),
    ("width", Some('w')),
];

/// Later switches that may stand before the command too, as they must in `ml --fit a b`. Only the
/// commands that declare one accept it.
const LATER_SWITCHES: [&str; 3] = ["--fit", "--no-fit", "--fits"];

/// Environment Modules' name for `--show-hidden`.
pub const SHOW_HIDDEN_ALIAS: &str = "all";

/// Gives a command each of these options that it has not declared itself.
pub fn accept_the_rest(mut command: clap::Command) -> clap::Command {
    for (long, short) in OPTIONS {
        if command
            .get_arguments()
            .all(|own| own.get_long() != Some(long))
        {
            command = command.arg(hidden_option(long, short));
        }
    }
    command
}

fn hidden_option(long: &'static str, short: Option<char>) -> Arg {
    let option = Arg::new(long).long(long).short(short).hide(true);
    match long {
        "shell" => option
            .value_name("SHELL")
            .value_parser(value_parser!(Shell)),
        "width" => option
            .value_name("COLUMNS")
            .value_parser(value_parser!(usize)),
        "show-hidden" => option.action(ArgAction::SetTrue).alias(SHOW_HIDDEN_ALIAS),
        _ => option.action(ArgAction::SetTrue),
    }
}

/// Whether a word is exactly one of these options, and whether the next word is then its value.
pub fn arity(word: &str) -> Option<Arity> {
    if LATER_SWITCHES.contains(&word) {
        return Some(Arity::Switch);
    }
    let is_typed = |long: &str, short: Option<char>| match word.strip_prefix("--") {
        Some(SHOW_HIDDEN_ALIAS) => long == "show-hidden",
        Some(name) => name == long,
        None => short.is_some_and(|letter| word.chars().eq(['-', letter])),
    };
    let (long, _) = OPTIONS
        .iter()
        .find(|(long, short)| is_typed(long, *short))?;
    match *long {
        "shell" | "width" => Some(Arity::TakesValue),
        _ => Some(Arity::Switch),
    }
}

/// Like [`arity`], but also for `--option=value` and for several letters together, as in `-tw80`.
pub fn arity_in_any_form(word: &str) -> Option<Arity> {
    if word.starts_with("--") {
        return match word.split_once('=') {
            Some((option, _)) => arity(option).map(|_| Arity::Switch),
            None => arity(word),
        };
    }
    let mut letters = word
        .strip_prefix('-')
        .filter(|letters| !letters.is_empty())?
        .chars();
    while let Some(letter) = letters.next() {
        if arity(&format!("-{letter}"))? == Arity::TakesValue {
            let holds_value = !letters.as_str().is_empty();
            return Some(if holds_value {
                Arity::Switch
            } else {
                Arity::TakesValue
            });
        }
    }
    Some(Arity::Switch)
}
