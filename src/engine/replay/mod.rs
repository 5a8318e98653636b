//! Loads a list of modules again so that it gives the shell that it was taken from.
//!
//! `restore`, `update` and locks all come here. Asking for each module in turn would not do, for
//! two reasons, and a replay deals with each of them separately:
//!
//! - A module may be listed before one that it needs, and asking would choose a version afresh.
//!   So every file is found before any is run, and a requirement is met from the list.
//! - The order in which files have to run is not always the order that the shell had. So the
//!   modules, and their changes to each variable, are put into that order afterwards.

mod adapt;
mod collection;
mod error;
mod files;
mod guards;
mod list;
mod order;
mod recording;
mod restore;
mod saving;
mod trees;
mod update;
mod waivers;
mod wrappers;

use std::path::Path;
use std::rc::Rc;
use std::time::SystemTime;

use super::Session;
use super::depend::Met;
use super::error::Warning;
use super::load::Load;
use super::progress::{Reason, Requester};
use crate::diagnostic::{Category, Result};
use crate::modulefile::{Bond, Requirement};
use crate::name::{Fit, ModuleId, Request};
pub use adapt::Completeness;
pub use collection::Restoring;
pub use list::List;
use list::{Member, Unlisted};
use order::Order;

impl Session<'_> {
    /// Loads a list into a session that has no modules, and puts it into the given order.
    fn replay(&mut self, list: List, order: &Order) -> Result<()> {
        let list = Rc::new(list);
        self.with_reason(Reason::Replaying(list.clone()), |session| {
            session.load_members(&list, &order.starts)
        })?;
        self.finish_replay(&list, order);
        Ok(())
    }

    /// Gives the loaded members their records, their edges and their order back.
    fn finish_replay(&mut self, list: &List, order: &Order) {
        let mut listed = Vec::new();
        for member in list.members() {
            listed.extend(self.restore_record(member));
        }
        self.mend_guarded_edges(list);
        // A requirement may be met through an alias or a family that was not known at its turn.
        let mended = self.broken_edges().into_iter().filter_map(|broken| {
            let target = self.loaded_meeting(&broken.edge().requirement)?;
            Some((broken, Some(target)))
        });
        self.set_targets(mended.collect());
        self.sort_modules(&listed);
        self.sort_steps(&order.changes);
    }

    /// Loads the members with the given indexes. They may pull in others.
    fn load_members(&mut self, list: &List, starts: &[usize]) -> Result<()> {
        let members = starts.iter().map(|&index| &list.members()[index]);
        let requests = members.clone().rev().map(|member| member.request.clone());
        self.progress.pending = requests.collect();
        for member in members {
            self.progress.pending.pop();
            self.load_member(member)?;
        }
        Ok(())
    }

    fn load_member(&mut self, member: &Member) -> Result<ModuleId> {
        if let Some(id) = self.present_as(member) {
            return Ok(id);
        }
        let automatic = member.automatic;
        let requester = Requester::Reload { automatic };
        match &member.file {
            Some(file) => {
                let load = Load::new(file.clone(), member.asked.clone(), requester);
                self.load_wrapped(member, load)
            }
            None => self.require(&member.request.clone().into(), requester),
        }
    }

    /// The module that a member has become, if that is loaded or is being loaded.
    fn present_as(&self, member: &Member) -> Option<ModuleId> {
        let Some(file) = &member.file else {
            return Some(self.loaded(&member.request)?.id.clone());
        };
        (self.is_active(&file.id) || self.is_in_progress(&file.id)).then(|| file.id.clone())
    }

    /// Gives a member's module back what the list says of it, however it came to be loaded.
    fn restore_record(&mut self, member: &Member) -> Option<ModuleId> {
        let id = self.successor_of(member)?;
        let module = self.active.with_id(&id)?;
        if module.asked != member.asked || module.automatic != member.automatic {
            self.active.change(&id, |module| {
                module.asked = member.asked.clone();
                module.automatic = member.automatic;
            });
        }
        Some(id)
    }

    /// Meets a requirement as the list has it. `None` leaves it to be met in the usual way.
    pub(super) fn meet_from_list(
        &mut self,
        list: &List,
        requirement: &Requirement,
        bond: Bond,
    ) -> Result<Option<Met>> {
        let holder = list.member_for(&self.frame().module);
        if holder.is_some_and(|holder| holder.goes_without(requirement)) {
            return Ok(Some(Met::Broken));
        }
        if holder.is_some_and(|holder| self.was_guarded_off(holder, requirement)) {
            return self.pass_over(list, requirement, bond).map(Some);
        }
        let recorded = holder.and_then(|holder| holder.edge_for(requirement));
        let recorded_member = recorded.and_then(|edge| list.member_with_id(edge.target.as_ref()?));
        if recorded_member.is_none() {
            let loading = self.in_progress_meeting(requirement);
            if let Some(id) = loading.or_else(|| self.loaded_meeting(requirement)) {
                return Ok(Some(Met::By(id)));
            }
        }
        if let Some(member) = recorded_member.or_else(|| self.member_meeting(list, requirement)) {
            let has_alternatives = requirement.any_of.len() > 1;
            return match self.load_member(member) {
                Err(error) if has_alternatives && error.category != Category::Fault => Ok(None),
                outcome => outcome.map(|id| Some(Met::By(id))),
            };
        }

        // Nothing on the list meets it. A manifest cannot go without, and nor can a new module.
        if holder.is_none() || bond == Bond::Firm {
            return Ok(None);
        }
        Ok(self.meet_unlisted(list.unlisted, bond))
    }

    /// Decides whether a listed script goes without a module that the list does not have.
    fn meet_unlisted(&self, unlisted: Unlisted, bond: Bond) -> Option<Met> {
        let module = &self.frame().module;
        let stays_out = match unlisted {
            Unlisted::LeftOut => true,
            Unlisted::Loaded => false,
            Unlisted::LoadedIfEdited { saved_at } | Unlisted::LoadedUnlessGuarded { saved_at }
                if is_edited_since(&module.file, saved_at) =>
            {
                return None;
            }
            Unlisted::LoadedIfEdited { .. } => true,
            Unlisted::LoadedUnlessGuarded { .. } => module.guarded,
        };
        // These leave no edge when they are not met, so they may well have been there all along.
        if self.progress.is_trying || bond == Bond::Lasting {
            return Some(Met::Skipped);
        }
        stays_out.then_some(Met::Broken)
    }

    /// Leaves a guarded requirement without an edge. The file may still rely on a listed module.
    fn pass_over(&mut self, list: &List, requirement: &Requirement, bond: Bond) -> Result<Met> {
        if let Some(member) = self.member_meeting(list, requirement) {
            self.load_member(member)?;
        } else if !self.progress.is_trying && bond != Bond::Lasting {
            self.warn(Warning::GuardedLoadLeftOut {
                holder: self.frame().module.id.to_string(),
                needed: requirement.to_string(),
            });
        }
        Ok(Met::Skipped)
    }

    /// The first member that meets a requirement, among those whose files can be found.
    fn member_meeting<'l>(&self, list: &'l List, requirement: &Requirement) -> Option<&'l Member> {
        let order = self.dialect().order;
        let related = self.listed_files(list, requirement, None);
        requirement.any_of.iter().find_map(|request| {
            let mut by_name = related.iter();
            if let Some((member, _)) = by_name.find(|(_, id)| request.fit(id, order) == Fit::Sure) {
                return Some(*member);
            }
            let by_meaning = self.meaning_here(request).and_then(|meaning| {
                let found = self.listed_files(list, requirement, Some(&meaning.request));
                found.into_iter().find(|(_, id)| meaning.accepts(id))
            });
            let by_alias = || related.iter().find(|(it, _)| it.asked == *request).cloned();
            by_meaning.or_else(by_alias).map(|(member, _)| member)
        })
    }

    /// The files of the members that may answer a requirement, or what an alias in it stands for.
    fn listed_files<'l>(
        &self,
        list: &'l List,
        requirement: &Requirement,
        meant: Option<&Request>,
    ) -> Vec<(&'l Member, ModuleId)> {
        let requests = || requirement.any_of.iter();
        let mut found = Vec::new();
        for member in list.named(requests().chain(meant).map(Request::first_part)) {
            let files = member.file.iter().chain(&member.wrapper_files);
            found.extend(files.map(|file| (member, file.id.clone())));
            // Its tree may have been opened only now, by the very file that asks for it.
            let is_related =
                |request: &Request| request.first_part() == member.request.first_part();
            if member.file.is_none() && requests().any(is_related) {
                let file = self.best_file(&member.request);
                found.extend(file.map(|file| (member, file.id.clone())));
            }
        }
        found
    }
}

fn is_edited_since(file: &Path, moment: SystemTime) -> bool {
    let modified = file.metadata().and_then(|found| found.modified());
    modified.is_ok_and(|modified| modified >= moment)
}
