//! Keeps apart the modules that conflict.

use super::Session;
use super::error::Warning;
use super::modules::{Topic, names_of};
use crate::diagnostic::Result;
use crate::modulefile::Requirement;
use crate::name::{Fit, Request};
use crate::solve::Universe;
use crate::state::Loaded;

impl Session<'_> {
    /// Checks a conflict of the file that is being loaded against the active modules.
    pub(super) fn declare_conflict(&mut self, conflict: Requirement) -> Result<()> {
        self.unload_rivals(&conflict)?;
        let own = &self.frame().module;
        let lasts = own.declared || self.dialect().conflicts_last;
        // A conflict that does not last says nothing against a module that was loaded afterwards.
        let list = self.replayed_list().filter(|_| !lasts);
        let may_have_come_later = |other: &Loaded| {
            list.as_ref()
                .is_some_and(|list| list.may_follow(own, other))
        };
        let places = self.places_opposed_by(own, &conflict).into_iter();
        let mut others = places.map(|place| &*self.active[place]);
        let obstacle = others
            .find(|other| self.keeps_apart(own, &conflict, other) && !may_have_come_later(other))
            .or_else(|| self.loading_rival(&conflict));
        if let Some(other) = obstacle {
            let refusal = self.explain_conflict(&own.id, other, own, &conflict);
            // Such a conflict leaves no record, so a list cannot say whether it was overruled.
            if list.is_some_and(|list| list.has(own) && list.has(other)) {
                let (module, other) = (own.id.to_string(), other.id.to_string());
                self.warn(Warning::ConflictKept { module, other });
            } else {
                self.refuse_unless_forced(refusal)?;
            }
        }
        if lasts {
            let conflicts = &mut self.frame_mut().module.conflicts;
            conflicts.push(conflict);
            let newest = conflicts.len() - 1;
            self.progress.note_conflicts(newest);
        }
        Ok(())
    }

    /// Checks a new module against the conflicts that other modules have declared.
    pub(super) fn check_conflicts_against(&mut self, new: &Loaded) -> Result<()> {
        let active = self.active.places_with(topics_against(new)).into_iter();
        let frames = self
            .progress
            .objectors
            .get_all(topics_against(new))
            .into_iter();
        let loading = frames.filter_map(|place| Some(&self.progress.frames.get(place)?.module));
        let loading_scripts = loading.filter(|module| !module.declared);
        let mut holders = active
            .map(|place| &*self.active[place])
            .chain(loading_scripts);
        let refusal = holders.find_map(|holder| {
            let mut conflicts = holder.conflicts.iter();
            let conflict = conflicts.find(|conflict| self.keeps_apart(holder, conflict, new))?;
            Some(self.explain_conflict(&new.id, holder, holder, conflict))
        });
        drop(holders);
        match refusal {
            Some(refusal) => self.refuse_unless_forced(refusal),
            None => Ok(()),
        }
    }

    /// The places of at least those active modules that a conflict is about, in order.
    pub(super) fn places_opposed_by(&self, holder: &Loaded, conflict: &Requirement) -> Vec<usize> {
        if self.active.is_empty() {
            return Vec::new();
        }
        let mut names = Vec::new();
        for request in conflict.any_of.iter() {
            names.push(request.first_part());
            let may_be_alias = holder.declared
                || (self.handling().is_some() && request.path() != holder.id.name());
            if may_be_alias && let Ok(meaning) = self.catalog().meaning(request) {
                names.push(meaning.request.first_part());
                names.extend(meaning.best().map(|file| file.id.first_part()));
            }
        }
        self.active.places_named_any(names)
    }

    /// The places of at least those active modules that conflict with this one either way, in order.
    pub(super) fn places_of_possible_rivals(&self, module: &Loaded) -> Vec<usize> {
        let mut places = self.active.places_with(topics_against(module));
        for conflict in &module.conflicts {
            places.extend(self.places_opposed_by(module, conflict));
        }
        places.sort_unstable();
        places.dedup();
        places
    }

    #[inline]
    fn keeps_apart(&self, holder: &Loaded, conflict: &Requirement, other: &Loaded) -> bool {
        self.is_against(holder, conflict, other)
            && !self.is_conflict_waived(holder, conflict, other)
    }

    /// Whether a conflict that `holder` has declared is about `other`.
    #[inline]
    pub(super) fn is_against(
        &self,
        holder: &Loaded,
        conflict: &Requirement,
        other: &Loaded,
    ) -> bool {
        let mut requests = conflict.any_of.iter();
        requests.any(|request| {
            (may_name(holder, request, other) && self.names(holder, request, other))
                || self.is_other_name_of(holder, request, other)
        })
    }

    fn names(&self, holder: &Loaded, request: &Request, other: &Loaded) -> bool {
        if !other.variants.meet(request.variants()) {
            return false;
        }
        let dialect = self.dialect();
        let fit = request.fit(&other.id, dialect.order);
        if fit == Fit::Sure {
            return true;
        }
        if holder.declared {
            let meaning = || self.catalog().meaning(request);
            return other.asked == *request
                || meaning().is_ok_and(|found| found.accepts(&other.id));
        }
        // Nearly every script conflicts with its own name, so the trees are not read for a script.
        if dialect.tcl_like_lmod {
            return false;
        }
        match fit {
            Fit::Sure | Fit::Category => true,
            Fit::Leading => dialect.leading_parts,
            Fit::No => {
                let mut families = other.families.iter();
                other.asked == *request || families.any(|family| family == request.text())
            }
        }
    }
}

/// The topics of the modules that may have a conflict about this one.
fn topics_against(module: &Loaded) -> impl Iterator<Item = Topic> {
    let by_name = names_of(module).map(Topic::ConflictWith);
    by_name.chain([Topic::ConflictWithAlias])
}

/// Rules out most pairs at a glance.
#[inline]
fn may_name(holder: &Loaded, request: &Request, other: &Loaded) -> bool {
    holder.declared
        || request.is_related_to(&other.id)
        || other.asked == *request
        || !other.families.is_empty()
}
