//! Follows aliases to the request that they stand for.

use std::path::PathBuf;

use super::Catalog;
use super::error::Error;
use super::rule_list::About;
use super::rules::each_rule_about;
use crate::diagnostic::{Diagnostic, Result};
use crate::modulefile::Rule;
use crate::name::Request;

/// What an alias stands for, and where it is defined.
struct Definition {
    target: Request,
    file: PathBuf,
    line: Option<u32>,
}

impl Catalog {
    /// The request at the end of a chain of aliases. A request that is no alias stands for itself.
    pub(super) fn follow_aliases(&self, typed: &Request) -> Result<Request> {
        let mut request = typed.clone();
        let mut followed = Vec::new();
        while let Some(alias) = self.definition_of(&request) {
            followed.push(request);
            request = alias.target;
            if followed.contains(&request) {
                followed.push(request);
                let names = followed.iter().map(Request::to_string).collect();
                let cycle = Diagnostic::from(Error::AliasCycle { names });
                return Err(cycle.at(&alias.file, alias.line));
            }
        }
        Ok(request)
    }

    fn definition_of(&self, request: &Request) -> Option<Definition> {
        let mut places = self.rules_about(request.path());
        places.extend(self.rules_from_elsewhere(request.path()));
        if request.has_range() {
            return None;
        }
        let mut rules = each_rule_about(&places, About::Name(request.path()));
        rules.find_map(|(file, rule)| match rule {
            Rule::Alias { target, line, .. } => Some(Definition {
                target: target.clone(),
                file: file.to_owned(),
                line: *line,
            }),
            _ => None,
        })
    }
}
