//! Reads and evaluates one file, and makes its record. This runs on the worker threads.

use std::path::PathBuf;

use bstr::ByteSlice;

use super::Depth;
use super::inputs::{Input, InputChecker};
use super::masked::SHORTEST_SECRET;
use super::places::StoredPlaces;
use super::record::{Blob, Details, File, Opening, PackageNames};
use super::stamp::Stamp;
use crate::catalog::{Catalog, Recorder};
use crate::diagnostic::Diagnostic;
use crate::env::{Environment, Kind, Op};
use crate::modulefile::{Directive, Evaluation, Mode, ModuleFile, Properties, Relations};
use crate::name::ModuleId;

/// What has to be done about a file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Action {
    /// Read it, and keep what is known if its text is the same.
    Read,
    /// Evaluate it, even if its text is the same.
    Evaluate,
}

/// One file for a worker to examine.
pub(super) struct Job {
    pub path: PathBuf,
    pub name_len: usize,
    /// What is known, with the stamp that the file has now.
    pub record: File<'static>,
    pub action: Action,
}

/// What examining a file led to.
pub(super) enum Examined {
    /// It was only read.
    Read(File<'static>),
    Evaluated(File<'static>),
}

impl Job {
    /// Reads the file, and evaluates it if `depth` asks for details that the record lacks.
    pub fn run(&self, catalog: &Catalog, depth: Depth) -> Examined {
        let id = ModuleId::split_at(&self.record.full_name, self.name_len);
        let file = ModuleFile::new(id, self.path.clone());
        let mut record = self.read(catalog, &file);
        if record.details.is_some() || !record.is_modulefile || depth == Depth::Names {
            return Examined::Read(record);
        }
        let description = describe(catalog, &file);
        let details = description.details;
        record.details = postcard::to_allocvec(&details).ok().map(Blob::Fresh);
        record.has_failed = details.fault.is_some();
        record.has_properties = !details.properties.is_empty();
        record.packages = PackageNames::encode(&details.provides).into();
        record.inputs = description.inputs;
        if !description.opening.trees.is_empty() {
            record.opening = Some(Box::new(description.opening));
        }
        Examined::Evaluated(record)
    }

    /// The file's record, without whatever no longer holds.
    fn read(&self, catalog: &Catalog, file: &ModuleFile) -> File<'static> {
        let source = file.source().ok();
        let text = Stamp::of_value(&source);
        let mut record = self.record.clone();
        if self.action == Action::Evaluate || !record.text.still_holds(text) {
            record = File {
                stamp: record.stamp,
                text,
                is_modulefile: catalog.is_usable(file),
                ..File::unread(record.full_name, record.extension)
            };
        }
        // A file does not change when the user joins the group that may read it.
        if source.is_none() {
            record.stamp = Stamp::UNKNOWN;
        }
        record
    }
}

/// All that one evaluation of a modulefile showed.
#[derive(Default)]
pub(super) struct Description {
    pub details: Details,
    opening: Opening,
    inputs: Box<[Input]>,
}

/// How a module is tied to others when nothing is loaded. This evaluates its file.
pub fn relations_of(catalog: &Catalog, file: &ModuleFile) -> Relations {
    let mut recorder = Recorder::with_nothing_loaded(catalog);
    // What a file asked for before it failed is still the best guess.
    let _ = catalog.languages().evaluate(file, &mut recorder);
    let mut relations = Relations::default();
    for directive in &recorder.directives {
        relations.note(directive);
    }
    relations
}

/// Evaluates a modulefile without loading it.
pub(super) fn describe(catalog: &Catalog, file: &ModuleFile) -> Description {
    let checker = InputChecker::new(catalog);
    let mut recorder = Recorder::new(catalog, Mode::Spider);
    let Evaluation { outcome, effects } = catalog.languages().observe(file, &mut recorder);

    let mut description = Description {
        inputs: checker.record(&effects),
        ..Description::default()
    };
    if let Err(error) = outcome {
        let message = without_secrets(&error, effects.variables(), catalog.env());
        description.details.fault = Some(message);
    }
    let places = StoredPlaces::new(&recorder.directives, effects.variables(), catalog.env());
    description.details.places = places;
    for directive in recorder.directives {
        description.note(directive);
    }
    description.opening.trees.retain(|tree| !tree.is_empty());
    description
}

impl Description {
    fn note(&mut self, directive: Directive) {
        self.details.relations.note(&directive);
        let properties = &mut self.details.properties;
        let (sticky_name, sticky_value) = Properties::STICKY;
        match directive {
            Directive::Property(name, values) => properties.add(&name, &values),
            Directive::RemoveProperty(name, values) => properties.remove(&name, &values),
            Directive::Sticky(true) => properties.add(sticky_name, sticky_value),
            Directive::Sticky(false) => properties.remove(sticky_name, sticky_value),
            Directive::Whatis(line) => self.details.whatis.push(line),
            Directive::Help(text) => self.details.help.push_str(&text),
            Directive::Provides(packages) => self.details.provides.extend(packages),
            Directive::Container(container) => self.details.commands = container.commands,
            Directive::Edit(key, op) if key.kind() == Kind::Variable => {
                self.note_edit(key.name(), op);
            }
            _ => {}
        }
    }

    fn note_edit(&mut self, variable: &str, op: Op) {
        let Opening { trees, variables } = &mut self.opening;
        match (variable, op) {
            ("PATH", Op::Add { entries, .. }) => {
                self.details.paths.extend(entries.iter().map(Vec::from));
            }
            ("MODULEPATH", Op::Add { entries, .. }) => trees.extend(entries.iter().map(Vec::from)),
            ("MODULEPATH", Op::Set(value)) => trees.extend(value.split_str(":").map(Vec::from)),
            (_, Op::Set(value)) => variables.push((variable.to_owned(), value.to_vec())),
            _ => {}
        }
    }
}

/// An error as text, with `$NAME` in place of the value of each variable that the file read. A
/// value may be a secret, and the index keeps the text.
fn without_secrets(error: &Diagnostic, variables: &[String], env: &Environment) -> String {
    let mut message = error.message.clone();
    for name in variables {
        if let Some(value) = env.text(name)
            && value.len() >= SHORTEST_SECRET
        {
            message = message.replace(value, &format!("${name}"));
        }
    }
    error.to_string().replace(&error.message, &message)
}
