//! Sticky modules, which only `--force` unloads, and super-sticky ones, which nothing does.

use super::departure::still_needed;
use super::error::Error;
use super::links::{Links, Places};
use crate::config::{Handling, StickyPurge};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::unload::Dependencies;
use crate::engine::{Force, Notice, Session, error};
use crate::name::{ModuleId, Request};
use crate::state::Loaded;

const STICKY: &str = "sticky";
const SUPER_STICKY: &str = "super-sticky";

/// The tags that say how a module stands, and that only rmod or a rule can give.
#[rustfmt::skip]
const RESERVED_TAGS: &[&str] = &[
    "loaded", "auto-loaded", "forbidden", "nearly-forbidden", "hidden", "warning",
];

/// Why a module stays in a purge, and how the user is told.
type Objection = (Diagnostic, StickyPurge);

impl Session<'_> {
    /// Gives a module what a tag stands for.
    pub(in crate::engine) fn heed_tag(&self, module: &mut Loaded, tag: &str) {
        module.sticky |= tag == STICKY || tag == SUPER_STICKY;
        module.automatic &= tag != "keep-loaded";
        if self.handling().is_some() {
            module.ties.is_super_sticky |= tag == SUPER_STICKY;
            module.standing.is_hidden_when_loaded |= tag == "hidden-loaded";
        }
    }

    /// Gives a module the tags of a `--tag`, which it keeps if it is loaded again.
    pub(in crate::engine) fn add_tags(&self, module: &mut Loaded, tags: &[String]) -> Result<()> {
        for tag in tags {
            if RESERVED_TAGS.contains(&tag.as_str()) {
                return Err(Error::ReservedTag(tag.clone()).into());
            }
            self.heed_tag(module, tag);
            if !module.ties.tags.contains(tag) {
                module.ties.tags.push(tag.clone());
            }
        }
        Ok(())
    }

    /// Whether the module refuses to be unloaded by this command.
    pub(super) fn holds_on(&self, module: &Loaded) -> bool {
        module.ties.is_super_sticky || (module.sticky && !self.is_forced())
    }

    /// Whether the module is unloaded once nothing needs it.
    pub(super) fn may_go_unasked(&self, module: &Loaded) -> bool {
        module.automatic && !self.holds_on(module)
    }

    pub(in crate::engine) fn refuse_if_sticky(&self, module: &Loaded) -> Result<()> {
        if self.holds_on(module) {
            return Err(refusal_of(module));
        }
        Ok(())
    }

    /// A sticky module gives way to itself, or to one that the same rules make sticky.
    pub(super) fn refuse_unless_heir(&self, old: &Loaded, new: &Request) -> Result<()> {
        if !self.holds_on(old) {
            return Ok(());
        }
        let new = self.catalog().best(new)?;
        let tag = if old.ties.is_super_sticky {
            SUPER_STICKY
        } else {
            STICKY
        };
        let by_rules = self
            .catalog()
            .shares_tag_rules(&old.modulefile(), &new, tag);
        // A file that makes itself sticky speaks for all versions, and a `--tag` for only one.
        let by_its_file =
            || !old.ties.tags.iter().any(|own| own == tag) && new.id.same_name(&old.id);
        if new.id == old.id || by_rules.unwrap_or_else(by_its_file) {
            return Ok(());
        }
        Err(refusal_of(old))
    }

    /// Unloads all modules that can go, and reports each of the others.
    pub(in crate::engine) fn purge_what_can_go(&mut self, site: &Handling) -> Result<()> {
        if !self.active().iter().any(|module| self.holds_on(module)) {
            self.remove_all(self.context.force);
            return Ok(());
        }
        let keeps_sticky = self.context.force == Force::Off;
        self.inactive.retain(|module| module.sticky && keeps_sticky);
        self.transaction.named_mut().clear();

        for (id, objection) in self.objections_to_purge(site) {
            match objection {
                Some((why, how)) => self.report_left(why, how, site)?,
                None => _ = self.withdraw(&id, Dependencies::GoToo),
            }
        }
        self.forget_lost_options();
        Ok(())
    }

    /// Every module, the newest first, with why it stays and how to say so, if it does.
    fn objections_to_purge(&mut self, site: &Handling) -> Vec<(ModuleId, Option<Objection>)> {
        let keeps_sticky = self.context.force == Force::Off;
        let trees = self.trees_with_openers();
        let links = Links::new(self, trees);
        let mut gone = Places::new();
        let mut objections = Vec::new();
        for (place, module) in self.active.iter().enumerate().rev() {
            gone.insert(place);
            let later = links.possible_holders(place).split_off(&place).into_iter();
            let mut staying = later.filter(|one| !gone.contains(one));
            let holder = staying.find(|one| links.breaks_without(*one, &gone));
            let holder = holder.map(|holder| &self.active[holder]);
            let holder = holder.filter(|holder| keeps_sticky || holder.declared);
            let objection = if self.holds_on(module) {
                Some((refusal_of(module), site.sticky_purge))
            } else {
                holder.map(|holder| (still_needed(&module.id, &holder.id), StickyPurge::Error))
            };
            if objection.is_some() {
                gone.remove(&place);
            }
            objections.push((module.id.clone(), objection));
        }
        objections
    }

    fn report_left(&mut self, why: Diagnostic, how: StickyPurge, site: &Handling) -> Result<()> {
        match how {
            StickyPurge::Error if site.purge_needs_all && !self.is_forced() => return Err(why),
            StickyPurge::Error => self.notify(Notice::Error(why)),
            StickyPurge::Warning => self.warn(why),
            StickyPurge::Silent => {}
        }
        Ok(())
    }
}

fn refusal_of(sticky: &Loaded) -> Diagnostic {
    let module = sticky.id.to_string();
    if sticky.ties.is_super_sticky {
        Error::SuperSticky { module }.into()
    } else {
        error::Error::Sticky { module }.into()
    }
}
