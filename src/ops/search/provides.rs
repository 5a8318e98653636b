//! `provides`: finds the modules that supply a package or a command.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::found::{Detail, FoundModule, describe};
use super::fresh::{Shown, find_fresh, with_index};
use super::patterns::{Patterns, Syntax};
use crate::diagnostic::{Result, nearest};
use crate::index::{Depth, Entry, Hidden, Index};
use crate::ops::context::Context;
use crate::ops::error::Error;
use crate::ops::names::path_text;

/// The package or command to look for.
pub struct ProvidesRequest {
    pub name: String,
    pub syntax: Syntax,
    pub hidden: Hidden,
}

/// The modules that supply it.
#[derive(Serialize)]
pub struct ProvidesReport {
    pub modules: Vec<Provider>,
}

/// One module, and the forms in which it supplies what was asked for.
#[derive(Serialize)]
pub struct Provider {
    #[serde(flatten)]
    pub module: FoundModule,
    pub supplies: Vec<Supply>,
}

/// A package or a command that a module supplies.
#[derive(Serialize)]
#[serde(tag = "kind", content = "what")]
pub enum Supply {
    /// A package, with its version.
    #[serde(rename = "package")]
    Package(String),
    /// A command that runs in the module's container.
    #[serde(rename = "container command")]
    ContainerCommand(String),
    /// The path of a program in a directory that the module puts on PATH.
    #[serde(rename = "command")]
    Command(String),
}

/// Searches all modules. Programs are looked for on disk, so one that is newly installed is found.
pub fn provides(cx: &Context, request: &ProvidesRequest) -> Result<ProvidesReport> {
    let finder = Finder {
        name: &request.name,
        patterns: Patterns::new(std::slice::from_ref(&request.name), request.syntax)?,
        is_program: RefCell::default(),
    };
    with_index(cx, Depth::Everything, |index| {
        let found = find_fresh(cx, index, Shown::All, |index| {
            let mut entries = index.find(request.hidden, |_, _| true);
            entries.retain(|entry| !finder.supplies(index, entry).is_empty());
            entries
        });
        if found.is_empty() {
            let error = Error::NoModuleProvides {
                name: request.name.clone(),
                nearest: nearest(&request.name, index.packages()).map(String::from),
            };
            return Err(error.into());
        }
        let mut modules = Vec::new();
        for module in describe(index, &found, Detail::Full) {
            let supplies = finder.supplies(index, &module.entry);
            modules.push(Provider { module, supplies });
        }
        Ok(ProvidesReport { modules })
    })
}

struct Finder<'a> {
    name: &'a str,
    patterns: Patterns,
    /// Many modules share a directory, and each path is looked at only once.
    is_program: RefCell<HashMap<PathBuf, bool>>,
}

impl Finder<'_> {
    fn supplies(&self, index: &Index, entry: &Entry) -> Vec<Supply> {
        let details = index.details(entry);
        let mut supplies = Vec::new();
        for package in details.provides {
            if self.patterns.matches_package(&package) {
                supplies.push(Supply::Package(package));
            }
        }
        for command in details.commands {
            if command == self.name {
                supplies.push(Supply::ContainerCommand(command));
            }
        }
        for directory in &details.paths {
            if let Some(program) = self.program_in(Path::new(OsStr::from_bytes(directory))) {
                supplies.push(Supply::Command(path_text(&program)));
            }
        }
        supplies
    }

    fn program_in(&self, directory: &Path) -> Option<PathBuf> {
        if !directory.is_absolute() || self.name.contains('/') {
            return None;
        }
        let path = directory.join(self.name);
        let mut known = self.is_program.borrow_mut();
        let is_program = known
            .entry(path.clone())
            .or_insert_with(|| is_executable(&path));
        is_program.then_some(path)
    }
}

fn is_executable(path: &Path) -> bool {
    let Ok(metadata) = path.metadata() else {
        return false;
    };
    metadata.is_file() && metadata.permissions().mode() & 0o111 != 0
}
