//! Reads the words of a command: bare, quoted or braced, with what they substitute.

use bstr::ByteSlice;

use super::Reader;
use super::term::Term;

/// Text that has yet to be read, and the line on which it starts.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub rest: &'a [u8],
    pub line: u32,
}

impl<'a> Source<'a> {
    pub fn new(rest: &'a [u8], line: u32) -> Self {
        Source { rest, line }
    }

    /// Takes text that may run over several lines.
    fn take_lines(&mut self, length: usize) -> &'a [u8] {
        let taken = self.take(length);
        let ended_lines = taken
            .lines_with_terminator()
            .filter(|line| line.ends_with(b"\n"));
        self.line += ended_lines.count() as u32;
        taken
    }

    /// Takes text that has no newline in it.
    pub fn take(&mut self, length: usize) -> &'a [u8] {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    /// Moves past `wanted`, if that comes next.
    pub fn skip(&mut self, wanted: &str) -> bool {
        let is_next = self.rest.starts_with(wanted.as_bytes());
        if is_next {
            self.take(wanted.len());
        }
        is_next
    }

    /// Moves to the next word of a command, or to the command's end.
    pub fn skip_blanks(&mut self) {
        loop {
            match self.rest {
                [b' ' | b'\t', rest @ ..] => self.rest = rest,
                [b'\\', b'\n', rest @ ..] => *self = Source::new(rest, self.line + 1),
                _ => return,
            }
        }
    }

    /// Moves past blanks and the ends of lines.
    pub fn skip_white_space(&mut self) {
        self.skip_blanks();
        while let [b'\n', rest @ ..] = self.rest {
            *self = Source::new(rest, self.line + 1);
            self.skip_blanks();
        }
    }

    /// Moves to the next command, or to the end.
    pub fn skip_to_command(&mut self) -> Option<()> {
        loop {
            self.skip_white_space();
            let length = match self.rest {
                [b';', ..] => 1,
                [b'#', ..] => self.rest.find_byte(b'\n').unwrap_or(self.rest.len()),
                _ => return Some(()),
            };
            if self.take(length).ends_with(b"\\") {
                return None;
            }
        }
    }

    /// Takes what lies between an opening brace and the one that closes it.
    pub fn take_braced(&mut self) -> Option<Source<'a>> {
        self.rest.strip_prefix(b"{")?;
        let line = self.line;
        let mut depth = 0;
        let mut at = 0;
        loop {
            at += self.rest.get(at..)?.find_byteset(b"{}\\")?;
            match self.rest[at..] {
                // Tcl joins the lines, even inside braces.
                [b'\\', b'\n', ..] => return None,
                [b'\\', ..] => at += 1,
                [b'{', ..] => depth += 1,
                _ if depth == 1 => return Some(Source::new(&self.take_lines(at + 1)[1..at], line)),
                _ => depth -= 1,
            }
            at += 1;
        }
    }
}

impl<'a> Reader<'a> {
    pub(super) fn is_at_command_end(&self) -> bool {
        match self.source.rest {
            [] | [b'\n' | b';', ..] => true,
            [b']', ..] => self.place.is_in_brackets,
            _ => false,
        }
    }

    fn is_at_word_end(&self) -> bool {
        matches!(self.source.rest, [b' ' | b'\t', ..] | [b'\\', b'\n', ..])
            || self.is_at_command_end()
    }

    /// Moves from the end of one word to the start of the next.
    pub(super) fn end_word(&mut self) -> Option<()> {
        self.is_at_word_end().then(|| self.source.skip_blanks())
    }

    /// Reads the rest of a command.
    pub(super) fn words(&mut self) -> Option<Vec<Term<'a>>> {
        let mut words = Vec::with_capacity(2);
        while !self.is_at_command_end() {
            words.push(self.word()?);
        }
        Some(words)
    }

    /// Reads a word that has to be there.
    pub(super) fn word(&mut self) -> Option<Term<'a>> {
        let word = match self.source.rest {
            _ if self.is_at_command_end() => return None,
            [b'{', ..] => self.braced_text()?,
            [b'"', ..] => self.quoted()?,
            _ => self.bare()?,
        };
        self.grow(size_of::<Term>())?;
        self.end_word()?;
        Some(word)
    }

    /// Reads a word in braces, which is code.
    pub(super) fn braced_word(&mut self) -> Option<Source<'a>> {
        let braced = self.source.take_braced()?;
        self.end_word()?;
        Some(braced)
    }

    pub(super) fn braced_text(&mut self) -> Option<Term<'a>> {
        let text = self.source.take_braced()?.rest;
        self.text(text)
    }

    pub(super) fn quoted(&mut self) -> Option<Term<'a>> {
        self.source.take(1);
        let mut word = Term::empty();
        while !self.source.skip("\"") {
            let part = match self.source.rest.iter().position(ends_quoted_text)? {
                0 => self.substitution()?,
                length => {
                    let text = self.source.take_lines(length);
                    self.text(text)?
                }
            };
            word = join(word, part);
        }
        Some(word)
    }

    fn bare(&mut self) -> Option<Term<'a>> {
        let mut word = Term::empty();
        loop {
            let rest = self.source.rest;
            let part = match rest.iter().position(ends_bare_text).unwrap_or(rest.len()) {
                0 => self.substitution()?,
                length => {
                    self.source.take(length);
                    self.text(&rest[..length])?
                }
            };
            word = join(word, part);
            if self.is_at_word_end() {
                return Some(word);
            }
        }
    }

    fn text(&mut self, text: &'a [u8]) -> Option<Term<'a>> {
        self.grow(text.len())?;
        Some(Term::text(text))
    }

    /// Reads a variable, a command in brackets or an escape.
    pub(super) fn substitution(&mut self) -> Option<Term<'a>> {
        let escaped: &[u8] = match self.source.rest {
            [b'$', ..] => return self.variable(),
            [b'[', ..] => return self.bracketed(),
            [b'\\', b'n', ..] => b"\n",
            [b'\\', b't', ..] => b"\t",
            [b'\\', sign, ..] if sign.is_ascii_punctuation() => std::slice::from_ref(sign),
            _ => return None,
        };
        self.source.take(2);
        self.text(escaped)
    }

    fn bracketed(&mut self) -> Option<Term<'a>> {
        self.source.take(1);
        self.source.skip_blanks();
        let command = self.nested(|reader| {
            reader.place.is_in_brackets = true;
            reader.command()
        })?;
        self.source.skip("]").then_some(command)
    }
}

fn ends_quoted_text(byte: &u8) -> bool {
    matches!(byte, b'"' | b'$' | b'[' | b'\\')
}

fn ends_bare_text(byte: &u8) -> bool {
    matches!(byte, 0..=b' ' | b';' | b'$' | b'[' | b']' | b'\\')
}

fn join<'a>(start: Term<'a>, part: Term<'a>) -> Term<'a> {
    match start {
        Term::Text(text) if text.is_empty() => part,
        Term::Joined(mut parts) => {
            parts.push(part);
            Term::Joined(parts)
        }
        first => Term::Joined(vec![first, part]),
    }
}
