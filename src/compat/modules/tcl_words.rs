//! Reads and writes the words of a Tcl command, as Environment Modules stores them.

use bstr::ByteSlice;

use crate::env::{End, Key, Kind, Op};

/// The words of a line, which are parted by blanks. Braces and backslashes keep blanks in a word.
pub fn split(line: &str) -> Vec<String> {
    let mut words = Vec::new();
    let mut word: Option<String> = None;
    let mut depth = 0;
    let mut characters = line.chars();
    while let Some(character) = characters.next() {
        match character {
            '{' if word.is_none() => {
                word = Some(String::new());
                depth = 1;
            }
            '}' if depth == 1 => depth = 0,
            _ if depth > 0 => {
                depth += i32::from(character == '{') - i32::from(character == '}');
                word.get_or_insert_default().push(character);
            }
            '\\' => word.get_or_insert_default().extend(characters.next()),
            ' ' | '\t' => words.extend(word.take()),
            _ => word.get_or_insert_default().push(character),
        }
    }
    words.extend(word);
    words
}

/// A word that Tcl reads as exactly these bytes.
pub fn word(value: &[u8]) -> Vec<u8> {
    let is_special = |byte: &u8| b" \"\\$[]{};".contains(byte) || byte.is_ascii_control();
    if !value.is_empty() && !value.iter().any(is_special) {
        return value.to_vec();
    }
    if fits_in_braces(value) {
        return [b"{", value, b"}"].concat();
    }
    let mut text = Vec::new();
    for byte in value {
        if byte.is_ascii_control() {
            text.extend(format!("\\{byte:03o}").bytes());
        } else if is_special(byte) {
            text.extend([b'\\', *byte]);
        } else {
            text.push(*byte);
        }
    }
    text
}

/// Like [`word`], for text.
pub fn text_word(value: &str) -> String {
    word(value.as_bytes()).to_str_lossy().into_owned()
}

fn fits_in_braces(value: &[u8]) -> bool {
    let mut depth = 0;
    for byte in value {
        match byte {
            b'{' => depth += 1,
            b'}' if depth > 0 => depth -= 1,
            b'}' | b'\\' | b'\r' => return false,
            _ => {}
        }
    }
    depth == 0
}

/// One command of a modulefile.
pub struct TclCommand {
    pub name: &'static str,
    /// Its arguments, quoted, with blanks between them.
    pub arguments: Vec<u8>,
}

impl TclCommand {
    /// The command that makes a change, if Tcl modulefiles have one.
    pub fn for_edit(key: &Key, op: &Op) -> Option<Self> {
        let mut words: Vec<&[u8]> = Vec::new();
        let name = match (key.kind(), op) {
            (Kind::Variable, Op::Set(_)) => "setenv",
            (Kind::Variable, Op::Unset) => "unsetenv",
            (Kind::Variable, Op::Add { end, .. }) if *end == End::Front => "prepend-path",
            (Kind::Variable, Op::Add { .. }) => "append-path",
            (Kind::Variable, Op::Remove(_)) => "remove-path",
            (Kind::Alias, Op::Set(_)) => "set-alias",
            (Kind::Alias, Op::Unset) => "unset-alias",
            (Kind::Function, Op::Set(_)) => "set-function",
            (Kind::Function, Op::Unset) => "unset-function",
            (kind, Op::Set(_)) => {
                words.push(shell_of_completion(kind)?);
                "complete"
            }
            (kind, Op::Unset) => shell_of_completion(kind).map(|_| "uncomplete")?,
            _ => return None,
        };
        if let Some(entries) = op.entries().filter(|entries| *entries.separator != *b":") {
            words.extend([b"-d", &*entries.separator]);
        }
        words.push(key.name().as_bytes());
        match op {
            Op::Set(value) => words.push(value),
            _ => words.extend(op.entries().into_iter().flat_map(|entries| entries.iter())),
        }
        let arguments = bstr::join(" ", words.into_iter().map(word));
        Some(TclCommand { name, arguments })
    }

    /// The whole command, without a newline.
    pub fn text(&self) -> Vec<u8> {
        [self.name.as_bytes(), b" ", &self.arguments].concat()
    }
}

fn shell_of_completion(kind: Kind) -> Option<&'static [u8]> {
    match kind {
        Kind::BashCompletion => Some(b"bash"),
        Kind::TcshCompletion => Some(b"tcsh"),
        Kind::FishCompletion => Some(b"fish"),
        _ => None,
    }
}
