//! A difference between two environments, as text that one shell will evaluate.

mod fish;
pub mod init;
mod json;
mod posix;
mod python;
mod tcsh;

use crate::diagnostic::{Diagnostic, Result};
use crate::env::{Change, Kind};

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
}

/// Text that a shell runs. A value gets into it only by being quoted.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ShellCode(Vec<u8>);

impl ShellCode {
    fn put(&mut self, parts: &[&str]) {
        parts.iter().for_each(|part| self.0.extend_from_slice(part.as_bytes()));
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

trait Syntax {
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
        let mut variables = changes.iter().map(|change| &change.key).filter(|key| key.kind() == Kind::Variable);
        if let Some(key) = variables.find(|key| syntax.read_only().contains(&key.name())) {
            return Err(Diagnostic::fault(format!("cannot change {key}: the shell keeps that variable for itself")));
        }
        let size = changes.iter().map(|change| 64 + change.value.as_ref().map_or(0, |value| value.len())).sum();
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
        for word in words {
            self.syntax().quote(&mut code, word);
            code.put(&[" "]);
        }
        code.put(&["\n"]);
        code
    }
}
