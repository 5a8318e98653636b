//! Reads files of rules, and finds those that can speak of a name.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::reader::is_absent;
use super::{Catalog, Extension, Recorder};
use crate::config::Marker;
use crate::diagnostic::{Diagnostic, Result};
use crate::env::Environment;
use crate::modulefile::{Directive, Effect, ModuleFile, Rule};
use crate::name::ModuleId;

/// The rules that stand in one place: in a directory of a tree, or in the global files.
#[derive(Clone, Default)]
pub struct Rules {
    /// The strongest comes first.
    pub files: Vec<RuleFile>,
    /// The first fault in any of the files. The rules that could be read still count.
    fault: Option<Diagnostic>,
    /// What the files have printed, and their warnings.
    pub(super) messages: Vec<Directive>,
    /// The variables as they were, if a file has asked about them or about the loaded modules.
    pub(super) seen: Option<Rc<Environment>>,
}

/// One file of rules.
#[derive(Clone)]
pub struct RuleFile {
    pub marker: Marker,
    pub path: PathBuf,
    /// The root of the tree that the file stands in. The global files have none.
    pub root: Option<PathBuf>,
    /// In the order of the file. A later rule wins over an earlier one.
    pub rules: Vec<Rule>,
}

impl RuleFile {
    /// Whether the file is written in Tcl.
    pub fn is_tcl(&self) -> bool {
        Extension::of(&self.path) == Extension::NONE
    }

    /// The defaults that the file gives for a directory, starting with the one that wins.
    pub fn defaults_of(&self, directory: &str) -> impl Iterator<Item = &String> {
        self.rules.iter().rev().filter_map(move |rule| match rule {
            Rule::Default {
                directory: own,
                target,
            } if own == directory => Some(target),
            _ => None,
        })
    }
}

impl Rules {
    /// Adds the rules of the file at `path`, if there is one that this user may read.
    pub(super) fn read(
        &mut self,
        catalog: &Catalog,
        path: PathBuf,
        marker: Marker,
        root: Option<&Path>,
        directory: &str,
    ) {
        let Some(file) = catalog.open_rules(path, directory) else {
            return;
        };
        let mut host = Recorder::without_lookups(catalog);
        self.evaluate(catalog, file, marker, root, &mut host);
        self.messages.append(&mut host.directives);
    }

    /// Adds the rules of a file that has been opened. What else it asks for goes to `host`.
    pub(super) fn evaluate(
        &mut self,
        catalog: &Catalog,
        file: ModuleFile,
        marker: Marker,
        root: Option<&Path>,
        host: &mut Recorder,
    ) {
        if catalog.settings().dialect.naming.tree_by_tree {
            catalog.learn_loaded();
        }
        let directory = file.id.full();
        let (rules, evaluation) = catalog.languages().observe_rules(&file, directory, host);
        if self.fault.is_none() {
            self.fault = evaluation.outcome.err();
        }
        let questions = [
            Effect::ReadsVariable,
            Effect::ListsEnvironment,
            Effect::LoadedModules,
        ];
        if evaluation.effects.has_any(&questions) {
            self.seen = Some(catalog.present_env());
        }
        self.files.push(RuleFile {
            marker,
            path: file.path,
            root: root.map(Path::to_owned),
            rules,
        });
    }

    /// The file of this kind, if there is one here.
    pub fn file(&self, marker: Marker) -> Option<&RuleFile> {
        self.files.iter().find(|file| file.marker == marker)
    }

    /// Each rule with the path of its file, starting with the strongest.
    pub fn iter(&self) -> impl Iterator<Item = (&Path, &Rule)> {
        self.files.iter().flat_map(|file| {
            let last_first = file.rules.iter().rev();
            last_first.map(|rule| (file.path.as_path(), rule))
        })
    }

    /// Fails if one of the files has a fault.
    pub fn check(&self) -> Result<()> {
        match &self.fault {
            Some(fault) => Err(fault.clone()),
            None => Ok(()),
        }
    }
}

impl Catalog {
    /// The file of rules at `path`, if there is one that this user may read.
    pub(super) fn open_rules(&self, path: PathBuf, directory: &str) -> Option<ModuleFile> {
        let source = self.cache.reader.read(&path);
        if let Err(error) = &source
            && (is_absent(error) || error.kind() == ErrorKind::PermissionDenied)
        {
            return None;
        }
        let id = ModuleId::from_full(directory);
        Some(ModuleFile::already_read(id, path, source))
    }

    /// The rules that can speak of a name, starting with the strongest: the global ones, and then,
    /// tree by tree, those in the directories above the name.
    pub(super) fn rules_about(&self, name: &str) -> Vec<Rc<Rules>> {
        let mut found = Vec::new();
        let mut add = |rules: Rc<Rules>| {
            self.warn_of_fault(&rules);
            if !rules.files.is_empty() {
                found.push(rules);
            }
        };
        if let Some(stated) = self.rules_of_modulefiles() {
            add(stated);
        }
        add(self.global_rules());
        let holders = self.trees_that_may_hold(name);
        for tree in self.trees().iter() {
            if holders.iter().any(|holder| Rc::ptr_eq(holder, tree)) {
                for directory in directories_above(name) {
                    add(tree.rules(self, directory));
                }
            }
            add(tree.rules(self, ""));
        }
        found
    }

    /// The rules in every directory just under the root of a tree. This lists all of those.
    pub(super) fn rules_of_every_name(&self) -> Vec<Rc<Rules>> {
        let mut found = Vec::new();
        for tree in self.trees().iter() {
            let Some(root) = tree.listing(self, "") else {
                continue;
            };
            for name in &root.subdirectories {
                // One listing costs less than a look for each kind of rule file.
                if tree.listing(self, name).is_some() {
                    found.push(tree.rules(self, name));
                }
            }
        }
        found.retain(|rules| !rules.files.is_empty());
        found
    }

    /// Keeps a warning if one of the files has a fault.
    pub(super) fn warn_of_fault(&self, rules: &Rules) {
        if let Err(fault) = rules.check() {
            self.warn(fault);
        }
    }
}

/// For `a/b/c`, gives `a/b` and then `a`.
fn directories_above(name: &str) -> impl Iterator<Item = &str> {
    let above = name.rmatch_indices('/').map(|(slash, _)| &name[..slash]);
    above.filter(|directory| !directory.is_empty())
}

/// Each rule in several places, with the path of its file.
pub(super) fn each_rule(places: &[Rc<Rules>]) -> impl Iterator<Item = (&Path, &Rule)> {
    places.iter().flat_map(|rules| rules.iter())
}

/// The virtual modules that some rules define, of those whose full name is `wanted`.
pub(super) fn virtual_files(
    places: &[Rc<Rules>],
    wanted: &dyn Fn(&str) -> bool,
) -> Vec<Rc<ModuleFile>> {
    let mut files = Vec::new();
    for (_, rule) in each_rule(places) {
        if let Rule::Virtual { name, file } = rule
            && wanted(name)
        {
            let id = ModuleId::from_full(name);
            files.push(Rc::new(ModuleFile::new(id, file.clone())));
        }
    }
    files
}
