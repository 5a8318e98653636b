//! Lock files: the loaded modules with their files' and images' digests and their effects, and what has drifted since.

mod drift;
mod effects;
mod format;

use std::io::ErrorKind;
use std::path::Path;

use serde::Deserialize;

use crate::config::yaml_fault;
use crate::container::Store;
use crate::diagnostic::{Diagnostic, Result};
use crate::digest;
use crate::env::{Environment, Value};
use crate::name::Request;
use crate::state::Recording;
pub use drift::different_effects;
pub use format::Lock;
use format::{FORMAT, Module};

const HEADING: &str = "# Written by `rmod lock`. Use it with `module restore --lock FILE` or `rmod run --lock FILE`.\n";
const AGAIN: &str =
    "take it from version control, or load the modules and write it again with `rmod lock`";

#[derive(Deserialize)]
struct Header {
    format: u32,
}

fn text(bytes: &[u8]) -> Result<String> {
    let why = || {
        Diagnostic::fault(format!(
            "a lock holds only UTF-8, and {:?} is not",
            Value::from(bytes)
        ))
    };
    String::from_utf8(bytes.to_vec()).map_err(|_| why())
}

impl Lock {
    /// `warn` hears of each image that has no digest.
    pub fn new(
        recording: &Recording,
        env: &Environment,
        dialect: &str,
        store: &Store,
        warn: &dyn Fn(Diagnostic),
    ) -> Result<Self> {
        let mut modules = Vec::new();
        for (loaded, container) in &recording.modules {
            let sha256 = digest::of_file(&loaded.file)
                .map_err(|error| Diagnostic::io("read", &loaded.file, error))?;
            let container = container
                .as_ref()
                .map(|container| drift::locked_image(container, store, warn))
                .transpose()?;
            modules.push(Module::new(loaded, sha256, container)?);
        }
        let modulepath = env.get("MODULEPATH").map(|path| text(path)).transpose()?;
        Ok(Lock {
            format: FORMAT,
            dialect: dialect.to_owned(),
            requests: modules
                .iter()
                .filter(|module| !module.automatic)
                .map(|module| module.asked.clone())
                .collect(),
            modulepath: modulepath.map(|path| path.split(':').map(String::from).collect()),
            modules,
            effects: None,
            checksum: String::new(),
        })
    }

    /// Of what the file means, not of its bytes: a comment or a change of line ends does no harm.
    fn sum(&mut self) -> String {
        let given = std::mem::take(&mut self.checksum);
        let sum =
            digest::of_bytes(&serde_json::to_vec(self).expect("a lock has no map with odd keys"));
        self.checksum = given;
        sum
    }

    pub fn into_text(mut self) -> Result<String> {
        self.checksum = self.sum();
        let text =
            serde_saphyr::to_string(&self).map_err(|error| Diagnostic::fault(error.to_string()))?;
        // A lock that could not be read back would be found out a year too late.
        Lock::parse(&text, Path::new("the new lock"))?;
        Ok(format!("{HEADING}{text}"))
    }

    pub fn read(path: &Path) -> Result<Self> {
        let text = std::fs::read_to_string(path).map_err(|error| {
            let hint =
                (error.kind() == ErrorKind::NotFound).then(|| "`rmod lock` writes one".to_owned());
            Diagnostic::io("read the lock", path, error).hint(hint)
        })?;
        Lock::parse(&text, path)
    }

    fn parse(text: &str, path: &Path) -> Result<Self> {
        let options = || serde_saphyr::options! { budget: None };
        let parsed = serde_saphyr::from_str_with_options::<Lock>(text, options());
        let header = || {
            serde_saphyr::from_str_with_options::<Header>(text, options())
                .map(|header| header.format)
        };
        if let Ok(format @ 2..) = parsed
            .as_ref()
            .map(|lock| lock.format)
            .or_else(|_| header())
        {
            let newer =
                Diagnostic::fault(format!("a newer rmod wrote this lock, in format {format}"));
            return Err(newer.at(path, None).hint("use that rmod".to_owned()));
        }
        let mut lock = parsed.map_err(|error| {
            let mut fault = yaml_fault(&error, path).hint(AGAIN.to_owned());
            fault.message = format!("this is not a whole lock: {}", fault.message);
            fault
        })?;
        match lock.sum() == lock.checksum {
            true => Ok(lock),
            false => Err(Diagnostic::fault(
                "the lock is damaged or has been edited: its checksum is wrong",
            )
            .at(path, None)
            .hint(AGAIN.to_owned())),
        }
    }

    /// Whether a file is a lock of this format, even a damaged one, and so may be written over.
    pub fn is_one(text: &str) -> bool {
        let mut lines = text
            .trim_start_matches('\u{feff}')
            .lines()
            .filter(|line| !line.starts_with('#'));
        text.trim().is_empty()
            || lines.next() == Some("format: 1")
                && lines.next().is_none_or(|line| line.starts_with("dialect"))
    }

    pub fn modulepath(&self) -> Option<Value> {
        self.modulepath.as_ref().map(|trees| trees.join(":").into())
    }

    pub fn has_effects(&self) -> bool {
        self.effects.is_some()
    }
}

fn request(text: &str) -> Result<Request> {
    text.parse().map_err(Diagnostic::fault)
}

/// With the checksum made right, so that what lies behind it is reached.
#[test]
fn fuzz_locks() {
    let sample = include_str!("../../tests/formats/1/rmod.lock")
        .replace("-O2 ", "")
        .replace("  - [container-commands]\n", "  - [unset, A]\n");
    crate::fuzz::run(&[sample.as_bytes()], 600, |input| {
        let Ok(lock) = serde_saphyr::from_slice::<Lock>(input) else {
            return false;
        };
        let Ok(recording) = lock.recording(&Environment::default()) else {
            return false;
        };
        if lock.format == FORMAT {
            let again = Lock::parse(&lock.into_text().unwrap(), Path::new("")).unwrap();
            assert_eq!(
                again.recording(&Environment::default()).unwrap().steps,
                recording.steps
            );
        }
        true
    });
}
