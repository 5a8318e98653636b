//! Rewrites the older tools' options as rmod's, before the command line is parsed.
//!
//! They thus cost an ordinary command nothing, and stay out of rmod's help.

use std::ffi::{OsStr, OsString};
use std::iter::Peekable;
use std::vec;

use super::grammar::{Grammar, Translation, Vocabulary, is_rmod_only};

/// The same command line in rmod's own words. `words` does not hold the program's name.
pub fn translate(
    words: Vec<OsString>,
    grammars: &[&Grammar],
    vocabulary: &dyn Vocabulary,
) -> Vec<OsString> {
    if !words.iter().any(|word| is_option(word)) {
        return words;
    }
    let mut translator = Translator {
        grammars,
        vocabulary,
        has_operand: !words.iter().all(|word| is_option(word)),
        has_passed_command: false,
        translated: Vec::with_capacity(words.len()),
        rest: words.into_iter().peekable(),
    };
    while let Some(word) = translator.rest.next() {
        translator.take(word);
    }
    translator.translated
}

struct Translator<'a> {
    grammars: &'a [&'a Grammar],
    vocabulary: &'a dyn Vocabulary,
    /// The command line holds something besides options.
    has_operand: bool,
    has_passed_command: bool,
    translated: Vec<OsString>,
    rest: Peekable<vec::IntoIter<OsString>>,
}

impl Translator<'_> {
    fn take(&mut self, word: OsString) {
        let text = word.to_str().unwrap_or_default();
        let ends_translation = text == "--" || (!self.has_passed_command && is_rmod_only(text));
        if ends_translation {
            self.translated.push(word);
            self.translated.extend(&mut self.rest);
        } else if !is_option(&word) {
            self.has_passed_command |= self.vocabulary.command_named(text).is_some();
            self.translated.push(word);
        } else if !self.translate_option(text) {
            self.translated.push(word);
        }
    }

    /// Returns false if no older tool has the option.
    fn translate_option(&mut self, typed: &str) -> bool {
        let name = typed.split('=').next().unwrap_or(typed).replace('_', "-");
        let options = self.grammars.iter().flat_map(|grammar| grammar.options);
        let mut meanings = options.filter(|(known, _)| *known == name);
        meanings.any(|(_, translation)| self.apply(*translation, typed))
    }

    /// Returns false if the translation does not apply at this place in the command line.
    fn apply(&mut self, translation: Translation, typed: &str) -> bool {
        match translation {
            Translation::Becomes(words) => self.translated.extend(words.iter().map(OsString::from)),
            Translation::Dropped => {}
            Translation::DroppedWithValue if typed.contains('=') => {}
            Translation::DroppedWithValue => drop(self.rest.next()),
            Translation::DroppedWithLevel => drop(self.rest.next_if(|word| is_level(word))),
            Translation::VersionIfAlone if self.has_operand => return false,
            Translation::VersionIfAlone => self.translated.push("--version".into()),
            Translation::DroppedBeforeCommand => return self.drop_value_before_command(),
        }
        true
    }

    fn drop_value_before_command(&mut self) -> bool {
        let is_value = |word: &OsString| {
            let command = self.vocabulary.command_named(&word.to_string_lossy());
            command.is_none() && !is_option(word)
        };
        !self.has_passed_command && self.rest.next_if(is_value).is_some()
    }
}

fn is_option(word: &OsStr) -> bool {
    word.as_encoded_bytes().starts_with(b"-")
}

fn is_level(word: &OsStr) -> bool {
    word.to_str().is_some_and(|text| text.parse::<u8>().is_ok())
}
