//! Reads files of rules, and finds those that can speak of a name.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::reader::is_absent;
use super::rule_list::{About, RuleList};
use super::{Catalog, Extension, Recorder};
use crate::config::Marker;
use crate::diagnostic::{Diagnostic, Result};
use crate::env::Environment;
use crate::modulefile::{Directive, Effect, ModuleFile, Rule};
use crate::name::{ModuleId, directories_above};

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
    pub rules: Rc<RuleList>,
}

impl RuleFile {
    /// Whether the file is written in Tcl.
    pub fn is_tcl(&self) -> bool {
        Extension::of(&self.path) == Extension::NONE
    }

    /// The defaults that the file gives for a directory, starting with the one that wins.
    pub fn defaults_of(&self, directory: &str) -> impl Iterator<Item = &String> {
        let rules = self.rules.about(About::Name(directory));
        rules.filter_map(move |rule| match rule {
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
        if let Some(rules) = catalog.fixed_rules(&path, directory) {
            return self.add(marker, path, root, rules);
        }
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
        if let Some(rules) = catalog.fixed_rules(&file.path, directory) {
            return self.add(marker, file.path, root, rules);
        }
        let earlier_directives = host.directives.len();
        let (rules, evaluation) = catalog.languages().observe_rules(&file, directory, host);
        let rules = Rc::new(RuleList::new(rules));
        let only_states_rules = evaluation.outcome.is_ok()
            && evaluation.effects.iter().next().is_none()
            && host.directives.len() == earlier_directives;
        if only_states_rules {
            let key = (file.path.clone(), directory.to_owned());
            let mut known = catalog.cache.fixed_rules.borrow_mut();
            known.insert(key, rules.clone());
        }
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
        self.add(marker, file.path, root, rules);
    }

    fn add(&mut self, marker: Marker, path: PathBuf, root: Option<&Path>, rules: Rc<RuleList>) {
        self.files.push(RuleFile {
            marker,
            path,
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
            let rules = file.rules.all();
            rules.map(|rule| (file.path.as_path(), rule))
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
    fn fixed_rules(&self, path: &Path, directory: &str) -> Option<Rc<RuleList>> {
        let known = self.cache.fixed_rules.borrow();
        // Most commands meet no rules at all, and need not make the key.
        if known.is_empty() {
            return None;
        }
        known.get(&(path.to_owned(), directory.to_owned())).cloned()
    }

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
        let mut holders = holders.iter().peekable();
        for tree in self.trees().iter() {
            if holders.next_if(|holder| Rc::ptr_eq(holder, tree)).is_some() {
                for directory in directories_above(name).filter(|above| !above.is_empty()) {
                    add(tree.rules(self, directory));
                }
            }
            add(tree.rules(self, ""));
        }
        found
    }

    /// Keeps a warning if one of the files has a fault.
    pub(super) fn warn_of_fault(&self, rules: &Rules) {
        if let Err(fault) = rules.check() {
            self.warn(fault);
        }
    }
}

/// Each rule in several places, with the path of its file.
pub(super) fn each_rule(places: &[Rc<Rules>]) -> impl Iterator<Item = (&Path, &Rule)> {
    places.iter().flat_map(|rules| rules.iter())
}

/// Like [`each_rule`], for the rules that may be about something.
pub(super) fn each_rule_about<'r>(
    places: &'r [Rc<Rules>],
    about: About,
) -> impl Iterator<Item = (&'r Path, &'r Rule)> {
    let files = places.iter().flat_map(|rules| &rules.files);
    files.flat_map(move |file| {
        let rules = file.rules.about(about);
        rules.map(|rule| (file.path.as_path(), rule))
    })
}

/// The virtual modules that some rules define, under one name or below one directory.
pub(super) fn virtual_files(places: &[Rc<Rules>], about: About) -> Vec<Rc<ModuleFile>> {
    let mut files = Vec::new();
    for (_, rule) in each_rule_about(places, about) {
        if let Rule::Virtual { name, file } = rule {
            let id = ModuleId::from_full(name);
            files.push(Rc::new(ModuleFile::new(id, file.clone())));
        }
    }
    files
}
