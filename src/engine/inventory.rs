//! What site code is told of a session's modules.

use std::path::Path;
use std::rc::Rc;

use super::Session;
use super::progress::Stage;
use crate::catalog::inventory::{entries, entry};
use crate::modulefile::inventory::{DefaultMark, Entry, Inventory, Status, When};
use crate::modulefile::{Hiding, ModuleFile, Rule};
use crate::name::Request;

impl Session<'_> {
    fn frame_entry(&self, index: usize) -> Entry {
        let frame = &self.progress.frames[index];
        let status = match frame.stage {
            Stage::Hook { .. } => Status::Active,
            Stage::File | Stage::Gone => Status::Pending,
        };
        let mut entry = entry(&frame.module, status);
        entry.depth = entry.depth.max(index);
        entry
    }
}

impl Inventory for Session<'_> {
    fn entries(&self, moment: When, name: Option<&str>) -> Vec<Entry> {
        if moment == When::Start {
            return entries(&self.before.active, &self.before.inactive, name);
        }
        let mut entries = entries(self.active(), &self.inactive, name);
        for (index, frame) in self.progress.frames.iter().enumerate() {
            let id = &frame.module.id;
            if frame.stage != Stage::Gone && name.is_none_or(|name| name == id.name()) {
                entries.retain(|entry| !entry.file.id.same_name(id));
                entries.push(self.frame_entry(index));
            }
        }
        entries
    }

    fn frame(&self, level: usize) -> Option<Entry> {
        let index = self.progress.frames.len().checked_sub(level.max(1))?;
        Some(self.frame_entry(index))
    }

    fn find(&self, request: &Request) -> Option<Rc<ModuleFile>> {
        self.catalog().best(request).ok()
    }

    fn resolved_name(&self, name: &str) -> String {
        self.catalog().resolved_name(name)
    }

    fn symbols_of(&self, name: &str) -> Vec<String> {
        self.catalog().symbols_of(name)
    }

    fn declare_rules(&self, file: &Path, rules: Vec<Rule>) {
        self.plan.only_scripts_pending.set(false);
        self.catalog().declare_rules(file, rules);
    }

    fn rating(&self, file: &ModuleFile) -> (Option<Hiding>, Option<DefaultMark>) {
        self.catalog().rating(file)
    }
}
