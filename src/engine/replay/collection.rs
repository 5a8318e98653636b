//! Restores a collection, and works out what a collection must hold for that to be exact.

use std::rc::Rc;

use super::guards::digests;
use super::list::Member;
use super::order::Order;
use super::wrappers::wrappers_of;
use crate::collection::{self, Collection, Details, Waivers};
use crate::diagnostic::Result;
use crate::engine::Session;
use crate::env::Value;
use crate::modulefile::ModuleFile;
use crate::name::ModuleId;

impl Session<'_> {
    /// What a collection of the loaded modules must hold besides their list.
    pub fn collection_details(&self) -> Details {
        let recording = self.recording();
        let order = Order::of(&recording);
        let mut details = Details {
            changes: order.changes,
            digests: digests(&recording),
            ..Details::default()
        };
        if !order.starts.is_sorted() {
            let name_of = |&index: &usize| self.active()[index].exactly().to_string();
            details.starts = order.starts.iter().map(name_of).collect();
        }
        for module in self.active() {
            let request = module.exactly();
            if self.is_out_of_reach(&request, &module.modulefile())
                && let Some(path) = module.file.to_str()
            {
                details.files.insert(request.to_string(), path.to_owned());
            }
            let wrappers = wrappers_of(module);
            if !wrappers.is_empty() {
                details.wrappers.insert(request.to_string(), wrappers);
            }
            let waivers = self.broken_rules(module);
            if waivers != Waivers::default() {
                details.waivers.insert(request.to_string(), waivers);
            }
        }
        details
    }

    /// Loads a collection's modules in place of the loaded ones, with its MODULEPATH.
    pub fn restore_collection(&mut self, collection: &Collection) -> Result<()> {
        let mut members = Vec::new();
        for saved in &collection.modules {
            members.push(self.member_from(saved, &collection.details)?);
        }
        let order = Order {
            starts: starts_of(collection),
            changes: collection.details.changes.clone(),
        };
        let trees = collection.modulepath.as_ref();
        let modulepath = trees.map(|trees| Value::from(trees.join(":")));
        self.restore_list(modulepath.as_ref(), members, &order, None)?;
        self.report_other_branches(&collection.details.digests);
        Ok(())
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
            let id = ModuleId::from_full(&saved.module);
            member.former_file = Some(Rc::new(ModuleFile::new(id, path.into())));
        }
        Ok(member)
    }
}

/// The order in which to start a collection's files. The user may have edited its list since.
fn starts_of(collection: &Collection) -> Vec<usize> {
    let members = &collection.modules;
    let index_of = |name: &String| members.iter().position(|member| member.module == *name);
    let mut starts: Vec<_> = collection
        .details
        .starts
        .iter()
        .filter_map(index_of)
        .collect();
    for index in 0..members.len() {
        if !starts.contains(&index) {
            starts.push(index);
        }
    }
    starts
}
