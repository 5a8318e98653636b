//! The shorthand `ml`, as it is in the modules dialect.
//!
//! `ml` alone lists the loaded modules, `ml a -b` unloads b and loads a, and `ml COMMAND…` is
//! `module COMMAND…`.

use std::ffi::OsString;

use crate::compat::grammar::{Arity, Vocabulary, is_rmod_only};

/// The shortened commands that `ml` has. Any other, such as `sp`, is a module's name to it.
const SHORT_FORMS: [&str; 4] = ["av", "key", "ov", "sw"];

/// The arguments of `module` that do the same as these arguments of `ml`.
pub fn expand(mut words: Vec<OsString>, vocabulary: &dyn Vocabulary) -> Vec<OsString> {
    let operands = operand_positions(&words, vocabulary);
    let Some(&first) = operands.first() else {
        words.insert(0, "list".into());
        return words;
    };
    match words[first].to_str() {
        Some("r") => words[first] = "restore".into(),
        Some("s") => words[first] = "save".into(),
        Some(word) if is_command(word, vocabulary) => {}
        _ => {
            for position in operands {
                mark_unload(&mut words[position]);
            }
            words.insert(0, "load".into());
        }
    }
    words
}

fn is_command(word: &str, vocabulary: &dyn Vocabulary) -> bool {
    let Some(command) = vocabulary.command_named(word) else {
        return false;
    };
    let is_shortened = command != word && command.starts_with(word);
    !is_rmod_only(word) && (!is_shortened || SHORT_FORMS.contains(&word))
}

/// Turns `-name` into the option of `load` that unloads the module first.
fn mark_unload(word: &mut OsString) {
    if let Some(name) = word.to_str().and_then(|text| text.strip_prefix('-')) {
        *word = format!("--unload={name}").into();
    }
}

/// The positions of the words that are neither options nor their values. `-name` is an operand.
fn operand_positions(words: &[OsString], vocabulary: &dyn Vocabulary) -> Vec<usize> {
    let mut positions = Vec::new();
    let mut rest = words.iter().enumerate();
    while let Some((position, word)) = rest.next() {
        let word = word.to_string_lossy();
        match vocabulary.option_named(&word) {
            Some(Arity::TakesValue) => drop(rest.next()),
            Some(Arity::Switch) => {}
            None if word.starts_with("--") || word == "-h" => {}
            None => positions.push(position),
        }
    }
    positions
}
