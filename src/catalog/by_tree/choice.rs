//! One step of a search in one tree, and the choice among the versions in a directory.

use std::rc::Rc;

use super::scope::{Alias, Entry, Scope, last_part, parent};
use crate::catalog::rules::RuleFile;
use crate::catalog::{Extension, join};
use crate::config::Marker;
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

    /// A list may also name a symbol or a hidden version.
    fn in_range(&self, request: &Request) -> Result<Step> {
        let directory = request.path();
        self.list_down_to(directory);
        let step = self.choose_among(directory, &|part| self.is_in_range(request, part))?;
        if !matches!(step, Step::Absent) {
            return Ok(step);
        }
        let mut names = listed_versions(request).map(|part| join(directory, part));
        let name = names.find(|name| self.entry(name).is_some());
        Ok(name.map_or(Step::Absent, Step::Version))
    }

    fn is_in_range(&self, request: &Request, part: &str) -> bool {
        let name = join(request.path(), part);
        if request.fit(&ModuleId::from_full(&name), self.catalog.order()) != Fit::Sure {
            return false;
        }
        let is_yaml = |file: &ModuleFile| Extension::of(&file.path).is_yaml();
        is_in_some_range(part)
            || listed_versions(request).any(|version| leads(version, part))
            || matches!(self.entry(&name), Some(Entry::File(file)) if is_yaml(&file))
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

    /// The full name that is marked as a directory's default. YAML rules beside the versions come
    /// first, then `.version`, and then the first Tcl rule that is read.
    fn marked_default(&self, directory: &str) -> Option<String> {
        let catalog = self.catalog;
        let places = self.rules(directory);
        let files = || places.iter().flat_map(|rules| &rules.files);
        let own_path = self.tree.path(directory, Extension::NONE);
        let is_own = |file: &&RuleFile, marker| {
            file.marker == marker && file.path.parent() == Some(&own_path)
        };
        let of_version_file = || {
            let file = files().find(|file| is_own(file, Marker::VersionFile))?;
            file.defaults_of(directory).next().cloned()
        };
        let first_of_tcl = || {
            let in_tcl = files().filter(|file| file.is_tcl());
            let targets = in_tcl.flat_map(|file| file.defaults_of(directory));
            targets.last().cloned()
        };
        // Rules in the other languages are passed over if they name no version that exists.
        let of_other_languages = || {
            let others = files().filter(|file| !file.is_tcl());
            catalog.existing_default(others, directory)
        };
        let of_link = || {
            let listing = self.tree.directory(directory).listing.get()?.clone()?;
            Some(join(directory, listing.default_link.as_ref()?))
        };
        let own_yaml = files().filter(|file| is_own(file, Marker::YamlRules));
        catalog
            .existing_default(own_yaml, directory)
            .or_else(of_version_file)
            .or_else(first_of_tcl)
            .or_else(of_other_languages)
            .or_else(of_link)
            .filter(|target| below(target, directory).is_some_and(|part| part != "default"))
    }
}

/// The items after the `@` of a request.
fn listed_versions(request: &Request) -> impl Iterator<Item = &str> {
    request.text().split(['@', ',']).skip(1)
}
