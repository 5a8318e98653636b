//! Restores a collection: exactly if the site is as it was, and else through `adapt`.

use std::rc::Rc;
use std::time::SystemTime;

use foldhash::{HashMap, HashSet};

use super::adapt::{Adapting, Completeness};
use super::error::Shortfall;
use super::list::{List, Member, Unlisted};
use super::order::Order;
use super::trees::{TreePlan, without};
use crate::collection::{self, Collection, Details, Omissions};
use crate::diagnostic::{Category, Diagnostic, Result};
use crate::engine::{Force, Occasion, Session};
use crate::env::Value;
use crate::modulefile::ModuleFile;
use crate::name::ModuleId;

/// How a collection is to be restored.
#[derive(Clone, Copy)]
pub struct Restoring {
    pub occasion: Occasion,
    pub completeness: Completeness,
}

impl Session<'_> {
    /// Loads a collection's modules in place of the loaded ones. Gives a warning for each module
    /// that has not come back as it was saved.
    pub fn restore_collection(
        &mut self,
        collection: &Collection,
        restoring: Restoring,
    ) -> Result<Vec<Diagnostic>> {
        let warnings = self.replay_or_adapt(collection, restoring)?;
        self.restore_tags(&collection.details)?;
        // Only rmod's present format is exact about why each module was loaded.
        if collection.omissions != Omissions::Recorded {
            self.keep_always_loaded();
        }
        Ok(warnings)
    }

    /// On an unchanged site a restore is an exact replay, with the saved MODULEPATH.
    fn replay_or_adapt(
        &mut self,
        collection: &Collection,
        restoring: Restoring,
    ) -> Result<Vec<Diagnostic>> {
        self.remove_all(Force::On);
        self.forget_all_uses();
        let plan = self.plan_trees(collection, restoring.occasion);
        if plan.site_is_unchanged && self.restore_exactly(collection, restoring, &plan)? {
            return Ok(Vec::new());
        }

        let adapting = Adapting {
            list: Rc::new(self.list_of(collection, restoring.occasion)?),
            order: &order_of(collection),
            overlay: &plan.overlay,
            completeness: restoring.completeness,
        };
        let mut warnings = self.restore_adapting(&adapting).map_err(|error| {
            if error.category == Category::Missing && !plan.retired.is_empty() {
                return error.also(Shortfall::RetiredTrees(plan.retired.clone()));
            }
            error
        })?;
        let has_defaults = !self.catalog().settings().default_modules.is_empty();
        if self.active().is_empty() && !collection.modules.is_empty() && has_defaults {
            warnings.push(Shortfall::NothingLoads.into());
            warnings.extend(self.load_what_defaults_load());
        }
        Ok(warnings)
    }

    /// Replays the collection with its own MODULEPATH. Gives false, and leaves the session as it
    /// was, if the collection has to be adapted after all.
    fn restore_exactly(
        &mut self,
        collection: &Collection,
        restoring: Restoring,
        plan: &TreePlan,
    ) -> Result<bool> {
        let trees = collection.modulepath.as_ref();
        let modulepath = trees.map(|trees| Value::from(trees.join(":")));
        let list = self.list_of(collection, restoring.occasion)?;
        let takes_what_loads = restoring.completeness == Completeness::WhatLoads;
        // This is asked first, so that no file runs twice at every login.
        if takes_what_loads && !self.finds_all(&list, modulepath.as_ref()) {
            return Ok(false);
        }

        let savepoint = self.savepoint();
        let outcome = self.restore_list(modulepath.as_ref(), list, &order_of(collection), None);
        // One modulefile may open a different tree on each kind of node.
        let opens_other_trees = plan.opened.as_ref().is_some_and(|then| {
            let now = self.opened_trees();
            let has_fewer = outcome.is_ok() && !without(then, &now).is_empty();
            has_fewer || !without(&now, then).is_empty()
        });
        if opens_other_trees || (outcome.is_err() && takes_what_loads) {
            self.roll_back(savepoint);
            return Ok(false);
        }
        outcome?;
        self.report_other_branches(&collection.details.digests);
        Ok(true)
    }

    fn finds_all(&mut self, list: &List, modulepath: Option<&Value>) -> bool {
        let savepoint = self.savepoint();
        self.open_all_trees(modulepath);
        let finds_all = list.members().iter().all(|member| {
            member.former_file.is_some() || self.best_file(&member.request).is_some()
        });
        self.roll_back(savepoint);
        finds_all
    }

    fn list_of(&self, collection: &Collection, occasion: Occasion) -> Result<List> {
        let mut members = Vec::new();
        for saved in &collection.modules {
            members.push(self.member_from(saved, &collection.details)?);
        }
        let saved_at = collection.saved_at.unwrap_or(SystemTime::UNIX_EPOCH);
        let unlisted = match (collection.omissions, occasion) {
            (Omissions::Recorded, _) => Unlisted::LoadedUnlessGuarded { saved_at },
            (Omissions::Unknown, Occasion::Login) => Unlisted::Loaded,
            _ => Unlisted::LoadedIfEdited { saved_at },
        };
        Ok(List::new(members, unlisted))
    }

    fn member_from(&self, saved: &collection::Member, details: &Details) -> Result<Member> {
        let asked = saved.asked.parse()?;
        if !self.catalog().settings().pin_versions {
            return Ok(Member::new(saved.asked.parse()?, asked, saved.automatic));
        }
        let mut member = Member::new(saved.module.parse()?, asked, saved.automatic);
        if let Some(waivers) = details.waivers.get(&saved.module) {
            member.waivers = waivers.clone();
        }
        if let Some(wrappers) = details.wrappers.get(&saved.module) {
            member.wrappers = wrappers.clone();
        }
        if let Some(path) = details.files.get(&saved.module) {
            let id = ModuleId::from_full(member.request.text());
            member.former_file = Some(Rc::new(ModuleFile::new(id, path.into())));
        }
        Ok(member)
    }
}

/// The order in which to start a collection's files. The user may have edited its list since.
fn order_of(collection: &Collection) -> Order {
    let members = &collection.modules;
    let indexes = members.iter().enumerate().rev();
    let indexes: HashMap<_, _> = indexes.map(|(index, it)| (&it.module, index)).collect();
    let names = collection.details.starts.iter();
    let mut starts: Vec<_> = names
        .filter_map(|name| indexes.get(name).copied())
        .collect();
    let named: HashSet<_> = starts.iter().copied().collect();
    starts.extend((0..members.len()).filter(|index| !named.contains(index)));
    let changes = collection.details.changes.clone();
    Order { starts, changes }
}
