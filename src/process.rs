//! Another program to start, with its arguments and environment: to run, to become, or to show.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::process::Command;

use crate::env::{Environment, Value};
use crate::shell::ShellCode;

#[derive(Clone)]
pub struct CommandLine {
    /// The program first.
    pub words: Vec<OsString>,
    pub env: Environment,
}

impl CommandLine {
    pub fn push(&mut self, words: impl IntoIterator<Item = impl AsRef<OsStr>>) {
        self.words
            .extend(words.into_iter().map(|word| word.as_ref().to_owned()));
    }

    fn changes<'a>(
        &'a self,
        own: &'a Environment,
    ) -> impl Iterator<Item = (&'a str, Option<&'a Value>)> {
        let gone = own
            .iter()
            .filter(|(name, _)| self.env.get(name).is_none())
            .map(|(name, _)| (name, None));
        let new = self
            .env
            .iter()
            .filter(|(name, value)| own.get(name) != Some(value));
        gone.chain(new.map(|(name, value)| (name, Some(value))))
    }

    /// `own` is this process's environment. Only the difference is applied, so variables that an
    /// `Environment` cannot hold are passed on too.
    pub fn command(&self, own: &Environment) -> Command {
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]);
        for (name, value) in self.changes(own) {
            match value {
                Some(value) => command.env(name, value.as_path()),
                None => command.env_remove(name),
            };
        }
        command
    }

    /// A line that does the same in a Bourne shell whose environment is `own`.
    pub fn code(&self, own: &Environment) -> ShellCode {
        let mut code = ShellCode::default();
        if self.changes(own).next().is_some() {
            code.word(b"env");
        }
        for (name, value) in self.changes(own) {
            // A copy is shown as a reference: it may be a registry's password.
            let original = name
                .strip_prefix("SINGULARITY_")
                .map(|key| format!("APPTAINER_{key}"));
            let is_name = name
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
            match (
                value,
                original.filter(|original| is_name && own.get(original) == value),
            ) {
                (None, _) => [b"-u", name.as_bytes()]
                    .into_iter()
                    .for_each(|word| code.word(word)),
                (_, Some(original)) => code.append(format!(" {name}=\"${original}\"").as_bytes()),
                (Some(value), None) => code.word(&[name.as_bytes(), b"=", value].concat()),
            }
        }
        self.words
            .iter()
            .for_each(|word| code.word(word.as_bytes()));
        code.append(b"\n");
        code
    }
}
