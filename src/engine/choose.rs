//! Picks the file for a requirement, asking the solver when its last plan does not cover it.

use std::rc::Rc;

use foldhash::HashMap;

use super::Session;
use super::load::Asker;
use crate::diagnostic::Result;
use crate::modulefile::{Bond, Manifest, ModuleFile, Requirement};
use crate::name::{ModuleId, Request};
use crate::solve::{self, DeadEnd, Failure, Goal, Origin, Present, Universe};
use crate::state::Loaded;

pub enum Choice {
    /// A module that is loaded, or is being loaded, will do.
    Present(ModuleId),
    File(Rc<ModuleFile>),
}

impl Session<'_> {
    /// Also gives the index of the alternative that was taken.
    pub(super) fn choose(
        &mut self,
        requirement: &Requirement,
        asker: Asker,
    ) -> Result<(usize, Choice)> {
        if let Some(found) = self.first(requirement, |request| {
            self.find(request, &self.frames, |frame| &frame.module.id)
        }) {
            return Ok((found.0, Choice::Present(found.1.module.id.clone())));
        }
        let is_user = asker == Asker::User;
        if asker != Asker::File(Bond::Firm) {
            let loads_again = matches!(
                asker,
                Asker::File(Bond::Load | Bond::Always | Bond::Lasting)
            ) && self.dialect().loads_again;
            let is_content = if is_user {
                requirement.any_of.len() > 1
            } else {
                !loads_again && matches!(asker, Asker::File(_))
            };
            if let Some((index, module)) = is_content
                .then(|| self.first(requirement, |request| self.loaded(request)))
                .flatten()
            {
                return Ok((index, Choice::Present(module.id.clone())));
            }
            // A script is a leaf, so there is nothing to solve unless a later manifest may want another version.
            if let Some((index, file)) = self.first(requirement, |request| self.best_of(request))
                && self.catalog.manifest(&file).is_none()
                && (!is_user || self.later_goals().is_empty())
            {
                return Ok((index, Choice::File(file)));
            }
        }
        let mut advised = self.advised(requirement);
        if advised.is_none() {
            if let Some((index, module)) = self
                .first(requirement, |request| self.loaded(request))
                .filter(|_| matches!(asker, Asker::File(_)))
            {
                return Ok((index, Choice::Present(module.id.clone())));
            }
            self.advice = self.plan(requirement, asker)?;
            advised = self.advised(requirement);
        }
        let (index, file) = advised.ok_or_else(|| self.catalog.missing(&requirement.any_of[0]))?;
        let is_loaded = self.active.iter().any(|module| module.id == file.id);
        Ok((
            index,
            if is_loaded && !is_user {
                Choice::Present(file.id.clone())
            } else {
                Choice::File(file)
            },
        ))
    }

    fn best_of(&self, request: &Request) -> Option<Rc<ModuleFile>> {
        self.catalog.meaning(request).ok()?.best().cloned()
    }

    fn first<T>(
        &self,
        requirement: &Requirement,
        find: impl Fn(&Request) -> Option<T>,
    ) -> Option<(usize, T)> {
        requirement
            .any_of
            .iter()
            .enumerate()
            .find_map(|(index, request)| Some((index, find(request)?)))
    }

    /// The plan's earliest pick among the alternatives, so that one that is loaded already wins.
    fn advised(&self, requirement: &Requirement) -> Option<(usize, Rc<ModuleFile>)> {
        let position =
            |file: &Rc<ModuleFile>| self.advice.iter().position(|other| Rc::ptr_eq(file, other));
        let picks = requirement
            .any_of
            .iter()
            .enumerate()
            .filter_map(|(index, request)| {
                Some((
                    index,
                    self.find(request, &self.advice, |file| &file.id)?.clone(),
                ))
            });
        picks.reduce(|a, b| {
            if position(&b.1) < position(&a.1) {
                b
            } else {
                a
            }
        })
    }

    fn plan(&mut self, requirement: &Requirement, asker: Asker) -> Result<Vec<Rc<ModuleFile>>> {
        let origin = if asker == Asker::User {
            Origin::User
        } else {
            Origin::Loading
        };
        let goal = Goal {
            requirement: requirement.clone(),
            origin,
        };
        let (held, later) = (self.held(), self.later_goals());
        let solve = || solve::solve(self.catalog, &held, &goal, &later);
        let lacks_a_name = |failure: &Failure| matches!(failure, Failure::DeadEnds(ends) if ends.iter().any(|end| matches!(end, DeadEnd::Missing(_))));
        let failure = match solve().or_else(|no| {
            if lacks_a_name(&no) && !self.trying && self.catalog.widen() {
                solve()
            } else {
                Err(no)
            }
        }) {
            Ok(plan) => return Ok(plan),
            Err(failure) => failure,
        };
        let best = self.first(requirement, |request| self.best_of(request));
        match best {
            // The clash comes up again as the files run, and is forced there.
            Some((_, file)) if self.force && !lacks_a_name(&failure) => Ok(vec![file]),
            _ => Err(self.explain_failure(failure)),
        }
    }

    /// What is yet to be asked for, as far as the first file whose effect on MODULEPATH cannot be foreseen.
    fn later_goals(&self) -> Vec<Goal> {
        let mut goals = Vec::new();
        for frame in self.frames.iter().rev() {
            let Some(manifest) = &frame.manifest else {
                return goals;
            };
            let rest = manifest
                .depends
                .iter()
                .skip_while(|needed| Some(*needed) != frame.wants.as_ref())
                .skip(1);
            goals.extend(rest.map(|needed| Goal {
                requirement: needed.clone(),
                origin: Origin::Loading,
            }));
            if manifest.changes_modulepath {
                return goals;
            }
        }
        let is_declared = |next: &&Request| {
            self.best_of(next)
                .is_some_and(|file| self.catalog.manifest(&file).is_some())
        };
        goals.extend(
            self.agenda
                .iter()
                .rev()
                .filter(is_declared)
                .map(|next| Goal {
                    requirement: next.clone().into(),
                    origin: Origin::User,
                }),
        );
        goals
    }

    fn held(&self) -> Vec<Present> {
        let loading = self.frames.iter().map(|frame| &frame.module);
        let modules: Vec<&Loaded> = self
            .active
            .iter()
            .map(|module| &**module)
            .chain(loading)
            .collect();
        let indexes: HashMap<_, _> = modules.iter().map(|module| &module.id).zip(0..).collect();
        let held = |(index, module): (usize, &&Loaded)| {
            let live = module
                .edges
                .iter()
                .filter_map(|edge| Some((edge, *indexes.get(edge.target.as_ref()?)?)));
            let firm = live.clone().filter(|(edge, _)| edge.bond == Bond::Firm);
            let manifest = Manifest {
                depends: firm.map(|(edge, _)| edge.requirement.clone()).collect(),
                conflicts: module.conflicts.clone(),
                families: module.families.clone(),
                changes_modulepath: false,
            };
            Present {
                file: Rc::new(module.modulefile()),
                manifest: Rc::new(manifest),
                uses: live.map(|(_, used)| used).collect(),
                automatic: module.automatic && !module.sticky,
                declared: module.declared,
                loading: index >= self.active.len(),
            }
        };
        modules.iter().enumerate().map(held).collect()
    }
}
