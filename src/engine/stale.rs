//! Decides whether a change to MODULEPATH has left a loaded module behind.

use std::path::Path;

use super::Session;
use crate::env::Value;
use crate::modulefile::{Bond, ModuleFile};
use crate::name::{Fit, ModuleId, below};
use crate::solve::Universe;
use crate::state::Loaded;

impl Session<'_> {
    /// Whether a module's name leads to another file, or to none, since MODULEPATH was `old_path`.
    pub(super) fn is_stale(&self, module: &Loaded, old_path: Option<&Value>) -> bool {
        let follows_modulepath = module.declared || self.dialect().follows_modulepath;
        if module.asked.is_path() || !follows_modulepath {
            return false;
        }
        // The solver chose a declared module's version, so only that version is looked for.
        let meaning = if module.declared || self.is_pinned(module) {
            self.catalog().meaning(&module.exactly())
        } else {
            self.catalog().meaning(&module.asked)
        };
        let Ok(meaning) = meaning else {
            return false;
        };
        match meaning.best() {
            Some(best) if best.path == module.file => false,
            Some(best) if best.id == module.id => true,
            Some(best) if !module.declared => !self.was_chosen_over(module, best, old_path),
            // A file that was deleted from a tree that is still there changes nothing.
            _ => !self.is_on_modulepath(&module.id, &module.file),
        }
    }

    /// Whether the user has asked for a script with a part of a version, which then stands for the
    /// version that it first found.
    pub(super) fn is_pinned(&self, module: &Loaded) -> bool {
        let gives_version = below(module.asked.path(), module.id.name()).is_some();
        let is_users_script = !module.declared && !module.automatic;
        self.dialect().completes_versions && is_users_script && gives_version
    }

    /// Whether a script is to stay although `best` is the best answer to its request.
    ///
    /// The solver, a collection or a lock may have chosen it over `best`. That choice stands for as
    /// long as its file is within reach, and MODULEPATH brings no new answer that could be used.
    fn was_chosen_over(
        &self,
        module: &Loaded,
        best: &ModuleFile,
        old_path: Option<&Value>,
    ) -> bool {
        if !self.is_on_modulepath(&module.id, &module.file) || !self.is_found_by_full_name(module) {
            return false;
        }
        self.would_break_a_manifest(module, best) || self.was_best_already(module, best, old_path)
    }

    /// Whether a manifest needs the module, and would not take `other` in its place.
    fn would_break_a_manifest(&self, module: &Loaded, other: &ModuleFile) -> bool {
        let order = self.dialect().order;
        let edges = self.active.edges_to(&module.id).iter();
        edges
            .filter_map(|at| self.active.edge_at(*at))
            .any(|found| {
                let edge = found.edge();
                let requests = &edge.requirement.any_of;
                let rules_out_other = || {
                    let is_named = requests
                        .iter()
                        .any(|one| one.fit(&module.id, order) != Fit::No);
                    is_named
                        && requests
                            .iter()
                            .all(|one| one.fit(&other.id, order) == Fit::No)
                };
                edge.bond == Bond::Firm && rules_out_other()
            })
    }

    fn was_best_already(
        &self,
        module: &Loaded,
        best: &ModuleFile,
        old_path: Option<&Value>,
    ) -> bool {
        self.catalog().set_modulepath(old_path.cloned());
        let old_best = self.best_file(&module.asked);
        self.catalog().set_modulepath(self.modulepath());
        old_best.is_some_and(|old_best| old_best.path == best.path)
    }

    /// Whether the tree that holds a module's file is on MODULEPATH.
    pub(super) fn is_on_modulepath(&self, id: &ModuleId, file: &Path) -> bool {
        let trees = self.catalog().trees();
        trees.iter().any(|tree| tree.holds(id, file))
    }

    /// Whether the module's full name leads to the file that it was loaded from.
    pub(super) fn is_found_by_full_name(&self, module: &Loaded) -> bool {
        let found = self.best_file(&module.exactly());
        found.is_some_and(|file| file.path == module.file)
    }
}
