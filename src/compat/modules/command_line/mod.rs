//! Environment Modules' command line, which `module` has in the modules dialect, and `modulecmd`
//! always.
//!
//! `scan` sorts the words by the tables in `commands` and `options`, and `rewrite` says the same in
//! rmod's own words.

mod commands;
mod error;
pub mod ml;
mod options;
mod report;
mod rewrite;
mod scan;

use std::ffi::OsString;
use std::rc::Rc;

use clap::ValueEnum;

use crate::compat::grammar::Vocabulary;
use crate::diagnostic::Result;
use crate::env::Environment;
use crate::shell::Shell;
use error::Error;
pub use report::{REPORT_COMMAND, Report};
pub use rewrite::Reading;

/// Reads the arguments of `module`, which was called in this shell.
pub fn read(
    words: &[OsString],
    shell: Shell,
    env: &Rc<Environment>,
    own: &dyn Vocabulary,
) -> Result<Reading> {
    let mut words = with_first_word_split(words);
    if let Some(position) = scan::first_operand(&words, own)
        && words[position] == "ml"
    {
        words.remove(position);
        words = ml::expand(&words, env, own)?;
    }
    Ok(rewrite::in_rmod_words(
        scan::scan(&words, own)?,
        shell,
        own,
    )?)
}

/// Takes the first argument of `modulecmd`, which names the caller's shell or language.
pub fn take_shell(words: &mut Vec<OsString>) -> Result<Shell, Error> {
    let name = words
        .first()
        .map(|word| word.to_string_lossy().into_owned());
    let name = name.unwrap_or_default();
    let shell = Shell::from_str(&name, false).map_err(|_| Error::UnknownShell(name))?;
    words.remove(0);
    Ok(shell)
}

/// Programs call `module("load a b")`, with a whole line as the first argument.
fn with_first_word_split(words: &[OsString]) -> Vec<OsString> {
    let line = words.first().and_then(|word| word.to_str());
    let Some(line) = line.filter(|line| line.trim().contains(char::is_whitespace)) else {
        return words.to_vec();
    };
    let first_words = line.split_whitespace().map(OsString::from);
    first_words.chain(words[1..].iter().cloned()).collect()
}
