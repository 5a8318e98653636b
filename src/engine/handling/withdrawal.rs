//! Withdraws several modules at once, and notes what the aftermath has to do for them.

use std::rc::Rc;

use super::links::{Links, Places};
use crate::config::Dependent;
use crate::engine::Session;
use crate::engine::modules::Topic;
use crate::engine::unload::Dependencies;
use crate::modulefile::Bond;
use crate::name::ModuleId;
use crate::state::Loaded;

/// Some modules that are to be withdrawn together, and what that adds to the aftermath.
pub(super) struct Withdrawal {
    modules: Vec<ModuleId>,
    freed: Vec<ModuleId>,
    spared: Vec<ModuleId>,
    to_reload: Vec<Rc<Loaded>>,
}

impl Session<'_> {
    /// Those that are `returning` are to be loaded again. `newcomer` is about to be loaded.
    pub(super) fn plan_withdrawal(
        &self,
        links: &Links,
        going: &Places,
        returning: &Places,
        newcomer: Option<usize>,
    ) -> Withdrawal {
        let wanted = self.still_wanted(links, going, returning);
        let all: Places = going.union(returning).copied().collect();
        let ids = |places: Places| {
            let modules = places.into_iter().map(|place| &links.modules[place]);
            modules.map(|module| module.id.clone()).collect()
        };
        let kept = self.kept_for(links, &wanted, going, newcomer);
        let order = links.in_loading_order(&wanted).into_iter();
        Withdrawal {
            freed: ids(self.pulled_in_by(links, &all)),
            spared: ids(links.needed_by(kept, |place| !going.contains(&place))),
            to_reload: order.map(|place| links.modules[place].clone()).collect(),
            modules: ids(all),
        }
    }

    /// Withdraws the modules, the newest first.
    pub(super) fn withdraw_together(&mut self, withdrawal: Withdrawal) {
        let aftermath = Rc::make_mut(&mut self.transaction.aftermath);
        aftermath.freed.extend(withdrawal.freed);
        aftermath.spared.extend(withdrawal.spared);
        aftermath.to_reload.splice(..0, withdrawal.to_reload);
        for id in withdrawal.modules.iter().rev() {
            self.withdraw(id, Dependencies::MayStay);
        }
    }

    /// The modules, and those that may go with them. Where dependencies are not handled
    /// automatically, a script takes along only what its `module load` lines have named.
    fn pulled_in_by(&self, links: &Links, modules: &Places) -> Places {
        let mut found = modules.clone();
        let takes_all = self.dialect().dependent != Dependent::Objects;
        // A module that the user asked for then holds on to all that lies below it.
        let holds_all_below = takes_all && self.active.places_with([Topic::Companions]).is_empty();
        let may_go = |place: &usize| !holds_all_below || links.modules[*place].automatic;
        let mut to_visit = Vec::from_iter(modules.iter().copied());
        while let Some(place) = to_visit.pop() {
            let module = &links.modules[place];
            let mut next = companions(links, place);
            if takes_all || module.declared {
                next.extend(links.seen_by(place, None));
            }
            if !takes_all || module.declared {
                let edges = module.edges.iter();
                let loads = edges.filter(|edge| matches!(edge.bond, Bond::Load | Bond::Firm));
                next.extend(loads.filter_map(|edge| links.modules.place(edge.target.as_ref()?)));
            }
            to_visit.extend(
                next.into_iter()
                    .filter(may_go)
                    .filter(|one| found.insert(*one)),
            );
        }
        found
    }

    /// What the returning modules will need. If a file is loading an alternative for one of their
    /// requirements, Environment Modules lets go of the alternative that they had.
    fn kept_for(
        &self,
        links: &Links,
        returning: &Places,
        going: &Places,
        newcomer: Option<usize>,
    ) -> Vec<usize> {
        let newcomer = newcomer.filter(|_| !self.progress.frames.is_empty());
        let mut kept = Vec::new();
        for place in returning {
            kept.extend(links.seen_by(*place, newcomer));
            kept.extend(companions(links, *place));
        }
        kept.retain(|place| !going.contains(place));
        kept
    }

    /// Of the modules that could return, one that only the departing ones had pulled in does not.
    fn still_wanted(&self, links: &Links, going: &Places, returning: &Places) -> Places {
        let mut gone = going.clone();
        for place in returning.iter().rev() {
            let it = Places::from([*place]);
            let holders = links.possible_holders(*place).into_iter();
            let mut others = holders.filter(|other| !gone.contains(other));
            if self.may_go_unasked(&links.modules[*place])
                && !others.any(|other| links.has_seen(other, &it))
                && !self.loading_needs(&links.modules[*place].id)
            {
                gone.insert(*place);
            }
        }
        returning.difference(&gone).copied().collect()
    }
}

/// The modules that one has loaded without needing them.
fn companions(links: &Links, place: usize) -> Vec<usize> {
    let names = links.modules[place].ties.companions.iter();
    let places = names.filter_map(|name| links.modules.place(&ModuleId::from_full(name)));
    places.collect()
}
