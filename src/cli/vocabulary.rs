//! Looks words up in rmod's grammar, without parsing a command line.

use super::command::{Body, Entry};
use super::{commands, released};
use crate::compat::GRAMMARS;
use crate::compat::grammar::{Arity, Vocabulary, command_for_alias};

/// rmod's commands and options, for the code that translates the older tools' command lines.
pub struct RmodVocabulary;

impl Vocabulary for RmodVocabulary {
    fn command_named(&self, word: &str) -> Option<&'static str> {
        find_command(word).map(|entry| entry.name)
    }

    fn option_named(&self, word: &str) -> Option<Arity> {
        released::arity(word)
    }

    fn takes_value(&self, command: &str, option: &str) -> bool {
        let Some(Body::Runner(runner)) = find_command(command).map(|entry| &entry.body) else {
            return false;
        };
        let declared = (runner.declare_arguments)(clap::Command::default());
        let mut arguments = declared.get_arguments();
        let argument = arguments.find(|it| it.get_long() == option.strip_prefix("--"));
        argument.is_some_and(|it| !it.is_positional() && it.get_action().takes_values())
    }
}

/// The command that a word names, by its own name or by an alias, an older tool's included.
pub fn find_command(word: &str) -> Option<&'static Entry> {
    let find = |name: &str| commands::all().find(|entry| entry.answers_to(name));
    find(word).or_else(|| find(command_for_alias(&GRAMMARS, word)?))
}
