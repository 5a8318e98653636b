//! What stands in the way of a pick: an earlier pick, or a present module that the policy keeps.

use std::rc::Rc;

use super::Search;
use crate::solve::clash::{conflict, rivalry};
use crate::solve::harm::{Survivors, offenders};
use crate::solve::logic::Variable;
use crate::solve::present::{Policy, Presence};
use crate::solve::{DeadEnd, Pick};

impl Search<'_> {
    /// The picks to blame, if a full set of them breaks what the policy keeps.
    pub(super) fn harm_to_present(&self) -> Option<Vec<Variable>> {
        if self.policy == Policy::ReplaceAnything || !self.touched_present {
            return None;
        }
        // Another parent or another root may replace the harmed module too, and so do no harm.
        let mut blamed = Vec::new();
        for pick in offenders(self.universe, self.present?, &self.picks) {
            let context = pick.goal.parent().into_iter().chain(pick.goal.root());
            blamed.extend(context.chain([pick]).map(|pick| pick.variable));
        }
        (!blamed.is_empty()).then_some(blamed)
    }

    fn survivors(&mut self, present: &Presence) -> &mut Survivors {
        let work_out = || Survivors::of(present, &self.picks);
        self.survivors.get_or_insert_with(work_out)
    }

    pub(super) fn clash_with_picks(
        &self,
        pick: &Rc<Pick>,
    ) -> Option<(Vec<Variable>, Option<DeadEnd>)> {
        let new = pick.as_ref().into();
        self.picks.near(self.universe, new).find_map(|earlier| {
            let old = earlier.as_ref().into();
            let clash = rivalry(old, new).or_else(|| conflict(self.universe, old, new))?;
            let dead_end = DeadEnd::Clash {
                first: earlier.clone(),
                second: pick.clone(),
                clash,
            };
            Some((vec![earlier.variable, pick.variable], Some(dead_end)))
        })
    }

    /// Whether a pick would replace a present module, load it anew, or conflict with it.
    pub(super) fn touches_present(&self, pick: &Pick, is_kept: bool) -> bool {
        let Some(present) = self.present.filter(|present| present.count() > 0) else {
            return false;
        };
        let is_loaded_anew = !is_kept || pick.goal.is_users();
        (is_loaded_anew && present.with_id(&pick.file.id).next().is_some())
            || !present.replaced_by(pick).is_empty()
            || present.in_conflict_with(pick.into()).next().is_some()
    }

    /// Rules out a pick that would replace a module that is being loaded, or that the policy keeps.
    pub(super) fn clash_with_present(
        &mut self,
        pick: &Rc<Pick>,
    ) -> Option<(Vec<Variable>, Option<DeadEnd>)> {
        let present = self.present.filter(|_| self.touched_present)?;
        for index in present.replaced_by(pick) {
            let module = present.get(index);
            if module.loading {
                let dead_end = DeadEnd::ReplacesLoading {
                    pick: pick.clone(),
                    loading: module.file.id.clone(),
                };
                return Some((vec![pick.variable], Some(dead_end)));
            }
            let must_keep = self.policy == Policy::KeepLoaded && !pick.goal.is_users();
            if must_keep && self.survivors(present).stays(present, index) {
                self.held_back = true;
                let together = pick.goal.parent().into_iter().chain([pick]);
                return Some((together.map(|pick| pick.variable).collect(), None));
            }
        }
        None
    }
}
