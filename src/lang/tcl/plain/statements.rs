//! Reads commands: those of modulefiles, and the few of Tcl's own that a plain file may have.

use bstr::ByteSlice;

use super::builtins::{self, Builtin};
use super::term::{Arguments, Term};
use super::words::Source;
use super::{Reader, SIZE_OF_AN_ANSWER};
use crate::lang::tcl::Purpose;
use crate::lang::tcl::commands::{self, Command, Delivery};

type Read = for<'a> fn(&mut Reader<'a>) -> Option<Term<'a>>;

/// The commands of Tcl's whose meaning depends on the file, each with what reads its arguments.
const KEYWORDS: [(&str, Read); 10] = [
    ("set", |reader| reader.set()),
    ("if", |reader| reader.conditional()),
    ("proc", |reader| reader.define_procedure()),
    ("puts", |reader| reader.puts()),
    ("foreach", |reader| reader.foreach()),
    ("info", |reader| reader.info()),
    ("global", |reader| reader.global()),
    ("return", |reader| reader.leave()),
    ("break", |reader| reader.break_off()),
    ("error", |reader| reader.error()),
];

/// Whether the reader has a meaning for a command of this name.
pub(super) fn is_known(name: &str) -> bool {
    KEYWORDS.iter().any(|(keyword, _)| *keyword == name)
        || commands::find(name).is_some()
        || builtins::named(name).next().is_some()
}

impl<'a> Reader<'a> {
    /// Reads commands up to the end of the text.
    pub(super) fn commands(&mut self) -> Option<Vec<Term<'a>>> {
        let mut terms = Vec::with_capacity(if self.place.depth == 0 { 32 } else { 1 });
        loop {
            self.source.skip_to_command()?;
            if self.source.rest.is_empty() {
                return Some(terms);
            }
            terms.push(self.command()?);
        }
    }

    pub(super) fn block(&mut self, body: Source<'a>) -> Option<Term<'a>> {
        self.within(body, Self::commands).map(Term::Block)
    }

    pub(super) fn command(&mut self) -> Option<Term<'a>> {
        if !self.place.keeps_line {
            self.place.line = self.source.line;
        }
        let name = self.word()?.written()?;
        if self.is_the_sites(name) {
            return None;
        }
        let name = name.to_str().ok()?;
        let term = if let Some((_, read)) = KEYWORDS.iter().find(|(known, _)| *known == name) {
            read(self)?
        } else if let Some(command) = commands::find(name) {
            self.modulefile_command(command)?
        } else if self.procedures.contains_key(name.as_bytes()) {
            self.call_procedure(name.as_bytes())?
        } else {
            self.builtin(name)?
        };
        self.is_at_command_end().then_some(term)
    }

    pub(super) fn arguments(&self, words: Vec<Term<'a>>) -> Arguments<'a> {
        let line = self.place.line;
        Arguments { words, line }
    }

    fn modulefile_command(&mut self, command: &'static Command) -> Option<Term<'a>> {
        let mut words = self.words()?;
        match command.delivery {
            Delivery::Declaration => return None,
            Delivery::Awaited => self.grow(SIZE_OF_AN_ANSWER)?,
            Delivery::Description if self.setting.purpose == Purpose::Act => {
                words.retain(|word| word.constant().is_none());
                words.push(Term::empty());
                return Some(Term::Block(words));
            }
            _ => {}
        }
        Some(Term::Command(command.name, self.arguments(words)))
    }

    fn builtin(&mut self, name: &str) -> Option<Term<'a>> {
        let mut words = self.words()?;
        let is_meant = |builtin: &&Builtin| match builtin.subcommand {
            Some(second) => words.first().and_then(Term::constant) == Some(second.as_bytes()),
            None => true,
        };
        let builtin = builtins::named(name).find(is_meant)?;
        if builtin.subcommand.is_some() {
            words.remove(0);
        }
        builtin.applied_to(self.arguments(words))
    }

    fn set(&mut self) -> Option<Term<'a>> {
        let name = self.word()?.written()?;
        let (value, size) = self.measured_word()?;
        self.assign(name, value, size)
    }

    /// Reads a word, and gives the greatest size that its value can have.
    pub(super) fn measured_word(&mut self) -> Option<(Term<'a>, usize)> {
        let before = self.size;
        let word = self.word()?;
        Some((word, self.size - before))
    }

    /// Gives what `child_puts` in the helper makes of `puts CHANNEL TEXT` or `puts TEXT`.
    fn puts(&mut self) -> Option<Term<'a>> {
        let mut words = self.words()?;
        let text = words.pop()?;
        let channel = match &words[..] {
            [] => b"stdout",
            [channel] => channel.written()?,
            _ => return None,
        };
        if !matches!(channel, b"stdout" | b"stderr") {
            return None;
        }
        let line = Term::Joined(vec![text, Term::text(b"\n")]);
        let words = vec![Term::text(channel), line];
        Some(Term::Command("puts", self.arguments(words)))
    }

    fn foreach(&mut self) -> Option<Term<'a>> {
        let name = self.word()?.written()?;
        let items = builtins::simple_list(self.word()?.written()?)?;
        let body = self.braced_word()?;
        self.nested(|reader| {
            reader.place.keeps_line = true;
            reader.place.is_in_loop = true;
            let mut terms = Vec::new();
            for item in items {
                terms.push(reader.assign(name, Term::text(item), item.len())?);
                terms.push(reader.block(body)?);
            }
            // Without a round, nothing has checked the name.
            terms.first()?;
            terms.push(Term::empty());
            Some(Term::Block(terms))
        })
    }

    fn info(&mut self) -> Option<Term<'a>> {
        let subject = self.word()?.written()?;
        let name = self.word()?.written()?;
        match subject {
            b"exists" => self.existence_of(name),
            // Spack asks so whether the tool has `depends-on`.
            b"commands" => commands::find(name.to_str().ok()?).map(|_| Term::text(name)),
            _ => None,
        }
    }

    fn global(&mut self) -> Option<Term<'a>> {
        loop {
            let name = self.word()?.written()?;
            self.declare_global(name)?;
            if self.is_at_command_end() {
                return Some(Term::empty());
            }
        }
    }

    fn leave(&mut self) -> Option<Term<'a>> {
        self.may_end_early |= self.variables.locals.is_none();
        let value = if self.is_at_command_end() {
            Term::empty()
        } else {
            self.word()?
        };
        Some(Term::Return(Box::new(value)))
    }

    /// Only the `break` that ends the whole file is plain.
    fn break_off(&mut self) -> Option<Term<'a>> {
        self.may_end_early = true;
        let is_enclosed = self.place.is_in_loop || self.variables.locals.is_some();
        (!is_enclosed).then_some(Term::Break)
    }

    fn error(&mut self) -> Option<Term<'a>> {
        let message = self.word()?;
        Some(Term::Error(self.arguments(vec![message])))
    }
}
