//! Withdraws several modules at once, and notes what the aftermath has to do for them.

use std::rc::Rc;

use super::links::{Links, Places};
use crate::config::Dependent;
use crate::engine::Session;
use crate::engine::unload::Dependencies;
use crate::modulefile::Bond;
use crate::name::ModuleId;

impl Session<'_> {
    /// Withdraws modules, the newest first. Those that are `returning` are to be loaded again.
    pub(super) fn withdraw_together(&mut self, links: &Links, going: &Places, returning: &Places) {
        let wanted = self.still_wanted(links, going, returning);
        let all: Places = going.union(returning).copied().collect();
        let ids = |places: Places| places.into_iter().map(|one| links.modules[one].id.clone());

        let freed = self.pulled_in_by(links, &all);
        let spared = links.needed_by(self.kept_for(links, &wanted, going), going);
        let order = links.in_loading_order(&wanted).into_iter();
        let aftermath = Rc::make_mut(&mut self.transaction.aftermath);
        aftermath.freed.extend(ids(freed));
        aftermath.spared.extend(ids(spared));
        let to_reload = order.map(|place| links.modules[place].clone());
        aftermath.to_reload.splice(..0, to_reload);

        for id in ids(all).rev() {
            self.withdraw(&id, Dependencies::MayStay);
        }
    }

    /// The modules, and those that may go with them. Where dependencies are not handled
    /// automatically, a script takes along only what its `module load` lines have named.
    fn pulled_in_by(&self, links: &Links, modules: &Places) -> Places {
        let mut found = modules.clone();
        let takes_all = self.dialect().dependent != Dependent::Objects;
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
                next.extend(loads.filter_map(|edge| links.place(edge.target.as_ref()?)));
            }
            to_visit.extend(next.into_iter().filter(|one| found.insert(*one)));
        }
        found
    }

    /// What the returning modules will need. If a file is loading an alternative for one of their
    /// requirements, Environment Modules lets go of the alternative that they had.
    fn kept_for(&self, links: &Links, returning: &Places, going: &Places) -> Vec<usize> {
        let is_for_file = !self.progress.frames.is_empty();
        let newcomer = Some(self.active().len()).filter(|_| is_for_file);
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
            let mut others = links.places().filter(|other| !gone.contains(other));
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
    let places = names.filter_map(|name| links.place(&ModuleId::from_full(name)));
    places.collect()
}
