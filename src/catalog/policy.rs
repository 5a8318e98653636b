//! What the `.modulerc` files say about a module: hidden, forbidden or deprecated.

use std::path::Path;
use std::rc::Rc;

use super::Catalog;
use super::tree::Rules;
use crate::diagnostic::{Cause, Diagnostic};
use crate::modulefile::{ModuleFile, Rule};
use crate::name::{Fit, ModuleId, Request};
use crate::solve::Universe;

impl Catalog {
    /// The rules that can speak of a name: those in the folders above it, in every tree.
    pub(super) fn rules_about(&self, path: &str) -> Vec<Rc<Rules>> {
        let mut found = Vec::new();
        let (trees, with_name) = (self.trees(), self.trees_with(path));
        for tree in trees.iter() {
            let has_name = with_name.iter().any(|other| Rc::ptr_eq(tree, other));
            let folders = path.rmatch_indices('/').filter(|&(at, _)| has_name && at > 0).map(|(at, _)| &path[..at]);
            for rules in folders.chain([""]).map(|folder| tree.rules(self, folder)) {
                rules.check().unwrap_or_else(|error| self.warn(error));
                found.extend(Some(rules).filter(|rules| !rules.files.is_empty()));
            }
        }
        found
    }

    pub(super) fn rules_of_every_name(&self) -> Vec<Rc<Rules>> {
        let mut found = Vec::new();
        for tree in self.trees().iter() {
            let Some(root) = tree.contents(self, "") else { continue };
            found
                .extend(root.folders.iter().map(|name| tree.rules(self, name)).filter(|rules| !rules.files.is_empty()));
        }
        found
    }

    fn covers(&self, spec: &Request, id: &ModuleId) -> bool {
        match spec.fit(id, self.order()) {
            Fit::No => false,
            Fit::Leading => self.exact(spec.path()).is_none(),
            Fit::Category | Fit::Sure => true,
        }
    }

    fn find_rule<T>(&self, file: &ModuleFile, read: impl Fn(&Path, &Rule) -> Option<T>) -> Option<T> {
        let sources = self.rules_about(file.id.full());
        sources.iter().flat_map(|rules| rules.iter()).find_map(|(path, rule)| read(path, rule))
    }

    pub fn is_hidden(&self, file: &ModuleFile) -> bool {
        let hides =
            |_: &Path, rule: &Rule| matches!(rule, Rule::Hide(spec) if self.covers(spec, &file.id)).then_some(());
        file.id.full().split('/').any(|part| part.starts_with('.')) || self.find_rule(file, hides).is_some()
    }

    pub fn forbidden(&self, file: &ModuleFile) -> Option<Diagnostic> {
        self.find_rule(file, |path, rule| match rule {
            Rule::Forbid(spec, reason) if self.covers(spec, &file.id) => {
                Some(Diagnostic::new(Cause::Declined, verdict(&file.id, "forbidden", reason)).at(path, None))
            }
            _ => None,
        })
    }

    pub fn deprecated(&self, file: &ModuleFile) -> Option<String> {
        self.find_rule(file, |_, rule| match rule {
            Rule::Deprecate(spec, reason) if self.covers(spec, &file.id) => {
                Some(verdict(&file.id, "deprecated", reason))
            }
            _ => None,
        })
    }
}

fn verdict(id: &ModuleId, state: &str, reason: &str) -> String {
    if reason.is_empty() { format!("{id} is {state}") } else { format!("{id} is {state}: {}", reason.trim()) }
}
