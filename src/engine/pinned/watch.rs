//! Notes what each file asks for while a pinned set is loaded, whether or not the load succeeds.

use std::rc::Rc;

use crate::diagnostic::Result;
use crate::engine::Session;
use crate::engine::log::Log;
use crate::engine::modules::Moment;
use crate::modulefile::{Directive, Mode, Relations};
use crate::name::ModuleId;
use crate::state::Loaded;

/// What one file did while a pinned set was loaded.
#[derive(Default)]
pub struct Conduct {
    pub relations: Relations,
    /// The modules that it unloaded.
    pub unloaded: Vec<ModuleId>,
    /// The modules that were loaded when it had finished. `None` if it failed.
    pub loaded_at_end: Option<Log<Rc<Loaded>>>,
}

/// The active modules at one moment. While modules are only added, each snapshot extends the last.
pub struct Snapshot {
    moment: Moment,
    modules: Log<Rc<Loaded>>,
}

impl Session<'_> {
    /// Notes a directive of the running file, if a pinned set is being loaded.
    pub(in crate::engine) fn watch(&mut self, directive: &Directive) {
        if self.pinning.is_none() || self.progress.frames.is_empty() {
            return;
        }
        let unloaded = match directive {
            Directive::Unload(request) => self.loaded(request).map(|module| module.id.clone()),
            _ => None,
        };
        if let Some(conduct) = self.conduct_of_file() {
            conduct.relations.note(directive);
            conduct.unloaded.extend(unloaded);
        }
    }

    /// Notes how the running file has ended.
    pub(in crate::engine) fn watch_end(&mut self, outcome: &Result<()>) {
        let has_finished = self.pinning.is_some() && outcome.is_ok();
        let loaded = has_finished.then(|| self.snapshot());
        if let Some(conduct) = self.conduct_of_file() {
            conduct.loaded_at_end = loaded;
        }
    }

    /// Call it after a rollback, which may have gone back past the last snapshot.
    pub(in crate::engine) fn forget_pinned_snapshot(&mut self) {
        if let Some(pinning) = &mut self.pinning {
            pinning.snapshot = None;
        }
    }

    fn snapshot(&mut self) -> Log<Rc<Loaded>> {
        let last = self.pinning.as_mut().and_then(|it| it.snapshot.take());
        let last = last.filter(|last| self.active.has_only_grown_since(last.moment));
        let mut modules = last.map(|last| last.modules).unwrap_or_default();
        for module in &self.active[modules.len()..] {
            modules.push(module.clone());
        }
        if let Some(pinning) = &mut self.pinning {
            let (moment, modules) = (self.active.now(), modules.clone());
            pinning.snapshot = Some(Snapshot { moment, modules });
        }
        modules
    }

    fn conduct_of_file(&mut self) -> Option<&mut Conduct> {
        let frame = self.progress.frames.last()?;
        let pinning = self.pinning.as_mut().filter(|_| frame.mode == Mode::Load)?;
        Some(pinning.conduct.entry(frame.module.id.clone()).or_default())
    }
}
