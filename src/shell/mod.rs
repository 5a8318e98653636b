//! A difference between two environments, as text that one shell will evaluate.

mod cmake;
mod fish;
pub mod init;
mod json;
mod perl;
mod posix;
mod python;
mod r;
mod tcsh;

use crate::diagnostic::{Diagnostic, Result};
use crate::env::{Change, Kind, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Shell {
    /// Also valid in bash, zsh and ksh
    Sh,
    Bash,
    Zsh,
    Ksh,
    Fish,
    #[value(alias = "csh")]
    Tcsh,
    Python,
    Json,
    Perl,
    #[value(alias = "R")]
    R,
    Cmake,
}

/// Text that a shell runs. A value gets into it only by being quoted.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ShellCode(Vec<u8>);

impl ShellCode {
    fn put(&mut self, parts: &[&str]) {
        parts
            .iter()
            .for_each(|part| self.0.extend_from_slice(part.as_bytes()));
    }

    /// In double quotes, with all but plain ASCII, and the `special` bytes, written as `\xNN`.
    fn put_escaped(&mut self, value: &[u8], special: &[u8]) {
        self.put(&["\""]);
        for byte in value {
            match (b' '..=b'~').contains(byte) && !b"\\\"".contains(byte) && !special.contains(byte)
            {
                true => self.0.push(*byte),
                false => self.put(&[&format!("\\x{byte:02x}")]),
            }
        }
        self.put(&["\""]);
    }

    /// Adds what a modulefile has given as code.
    pub fn append(&mut self, code: &[u8]) {
        self.0.extend_from_slice(code);
    }

    /// Adds a word to a Bourne shell's command line, quoted only if it must be: this is for people to read too.
    pub fn word(&mut self, word: &[u8]) {
        if self.0.last().is_some_and(|last| *last != b'\n') {
            self.put(&[" "]);
        }
        let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-+=.,/:@%".contains(byte);
        match word.iter().all(is_plain) && word.first().is_some_and(|first| *first != b'=') {
            true => self.append(word),
            false => posix::Posix.quote(self, word),
        }
    }

    /// The words of a line that [`Self::word`] wrote.
    pub fn words(line: &[u8]) -> Vec<Vec<u8>> {
        let (mut words, mut is_quoted, mut bytes) = (vec![Vec::new()], false, line.iter().copied());
        while let Some(byte) = bytes.next() {
            let last = words.len() - 1;
            match byte {
                b'\'' => is_quoted = !is_quoted,
                b' ' if !is_quoted => words.push(Vec::new()),
                b'\\' if !is_quoted => words[last].extend(bytes.next()),
                _ => words[last].push(byte),
            }
        }
        words
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }
}

/// All that a command has for the shell.
#[derive(Default)]
pub struct Difference {
    pub changes: Vec<Change>,
    /// Modules' own code, to run before and after the changes.
    pub before: ShellCode,
    pub after: ShellCode,
}

impl Difference {
    /// All that a language other than a shell takes. Modules' own code is nearly always for a shell, whoever is asking.
    fn variables(&self) -> impl Iterator<Item = (&str, Option<&Value>)> {
        let variables = self
            .changes
            .iter()
            .filter(|change| change.key.kind() == Kind::Variable);
        variables.map(|change| (change.key.name(), change.value.as_ref()))
    }
}

trait Syntax {
    /// Writes whatever must open the code if these values are to be quoted in it.
    fn prepare_to_quote(&self, _out: &mut ShellCode, _values: &mut dyn Iterator<Item = &[u8]>) {}

    fn quote(&self, out: &mut ShellCode, value: &[u8]);

    /// Ends in success.
    fn render(&self, out: &mut ShellCode, difference: &Difference);

    /// Code through `eval`, so that a fault in it cannot keep the rest from running.
    fn evaluate(&self, out: &mut ShellCode, code: &[u8]) {
        if !code.is_empty() {
            out.put(&["eval "]);
            self.quote(out, code);
            out.put(&[";\n"]);
        }
    }

    fn failure(&self, _status: u8) -> String {
        "false\n".into()
    }

    /// Variables that the shell would refuse to set, leaving a module half applied.
    fn read_only(&self) -> &'static [&'static str] {
        &[]
    }
}

impl Shell {
    fn syntax(self) -> &'static dyn Syntax {
        match self {
            Shell::Sh | Shell::Bash | Shell::Zsh | Shell::Ksh => &posix::Posix,
            Shell::Fish => &fish::Fish,
            Shell::Tcsh => &tcsh::Tcsh,
            Shell::Python => &python::Python,
            Shell::Json => &json::Json,
            Shell::Perl => &perl::Perl,
            Shell::R => &r::R,
            Shell::Cmake => &cmake::CMake,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Shell::Sh => "sh",
            Shell::Bash => "bash",
            Shell::Zsh => "zsh",
            Shell::Ksh => "ksh",
            Shell::Fish => "fish",
            Shell::Tcsh => "tcsh",
            Shell::Python => "python",
            Shell::Json => "json",
            Shell::Perl => "perl",
            Shell::R => "r",
            Shell::Cmake => "cmake",
        }
    }

    /// What modulefiles call the shell's type.
    pub fn family(self) -> &'static str {
        match self {
            Shell::Sh | Shell::Bash | Shell::Zsh | Shell::Ksh => "sh",
            Shell::Tcsh => "csh",
            other => other.name(),
        }
    }

    pub fn render(self, difference: &Difference) -> Result<ShellCode> {
        let (syntax, changes) = (self.syntax(), &difference.changes);
        let mut variables = changes
            .iter()
            .map(|change| &change.key)
            .filter(|key| key.kind() == Kind::Variable);
        if let Some(key) = variables.find(|key| syntax.read_only().contains(&key.name())) {
            return Err(Diagnostic::fault(format!(
                "cannot change {key}: the shell keeps that variable for itself"
            )));
        }
        let size = changes
            .iter()
            .map(|change| 64 + change.value.as_ref().map_or(0, |value| value.len()))
            .sum();
        let mut code = ShellCode(Vec::with_capacity(size));
        syntax.render(&mut code, difference);
        Ok(code)
    }

    pub fn failure(self, status: u8) -> ShellCode {
        ShellCode(self.syntax().failure(status).into())
    }

    /// A command line that runs a program.
    pub fn command<'a>(self, words: impl IntoIterator<Item = &'a [u8]>) -> ShellCode {
        let mut code = ShellCode::default();
        let words: Vec<&[u8]> = words.into_iter().collect();
        self.syntax()
            .prepare_to_quote(&mut code, &mut words.iter().copied());
        for word in words {
            self.syntax().quote(&mut code, word);
            code.put(&[" "]);
        }
        code.put(&["\n"]);
        code
    }
}
