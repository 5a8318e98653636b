//! Points the edges that have lost their targets at other modules that meet their requirements.

use super::Session;
use super::modules::{EdgeAt, EdgeOf, Moment, names_of};
use crate::modulefile::Requirement;
use crate::name::{FirstPartHash, ModuleId, Multimap};
use crate::solve::Universe;

/// The edges that could not be mended. It holds for as long as requests keep their meanings.
pub struct Unmended {
    /// When they were last looked at.
    seen: Moment,
    /// Each is filed under the names of the modules that could mend it.
    waiting: Multimap<FirstPartHash, EdgeAt>,
    /// Those whose targets' files were running, which may yet end without a module.
    undecided: Vec<EdgeAt>,
}

impl Session<'_> {
    /// Points each broken or dangling edge at a loaded module that meets its requirement, if any.
    pub(super) fn relink(&mut self) {
        self.unmended = None;
        self.relink_changes();
    }

    /// Does the same, but looks only at the edges that the changes since the last time bear on.
    pub(super) fn relink_changes(&mut self) {
        let (mut waiting, edges) = match self.unmended.take() {
            Some(mut unmended) => {
                let edges = self.edges_to_look_at(&mut unmended);
                (unmended.waiting, edges)
            }
            None => {
                let mut edges = self.broken_edges();
                edges.extend(self.edges_off_the_list());
                (Multimap::default(), edges)
            }
        };

        let mut undecided = Vec::new();
        let mut mended = Vec::new();
        for found in edges {
            let edge = found.edge();
            let target = match &edge.target {
                // A broken edge stays for many commands, so it must not make each read the trees.
                None => self.meeting_by_name(&edge.requirement),
                Some(id) if self.is_active(id) => continue,
                Some(id) if self.is_in_progress(id) => {
                    undecided.push(found.at);
                    continue;
                }
                Some(_) => self.loaded_meeting(&edge.requirement),
            };
            match target {
                Some(_) => mended.push((found, target)),
                None => self.file_as_waiting(&found, &mut waiting),
            }
        }
        self.set_targets(mended);
        self.unmended = Some(Unmended {
            seen: self.active.now(),
            waiting,
            undecided,
        });
    }

    fn edges_to_look_at(&self, unmended: &mut Unmended) -> Vec<EdgeOf> {
        let mut edges = std::mem::take(&mut unmended.undecided);
        for gone in self.active.removed_since(unmended.seen) {
            edges.extend(self.active.edges_to(&gone.id));
        }
        for place in self.active.places_new_since(unmended.seen) {
            for name in names_of(&self.active[place]) {
                edges.extend(unmended.waiting.take(&name));
            }
            let own = self.active.edges_where([place], |_| true);
            edges.extend(own.iter().map(|edge| edge.at));
        }
        edges.sort_unstable();
        edges.dedup();
        let edges = edges.into_iter();
        edges.filter_map(|at| self.active.edge_at(at)).collect()
    }

    fn file_as_waiting(&self, found: &EdgeOf, waiting: &mut Multimap<FirstPartHash, EdgeAt>) {
        let edge = found.edge();
        for request in edge.requirement.any_of.iter() {
            waiting.insert(request.first_part(), found.at);
            if edge.target.is_some()
                && let Ok(meaning) = self.catalog().meaning(request)
            {
                waiting.insert(meaning.request.first_part(), found.at);
            }
        }
    }

    fn meeting_by_name(&self, requirement: &Requirement) -> Option<ModuleId> {
        let order = self.dialect().order;
        let places = requirement.any_of.iter().filter_map(|request| {
            let mut places = self.active.places_named(request.first_part());
            places.find(|&place| self.active[place].answers(request, order))
        });
        Some(self.active[places.min()?].id.clone())
    }
}
