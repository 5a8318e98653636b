//! The files of rules: those in a tree's folders, and the site's and the user's own.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::folder::is_ignored;
use super::tree::is_absent;
use super::{Catalog, Recorder};
use crate::config::Marker;
use crate::diagnostic::{Diagnostic, Result};
use crate::modulefile::{ModuleFile, Rule};
use crate::name::ModuleId;

/// The rules that stand in one place.
#[derive(Clone, Default)]
pub struct Rules {
    pub files: Vec<RuleFile>,
    pub broken: Option<Diagnostic>,
}

#[derive(Clone)]
pub struct RuleFile {
    pub marker: Marker,
    pub path: PathBuf,
    pub rules: Vec<Rule>,
}

impl RuleFile {
    /// The targets of its defaults for a name, the last first.
    pub fn defaults_of(&self, name: &str) -> impl Iterator<Item = &String> {
        self.rules.iter().rev().filter_map(move |rule| match rule {
            Rule::Default { folder, target } if folder == name => Some(target),
            _ => None,
        })
    }
}

impl Rules {
    /// Adds the file's rules, if there is such a file.
    pub(super) fn read(&mut self, catalog: &Catalog, path: PathBuf, marker: Marker, folder: &str) {
        let source = match catalog.reader.read(&path) {
            Err(error) if is_absent(&error) || error.kind() == ErrorKind::PermissionDenied => {
                return;
            }
            source => source,
        };
        let file = ModuleFile::already_read(ModuleId::from_full(folder), path, source);
        let (rules, outcome) =
            catalog
                .languages()
                .rules(&file, folder, &mut Recorder::without_lookups(catalog));
        self.broken = self.broken.take().or(outcome.err());
        self.files.push(RuleFile {
            marker,
            path: file.path,
            rules,
        });
    }

    /// The strongest first.
    pub fn iter(&self) -> impl Iterator<Item = (&Path, &Rule)> {
        self.files
            .iter()
            .flat_map(|file| file.rules.iter().rev().map(|rule| (&*file.path, rule)))
    }

    pub fn check(&self) -> Result<()> {
        self.broken.clone().map_or(Ok(()), Err)
    }
}

impl Catalog {
    pub(super) fn global_rules(&self) -> &Rc<Rules> {
        self.global_rules.get_or_init(|| {
            let mut all = Rules::default();
            for path in &self.settings.rule_files {
                // The user's two names are never folders, and are not worth a call to find that out.
                let is_users = path
                    .file_name()
                    .is_some_and(|name| is_ignored(&name.to_string_lossy()));
                let entries = (!is_users).then(|| std::fs::read_dir(path).ok()).flatten();
                let mut files = match entries {
                    Some(entries) => entries
                        .flatten()
                        .map(|entry| entry.path())
                        .filter(|path| path.is_file())
                        .collect(),
                    None => vec![path.clone()],
                };
                files.retain(|path| !path.to_string_lossy().ends_with('~'));
                files.sort();
                files
                    .into_iter()
                    .for_each(|file| all.read(self, file, Marker::TclRules, ""));
            }
            Rc::new(all)
        })
    }

    /// The rules that can speak of a name: the global ones, and those in the folders above it in every tree.
    pub(super) fn rules_about(&self, path: &str) -> Vec<Rc<Rules>> {
        let mut found = Vec::new();
        let mut add = |rules: Rc<Rules>| {
            rules.check().unwrap_or_else(|error| self.warn(error));
            found.extend(Some(rules).filter(|rules| !rules.files.is_empty()));
        };
        add(self.global_rules().clone());
        let (trees, with_name) = (self.trees(), self.trees_with(path));
        for tree in trees.iter() {
            let has_name = with_name.iter().any(|other| Rc::ptr_eq(tree, other));
            let folders = path
                .rmatch_indices('/')
                .filter(|&(at, _)| has_name && at > 0)
                .map(|(at, _)| &path[..at]);
            folders
                .chain([""])
                .for_each(|folder| add(tree.rules(self, folder)));
        }
        found
    }

    pub(super) fn rules_of_every_name(&self) -> Vec<Rc<Rules>> {
        let mut found = Vec::new();
        for tree in self.trees().iter() {
            let Some(root) = tree.contents(self, "") else {
                continue;
            };
            let listed = root
                .folders
                .iter()
                .filter(|name| tree.contents(self, name).is_some());
            found.extend(
                listed
                    .map(|name| tree.rules(self, name))
                    .filter(|rules| !rules.files.is_empty()),
            );
        }
        found
    }
}

/// The modules that rules make up, of those for which `wanted` holds.
pub(super) fn virtual_files(
    sources: &[Rc<Rules>],
    wanted: impl Fn(&str) -> bool,
) -> Vec<Rc<ModuleFile>> {
    let file = |(_, rule): (_, &Rule)| match rule {
        Rule::Virtual { name, file } if wanted(name) => {
            Some(ModuleFile::new(ModuleId::from_full(name), file.clone()))
        }
        _ => None,
    };
    sources
        .iter()
        .flat_map(|rules| rules.iter())
        .filter_map(file)
        .map(Rc::new)
        .collect()
}
