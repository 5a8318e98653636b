//! The parts of a command line, and what a word alone says about its part.

use std::ffi::OsString;

use super::commands::Command;
use super::error::Error;
use super::options::LmodOption;

/// The letters that stay options after `load`. Any other `-name` there is a module to unload.
const LETTERS_OF_LOAD: &str = "fhnq";

/// The words of a command line, by their parts.
#[derive(Default)]
pub struct Parts {
    /// Lmod's options in the order given, each with its value.
    pub options: Vec<(&'static LmodOption, Option<String>)>,
    /// rmod's own options, and their values.
    pub own_options: Vec<OsString>,
    /// The word that names the command, and Lmod's command of that name.
    pub word: Option<OsString>,
    pub command: Option<&'static Command>,
    /// For a command that Lmod lacks, these also hold the options that only that command knows.
    pub operands: Vec<OsString>,
    pub warnings: Vec<Error>,
}

/// Whether a word is an option when it follows `load`, and not a module to unload.
pub fn is_option_of_load(word: &str) -> bool {
    let letters = word.strip_prefix('-').unwrap_or_default();
    let is_known = |letter| LETTERS_OF_LOAD.contains(letter);
    letters.starts_with('-') || (!letters.is_empty() && letters.chars().all(is_known))
}

/// Whether a word is not empty, and has no sign that a grammar might give a meaning.
pub fn is_plain_word(word: &OsString) -> bool {
    !matches!(word.as_encoded_bytes(), [] | [b'-' | b'+', ..])
}
