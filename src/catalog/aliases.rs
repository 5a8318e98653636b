//! Follows aliases to the request that they stand for.

use std::path::PathBuf;

use super::Catalog;
use super::error::Error;
use super::rules::each_rule;
use super::view::AliasSearch;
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
        if self.view.alias_search() == AliasSearch::Everywhere {
            places.extend(self.rules_of_every_name());
        }
        if request.has_range() {
            return None;
        }
        each_rule(&places).find_map(|(file, rule)| match rule {
            Rule::Alias {
                name, target, line, ..
            } if name == request.path() => Some(Definition {
                target: target.clone(),
                file: file.to_owned(),
                line: *line,
            }),
            _ => None,
        })
    }

    /// From here on, looks for aliases in every name's directory. Returns true if that can change
    /// an answer, so that asking again is worthwhile.
    ///
    /// An alias may be defined in another name's directory. Those are too many to read for every
    /// load, so this is done only for a name that is otherwise missing.
    pub fn widen(&self) -> bool {
        if self.view.alias_search() == AliasSearch::Everywhere {
            return false;
        }
        self.view.set_alias_search(AliasSearch::Everywhere);
        let places = self.rules_of_every_name();
        let has_aliases = each_rule(&places).any(|(_, rule)| matches!(rule, Rule::Alias { .. }));
        if has_aliases {
            self.view.forget_meanings();
        }
        has_aliases
    }
}
