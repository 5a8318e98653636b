//! Text that a shell runs, as a type apart from the values that it is given.

use super::Syntax;
use super::posix::Posix;

/// Text that a shell runs. A value gets into it only by being quoted.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ShellCode(Vec<u8>);

impl ShellCode {
    pub(super) fn with_capacity(bytes: usize) -> Self {
        ShellCode(Vec::with_capacity(bytes))
    }

    /// The code, ready to print.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// Adds text that is meant to be run, such as a modulefile has given as code.
    pub fn append(&mut self, code: &[u8]) {
        self.0.extend_from_slice(code);
    }

    /// Adds pieces of rmod's own code, and names that have been checked.
    pub(super) fn put(&mut self, pieces: &[&str]) {
        for piece in pieces {
            self.append(piece.as_bytes());
        }
    }

    /// Adds a value in double quotes, as Perl and R read them. Quotes, backslashes, the `special`
    /// bytes and all that is not printable ASCII are written as `\xNN`.
    pub(super) fn put_double_quoted(&mut self, value: &[u8], special: &[u8]) {
        self.put(&["\""]);
        for byte in value {
            let is_printable = (b' '..=b'~').contains(byte);
            if is_printable && !b"\\\"".contains(byte) && !special.contains(byte) {
                self.0.push(*byte);
            } else {
                self.put(&[&format!("\\x{byte:02x}")]);
            }
        }
        self.put(&["\""]);
    }

    /// Adds a word to a Bourne shell's command line. People read these lines too, so the word is
    /// quoted only if it must be.
    pub fn word(&mut self, word: &[u8]) {
        let starts_line = self.0.last().is_none_or(|last| *last == b'\n');
        if !starts_line {
            self.put(&[" "]);
        }
        if needs_quotes(word) {
            Posix.quote(self, word);
        } else {
            self.append(word);
        }
    }

    /// A word as a person would type it, for a command in a hint.
    pub fn as_typed(word: &str) -> String {
        let mut code = ShellCode::default();
        code.word(word.as_bytes());
        String::from_utf8_lossy(code.as_bytes()).into_owned()
    }

    /// Reads back the words of a line that [`Self::word`] wrote.
    pub fn words(line: &[u8]) -> Vec<Vec<u8>> {
        let mut words = Vec::new();
        let mut word = Vec::new();
        let mut is_in_quotes = false;
        let mut bytes = line.iter().copied();
        while let Some(byte) = bytes.next() {
            match byte {
                b'\'' => is_in_quotes = !is_in_quotes,
                b' ' if !is_in_quotes => words.push(std::mem::take(&mut word)),
                b'\\' if !is_in_quotes => word.extend(bytes.next()),
                _ => word.push(byte),
            }
        }
        words.push(word);
        words
    }
}

fn needs_quotes(word: &[u8]) -> bool {
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-+=.,/:@%".contains(byte);
    // zsh expands `=ls` to the path of that command.
    word.is_empty() || word.starts_with(b"=") || !word.iter().all(is_plain)
}
