//! The lines of evidence that go under an error, and the notes that a command makes.

use std::fmt;
use std::path::Path;

use crate::diagnostic::Place;
use crate::modulefile::Requirement;
use crate::name::{ModuleId, Request};
use crate::state::Loaded;

/// One line in the chain under an error.
pub enum Evidence<'a> {
    /// A module, its file, and one of its requirements.
    Needs(&'a ModuleId, &'a Path, &'a Requirement),
    /// A module, its file, and one of its conflicts.
    Conflicts(&'a ModuleId, &'a Path, &'a Requirement),
    /// Two modules, and their family.
    SameFamily(&'a ModuleId, &'a ModuleId, &'a str),
    /// The new module, and the old one.
    Replaces(&'a ModuleId, &'a ModuleId),
    AskedFor(&'a ModuleId),
    /// The message with which an earlier alternative failed.
    TriedBefore(&'a str),
    /// The message with which another choice of versions failed.
    AnotherWay(&'a str),
}

impl<'a> Evidence<'a> {
    pub fn needs(holder: &'a Loaded, requirement: &'a Requirement) -> Self {
        Evidence::Needs(&holder.id, &holder.file, requirement)
    }
}

impl fmt::Display for Evidence<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Evidence::Needs(holder, file, requirement) => {
                let place = Place::new(file, requirement.line);
                write!(f, "{holder} needs {requirement}   ({place})")
            }
            Evidence::Conflicts(holder, file, conflict) => {
                let place = Place::new(file, conflict.line);
                write!(f, "{holder} conflicts with {conflict}   ({place})")
            }
            Evidence::SameFamily(one, other, family) => {
                write!(f, "{one} and {other} are both of the family {family}")
            }
            Evidence::Replaces(new, old) => write!(f, "{new} replaces {old}"),
            Evidence::AskedFor(module) => write!(f, "you asked for {module}"),
            Evidence::TriedBefore(message) => write!(f, "tried before: {message}"),
            Evidence::AnotherWay(message) => write!(f, "nor another way: {message}"),
        }
    }
}

/// A remark on a command that did less than the user may expect.
pub enum Note<'a> {
    NotLoaded { request: &'a Request, meant: String },
    StickyModulesStay(Vec<&'a str>),
}

impl fmt::Display for Note<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Note::NotLoaded { request, meant } => {
                write!(f, "{request} is not loaded; did you mean {meant}?")
            }
            Note::StickyModulesStay(names) => {
                let names = names.join(", ");
                write!(
                    f,
                    "sticky modules stay: {names} (`module --force purge` unloads them)"
                )
            }
        }
    }
}
