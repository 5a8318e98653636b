//! The site's `load` and `unload` hooks, and what site code is told of a session's modules.

use std::rc::Rc;

use super::Session;
use super::progress::{Frame, Stage};
use super::unload::Dependencies;
use crate::catalog::inventory::{entries, entry};
use crate::diagnostic::Result;
use crate::env::Owner;
use crate::modulefile::inventory::{DefaultMark, Entry, Inventory, Status, When};
use crate::modulefile::{Hiding, Mode, ModuleFile};
use crate::name::Request;
use crate::state::Loaded;

/// A module that has been unloaded, and of which the site's hook has not heard yet.
#[derive(Clone)]
pub struct Departure {
    module: Rc<Loaded>,
    dependencies: Dependencies,
}

impl Session<'_> {
    /// Calls the load hook, for the innermost file. That file has ended, so its module counts as loaded.
    pub(super) fn run_load_hook(&mut self) -> Result<()> {
        let Some(site) = self.catalog().languages().site_package() else {
            return Ok(());
        };
        self.run_unload_hooks()?;
        self.frame_mut().stage = Stage::Hook {
            first_owner: self.transaction.next_owner,
        };
        let file = self.frame().module.modulefile();
        site.call_module_hook("load", &file, self)
    }

    /// Moves the modules that a load hook has loaded behind the newest one, whose hook it was.
    pub(super) fn put_hooks_modules_last(&mut self, first_owner: Owner) {
        let active = &mut self.transaction.active;
        let older = active.iter().rev().skip(1);
        let count = older
            .take_while(|module| module.owner.0 >= first_owner.0)
            .count();
        let start = active.len() - count - 1;
        active[start..].rotate_right(1);
    }

    /// Keeps a module that has been withdrawn for the unload hook.
    pub(super) fn note_departure(&mut self, module: Rc<Loaded>, dependencies: Dependencies) {
        if self.catalog().languages().site_package().is_some() {
            self.transaction.departures.push(Departure {
                module,
                dependencies,
            });
        }
    }

    /// Calls the unload hook for the modules that have gone since the last call.
    ///
    /// rmod withdraws a module before its dependencies. Lmod's hook hears of the dependencies first,
    /// and from inside the module that they went with.
    pub(super) fn run_unload_hooks(&mut self) -> Result<()> {
        while !self.transaction.departures.is_empty() {
            let departures = std::mem::take(&mut self.transaction.departures);
            let leader = &departures[0].module;
            for departure in departures.iter().rev() {
                let module = &departure.module;
                let went_along = module.automatic
                    && module.owner != leader.owner
                    && departure.dependencies == Dependencies::MayStay;
                let outer = went_along.then_some(leader);
                if let Err(fault) = self.run_unload_hook(module, outer) {
                    self.refuse_unless_forced(fault)?;
                }
            }
        }
        Ok(())
    }

    fn run_unload_hook(&mut self, module: &Loaded, outer: Option<&Rc<Loaded>>) -> Result<()> {
        let Some(site) = self.catalog().languages().site_package() else {
            return Ok(());
        };
        let depth = self.progress.frames.len();
        let outer_frame = outer.map(|outer| Frame::new(Mode::Unload, Loaded::clone(outer)));
        self.progress.frames.extend(outer_frame);
        self.progress.frames.push(Frame {
            stage: Stage::Gone,
            ..Frame::new(Mode::Unload, module.clone())
        });
        let outcome = site.call_module_hook("unload", &module.modulefile(), self);
        self.progress.frames.truncate(depth);
        outcome
    }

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
        let mut entries = entries(self.active(), &self.transaction.inactive, name);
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

    fn rating(&self, file: &ModuleFile) -> (Option<Hiding>, Option<DefaultMark>) {
        self.catalog().rating(file)
    }
}
