//! One step of a search in one tree, and the choice among the versions in a directory.

use std::rc::Rc;

use super::scope::{Alias, Entry, Scope, last_part, parent};
use crate::catalog::{Extension, join};
use crate::diagnostic::Result;
use crate::modulefile::{AliasKind, Hiding, ModuleFile};
use crate::name::{Fit, ModuleId, Request, below, is_in_some_range, leads};
use crate::solve::Universe;

/// How far a tree takes a request.
pub(super) enum Step {
    File(Rc<ModuleFile>),
    Alias(Alias),
    /// This full name is to be looked for instead, here and in the later trees.
    Version(String),
    /// The directory has versions, but none is marked and the site lets no other be chosen.
    NoDefault(String),
    Absent,
}

impl From<Entry> for Step {
    fn from(entry: Entry) -> Self {
        match entry {
            Entry::File(file) => Step::File(file),
            Entry::Alias(alias) => Step::Alias(alias),
        }
    }
}

impl Scope<'_> {
    /// Takes a request one step further.
    pub fn step(&self, request: &Request) -> Result<Step> {
        // A file may have `@` in its name.
        if request.text() != request.path()
            && let Some(Entry::File(file)) = self.entry(request.text())
        {
            return Ok(Step::File(file));
        }
        let name = request.path();
        if request.has_range() {
            return self.in_range(request);
        }
        let directory = parent(name);
        if name.ends_with("/default") {
            self.list_down_to(directory);
            if let Some(target) = self.marked_default(directory) {
                return Ok(Step::Version(target));
            }
        }
        // The rules in a directory can give its own name another meaning.
        let entry = self.entry(name).or_else(|| {
            self.list_down_to(name);
            self.entry_from_elsewhere(name)
        });
        if let Some(entry) = entry {
            return Ok(entry.into());
        }
        match self.choose_default(name)? {
            Step::Absent if !directory.is_empty() => self.by_last_part(directory, last_part(name)),
            step => Ok(step),
        }
    }

    /// For `NAME/default`, `NAME/latest`, and `NAME/1` where the version is `1.2`.
    fn by_last_part(&self, directory: &str, last: &str) -> Result<Step> {
        let dialect = &self.catalog.settings().dialect;
        let has_symbols = dialect.naming.version_specs && dialect.implicit_defaults;
        if has_symbols && matches!(last, "default" | "latest") {
            let highest = self.highest(directory, &|_| true);
            return Ok(highest.map_or(Step::Absent, Step::Version));
        }
        if !dialect.leading_parts {
            return Ok(Step::Absent);
        }
        // Environment Modules cuts a version only at a dot or a dash, so those come first.
        let goes_on = |part: &str| {
            let rest = part.strip_prefix(last);
            rest.is_some_and(|rest| rest.starts_with(['.', '-']))
        };
        match self.choose_among(directory, &goes_on)? {
            Step::Absent => self.choose_among(directory, &|part| part != last && leads(last, part)),
            step => Ok(step),
        }
    }

    /// The versions that Environment Modules has in a range come first, and then any other that
    /// starts with a number. A list may also name a symbol or a hidden version.
    fn in_range(&self, request: &Request) -> Result<Step> {
        let directory = request.path();
        self.list_down_to(directory);
        let fits = |part: &str| {
            let id = ModuleId::from_full(&join(directory, part));
            request.fit(&id, self.catalog.order()) == Fit::Sure
        };
        let is_listed = |part: &str| listed_versions(request).any(|version| leads(version, part));
        let is_usual =
            |part: &str| fits(part) && (is_listed(part) || self.is_plain_version(directory, part));
        let is_numbered =
            |part: &str| fits(part) && part.starts_with(|first: char| first.is_ascii_digit());
        for wanted in [&is_usual as &dyn Fn(&str) -> bool, &is_numbered] {
            match self.choose_among(directory, wanted)? {
                Step::Absent => {}
                step => return Ok(step),
            }
        }
        let mut names = listed_versions(request).map(|part| join(directory, part));
        let name = names.find(|name| self.entry(name).is_some());
        Ok(name.map_or(Step::Absent, Step::Version))
    }

    /// A YAML module lies in the same ranges in both dialects.
    fn is_plain_version(&self, directory: &str, part: &str) -> bool {
        match self.entry(&join(directory, part)) {
            Some(Entry::File(file)) if Extension::of(&file.path).is_yaml() => true,
            Some(_) => is_in_some_range(part),
            // The version of a module in a subdirectory goes on past the slash.
            None => is_in_some_range(&format!("{part}/")),
        }
    }

    /// The marked default holds even if this tree does not have it.
    fn choose_default(&self, directory: &str) -> Result<Step> {
        if self.tree.has_directory(directory) {
            self.tree.rules(self.catalog, directory).check()?;
        } else if self.rules(parent(directory)).is_empty() {
            return Ok(Step::Absent);
        }
        let marked = self.marked_default(directory);
        if let Some(target) = &marked
            && self.has(target)
        {
            return Ok(Step::Version(target.clone()));
        }
        Ok(match (self.highest(directory, &|_| true), marked) {
            (None, _) => Step::Absent,
            (Some(_), Some(target)) => Step::Version(target),
            (Some(highest), None) => self.unmarked(directory, highest),
        })
    }

    /// The marked default if its last part is `wanted`, or else the highest such version.
    fn choose_among(&self, directory: &str, wanted: &dyn Fn(&str) -> bool) -> Result<Step> {
        let marked = self.marked_default(directory);
        let marked = marked.map(|target| self.behind_symbol(target));
        let is_wanted = |target: &String| below(target, directory).is_some_and(wanted);
        if let Some(target) = marked.filter(|target| is_wanted(target) && self.has(target)) {
            return Ok(Step::Version(target));
        }
        let Some(highest) = self.highest(directory, wanted) else {
            return Ok(Step::Absent);
        };
        self.tree.rules(self.catalog, directory).check()?;
        Ok(self.unmarked(directory, highest))
    }

    fn unmarked(&self, directory: &str, highest: String) -> Step {
        if self.catalog.settings().dialect.implicit_defaults {
            Step::Version(highest)
        } else {
            Step::NoDefault(directory.to_owned())
        }
    }

    fn behind_symbol(&self, name: String) -> String {
        match self.entry(&name) {
            Some(Entry::Alias(alias)) if alias.kind == AliasKind::Version => {
                alias.target.path().to_owned()
            }
            _ => name,
        }
    }

    /// The full name of the highest visible entry in a directory. An alias counts, and a symbol does not.
    fn highest(&self, directory: &str, wanted: &dyn Fn(&str) -> bool) -> Option<String> {
        let parts = self.parts_in(directory, &[AliasKind::Name]);
        let visible = parts
            .iter()
            .filter(|part| !part.starts_with('.') && wanted(part));
        let mut names = visible.map(|part| join(directory, part));
        names.find(|name| self.can_be_chosen(name))
    }

    fn can_be_chosen(&self, name: &str) -> bool {
        let Some(entry) = self.entry(name) else {
            return self.highest(name, &|_| true).is_some();
        };
        let is_fit = match &entry {
            Entry::File(file) => {
                self.catalog.is_usable(file) && !self.catalog.is_hidden_by_hook(file)
            }
            Entry::Alias(_) => true,
        };
        is_fit && self.hiding(name, &entry) < Some(Hiding::Plain)
    }
}

/// The items after the `@` of a request.
fn listed_versions(request: &Request) -> impl Iterator<Item = &str> {
    request.text().split(['@', ',']).skip(1)
}
