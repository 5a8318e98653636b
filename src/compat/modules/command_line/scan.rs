//! Sorts the words of a command line into the command, its options and its operands.

use std::ffi::OsString;

use super::commands::{self, Command};
use super::error::Error;
use super::options::{self, ModulesOption, Value};
use crate::compat::grammar::{Arity, Vocabulary, is_rmod_only};

/// The words of a command line, by their parts.
#[derive(Default)]
pub struct Parts {
    /// The word that names the command, and Environment Modules' command of that name.
    pub word: Option<OsString>,
    pub command: Option<&'static Command>,
    pub options: Vec<Given>,
    /// The other options, and their values. rmod's own command is to judge them.
    pub own_options: Vec<OsString>,
    /// For a command that Environment Modules lacks, these are all the words after it.
    pub operands: Vec<OsString>,
}

/// One of Environment Modules' options, as it was given.
pub struct Given {
    pub option: &'static ModulesOption,
    pub name: String,
    pub value: Option<String>,
}

/// Sorts the arguments of `module`.
pub fn scan(words: &[OsString], own: &dyn Vocabulary) -> Result<Parts, Error> {
    let mut parts = Parts::default();
    let position = first_operand(words, own).unwrap_or(words.len());
    let (before, rest) = words.split_at(position);
    let Some((word, after)) = rest.split_first() else {
        parts.take_all(before, own)?;
        return Ok(parts);
    };
    let text = word.to_str().unwrap_or_default();
    parts.command = commands::find(text).or_else(|| commands::behind(own.command_named(text)?));
    parts.word = Some(word.clone()).filter(|word| !word.is_empty());

    // An option before the command means what it would mean after it. Only `-p` does not.
    let before = before.iter().map(|word| match word.to_str() {
        Some("-p") => "--paginate".into(),
        _ => word.clone(),
    });
    parts.take_all(&before.collect::<Vec<_>>(), own)?;
    if parts.command.is_none() || is_rmod_only(text) {
        parts.operands = after.to_vec();
        // These also choose the stream of a command whose arguments are passed on as they are.
        let options = after.iter().take_while(|word| *word != "--");
        let streams = options.filter(|word| *word == "--redirect" || *word == "--no-redirect");
        parts.take_all(&streams.cloned().collect::<Vec<_>>(), own)?;
    } else {
        parts.take_all(after, own)?;
    }
    Ok(parts)
}

/// The position of the first word that is neither an option nor an option's value.
pub fn first_operand(words: &[OsString], own: &dyn Vocabulary) -> Option<usize> {
    let mut rest = words.iter().enumerate();
    while let Some((position, word)) = rest.next() {
        let text = word.to_str().unwrap_or_default();
        if !text.starts_with('-') {
            return Some(position);
        }
        if arity(text, own) == Some(Arity::TakesValue) {
            rest.next();
        }
    }
    None
}

/// How an option of either tool is used, if the word is one.
pub fn arity(word: &str, own: &dyn Vocabulary) -> Option<Arity> {
    match options::find(word, None).map(|option| option.value) {
        Some(Value::Needed) => Some(Arity::TakesValue),
        Some(Value::None | Value::Joined(_)) => Some(Arity::Switch),
        None => own.option_named(word),
    }
}

impl Parts {
    fn take_all(&mut self, words: &[OsString], own: &dyn Vocabulary) -> Result<(), Error> {
        let mut rest = words.iter().cloned();
        while let Some(word) = rest.next() {
            match word.to_str().unwrap_or_default() {
                "-" => return Err(Error::LoneMinus),
                "--" => self.operands.extend(&mut rest),
                text if text.starts_with('-') => self.take_option(text, &mut rest, own)?,
                _ => self.operands.push(word),
            }
        }
        Ok(())
    }

    fn take_option(
        &mut self,
        word: &str,
        rest: &mut impl Iterator<Item = OsString>,
        own: &dyn Vocabulary,
    ) -> Result<(), Error> {
        let (name, joined) = match word.split_once('=') {
            Some((name, value)) => (name, Some(value.to_owned())),
            None => (word, None),
        };
        let option = options::find(name, self.command.map(|command| command.name));
        let Some(option) = option.filter(|option| joined.is_none() || option.value != Value::None)
        else {
            self.take_other(word, rest, own);
            return Ok(());
        };
        let value = match option.value {
            Value::None => None,
            Value::Joined(usual) => joined.or(Some(usual.to_owned())),
            Value::Needed => {
                let value = joined.or_else(|| Some(rest.next()?.to_string_lossy().into_owned()));
                Some(value.ok_or_else(|| Error::MissingValue(name.to_owned()))?)
            }
        };
        self.options.push(Given {
            option,
            name: name.to_owned(),
            value,
        });
        Ok(())
    }

    /// Takes a word that starts with a minus, and that Environment Modules has no option for.
    fn take_other(
        &mut self,
        word: &str,
        rest: &mut impl Iterator<Item = OsString>,
        own: &dyn Vocabulary,
    ) {
        let arity = own.option_named(word);
        // In `load hdf5 -debug`, the last word turns a variant off.
        let may_be_variant = self.command.is_some_and(Command::takes_minus)
            && !word.starts_with("--")
            && !(self.operands.is_empty() && is_cluster(word, own));
        if arity.is_none() && may_be_variant {
            self.operands.push(word.into());
            return;
        }
        self.own_options.push(word.into());
        let takes_value = match (arity, self.command) {
            (None, Some(command)) => own.takes_value(command.own_name(), word),
            _ => arity == Some(Arity::TakesValue),
        };
        if takes_value {
            self.own_options.extend(rest.next());
        }
    }
}

/// Whether a word is several of rmod's options together, as `-fq` and `-tw80` are.
fn is_cluster(word: &str, own: &dyn Vocabulary) -> bool {
    let letters = word[1..].trim_end_matches(|digit: char| digit.is_ascii_digit());
    let is_option = |letter| own.option_named(&format!("-{letter}")).is_some();
    !letters.is_empty() && letters.chars().all(is_option)
}
