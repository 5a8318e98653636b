//! How a file has tied its module to others, as one run of it showed.
//!
//! A YAML file declares this in its manifest. For a script it has to be watched, and may be
//! different in another run.

use serde::{Deserialize, Serialize};

use super::{Bond, Directive, Requirement};
use crate::name::Request;

/// What a module needs, and what it cannot stand beside. Requests are kept as text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Relations {
    pub needs: Vec<Need>,
    pub conflicts: Vec<String>,
    pub families: Vec<String>,
}

/// A need for any one of some modules.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Need {
    pub any_of: Vec<String>,
    /// The module does without it if the site has none of them.
    pub is_optional: bool,
}

impl Need {
    /// A need that has to be met.
    pub fn firm(requirement: &Requirement) -> Self {
        let requests = requirement.any_of.iter();
        Need {
            any_of: requests.map(|request| request.spec().to_owned()).collect(),
            is_optional: false,
        }
    }

    /// The alternatives.
    pub fn requests(&self) -> impl Iterator<Item = Request> {
        self.any_of.iter().filter_map(|text| text.parse().ok())
    }
}

impl Relations {
    /// Takes in one directive of the file.
    pub fn note(&mut self, directive: &Directive) {
        match directive {
            // Such a load may be meant for the unload alone.
            Directive::Require(_, Bond::Lasting) | Directive::Try(_, Bond::Lasting) => {}
            Directive::Require(requirement, _) => add(&mut self.needs, Need::firm(requirement)),
            Directive::Try(requirement, _) => {
                let mut need = Need::firm(requirement);
                need.is_optional = true;
                add(&mut self.needs, need);
            }
            // A file may load a module only to read its variables.
            Directive::Unload(request) => {
                let is_unloaded = |text: &String| {
                    let rest = text.strip_prefix(request.path());
                    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
                };
                self.needs
                    .retain(|need| !need.any_of.iter().all(is_unloaded));
            }
            Directive::Conflict(conflict) => {
                for request in conflict.any_of.iter() {
                    add(&mut self.conflicts, request.spec().to_owned());
                }
            }
            Directive::Family(family) => add(&mut self.families, family.clone()),
            _ => {}
        }
    }

    /// Adds all that `other` has.
    pub fn merge(&mut self, other: Relations) {
        for need in other.needs {
            add(&mut self.needs, need);
        }
        for conflict in other.conflicts {
            add(&mut self.conflicts, conflict);
        }
        for family in other.families {
            add(&mut self.families, family);
        }
    }
}

fn add<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}
