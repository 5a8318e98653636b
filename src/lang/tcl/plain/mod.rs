//! Reads Tcl that has nothing in it but commands and plain variables, as EasyBuild writes it.
//!
//! Starting `tclsh` takes several times as long as loading such files. Every function here gives
//! `None` at the first thing that it does not fully understand, and `tclsh` then runs the whole file.

#[cfg(test)]
mod tests;

use bstr::{BString, ByteSlice};

/// A file that is this large, or whose variables make it so, is left to Tcl and its limits.
const SIZE_LIMIT: usize = 256 << 10;
/// Tcl or the helper gives these a meaning, as it does to every name that starts with `tcl_`.
const SPECIAL_VARIABLES: [&str; 5] = [
    "env",
    "auto_path",
    "errorInfo",
    "errorCode",
    "ModulesCurrentModulefile",
];

/// A file that has been read to its end.
pub struct Parsed {
    /// Every command but `set NAME VALUE`.
    pub commands: Vec<Command>,
    /// What each `set` gave, in order.
    pub variables: Vec<Variable>,
}

/// One command, with its variables substituted. It has at least one word.
pub struct Command {
    pub line: u32,
    pub words: Vec<BString>,
}

/// One assignment.
pub struct Variable {
    pub name: BString,
    pub value: BString,
}

/// Reads a whole file, or gives `None` if it is not plain.
pub fn parse(text: &[u8]) -> Option<Parsed> {
    let mut reader = Reader {
        rest: text,
        line: 1,
        variables: Vec::new(),
        size: text.len(),
    };
    let mut commands = Vec::with_capacity(32);
    loop {
        reader.skip_comments()?;
        if reader.rest.is_empty() {
            let variables = reader.variables;
            return Some(Parsed {
                commands,
                variables,
            });
        }
        let command = reader.command()?;
        match &command.words[..] {
            [set, name, value] if set == "set" && name_length(name) == name.len() => {
                reader.assign(name, value)?;
            }
            _ => commands.push(command),
        }
    }
}

fn name_length(text: &[u8]) -> usize {
    let ends_name = |byte: &u8| !byte.is_ascii_alphanumeric() && *byte != b'_';
    text.iter().position(ends_name).unwrap_or(text.len())
}

struct Reader<'a> {
    rest: &'a [u8],
    line: u32,
    variables: Vec<Variable>,
    /// A measure of the memory and the work so far.
    size: usize,
}

impl<'a> Reader<'a> {
    /// Takes text that may run over several lines.
    fn take(&mut self, length: usize) -> &'a [u8] {
        let taken = self.take_within_line(length);
        let ended_lines = taken
            .lines_with_terminator()
            .filter(|line| line.ends_with(b"\n"));
        self.line += ended_lines.count() as u32;
        taken
    }

    fn take_within_line(&mut self, length: usize) -> &'a [u8] {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    /// Takes text up to a byte that ends it. A newline has to be such a byte.
    fn take_until(&mut self, is_end: impl Fn(&u8) -> bool) -> &'a [u8] {
        let length = self.rest.iter().position(is_end).unwrap_or(self.rest.len());
        self.take_within_line(length)
    }

    fn skip_blanks(&mut self) {
        self.take_until(|byte| !matches!(byte, b' ' | b'\t'));
    }

    fn grow(&mut self, amount: usize) -> Option<()> {
        self.size += amount;
        (self.size < SIZE_LIMIT).then_some(())
    }

    fn assign(&mut self, name: &BString, value: &BString) -> Option<()> {
        let is_special = SPECIAL_VARIABLES.iter().any(|special| name == special);
        if is_special || name.is_empty() || name.starts_with(b"tcl_") {
            return None;
        }
        self.variables.push(Variable {
            name: name.clone(),
            value: value.clone(),
        });
        Some(())
    }

    /// Moves to the next command, or to the end.
    fn skip_comments(&mut self) -> Option<()> {
        loop {
            self.skip_blanks();
            if let Some(next_line) = self.rest.strip_prefix(b"\n") {
                self.rest = next_line;
                self.line += 1;
                continue;
            }
            if !self.rest.starts_with(b"#") {
                return Some(());
            }
            let length = self.rest.find_byte(b'\n').unwrap_or(self.rest.len());
            let comment = self.take_within_line(length);
            if comment.ends_with(b"\\") {
                return None;
            }
        }
    }

    fn command(&mut self) -> Option<Command> {
        let line = self.line;
        let mut words = Vec::with_capacity(3);
        while let Some(&first) = self.rest.first()
            && first != b'\n'
        {
            self.grow(size_of::<BString>())?;
            words.push(match first {
                b'{' => self.braced_word()?,
                b'"' => self.quoted_word()?,
                _ => self.bare_word()?,
            });
            if !matches!(self.rest, [] | [b' ' | b'\t' | b'\n', ..]) {
                return None;
            }
            self.skip_blanks();
        }
        Some(Command { line, words })
    }

    fn braced_word(&mut self) -> Option<BString> {
        let mut depth = 0;
        let mut at = 0;
        loop {
            at += self.rest.get(at..)?.find_byteset(b"{}\\")?;
            match self.rest[at..] {
                // Tcl joins the lines, even inside braces.
                [b'\\', b'\n', ..] => return None,
                [b'\\', ..] => at += 1,
                [b'{', ..] => depth += 1,
                _ if depth == 1 => return Some(self.take(at + 1)[1..at].into()),
                _ => depth -= 1,
            }
            at += 1;
        }
    }

    fn quoted_word(&mut self) -> Option<BString> {
        let length = self.rest[1..].find_byte(b'"')?;
        let with_quotes = self.take(length + 2);
        self.substitute(&with_quotes[1..=length])
    }

    fn bare_word(&mut self) -> Option<BString> {
        let word = self.take_until(|byte| *byte <= b' ');
        if word.is_empty() || word.contains(&b';') {
            return None;
        }
        self.substitute(word)
    }

    /// Puts in the values of variables. Any other substitution is Tcl's to make.
    fn substitute(&mut self, mut text: &[u8]) -> Option<BString> {
        let mut word = Vec::with_capacity(text.len());
        while let Some(at) = text.find_byteset(b"$[\\") {
            word.extend_from_slice(&text[..at]);
            let (name, rest) = split_variable_name(text[at..].strip_prefix(b"$")?)?;
            let variable = self.variables.iter().rfind(|known| known.name == name)?;
            word.extend_from_slice(&variable.value);
            self.grow(variable.value.len() + self.variables.len())?;
            text = rest;
        }
        word.extend_from_slice(text);
        Some(word.into())
    }
}

/// Splits what follows a `$` into the variable's name and the rest.
fn split_variable_name(text: &[u8]) -> Option<(&[u8], &[u8])> {
    if let Some(inside) = text.strip_prefix(b"{") {
        return inside.split_once_str("}");
    }
    let (name, rest) = text.split_at(name_length(text));
    match rest {
        // An array's element, a namespace, or a name that goes on in another alphabet.
        [b'(', ..] | [b':', b':', ..] | [0x80..=0xff, ..] => None,
        _ => Some((name, rest)),
    }
}
