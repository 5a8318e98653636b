//! Works out what a collection must hold for a restore to be exact.

use super::guards::digests;
use super::order::Order;
use super::wrappers::wrappers_of;
use crate::collection::{Details, Waivers};
use crate::engine::Session;

impl Session<'_> {
    /// What a collection of the loaded modules must hold besides their list.
    pub fn collection_details(&self) -> Details {
        let recording = self.recording();
        let order = Order::of(&recording);
        let mut details = Details {
            changes: order.changes,
            digests: digests(&recording),
            ..Details::default()
        };
        if !order.starts.is_sorted() {
            let name_of = |&index: &usize| self.active()[index].exactly().to_string();
            details.starts = order.starts.iter().map(name_of).collect();
        }
        for module in self.active() {
            let request = module.exactly();
            if self.is_out_of_reach(&request, &module.modulefile())
                && let Some(path) = module.file.to_str()
            {
                details.files.insert(request.to_string(), path.to_owned());
            }
            let wrappers = wrappers_of(module);
            if !wrappers.is_empty() {
                details.wrappers.insert(request.to_string(), wrappers);
            }
            let waivers = self.broken_rules(module);
            if waivers != Waivers::default() {
                details.waivers.insert(request.to_string(), waivers);
            }
        }
        details
    }
}
