//! Environment Modules' shorthand `ml`.
//!
//! `ml` alone lists the loaded modules, `ml a -b` unloads b and loads a, and `ml COMMAND…` is
//! `module COMMAND…`.

use std::ffi::OsString;
use std::rc::Rc;

use super::error::Error;
use super::{commands, scan};
use crate::compat::grammar::{Arity, Vocabulary};
use crate::compat::shorthand::{is_module, is_own_command};
use crate::env::Environment;

/// Whether Environment Modules' `ml` takes this first word for a command.
pub fn is_command(word: &OsString) -> bool {
    word.to_str().and_then(commands::find).is_some()
}

/// The arguments of `module` that do the same as these arguments of `ml`.
pub fn expand(
    words: &[OsString],
    env: &Rc<Environment>,
    own: &dyn Vocabulary,
) -> Result<Vec<OsString>, Error> {
    let (mut expanded, operands) = split(words, own)?;
    let Some(first) = operands.first() else {
        let asks_for_help = words.iter().any(|word| word == "-h" || word == "--help");
        expanded.extend((!asks_for_help).then(|| "list".into()));
        return Ok(expanded);
    };
    let text = first.to_str().unwrap_or_default();
    if is_command(first) || (is_own_command(text, own) && !is_module(text, env)) {
        return Ok(words.to_vec());
    }

    let (unloads, loads) = sort_modules(operands);
    expanded.insert(0, "load".into());
    expanded.extend(unloads);
    expanded.push("--".into());
    expanded.extend(loads);
    Ok(expanded)
}

/// The options with their values, and the other words. `-name` is one of the latter.
fn split(
    words: &[OsString],
    own: &dyn Vocabulary,
) -> Result<(Vec<OsString>, Vec<OsString>), Error> {
    let (mut options, mut operands) = (Vec::new(), Vec::new());
    let mut rest = words.iter().cloned();
    while let Some(word) = rest.next() {
        let text = word.to_str().unwrap_or_default();
        match scan::arity(text, own) {
            Some(Arity::TakesValue) => options.extend([word].into_iter().chain(rest.next())),
            Some(Arity::Switch) => options.push(word),
            None if text == "-" => return Err(Error::LoneMinus),
            None if text == "--" => operands.extend(&mut rest),
            None if text.starts_with("--") => options.push(word),
            None => operands.push(word),
        }
    }
    Ok((options, operands))
}

/// Gives the options of `load` that unload modules first, and the words for the modules to load.
fn sort_modules(operands: Vec<OsString>) -> (Vec<OsString>, Vec<OsString>) {
    let (mut unloads, mut loads) = (Vec::<OsString>::new(), Vec::new());
    let mut is_unloading = false;
    for word in operands {
        let text = word.to_str().unwrap_or_default();
        if let Some(name) = text.strip_prefix('-') {
            unloads.push(format!("--unload={name}").into());
            is_unloading = true;
        } else if let Some(unload) = unloads.last_mut()
            && is_unloading
            && describes_module_before(text)
        {
            unload.push(format!(" {text}"));
        } else {
            loads.push(word);
            is_unloading = false;
        }
    }
    (unloads, loads)
}

/// Whether a word is a version or a variant, and so belongs to the module that it follows.
fn describes_module_before(word: &str) -> bool {
    word.starts_with(['+', '~', '@']) || word.contains('=')
}
