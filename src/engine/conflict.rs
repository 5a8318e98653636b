//! Keeps apart the modules that conflict.

use std::rc::Rc;

use super::Session;
use super::error::Warning;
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
        let mut others = self.active().iter().map(Rc::as_ref);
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
            self.frame_mut().module.conflicts.push(conflict);
        }
        Ok(())
    }

    /// Checks a new module against the conflicts that other modules have declared.
    pub(super) fn check_conflicts_against(&mut self, new: &Loaded) -> Result<()> {
        let loading_scripts = self.in_progress().filter(|module| !module.declared);
        let mut holders = self.active().iter().map(Rc::as_ref).chain(loading_scripts);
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

/// Rules out nearly all pairs at a glance, since every module is set against every other.
#[inline]
fn may_name(holder: &Loaded, request: &Request, other: &Loaded) -> bool {
    holder.declared
        || request.is_related_to(&other.id)
        || other.asked == *request
        || !other.families.is_empty()
}
