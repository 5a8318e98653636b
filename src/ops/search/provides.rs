//! `provides`: finds the modules that supply a package, a command, a library or a header.

use serde::Serialize;

use super::error::Error as NoAnswer;
use super::files::{FileKind, FileSearch};
use super::found::{Detail, FoundModule, describe};
use super::fresh::{Shown, by_name, find_fresh, with_index};
use super::load_line::load_line;
use super::patterns::{Patterns, Syntax};
use crate::diagnostic::{Diagnostic, Result, nearest};
use crate::index::{Depth, Entry, Hidden, Index};
use crate::ops::context::Context;
use crate::ops::error::Error;
use crate::ops::names::path_text;

/// What to look for.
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

/// Something that a module supplies.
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
    /// The path of a library.
    #[serde(rename = "library")]
    Library(String),
    /// The path of a header.
    #[serde(rename = "header")]
    Header(String),
}

/// Searches all modules. Files are looked for on disk, so one that is newly installed is found.
pub fn provides(cx: &Context, request: &ProvidesRequest) -> Result<ProvidesReport> {
    let finder = Finder {
        request,
        patterns: Patterns::new(std::slice::from_ref(&request.name), request.syntax)?,
        files: FileSearch::new(&request.name),
    };
    with_index(cx, Depth::Everything, |index| {
        let found = find_fresh(cx, index, Shown::All, |index| {
            let mut entries = index.find(request.hidden, |_, _| true);
            entries.retain(|entry| !finder.supplies(index, entry).is_empty());
            entries
        });
        if found.is_empty() {
            return Err(finder.nothing_found(cx, index));
        }
        let mut modules = Vec::new();
        for module in describe(index, &found, Detail::Full) {
            let supplies = finder.supplies(index, &module.entry);
            modules.push(Provider { module, supplies });
        }
        Ok(ProvidesReport { modules })
    })
}

/// For a command that the shell has not found: a `module load` line for each name that has it.
pub fn ways_to_command(cx: &Context, command: &str) -> Vec<String> {
    let files = FileSearch::new(command);
    let has_command = |index: &Index, entry: &Entry| {
        let details = index.details(entry);
        let programs = files.find(FileKind::Program, index, entry, &details);
        !programs.is_empty() || details.commands.iter().any(|name| name == command)
    };
    with_index(cx, Depth::Everything, |index| {
        let found = find_fresh(cx, index, Shown::All, |index| {
            let mut entries = index.find(Hidden::Omit, |_, _| true);
            entries.retain(|entry| has_command(index, entry));
            entries
        });
        let lines = by_name(&found).filter_map(|versions| load_line(cx, index, versions));
        lines.collect()
    })
}

struct Finder<'a> {
    request: &'a ProvidesRequest,
    patterns: Patterns,
    files: FileSearch<'a>,
}

impl Finder<'_> {
    fn supplies(&self, index: &Index, entry: &Entry) -> Vec<Supply> {
        let details = index.details(entry);
        let mut supplies = Vec::new();
        for package in &details.provides {
            if self.patterns.matches_package(package) {
                supplies.push(Supply::Package(package.clone()));
            }
        }
        for command in &details.commands {
            if *command == self.request.name {
                supplies.push(Supply::ContainerCommand(command.clone()));
            }
        }
        let paths = |kind| {
            let files = self.files.find(kind, index, entry, &details);
            files.into_iter().map(|file| path_text(&file))
        };
        supplies.extend(paths(FileKind::Program).map(Supply::Command));
        supplies.extend(paths(FileKind::Library).map(Supply::Library));
        supplies.extend(paths(FileKind::Header).map(Supply::Header));
        supplies
    }

    fn nothing_found(&self, cx: &Context, index: &Index) -> Diagnostic {
        let name = self.request.name.clone();
        if let Some(load_line) = self.way_to_namesake(cx, index) {
            return NoAnswer::OnlyAModule { name, load_line }.into();
        }
        if self.files.is_for_builds() {
            return NoAnswer::NoSuchFile { name }.into();
        }
        let nearest = nearest(&name, index.packages()).map(String::from);
        Error::NoModuleProvides { name, nearest }.into()
    }

    /// The command that loads a module which has the very name, in any letter case.
    fn way_to_namesake(&self, cx: &Context, index: &Index) -> Option<String> {
        let patterns = &self.patterns;
        let mut entries = index.find(self.request.hidden, |_, _| true);
        entries
            .retain(|entry| patterns.is_exactly(entry.name()) || patterns.is_exactly(entry.full()));
        index.sort_versions(&mut entries);
        load_line(cx, index, &entries)
    }
}
