//! Takes modules out, and with them the dependencies that nothing else needs.

use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::load::Asker;
use super::{Frame, Session};
use crate::config::Dependent;
use crate::diagnostic::{Category, Diagnostic, Result};
use crate::modulefile::{Bond, Mode};
use crate::name::ModuleId;
use crate::state::{Edge, Loaded};

/// What is still to be dealt with after a module has left.
pub struct LeftBehind {
    /// The modules that left with it, in their order.
    dependents: Vec<Rc<Loaded>>,
    /// What the module needed, and what they did.
    own: HashSet<ModuleId>,
    theirs: HashSet<ModuleId>,
}

impl LeftBehind {
    /// What the module needed, and no dependent names.
    pub fn its_own(&self) -> HashSet<ModuleId> {
        let direct: HashSet<_> = self
            .dependents
            .iter()
            .flat_map(|module| &module.edges)
            .filter_map(|edge| edge.target.as_ref())
            .collect();
        self.own
            .iter()
            .filter(|id| !direct.contains(id))
            .cloned()
            .collect()
    }
}

impl Session<'_> {
    /// Unloads an active module or forgets an inactive one, whatever needs it.
    pub(super) fn remove(&mut self, id: &ModuleId) {
        let own = self.needed_by([id]);
        self.inactive.retain(|module| module.id != *id);
        self.withdraw(id, true);
        self.sweep(&own);
    }

    /// The same for a module that the user or a file has named, which its dependents may follow.
    pub(super) fn dismiss(&mut self, id: &ModuleId) -> Result<()> {
        let left_behind = self.leave_with_dependents(id);
        self.bring_back(left_behind, false)
    }

    /// Withdraws the module and, where the dialect has it so, the scripts that need it, but none of their
    /// dependencies yet.
    pub(super) fn leave_with_dependents(&mut self, id: &ModuleId) -> LeftBehind {
        let follows =
            self.dialect().dependent == Dependent::Follows && !self.catalog.settings().strict;
        let mut dependents: Vec<Rc<Loaded>> = Vec::new();
        for module in self
            .active
            .iter()
            .filter(|module| follows && !module.declared && !module.sticky && module.id != *id)
        {
            let goes = |target: &ModuleId| {
                target == id || dependents.iter().any(|gone| gone.id == *target)
            };
            if module
                .edges
                .iter()
                .filter_map(|edge| edge.target.as_ref())
                .any(goes)
            {
                dependents.push(module.clone());
            }
        }
        let (own, theirs) = (
            self.needed_by([id]),
            self.needed_by(dependents.iter().map(|module| &module.id)),
        );
        self.inactive.retain(|module| module.id != *id);
        dependents
            .iter()
            .rev()
            .for_each(|module| _ = self.withdraw(&module.id, true));
        self.withdraw(id, true);
        LeftBehind {
            dependents,
            own,
            theirs,
        }
    }

    /// Loads again the dependents that can do without the module that left: after a swap, all that will load.
    pub(super) fn bring_back(&mut self, left: LeftBehind, is_swap: bool) -> Result<()> {
        for module in &left.dependents {
            let is_met = |edge: &Edge| {
                edge.target.is_none()
                    || edge
                        .requirement
                        .any_of
                        .iter()
                        .any(|request| self.loaded(request).is_some())
            };
            let outcome = match is_swap || module.edges.iter().all(is_met) {
                true => self.require(
                    &module.exactly().into(),
                    Asker::Again {
                        automatic: module.automatic,
                    },
                ),
                false => Err(Diagnostic::refused("what it needs is gone")),
            };
            match outcome {
                Err(error) if error.category == Category::Fault => return Err(error),
                Err(error) => self.warn(Diagnostic::refused(format!(
                    "{} is unloaded too: {}",
                    module.id, error.message
                ))),
                Ok(_) => {}
            }
        }
        self.sweep(&left.own.union(&left.theirs).cloned().collect());
        Ok(())
    }

    /// Unloads those of the candidates that were pulled in, and that nothing needs any more.
    pub(super) fn sweep(&mut self, candidates: &HashSet<ModuleId>) {
        self.relink();
        loop {
            let loading = self
                .frames
                .iter()
                .filter(|frame| frame.mode == Mode::Load)
                .flat_map(|frame| &frame.module.edges);
            let is_root = |module: &&Rc<Loaded>| {
                !module.automatic || module.sticky || !candidates.contains(&module.id)
            };
            let roots = self.active.iter().filter(is_root).map(|module| &module.id);
            let needed =
                self.needed_by(roots.chain(loading.filter_map(|edge| edge.target.as_ref())));
            let unneeded: Vec<_> = self
                .active
                .iter()
                .rev()
                .map(|module| module.id.clone())
                .filter(|id| !needed.contains(id))
                .collect();
            // A file that runs may change what is needed.
            if !unneeded.iter().any(|id| self.withdraw(id, true)) {
                return;
            }
        }
    }

    pub(super) fn remove_all(&mut self, sticky_too: bool) {
        self.inactive.retain(|module| module.sticky && !sticky_too);
        self.named.clear();
        let needed = self.needed_by(
            self.active
                .iter()
                .filter(|m| m.sticky && !sticky_too)
                .map(|module| &module.id),
        );
        // A sticky module would go inactive without the one that opened its tree.
        let opens_tree = |opener: &Loaded| {
            let added = self
                .ledger
                .ops(&self.modulepath_key)
                .filter(|(owner, _)| *owner == opener.owner);
            let mut trees = added
                .filter_map(|(_, op)| op.entries())
                .flat_map(|entries| entries.iter());
            trees.any(|tree| {
                let tree = self.catalog.tree(crate::env::Value::from(tree).as_path());
                self.active.iter().any(|module| {
                    needed.contains(&module.id) && tree.holds(&module.id, &module.file)
                })
            })
        };
        let kept: Vec<_> = self
            .active
            .iter()
            .filter(|m| !needed.is_empty() && (m.sticky || opens_tree(m)))
            .collect();
        let kept = self.needed_by(kept.iter().map(|module| &module.id));
        let going: Vec<_> = self
            .active
            .iter()
            .rev()
            .map(|module| module.id.clone())
            .filter(|id| !kept.contains(id))
            .collect();
        going.iter().for_each(|id| _ = self.withdraw(id, false));
    }

    /// Takes one module out. True if its file was run first, for its unload code or, unless all its
    /// dependencies go anyway, to learn which of them it leaves loaded.
    pub(super) fn withdraw(&mut self, id: &ModuleId, others_stay: bool) -> bool {
        let Some(module) = self.active.iter().rfind(|module| module.id == *id).cloned() else {
            return false;
        };
        let loads = || module.edges.iter().filter(|edge| edge.bond == Bond::Load);
        let decides = others_stay
            && self.dialect().dependent != Dependent::Follows
            && loads().next().is_some();
        let is_leaving = self
            .frames
            .iter()
            .any(|frame| frame.module.owner == module.owner);
        let runs = (module.has_unload_code || module.guarded && decides) && !is_leaving;
        if runs || self.catalog.languages().site_package().is_some() && !is_leaving {
            let file = module.modulefile();
            match self.evaluate(
                Frame::new(Mode::Unload, Loaded::clone(&module)),
                runs.then_some(&file),
            ) {
                (_, Err(error)) => self.warn(error.hint(format!(
                    "{id} is unloaded all the same, without its own unload code"
                ))),
                // EasyBuild writes `if not isloaded(x) then load(x) end` so that x stays.
                (frame, Ok(())) if runs && decides => {
                    let is_skipped = |edge: &&Edge| {
                        frame
                            .reached
                            .iter()
                            .all(|reached| reached.any_of != edge.requirement.any_of)
                    };
                    loads()
                        .filter(is_skipped)
                        .filter_map(|edge| edge.target.as_ref())
                        .for_each(|left| self.edit(left, |left| left.automatic = false));
                }
                _ => {}
            }
        }
        self.active.retain(|other| other.owner != module.owner);
        self.ledger.withdraw(module.owner);
        self.sync_modulepath();
        runs
    }

    /// The roots, and all that they depend on. Edges rather than counts, so a cycle leaves as a whole.
    pub(super) fn needed_by<'r>(
        &self,
        roots: impl IntoIterator<Item = &'r ModuleId>,
    ) -> HashSet<ModuleId> {
        let edges: HashMap<_, _> = self
            .active
            .iter()
            .map(|module| (&module.id, &module.edges))
            .collect();
        let mut needed = HashSet::default();
        let mut reached: Vec<&ModuleId> = roots.into_iter().collect();
        while let Some(id) = reached.pop() {
            if needed.insert(id.clone()) {
                reached.extend(
                    edges
                        .get(id)
                        .into_iter()
                        .copied()
                        .flatten()
                        .filter_map(|edge| edge.target.as_ref()),
                );
            }
        }
        needed
    }

    /// The edges whose targets are gone: each with its module, and its index there.
    pub(super) fn dangling(&self) -> Vec<(Rc<Loaded>, usize)> {
        let loading = self.frames.iter().map(|frame| &frame.module.id);
        let present: HashSet<_> = self
            .active
            .iter()
            .map(|module| &module.id)
            .chain(loading)
            .collect();
        let dangles = |edge: &Edge| {
            edge.target
                .as_ref()
                .is_some_and(|target| !present.contains(target))
        };
        let edges = self
            .active
            .iter()
            .flat_map(|module| (0..module.edges.len()).map(move |index| (module, index)));
        edges
            .filter(|(module, index)| dangles(&module.edges[*index]))
            .map(|(m, index)| (m.clone(), index))
            .collect()
    }

    /// A requirement that was broken holds again once its module is back.
    fn mend(&mut self) {
        for module in self
            .active
            .clone()
            .iter()
            .filter(|module| module.edges.iter().any(|edge| edge.target.is_none()))
        {
            let target = |edge: &Edge| {
                let is_it = |other: &&Rc<Loaded>| {
                    edge.requirement
                        .any_of
                        .iter()
                        .any(|request| other.answers(request, self.dialect().order))
                };
                edge.target
                    .clone()
                    .or_else(|| self.active.iter().find(is_it).map(|other| other.id.clone()))
            };
            let targets: Vec<_> = module.edges.iter().map(target).collect();
            self.edit(&module.id, |module| {
                module
                    .edges
                    .iter_mut()
                    .zip(targets)
                    .for_each(|(edge, target)| edge.target = target)
            });
        }
    }

    /// Points each dangling edge at another module that meets its requirement, if one is loaded.
    pub(super) fn relink(&mut self) {
        self.mend();
        for (module, index) in self.dangling() {
            let any_of = &module.edges[index].requirement.any_of;
            if let Some(target) = any_of
                .iter()
                .find_map(|request| self.loaded(request))
                .map(|other| other.id.clone())
            {
                self.edit(&module.id, |module| {
                    module.edges[index].target = Some(target)
                });
            }
        }
    }
}
