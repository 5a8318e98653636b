//! Sorts the words of a command line into Lmod's options, rmod's options, the command and operands.

use std::collections::VecDeque;
use std::ffi::OsString;

use super::commands::{self, Operands};
use super::error::Error;
use super::options::{self, LmodOption};
use super::parts::{Parts, is_option_of_load};
use crate::compat::GRAMMARS;
use crate::compat::grammar::{Arity, Translation, Vocabulary, is_rmod_only, replacement_for};
use crate::compat::modules::grammar::GRAMMAR as MODULES_GRAMMAR;

/// The options of rmod's commands that take a value, apart from those that all commands accept.
const OWN_OPTIONS_WITH_VALUE: [&str; 3] = ["--lock", "--priority", "--unload"];

/// Sorts the words. Lmod takes options only before the command, but rmod also takes them after it.
pub fn scan(words: Vec<OsString>, vocabulary: &dyn Vocabulary) -> Result<Parts, Error> {
    let mut scanner = Scanner {
        vocabulary,
        rest: words.into(),
        has_passed_options: false,
        parts: Parts::default(),
    };
    while let Some(word) = scanner.rest.pop_front() {
        scanner.take(word)?;
    }
    Ok(scanner.parts)
}

struct Scanner<'a> {
    vocabulary: &'a dyn Vocabulary,
    rest: VecDeque<OsString>,
    /// `--` has been met.
    has_passed_options: bool,
    parts: Parts,
}

impl Scanner<'_> {
    fn take(&mut self, word: OsString) -> Result<(), Error> {
        match word.to_str().filter(|text| self.is_option(text)) {
            Some("--") => self.has_passed_options = true,
            Some(option) => self.take_option(option)?,
            None if self.parts.word.is_none() => self.take_command(word),
            None => self.parts.operands.push(word),
        }
        Ok(())
    }

    fn is_option(&self, word: &str) -> bool {
        if self.has_passed_options || word == "-" {
            false
        } else if self.expects(Operands::ModulesToLoad) {
            is_option_of_load(word)
        } else {
            word.starts_with('-')
        }
    }

    fn expects(&self, operands: Operands) -> bool {
        let command = self.parts.command;
        command.is_some_and(|command| command.operands == operands)
    }

    fn take_command(&mut self, word: OsString) {
        let text = word.to_str().unwrap_or_default();
        let own_command = self.vocabulary.command_named(text);
        self.parts.command = commands::find(text, own_command);
        // Lmod would take `remove-path` for `remove`.
        if own_command.is_none() && replacement_for(&GRAMMARS, text).is_some() {
            self.parts.command = None;
        }
        if is_rmod_only(text) {
            self.take_the_rest_as_typed();
        }
        self.parts.word = Some(word);
    }

    /// Only the choice of a stream is looked for, because Lmod's setting decides about that.
    fn take_the_rest_as_typed(&mut self) {
        let mut own_words = self.rest.iter().take_while(|word| *word != "--");
        if own_words.any(|word| word == "--redirect") {
            let redirect = options::find("--redirect");
            self.parts.options.extend(redirect.zip(Some(None)));
        }
        self.parts.operands.extend(self.rest.drain(..));
    }

    fn take_option(&mut self, word: &str) -> Result<(), Error> {
        let (name, value) = match word.split_once('=') {
            Some((name, value)) => (name, Some(value)),
            None => (word, None),
        };
        let is_append = ["-a", "--append"].contains(&&*word.to_lowercase());
        if is_append && self.expects(Operands::Directories) {
            self.parts.own_options.push("--append".into());
        } else if ["-h", "--help"].contains(&word) && self.expects(Operands::Directories) {
            self.parts.warnings.push(Error::OddDirectory(word.into()));
            self.parts.operands.push(word.into());
        } else if let Some(option) = options::find(name).filter(|_| !self.is_silence(word)) {
            self.take_lmod_option(option, name, value)?;
        } else if let Some(arity) = self.own_arity(name) {
            self.parts.own_options.push(word.into());
            if arity == Arity::TakesValue && value.is_none() {
                self.parts.own_options.extend(self.rest.pop_front());
            }
        } else if !self.take_option_of_modules(name, value) && !self.split_letters(word) {
            self.take_unknown_option(word);
        }
        Ok(())
    }

    /// Whether the word is Environment Modules' `-s`. Lmod's would be followed by a style.
    fn is_silence(&self, word: &str) -> bool {
        let next = self.rest.front().map(|next| next.to_string_lossy());
        let is_style =
            |next: &str| !next.starts_with('-') && self.vocabulary.command_named(next).is_none();
        word == "-s" && (self.parts.word.is_some() || !next.is_some_and(|next| is_style(&next)))
    }

    fn take_lmod_option(
        &mut self,
        option: &'static LmodOption,
        name: &str,
        value: Option<&str>,
    ) -> Result<(), Error> {
        let value = match (option.arity, value) {
            (Arity::Switch, _) => None,
            (Arity::TakesValue, Some(value)) => Some(value.to_owned()),
            (Arity::TakesValue, None) => self.take_value(name)?,
        };
        self.parts.options.push((option, value));
        Ok(())
    }

    fn take_value(&mut self, option: &str) -> Result<Option<String>, Error> {
        let next = self.rest.front().map(|word| word.to_string_lossy());
        // Environment Modules' `--debug` has no level.
        if option == "--debug" && next.is_none_or(|level| level.parse::<u8>().is_err()) {
            return Ok(None);
        }
        let value = self.rest.pop_front();
        let value = value.ok_or_else(|| Error::MissingValue(option.to_owned()))?;
        Ok(Some(value.to_string_lossy().into_owned()))
    }

    fn own_arity(&self, name: &str) -> Option<Arity> {
        if OWN_OPTIONS_WITH_VALUE.contains(&name) {
            return Some(Arity::TakesValue);
        }
        self.vocabulary.option_named(name)
    }

    /// Scripts that move between sites hold such options. Returns false if it is not one.
    fn take_option_of_modules(&mut self, name: &str, value: Option<&str>) -> bool {
        let mut known = MODULES_GRAMMAR.options.iter();
        let Some((_, translation)) = known.find(|(known, _)| *known == name) else {
            return false;
        };
        if let Translation::Becomes(words) = translation {
            let own_options = &mut self.parts.own_options;
            own_options.extend(words.iter().map(OsString::from));
            return true;
        }
        if matches!(translation, Translation::DroppedWithValue) && value.is_none() {
            self.rest.pop_front();
        }
        self.parts.warnings.push(Error::IgnoredOption(name.into()));
        true
    }

    /// Puts `-tdw80` back as `-t`, `-d` and `-w=80`. Returns false if there is only one letter, or
    /// if the word may be for a command of rmod's own to read.
    fn split_letters(&mut self, word: &str) -> bool {
        let letters = &word[1..];
        if letters.starts_with('-') || letters.chars().nth(1).is_none() {
            return false;
        }
        let mut split = Vec::new();
        for (position, letter) in letters.char_indices() {
            let option = format!("-{letter}");
            let value = &letters[position + letter.len_utf8()..];
            let in_lmod = options::find(&option).map(|option| option.arity);
            match in_lmod.or_else(|| self.own_arity(&option)) {
                None => return false,
                Some(Arity::TakesValue) if !value.is_empty() => {
                    split.push(format!("{option}={}", value.trim_start_matches('=')));
                    break;
                }
                Some(_) => split.push(option),
            }
        }
        for option in split.into_iter().rev() {
            self.rest.push_front(option.into());
        }
        true
    }

    /// Before the command, Lmod warns and goes on. After it, the command's own parser judges.
    fn take_unknown_option(&mut self, word: &str) {
        match (&self.parts.word, self.parts.command) {
            (None, _) => self.parts.warnings.push(Error::IgnoredOption(word.into())),
            (Some(_), Some(_)) => self.parts.own_options.push(word.into()),
            (Some(_), None) => self.parts.operands.push(word.into()),
        }
    }
}
