//! Lets a replay break the rules that the shell had broken, as it may have with `--force`.
//!
//! A rule that a file has gained since is enforced as usual.

use std::rc::Rc;

use super::list::Member;
use crate::collection::Waivers;
use crate::engine::Session;
use crate::modulefile::Requirement;
use crate::name::ModuleId;
use crate::state::Loaded;

/// Waives all the conflicts and families that a module had. Beside the modules that it was loaded
/// with, each of them either does no harm or has been overruled.
pub fn waivers_from_record(module: &Loaded) -> Waivers {
    Waivers {
        // The edges say which requirements were not met.
        requirements: Vec::new(),
        conflicts: module.conflicts.iter().map(ToString::to_string).collect(),
        families: module.families.clone(),
    }
}

impl Session<'_> {
    /// The rules of an active module that the shell breaks.
    pub(super) fn broken_rules(&self, module: &Loaded) -> Waivers {
        let is_other = |other: &&Rc<Loaded>| other.id != module.id;
        let mut waivers = Waivers::default();
        for edge in module.edges.iter().filter(|edge| edge.target.is_none()) {
            waivers.requirements.push(edge.requirement.to_string());
        }
        for conflict in &module.conflicts {
            let places = self.places_opposed_by(module, conflict).into_iter();
            let mut others = places.map(|place| &self.active[place]).filter(is_other);
            if others.any(|other| self.is_against(module, conflict, other)) {
                waivers.conflicts.push(conflict.to_string());
            }
        }
        for family in &module.families {
            if self.active.members_of(family).any(|one| is_other(&one)) {
                waivers.families.push(family.clone());
            }
        }
        waivers
    }

    /// Whether the list that is being replayed had `other` in spite of a conflict of `holder`.
    pub(in crate::engine) fn is_conflict_waived(
        &self,
        holder: &Loaded,
        conflict: &Requirement,
        other: &Loaded,
    ) -> bool {
        self.replayed_list().is_some_and(|list| {
            let waives = |member: &Member| member.waivers.conflicts.contains(&conflict.to_string());
            list.has(other) && list.member_for(holder).is_some_and(waives)
        })
    }

    /// Whether the list that is being replayed had two versions of one module.
    pub(in crate::engine) fn were_side_by_side(&self, old: &Loaded, new: &ModuleId) -> bool {
        let list = self.replayed_list();
        list.is_some_and(|list| list.has(old) && list.member_with_id(new).is_some())
    }

    /// Whether the list that is being replayed had both modules in one family.
    pub(in crate::engine) fn is_family_waived(&self, family: &str, both: [&Loaded; 2]) -> bool {
        self.replayed_list().is_some_and(|list| {
            let waives = |member: &Member| member.waivers.families.iter().any(|own| own == family);
            both.iter()
                .all(|module| list.member_for(module).is_some_and(waives))
        })
    }
}
