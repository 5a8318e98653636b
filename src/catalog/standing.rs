//! Sums up what the rules and the site's hook say about a module, for listings to mark it.

use std::path::Path;

use super::{Catalog, is_hidden_by_name};
use crate::lang::Data;
use crate::modulefile::{ModuleFile, Standing, Verdict};
use crate::name::Request;

/// The hook with which a site hides modules.
const VISIBILITY_HOOK: &str = "isVisibleHook";

impl Catalog {
    /// Whether a module is hidden or forbidden for this user today.
    pub fn standing(&self, file: &ModuleFile) -> Standing {
        let full_name = file.id.full();
        // Every load asks this, and most modules have no rule at all.
        let is_unruled = self.rules_about(full_name).is_empty() && !is_hidden_by_name(full_name);
        if is_unruled && self.languages().site_package().is_none() {
            return Standing::default();
        }
        let hiding = self.hiding(file);
        Standing {
            hiding,
            is_hidden_when_loaded: hiding.is_some() && self.is_hidden_when_loaded(file),
            ban: self.ban(file),
        }
    }

    /// Whether a request is an alias that the rules near it define.
    pub fn is_alias(&self, request: &Request) -> bool {
        self.follow_aliases(request)
            .is_ok_and(|target| target != *request)
    }

    fn is_hidden_when_loaded(&self, file: &ModuleFile) -> bool {
        let select = |_: &Path, verdict: &Verdict| (*verdict == Verdict::HideLoaded).then_some(());
        !self.verdicts(file, &select).is_empty()
    }

    pub(super) fn is_hidden_by_hook(&self, file: &ModuleFile) -> bool {
        if self.languages().site_package().is_none() {
            return false;
        }
        let depth = file.id.full().split('/').count();
        let module = Data::table([
            ("fullName", file.id.full().into()),
            ("sn", file.id.name().into()),
            ("fn", file.path.as_path().into()),
            ("mpath", file.path.ancestors().nth(depth).into()),
            ("isVisible", true.into()),
            ("mt", Data::ModuleTable),
        ]);
        match self.call_hook(VISIBILITY_HOOK, &[module]) {
            Ok(answer) => {
                answer.is_some_and(|left| !left.arguments[0].field("isVisible").is_true())
            }
            Err(error) => {
                self.warn(error);
                false
            }
        }
    }
}
