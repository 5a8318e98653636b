//! Replays a module that a *wrapper* has loaded: a file for another version of the same name.
//!
//! Only the inner version is listed, and it holds the wrapper's changes as its own. So the
//! wrapper's file has to run again too, around that of the listed module.

use super::list::Member;
use crate::diagnostic::Result;
use crate::engine::Session;
use crate::engine::load::Load;
use crate::name::{ModuleId, below};
use crate::state::Loaded;

/// The full names of a module's wrappers, with the outermost first.
pub fn wrappers_of(module: &Loaded) -> Vec<String> {
    let names = module.reads.iter().rev();
    let versions = names.filter(|name| below(name, module.id.name()).is_some());
    versions.cloned().collect()
}

impl Session<'_> {
    /// Loads a member's file, inside those of its wrappers that are not running yet.
    pub(super) fn load_wrapped(&mut self, member: &Member, load: Load) -> Result<ModuleId> {
        let wrappers = &member.wrapper_files;
        let innermost = wrappers
            .iter()
            .rposition(|file| self.is_in_progress(&file.id));
        self.load_inside(member, innermost.map_or(0, |index| index + 1), load)
    }

    fn load_inside(&mut self, member: &Member, depth: usize, load: Load) -> Result<ModuleId> {
        let Some(wrapper) = member.wrapper_files.get(depth) else {
            return self.load_file(load);
        };
        let outer = Load::new(wrapper.clone(), load.asked.clone(), load.requester);
        let module = self.evaluate_load(&outer)?.module;
        // The wrapper may have reached it through a module that is loaded already, or is gone.
        if !self.is_active(&load.file.id) {
            self.load_inside(member, depth + 1, load)?;
        }
        Ok(self.register(module))
    }
}
