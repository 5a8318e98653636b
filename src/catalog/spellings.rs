//! Lmod's other ways to spell a version: without the dot that hides it, as an alias, or cut short.

use std::rc::Rc;

use super::Catalog;
use crate::lang::is_modulefile;
use crate::modulefile::{Hiding, ModuleFile};
use crate::name::{ModuleId, Request, below, top_directory};
use crate::solve::Universe;

impl Catalog {
    /// The one hidden module whose full name is the request's, but for its dots.
    pub(super) fn named_without_dots(&self, request: &Request) -> Option<Rc<ModuleFile>> {
        if !self.settings().dialect.undotted_versions {
            return None;
        }
        let trees = self.trees();
        let directory = top_directory(request.path());
        let files = trees
            .iter()
            .flat_map(|tree| tree.files_below(self, directory));
        let mut fitting = files.filter(|file| request.undots(&file.id));
        let first = fitting.next()?;
        let is_unique = fitting.all(|other| other.id == first.id);
        self.exact(first.id.full()).filter(|_| is_unique)
    }

    /// In Lmod, a hidden version that is reached through an alias is loaded under the alias.
    pub(super) fn under_its_alias(&self, file: Rc<ModuleFile>, typed: &Request) -> Rc<ModuleFile> {
        let name = file.id.name();
        let is_renamed = typed.path() != file.id.full()
            && self.settings().dialect.rules_like_lmod
            && below(typed.path(), name).is_some()
            && self.is_alias(typed)
            && self.manifest(&file).is_none()
            && self.hiding(&file) == Some(Hiding::Plain)
            && self.forbidden(&file).is_none();
        if !is_renamed {
            return file;
        }
        let id = ModuleId::split_at(typed.path(), name.len());
        Rc::new(ModuleFile::new(id, file.path.clone()))
    }

    /// For `NAME/1-i` where the version is `1-ivybridge`. A number must be whole.
    pub(super) fn first_that_goes_on(
        &self,
        request: &Request,
        ranked: Vec<Rc<ModuleFile>>,
    ) -> Option<Rc<ModuleFile>> {
        let start = request.path();
        if !self.settings().dialect.leading_letters || start.ends_with(char::is_numeric) {
            return None;
        }
        let mut files = ranked.into_iter();
        files.find(|file| file.id.full().starts_with(start) && is_modulefile(file))
    }
}
