//! Finds the file that each module on a list stands for.

use std::rc::Rc;

use super::list::Member;
use crate::engine::Session;
use crate::engine::graph::closure;
use crate::env::{Entries, Value};
use crate::modulefile::ModuleFile;
use crate::name::{ModuleId, Request};
use crate::solve::Universe;
use crate::state::Recording;

impl Session<'_> {
    /// Finds the members' files on MODULEPATH as it stands.
    ///
    /// This comes before any file runs, because files reorder MODULEPATH as they do.
    pub(super) fn find_files(
        &self,
        mut members: Vec<Member>,
        recording: Option<&Recording>,
    ) -> Vec<Member> {
        // A list has its dependencies first, so no file would lead to the next by itself.
        for member in &members {
            self.catalog().expect(&member.request);
        }
        for member in &mut members {
            let kept = self.kept_file(member, recording);
            member.file = kept.or_else(|| self.exact_file(&member.request));
            let wrappers = member.wrappers.iter();
            member.wrapper_files = wrappers
                .filter_map(|name| self.exact_file(&name.parse().ok()?))
                .collect();
        }
        members
    }

    /// A member's former file, if the shell had that although MODULEPATH leads elsewhere.
    ///
    /// A collection names a file only in that case. A recording names them all, and there a file
    /// that is out of reach may also mean that someone has put another in front of it since.
    fn kept_file(&self, member: &Member, recording: Option<&Recording>) -> Option<Rc<ModuleFile>> {
        let former = member.former_file.as_ref()?;
        if !self.is_out_of_reach(&member.request, former) {
            return None;
        }
        let Some(recording) = recording else {
            return Some(former.clone());
        };
        let is_script = self.catalog().manifest(former).is_none();
        if is_script && !self.dialect().follows_modulepath {
            return Some(former.clone());
        }
        let was_so_all_along = match self.exact_file(&member.request) {
            Some(found) => self.is_in_tree_opened_since(&former.id, &found, recording),
            None => !self.is_on_modulepath(&former.id, &former.path),
        };
        was_so_all_along.then(|| former.clone())
    }

    /// Whether a file exists, and yet its module's full name leads to another directory or nowhere.
    ///
    /// Another file in the same directory does not count: that is a new edition of the module.
    pub(super) fn is_out_of_reach(&self, full_name: &Request, file: &ModuleFile) -> bool {
        let found = self.exact_file(full_name);
        let is_reached = found.is_some_and(|found| found.path.parent() == file.path.parent());
        !is_reached && self.catalog().is_modulefile(file)
    }

    /// Whether a file lies in a tree that may have opened after a module's own file was chosen:
    /// one that the module, a dependency of it or a later module has opened.
    fn is_in_tree_opened_since(
        &self,
        id: &ModuleId,
        file: &ModuleFile,
        recording: &Recording,
    ) -> bool {
        let modules = recording.modules.iter().map(|(module, _)| module);
        let mut openers = closure(modules.clone(), [id]);
        let later = modules.skip_while(|module| module.id != *id);
        openers.extend(later.map(|module| module.id.clone()));
        let steps = recording.steps.iter().filter(|(index, key, _)| {
            key.is_variable("MODULEPATH") && openers.contains(&recording.modules[*index].0.id)
        });
        let mut entries = steps
            .filter_map(|(.., op)| op.entries())
            .flat_map(Entries::iter);
        entries.any(|entry| {
            let tree = self.catalog().tree(Value::from(entry).as_path());
            tree.holds(&file.id, &file.path)
        })
    }

    /// The file that a request names in full.
    fn exact_file(&self, request: &Request) -> Option<Rc<ModuleFile>> {
        let file = self.best_file(request)?;
        (request.is_path() || file.id.full() == request.text()).then_some(file)
    }
}
