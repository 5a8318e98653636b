//! What becomes of the other modules between a module's unload and its successor's load.

use super::{Notice, Session};
use crate::name::ModuleId;

impl Session<'_> {
    /// Deals with the modules that lay behind `old`, which has just been unloaded.
    ///
    /// As in Lmod, scripts fall back on any other tree that has them. One that the successor has no
    /// better version of then stands before it, in the list and on PATH.
    pub(super) fn make_way_for_successor(&mut self, old: &ModuleId) {
        if self.is_settled() {
            return;
        }
        if self.dialect().follows_modulepath && !self.has_manifests() {
            let savepoint = self.savepoint();
            if self.falls_back_cleanly(old) {
                return;
            }
            self.roll_back(savepoint);
        }
        self.deactivate_stale();
    }

    /// Whether any module that is active or inactive has a manifest.
    pub(super) fn has_manifests(&self) -> bool {
        self.active.has_declared() || self.inactive.has_declared()
    }

    /// This is only a step on the way, so it must not complain, nor load a version of `old` again.
    fn falls_back_cleanly(&mut self, old: &ModuleId) -> bool {
        let earlier_notices = self.transaction.notices.len();
        if self.follow_modulepath().is_err() {
            return false;
        }
        let mut notices = self.transaction.notices.since(earlier_notices).into_iter();
        !notices.any(|notice| matches!(notice, Notice::Warning(_)))
            && self.active.versions(old).next().is_none()
    }

    /// Makes the stale modules inactive, so that none of them falls back on another tree yet.
    fn deactivate_stale(&mut self) {
        self.transaction.has_deactivated = true;
        let old_path = self.transaction.settled_path.clone();
        let inactive_already = self.inactive.take_all();
        let active_before = self.active.to_vec();
        for module in active_before {
            if self.owned_by(module.owner).is_some() && self.is_stale(&module, old_path.as_ref()) {
                self.remove(&module.id);
                self.inactive.push(module);
            }
        }
        self.inactive.extend(inactive_already);
    }
}
