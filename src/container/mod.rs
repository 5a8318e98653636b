//! Apptainer and its kin: images and their store, and the command line that runs one without surprises.

mod binds;
pub mod build;
pub mod commands;
mod convert;
pub mod cuda;
mod image;
mod isolation;
mod launch;
mod runtime;
mod staging;
mod store;
mod uri;

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use crate::env::{Environment, Value};
use crate::modulefile::Container;
pub use convert::Converter;
pub use image::{Format, Image, Metadata};
pub use launch::{Action, Launch};
pub use runtime::Runtime;
pub use store::{Store, Stored};
pub use uri::Uri;

/// What the container layer has to say while it works.
pub trait Listener {
    fn note(&self, text: &str);

    /// The runtime's own output, progress bars included.
    fn relay(&self, output: &[u8]);

    /// The size of the terminal that `relay` writes to, if it is one.
    fn terminal(&self) -> Option<rustix::termios::Winsize>;
}

/// A modulefile's relative paths start at its own folder.
pub fn anchored(mut container: Container, folder: &Path) -> Container {
    let anchor = |path: &Value| Value::from(folder.join(path.as_path()).as_os_str().as_bytes());
    if Uri::parse(container.image.as_path().as_os_str()).is_none() {
        container.image = anchor(&container.image);
    }
    container.binds = container
        .binds
        .iter()
        .filter(|bind| !bind.is_empty())
        .map(anchor)
        .collect();
    container
}

/// What the user has told the runtime itself, by its options and its variables.
#[derive(Clone, Copy)]
struct Wishes<'a> {
    env: &'a Environment,
    options: &'a [OsString],
}

impl<'a> Wishes<'a> {
    fn variable(self, key: &str) -> Option<&'a str> {
        ["APPTAINER", "SINGULARITY"]
            .iter()
            .find_map(|prefix| self.env.text(&format!("{prefix}_{key}")))
    }

    fn switch(self, key: &str) -> Option<bool> {
        self.variable(key)
            .map(|value| !["0", "f", "false"].contains(&value.to_ascii_lowercase().as_str()))
    }

    fn words(self) -> impl Iterator<Item = &'a str> {
        self.options.iter().filter_map(|word| word.to_str())
    }

    fn has_option(self, long: &str) -> bool {
        self.words().any(|word| {
            word.strip_prefix("--")
                .and_then(|rest| rest.split('=').next())
                == Some(long)
        })
    }

    /// Whether a switch is on, by its long name, its letter, or its variable.
    fn wants(self, long: &str, letter: Option<char>) -> bool {
        let mut clusters = self.words().filter_map(|word| word.strip_prefix('-'));
        self.has_option(long)
            || clusters.any(|word| {
                word.chars().all(char::is_alphabetic) && letter.is_some_and(|c| word.contains(c))
            })
            || self.switch(&long.replace('-', "_").to_ascii_uppercase()) == Some(true)
    }

    /// The values given to an option, as `--long=VALUE` or `--long VALUE`.
    fn values(self, long: &str) -> Vec<&'a str> {
        let (mut words, mut values) = (self.words(), Vec::new());
        while let Some(word) = words.next() {
            let rest = word
                .strip_prefix("--")
                .and_then(|word| word.strip_prefix(long));
            values.extend(rest.and_then(|rest| {
                if rest.is_empty() {
                    words.next()
                } else {
                    rest.strip_prefix('=')
                }
            }));
        }
        values
    }
}
