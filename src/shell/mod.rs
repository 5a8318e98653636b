//! Turns the difference between two environments into code that one shell will evaluate.
//!
//! To add a shell, implement [`Syntax`] in a file of its own, and add a variant to [`Shell`]. If it
//! is to have a `module` command, also add a script to `shells/` and name it in [`init`].

mod cmake;
mod code;
mod error;
mod fish;
pub mod init;
mod json;
mod lisp;
mod local;
mod nushell;
mod perl;
mod posix;
mod python;
mod r;
mod rc;
mod ruby;
mod tcl;
mod tcsh;
pub mod template;

use crate::diagnostic::Result;
use crate::env::{Change, Kind, Value};
pub use code::ShellCode;
use error::Error;

/// A shell, or another language, for which rmod can print code.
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
    Ruby,
    /// Emacs Lisp
    Lisp,
    Rc,
    Nushell,
    Tcl,
}

/// All that a command has for the shell.
#[derive(Default)]
pub struct Difference {
    pub changes: Vec<Change>,
    /// Modules' own code, to run before the changes.
    pub before: ShellCode,
    /// Modules' own code, to run after the changes.
    pub after: ShellCode,
}

impl Difference {
    /// The changes to variables, by name. A language that is not a shell takes only these, because
    /// modules write their own code for a shell, whoever is asking.
    fn variables(&self) -> impl Iterator<Item = (&str, Option<&Value>)> {
        let changes = self.changes.iter();
        let variables = changes.filter(|change| change.key.kind() == Kind::Variable);
        variables.map(|change| (change.key.name(), change.value.as_ref()))
    }

    /// A guess at the length of the code, so that its buffer seldom has to grow.
    fn likely_size(&self) -> usize {
        const BYTES_AROUND_A_VALUE: usize = 64;
        let values = self.changes.iter().flat_map(|change| &change.value);
        let in_values: usize = values.map(|value| value.len()).sum();
        in_values + BYTES_AROUND_A_VALUE * self.changes.len()
    }
}

/// How one language says things.
trait Syntax {
    /// Writes whatever must open the code if these values are to be quoted in it.
    fn prepare_to_quote(&self, _out: &mut ShellCode, _values: &mut dyn Iterator<Item = &[u8]>) {}

    /// Writes one word that stands for exactly these bytes.
    fn quote(&self, out: &mut ShellCode, value: &[u8]);

    /// Writes code that applies the difference, and then reports success.
    fn render(&self, out: &mut ShellCode, difference: &Difference);

    /// Writes code that passes `code` to `eval`, so that a fault in it cannot stop what follows.
    fn evaluate(&self, out: &mut ShellCode, code: &[u8]) {
        if !code.is_empty() {
            out.put(&["eval "]);
            self.quote(out, code);
            out.put(&[";\n"]);
        }
    }

    /// Code that reports a failure, with the given exit status if the language can.
    fn failure(&self, _status: u8) -> String {
        "false\n".into()
    }

    /// The variables that the shell would refuse to set, which would leave a module half applied.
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
            Shell::Ruby => &ruby::Ruby,
            Shell::Lisp => &lisp::Lisp,
            Shell::Rc => &rc::Rc,
            Shell::Nushell => &nushell::Nushell,
            Shell::Tcl => &tcl::Tcl,
        }
    }

    /// The shell's name, as modulefiles and `--shell` have it.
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
            Shell::Ruby => "ruby",
            Shell::Lisp => "lisp",
            Shell::Rc => "rc",
            Shell::Nushell => "nushell",
            Shell::Tcl => "tcl",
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

    /// Code that applies the difference. It is an error if the shell would refuse a part of it.
    pub fn render(self, difference: &Difference) -> Result<ShellCode> {
        let syntax = self.syntax();
        let read_only = syntax.read_only();
        for (name, _) in difference.variables() {
            if read_only.contains(&name) {
                let variable = name.to_owned();
                return Err(Error::ReadOnly { variable }.into());
            }
        }
        let mut code = ShellCode::with_capacity(difference.likely_size());
        syntax.render(&mut code, difference);
        Ok(code)
    }

    /// Code that makes whatever evaluates it see a failure.
    pub fn failure(self, status: u8) -> ShellCode {
        let mut code = ShellCode::default();
        code.put(&[&self.syntax().failure(status)]);
        code
    }

    /// One word or literal that stands for exactly these bytes.
    pub fn quoted(self, value: &[u8]) -> ShellCode {
        let mut code = ShellCode::default();
        self.syntax().quote(&mut code, value);
        code
    }

    /// Code that runs a program. The first word is the program, and the rest are its arguments.
    pub fn command<'a>(self, words: impl IntoIterator<Item = &'a [u8]>) -> ShellCode {
        let words: Vec<&[u8]> = words.into_iter().collect();
        let syntax = self.syntax();
        let mut code = ShellCode::default();
        syntax.prepare_to_quote(&mut code, &mut words.iter().copied());
        for word in words {
            syntax.quote(&mut code, word);
            code.put(&[" "]);
        }
        code.put(&["\n"]);
        code
    }
}
