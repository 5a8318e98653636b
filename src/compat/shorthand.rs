//! What `ml` has to know in both dialects about a word that is no command of the older tool.

use std::rc::Rc;

use super::OLDER_TOOLS;
use super::grammar::{Vocabulary, is_rmod_only};
use crate::catalog::Catalog;
use crate::config::Settings;
use crate::env::Environment;
use crate::lang::Invocation;
use crate::name::Request;
use crate::shell::Shell;

/// Whether the word is a whole name of a command that `ml` takes from rmod.
pub fn is_own_command(word: &str, vocabulary: &dyn Vocabulary) -> bool {
    let Some(command) = vocabulary.command_named(word) else {
        return false;
    };
    let is_shortened = command != word && command.starts_with(word);
    !is_rmod_only(word) && !is_shortened
}

/// Whether the word names a module on MODULEPATH.
pub fn is_module(word: &str, env: &Rc<Environment>) -> bool {
    let (settings, _faults) = Settings::read_leniently(env, OLDER_TOOLS.settings);
    let invocation = Invocation {
        shell: Shell::Sh,
        command: "load",
    };
    let catalog = Catalog::new(env.clone(), settings, invocation);
    let request = word.parse::<Request>();
    request.is_ok_and(|request| catalog.best(&request).is_ok())
}
