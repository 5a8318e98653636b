//! Works out what a collection must hold for a restore to be exact.

use super::guards::digests;
use super::order::Order;
use super::wrappers::wrappers_of;
use crate::collection::{Details, Waivers};
use crate::diagnostic::Result;
use crate::engine::Session;
use crate::state::Loaded;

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
            let tags = self.tags_to_save(module);
            if !tags.is_empty() {
                details.tags.insert(request.to_string(), tags);
            }
            let waivers = self.broken_rules(module);
            if waivers != Waivers::default() {
                details.waivers.insert(request.to_string(), waivers);
            }
        }
        details
    }

    /// The rules give their tags again at a restore, so those are saved only if the site says so.
    fn tags_to_save(&self, module: &Loaded) -> Vec<String> {
        let mut tags = module.ties.tags.clone();
        if self.catalog().settings().pin_tags {
            let mut from_rules = self.catalog().tags(&module.modulefile());
            from_rules.retain(|tag| !tags.contains(tag));
            tags.extend(from_rules);
        }
        tags
    }

    /// Gives the restored modules their saved tags.
    pub(super) fn restore_tags(&mut self, details: &Details) -> Result<()> {
        for (name, tags) in &details.tags {
            let Some(found) = self.loaded(&name.parse()?) else {
                continue;
            };
            let mut tagged = Loaded::clone(found);
            for tag in tags {
                // A tag such as `hidden` follows from the rules alone, and cannot be given.
                let _ = self.add_tags(&mut tagged, std::slice::from_ref(tag));
            }
            if let Some(place) = self.active.place(&tagged.id) {
                self.active.replace(place, tagged);
            }
        }
        Ok(())
    }
}
