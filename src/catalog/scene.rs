//! Lets rule files see the shell as the command has left it so far, and passes on what they print.
//!
//! A command may look a name up well before it loads the module, to plan ahead. If the name's rules
//! asked about the shell, and the shell has changed since, they are read again for the load.

use std::cell::{Cell, RefCell};
use std::path::Path;
use std::rc::Rc;

use foldhash::HashMap;

use super::rule_list::RuleList;
use super::rules::RuleFile;
use super::{Catalog, Rules, Tree};
use crate::config::Marker;
use crate::env::Environment;
use crate::modulefile::{Host, Rule};
use crate::name::{Request, top_directory};
use crate::solve::Universe;
use crate::state::Loaded;

/// The shell that rule files see, and the rules that the command has come across.
#[derive(Default)]
pub(super) struct Scene {
    /// The variables, if they are no longer those that the command started with.
    env: RefCell<Option<Rc<Environment>>>,
    /// By the first part of the directory's name.
    visits: RefCell<HashMap<String, Vec<Visit>>>,
    visits_made: Cell<usize>,
    /// The rules that modulefiles have stated.
    declared: RefCell<Option<Rc<Rules>>>,
}

/// The rules of one directory that a search has come across.
struct Visit {
    /// How many visits came before it.
    number: usize,
    tree: Rc<Tree>,
    directory: String,
    rules: Rc<Rules>,
    /// A module has been chosen by them, so they hold for the rest of the command.
    is_settled: Cell<bool>,
}

impl Catalog {
    /// The variables that a rule file or an entry of MODULEPATH sees.
    pub(super) fn present_env(&self) -> Rc<Environment> {
        let changed = self.scene.env.borrow().clone();
        changed.unwrap_or_else(|| self.env().clone())
    }

    /// Changes those variables.
    pub(super) fn set_present_env(&self, env: Environment) {
        if env != *self.present_env() {
            self.scene.env.replace(Some(Rc::new(env)));
            if self.has_variables_in_modulepath() {
                self.view.forget_trees();
            }
        }
    }

    /// A directory's rules, for a search that comes across them.
    pub(super) fn visit_rules(&self, tree: &Rc<Tree>, directory: &str) -> Rc<Rules> {
        let rules = tree.rules(self, directory);
        if rules.files.is_empty() {
            return rules;
        }
        self.warn_of_fault(&rules);
        let mut visits = self.scene.visits.borrow_mut();
        let visits = visits
            .entry(top_directory(directory).to_owned())
            .or_default();
        let made = &self.scene.visits_made;
        let is_here =
            |visit: &&mut Visit| Rc::ptr_eq(&visit.tree, tree) && visit.directory == directory;
        match visits.iter_mut().find(is_here) {
            Some(visit) => visit.rules = rules.clone(),
            None => visits.push(Visit {
                number: made.replace(made.get() + 1),
                tree: tree.clone(),
                directory: directory.to_owned(),
                rules: rules.clone(),
                is_settled: Cell::new(false),
            }),
        }
        rules
    }

    /// Adds rules that a modulefile has stated. They hold for the rest of the command.
    pub fn declare_rules(&self, file: &Path, rules: Vec<Rule>) {
        let mut declared = self.scene.declared.borrow_mut();
        let files = &mut Rc::make_mut(declared.get_or_insert_default()).files;
        let stated = RuleFile {
            marker: Marker::TclRules,
            path: file.to_owned(),
            root: None,
            rules: Rc::new(RuleList::new(rules)),
        };
        files.insert(0, stated);
        self.view.forget_meanings();
    }

    /// The rules that modulefiles have stated, if any have.
    pub(super) fn rules_of_modulefiles(&self) -> Option<Rc<Rules>> {
        self.scene.declared.borrow().clone()
    }

    /// The files of rules that the command has come across, in the order of their reading.
    pub(super) fn rule_files_so_far(&self) -> Vec<RuleFile> {
        let mut files: Vec<_> = self.global_rules().files.iter().rev().cloned().collect();
        let visits = self.scene.visits.borrow();
        for visit in in_order(visits.values().flatten()) {
            files.extend_from_slice(&visit.rules.files);
        }
        if let Some(declared) = self.rules_of_modulefiles() {
            files.extend(declared.files.iter().rev().cloned());
        }
        files
    }

    /// Reads which modules are loaded, if the command has had no other use for that so far.
    pub(super) fn learn_loaded(&self) {
        self.view
            .learn_loaded(|| self.state_at_start().active.clone());
    }

    /// Makes `NAME@loaded` mean one of these modules.
    pub fn follow_loaded(&self, request: &Request, loaded: &[Rc<Loaded>]) {
        if self.name_of_loaded_version(request).is_some() {
            self.set_loaded(loaded.to_vec());
            self.view.forget_meanings();
        }
    }

    /// Says that a request is about to be loaded into this shell, and reads its rules in that light.
    pub fn prepare_load(&self, request: &Request, shell: &dyn Host, loaded: &[Rc<Loaded>]) {
        if !self.settings().dialect.naming.tree_by_tree {
            return;
        }
        self.follow_loaded(request, loaded);
        let catch_up = || {
            self.set_loaded(loaded.to_vec());
            self.set_present_env(shell.environment());
        };
        if self.has_variables_in_modulepath() {
            catch_up();
        }
        if shell.loading_depth() == 0 {
            self.need_version_files(request);
        }
        let names = self.first_parts_on_the_way(request);
        let is_watching = |visit: &&Visit| visit.rules.seen.is_some();
        if open_visits(&self.scene.visits.borrow(), &names)
            .iter()
            .any(is_watching)
        {
            catch_up();
            self.forget_outdated_rules(&names);
        }
        self.settle_rules(request);
    }

    /// `.version` may also print a message or state a rule. Looking for it costs a system call, so
    /// it is read for the versions that the user names, and not for those that they require.
    fn need_version_files(&self, request: &Request) {
        let directory = request
            .path()
            .rsplit_once('/')
            .filter(|_| !request.is_path());
        let Some((directory, _)) = directory else {
            return;
        };
        for tree in self.trees_that_may_hold(request.path()).iter() {
            if !tree.directory(directory).needs_version_file.replace(true) {
                self.view.forget_meaning(request);
            }
        }
    }

    fn forget_outdated_rules(&self, names: &[String]) {
        let present = self.present_env();
        let mut visits = self.scene.visits.borrow_mut();
        for name in names {
            let Some(visits) = visits.get_mut(name) else {
                continue;
            };
            visits.retain(|visit| {
                let seen = visit.rules.seen.as_ref();
                let is_outdated =
                    !visit.is_settled.get() && seen.is_some_and(|seen| *seen != present);
                if is_outdated {
                    visit.tree.forget_directory(&visit.directory);
                    self.view.forget_meanings();
                }
                !is_outdated
            });
        }
    }

    /// Passes on what the rules on the way to a request's module have printed, once a command.
    pub(super) fn settle_rules(&self, request: &Request) {
        let names = self.first_parts_on_the_way(request);
        let visits = self.scene.visits.borrow();
        for visit in open_visits(&visits, &names) {
            visit.is_settled.set(true);
            self.pass_on_messages(visit.rules.messages.clone());
        }
    }

    /// Looks a request up, and gives the first parts of the names that it led through.
    fn first_parts_on_the_way(&self, request: &Request) -> Vec<String> {
        let meaning = self.meaning(request).ok();
        if self.scene.visits.borrow().is_empty() {
            return Vec::new();
        }
        let mut names = vec!["", request.path()];
        if let Some(meaning) = &meaning {
            names.push(meaning.request.path());
            names.extend(meaning.best().map(|file| file.id.full()));
        }
        let parts = names.into_iter().map(top_directory);
        parts.map(String::from).collect()
    }
}

/// The visits below some first parts of names that are not settled yet.
fn open_visits<'a>(
    visits: &'a HashMap<String, Vec<Visit>>,
    first_parts: &[String],
) -> Vec<&'a Visit> {
    let below = first_parts.iter().filter_map(|part| visits.get(part));
    in_order(below.flatten().filter(|visit| !visit.is_settled.get()))
}

/// Each visit once, starting with the earliest.
fn in_order<'a>(visits: impl Iterator<Item = &'a Visit>) -> Vec<&'a Visit> {
    let mut visits: Vec<_> = visits.collect();
    visits.sort_by_key(|visit| visit.number);
    visits.dedup_by_key(|visit| visit.number);
    visits
}
