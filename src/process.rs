//! Another program to start, with its arguments and its environment. It can be run, or shown.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::process::Command;

use crate::env::{Environment, Value};
use crate::shell::ShellCode;

/// A program with its arguments, and the whole environment that it is to have.
#[derive(Clone)]
pub struct CommandLine {
    /// The program, and then its arguments.
    pub words: Vec<OsString>,
    pub env: Environment,
}

impl CommandLine {
    /// Adds arguments at the end.
    pub fn push(&mut self, words: impl IntoIterator<Item = impl AsRef<OsStr>>) {
        for word in words {
            self.words.push(word.as_ref().to_owned());
        }
    }

    /// A command that starts the program from this process, whose environment is `current`.
    ///
    /// Only the difference is applied, so variables that an `Environment` cannot hold pass too.
    pub fn command(&self, current: &Environment) -> Command {
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]);
        for name in self.removed_variables(current) {
            command.env_remove(name);
        }
        for (name, value) in self.changed_variables(current) {
            command.env(name, value.as_path());
        }
        command
    }

    /// A line that starts the program from a Bourne shell whose environment is `current`.
    pub fn code(&self, current: &Environment) -> ShellCode {
        let mut code = ShellCode::default();
        if self.env != *current {
            code.word(b"env");
        }
        for name in self.removed_variables(current) {
            code.word(b"-u");
            code.word(name.as_bytes());
        }
        for (name, value) in self.changed_variables(current) {
            match original_of(name, value, current) {
                Some(original) => code.append(format!(" {name}=\"${original}\"").as_bytes()),
                None => code.word(&[name.as_bytes(), b"=", value].concat()),
            }
        }
        for word in &self.words {
            code.word(word.as_bytes());
        }
        code.append(b"\n");
        code
    }

    fn removed_variables<'a>(&self, current: &'a Environment) -> impl Iterator<Item = &'a str> {
        let names = current.iter().map(|(name, _)| name);
        names.filter(|name| self.env.get(name).is_none())
    }

    fn changed_variables(&self, current: &Environment) -> impl Iterator<Item = (&str, &Value)> {
        let variables = self.env.iter();
        variables.filter(|(name, value)| current.get(name) != Some(value))
    }
}

/// The variable of Apptainer's that a variable for Singularity was copied from.
///
/// A copy is shown as a reference to its original, because it may hold a registry's password.
fn original_of(name: &str, value: &Value, current: &Environment) -> Option<String> {
    let setting = name.strip_prefix("SINGULARITY_")?;
    let original = format!("APPTAINER_{setting}");
    let mut bytes = setting.bytes();
    let is_shell_name = bytes.all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    (is_shell_name && current.get(&original) == Some(value)).then_some(original)
}
