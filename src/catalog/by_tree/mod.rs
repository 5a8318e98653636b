//! Looks a request up as Environment Modules does: one tree after the other.
//!
//! Each tree answers from its own files and rules, and from the global rules. An alias starts the
//! search afresh. A default only narrows it, so a later tree may hold the version that it names.

mod case;
mod choice;
mod marked;
mod scope;
mod symbols;

use std::rc::Rc;

use super::error::{Advice, Error};
use super::rank::Ranking;
use super::{Catalog, by_path};
use crate::config::IgnoreCase;
use crate::diagnostic::{Diagnostic, Result};
use crate::modulefile::{AliasKind, Meaning, ModuleFile};
use crate::name::{Fit, ModuleId, Request};
use crate::solve::Universe;
use choice::Step;
use scope::{Alias, Scope, parent};

/// The commands that only search, by the names that Environment Modules has for them.
const SEARCHES: [&str; 6] = ["avail", "list", "whatis", "search", "paths", "spider"];

/// Where a search has ended.
struct Found {
    /// The request, with its aliases followed and its case put right.
    meant: Request,
    /// The module, or else any reason why a name that exists gives none.
    outcome: Result<Rc<ModuleFile>, Option<Advice>>,
}

/// The requests that a search has been led on from, each with the position of its tree.
type Trail = Vec<(usize, Request)>;

impl Catalog {
    /// Whether upper and lower case are the same in the names that this command is given.
    pub fn ignores_case(&self) -> bool {
        match self.settings().dialect.naming.ignore_case {
            IgnoreCase::Never => false,
            IgnoreCase::InSearches => SEARCHES.contains(&self.languages().invocation.command),
            IgnoreCase::Always => true,
        }
    }

    /// What a request means, if the trees are asked in turn.
    pub(super) fn look_up_by_tree(&self, typed: &Request) -> Result<Meaning> {
        if let Some(name) = self.name_of_loaded_version(typed) {
            return Ok(self.loaded_version(typed, name));
        }
        let Found { meant, outcome } = self.search(typed)?;
        let Ok(best) = outcome else {
            if let Some(file) = self.named_with_another_extension(&meant) {
                return Ok(self.only(file));
            }
            return Ok(self.choice(&meant, Vec::new(), Some(Fit::Category)));
        };
        let is_named_in_full = [meant.path(), meant.text()].contains(&best.id.full());
        let (directory, loose_fit) = match meant.fit(&best.id, self.order()) {
            Fit::Sure | Fit::Category if !is_named_in_full => (meant.path(), Fit::Category),
            Fit::Leading => (parent(meant.path()), Fit::Leading),
            _ => return Ok(self.only(best)),
        };
        // The solver falls back on the other versions. A fault in their rules is a warning already.
        let others = self.ranked(directory, Ranking::DefaultFirst);
        let mut files = others.unwrap_or_default();
        files.retain(|file| file.id != best.id);
        files.insert(0, best);
        Ok(self.choice(&meant, files, Some(loose_fit)))
    }

    /// The module that a name leads to, without the other versions that would do.
    pub(super) fn best_by_tree(&self, name: &str) -> Result<Option<Rc<ModuleFile>>> {
        Ok(self.search(&literal(name))?.outcome.ok())
    }

    /// Why a name that exists gives no module, if that is so.
    pub(super) fn advice_by_tree(&self, typed: &Request) -> Option<Advice> {
        if let Some(name) = self.name_of_loaded_version(typed) {
            let name = name.to_owned();
            return Some(Advice::NoLoadedVersion { name });
        }
        self.search(typed).ok()?.outcome.err()?
    }

    /// The `NAME` of `NAME@loaded`.
    pub(super) fn name_of_loaded_version<'r>(&self, request: &'r Request) -> Option<&'r str> {
        let naming = &self.settings().dialect.naming;
        let name = request.text().strip_suffix("@loaded")?;
        (naming.tree_by_tree && naming.version_specs).then_some(name)
    }

    fn loaded_version(&self, typed: &Request, name: &str) -> Meaning {
        let name = literal(name);
        self.learn_loaded();
        let loaded = self.view.loaded();
        let mut modules = loaded.iter();
        match modules.find(|module| name.fit(&module.id, self.order()) != Fit::No) {
            Some(module) => self.only(Rc::new(module.modulefile())),
            None => self.choice(typed, Vec::new(), None),
        }
    }

    fn search(&self, typed: &Request) -> Result<Found> {
        let mut wanted = typed.clone();
        if !self.settings().dialect.naming.version_specs {
            wanted = literal(typed.text());
        }
        let mut meant = wanted.clone();
        // The directory whose default is being looked for, once there is one.
        let mut narrowed: Option<String> = None;
        let mut trail = Trail::new();
        let trees = self.trees();
        let mut position = 0;
        let outcome = loop {
            let Some(tree) = trees.get(position) else {
                let target = wanted.to_string();
                break Err(narrowed.map(|name| Advice::StaleDefault { name, target }));
            };
            let scope = Scope::new(self, tree);
            let mut step = scope.step(&wanted)?;
            if matches!(step, Step::Absent)
                && self.ignores_case()
                && let Some(found) = scope.step_in_another_case(&wanted)?
            {
                (wanted, step) = found;
            }
            if narrowed.is_none() {
                meant = wanted.clone();
            }
            match step {
                Step::File(file) => break Ok(file),
                Step::NoDefault(name) => break Err(Some(Advice::NoDefault { name })),
                Step::Absent => position += 1,
                Step::Version(full_name) if trail.contains(&(position, wanted.clone())) => {
                    let name = parent(&full_name).to_owned();
                    break Err(Some(Advice::NoDefault { name }));
                }
                Step::Version(full_name) => {
                    narrowed.get_or_insert_with(|| parent(&full_name).to_owned());
                    trail.push((position, wanted));
                    wanted = literal(&full_name);
                }
                Step::Alias(alias) if alias.target.is_path() => {
                    break by_path::open(alias.target.path()).ok_or(None);
                }
                Step::Alias(alias) => {
                    add_to_trail(&mut trail, (position, wanted), &alias)?;
                    if alias.kind == AliasKind::Name || !scope.has(alias.target.path()) {
                        position = 0;
                    }
                    wanted = alias.target;
                }
            }
        };
        Ok(Found { meant, outcome })
    }
}

/// Fails if the search has followed this alias before.
fn add_to_trail(trail: &mut Trail, step: (usize, Request), alias: &Alias) -> Result<()> {
    let is_cycle = trail.contains(&step);
    trail.push(step);
    if !is_cycle {
        return Ok(());
    }
    let names = trail.iter().map(|(_, name)| name.to_string()).collect();
    Err(Diagnostic::from(Error::AliasCycle { names }).at(&alias.file, alias.line))
}

/// A request for this very name, in which `@` is an ordinary character.
fn literal(name: &str) -> Request {
    Request::exactly(&ModuleId::from_full(name))
}
