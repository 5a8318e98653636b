//! What Environment Modules' dependency handling must remember of a module, beyond its edges.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::modulefile::Requirement;
use crate::name::Request;

/// It is stored as one note, so its fields cannot change. It is empty for nearly every module.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ties {
    /// The requirements that it can do without. One that is met has an edge too.
    optional: Vec<Vec<String>>,
    /// The requirements that only a module under certain directories meets.
    confined: Vec<(Vec<String>, Vec<PathBuf>)>,
    /// The full names of the modules that it has loaded without needing them.
    pub companions: Vec<String>,
    /// The other names that it answers to.
    pub provides: Vec<String>,
    /// The tags that `--tag` has given it.
    pub tags: Vec<String>,
    /// Not even `--force` unloads it.
    pub is_super_sticky: bool,
}

impl Ties {
    pub fn add_optional(&mut self, requirement: &Requirement) {
        self.optional.push(words(requirement));
    }

    pub fn has_optional(&self) -> bool {
        !self.optional.is_empty()
    }

    pub fn is_optional(&self, requirement: &Requirement) -> bool {
        self.has_optional() && self.optional.contains(&words(requirement))
    }

    /// The requirements that the module can do without, whether they are met or not.
    pub fn optional(&self) -> impl Iterator<Item = Requirement> {
        self.optional.iter().map(|words| Requirement {
            any_of: words.iter().filter_map(|word| word.parse().ok()).collect(),
            line: None,
        })
    }

    pub fn confine(&mut self, requirement: &Requirement, directories: &[PathBuf]) {
        self.confined.push((words(requirement), directories.into()));
    }

    /// The directories to which a requirement is confined. There are none if any module will do.
    pub fn directories_for(&self, requirement: &Requirement) -> &[PathBuf] {
        let mut confined = self.confined.iter();
        let found = confined.find(|(stored, _)| *stored == words(requirement));
        found.map_or(&[], |(_, directories)| directories)
    }
}

fn words(requirement: &Requirement) -> Vec<String> {
    requirement.any_of.iter().map(Request::to_string).collect()
}
