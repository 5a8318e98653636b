//! Finds the files that answer a request.
//!
//! Aliases are followed first. The request is then tried as a file's path, as a full name, as a
//! directory of versions, and last as the leading part of a version.

use std::rc::Rc;

use super::rank::Ranking;
use super::rule_list::About;
use super::rules::virtual_files;
use super::{Catalog, by_path, without_extension};
use crate::diagnostic::Result;
use crate::modulefile::{Meaning, ModuleFile};
use crate::name::{Fit, ModuleId, Request};
use crate::solve::Universe;

impl Catalog {
    /// The file that a request would load. If there is none, the error has a [`super::NotFound`].
    pub fn best(&self, request: &Request) -> Result<Rc<ModuleFile>> {
        let meaning = self.meaning_anywhere(request)?;
        self.settle_rules(request);
        match meaning.best() {
            Some(file) => Ok(file.clone()),
            None => Err(self.missing(request)),
        }
    }

    /// The module that a request would load, if any.
    pub fn available(&self, request: &Request) -> Option<ModuleId> {
        let meaning = self.meaning(request).ok()?;
        Some(meaning.best()?.id.clone())
    }

    /// What a request means. If nothing answers it, aliases are looked for everywhere.
    pub fn meaning_anywhere(&self, request: &Request) -> Result<Rc<Meaning>> {
        let meaning = self.meaning(request)?;
        if meaning.best().is_none() && self.widen() {
            return self.meaning(request);
        }
        Ok(meaning)
    }

    /// The file of the same name in a tree after this file's own.
    pub fn shadowed(&self, file: &ModuleFile) -> Option<Rc<ModuleFile>> {
        let trees = self.trees();
        let own = trees
            .iter()
            .position(|tree| tree.holds(&file.id, &file.path))?;
        let mut later = trees[own + 1..].iter();
        later.find_map(|tree| tree.probe(self, file.id.full()))
    }

    /// Says that a request is about to be looked up. On a slow file system its files are then
    /// fetched in the background.
    pub fn expect(&self, request: &Request) {
        // These are read first, so that the reader has seen how slow the file system is.
        self.global_rules();
        self.cache.reader.expect(request.path(), &self.trees());
    }

    /// Works out what a request means. [`Universe::meaning`] calls this and keeps the answer.
    pub(super) fn look_up(&self, typed: &Request) -> Result<Meaning> {
        self.expect(typed);
        if self.settings().dialect.naming.tree_by_tree && !typed.is_path() {
            return self.look_up_by_tree(typed);
        }
        let request = self.follow_aliases(typed)?;
        if request.is_path() {
            return Ok(match by_path::open(request.path()) {
                Some(file) => self.only(file),
                None => self.choice(&request, Vec::new(), None),
            });
        }
        if let Some(file) = self.named_in_full(&request) {
            return Ok(self.only(self.under_its_alias(file, typed)));
        }
        let meaning = if self.names_a_directory(&request) {
            self.versions_in_directory(&request)?
        } else {
            self.versions_by_last_part(&request)?
        };
        if meaning.files.is_empty()
            && let Some(file) = self.named_with_another_extension(&request)
        {
            return Ok(self.only(file));
        }
        Ok(meaning)
    }

    fn named_in_full(&self, request: &Request) -> Option<Rc<ModuleFile>> {
        // A file may have `@` in its name.
        if request.text() != request.path()
            && let Some(file) = self.exact(request.text())
        {
            return Some(file);
        }
        if request.has_range() || request.path().ends_with("/default") {
            return None;
        }
        self.exact(request.path())
            .or_else(|| self.named_without_dots(request))
    }

    /// `a/1.lua` still finds `a/1` after its file has been converted to another language.
    pub(super) fn named_with_another_extension(&self, request: &Request) -> Option<Rc<ModuleFile>> {
        let stem = without_extension(request.path());
        if stem == request.path() {
            return None;
        }
        self.exact(stem)
    }

    fn names_a_directory(&self, request: &Request) -> bool {
        let path = request.path();
        if request.has_range() || self.trees().iter().any(|tree| tree.has_directory(path)) {
            return true;
        }
        !virtual_files(&self.rules_about(path), About::Below(path)).is_empty()
    }

    fn versions_in_directory(&self, request: &Request) -> Result<Meaning> {
        let files = self.ranked(request.path(), Ranking::DefaultFirst)?;
        let categories_load = self.settings().dialect.categories_load;
        Ok(self.choice(request, files, categories_load.then_some(Fit::Category)))
    }

    /// For `NAME/default`, `NAME/latest`, and `NAME/1` where the version is `1.2`.
    fn versions_by_last_part(&self, request: &Request) -> Result<Meaning> {
        let Some((directory, last)) = request.path().rsplit_once('/') else {
            return Ok(self.choice(request, Vec::new(), None));
        };
        let ranking = match last {
            "latest" => Ranking::HighestFirst,
            _ => Ranking::DefaultFirst,
        };
        let files = self.ranked(directory, ranking)?;
        let loose_fit = self
            .settings()
            .dialect
            .leading_parts
            .then_some(Fit::Leading);
        if !matches!(last, "default" | "latest") {
            let meaning = self.choice(request, files.clone(), loose_fit);
            if meaning.files.is_empty()
                && let Some(file) = self.first_that_goes_on(request, files)
            {
                return Ok(self.only(file));
            }
            return Ok(meaning);
        }
        Ok(
            match files.into_iter().find(|file| self.counts_as_module(file)) {
                Some(best) => self.only(best),
                None => self.choice(request, Vec::new(), loose_fit),
            },
        )
    }

    /// The meaning of a request that exactly one file answers.
    pub(super) fn only(&self, file: Rc<ModuleFile>) -> Meaning {
        Meaning {
            request: Request::exactly(&file.id),
            files: vec![file],
            loose_fit: None,
            order: self.order(),
        }
    }

    /// The meaning of a request that some of the `ranked` files may answer. Files are read only
    /// until one proves to be a modulefile.
    pub(super) fn choice(
        &self,
        request: &Request,
        ranked: Vec<Rc<ModuleFile>>,
        loose_fit: Option<Fit>,
    ) -> Meaning {
        let mut meaning = Meaning {
            request: request.clone(),
            files: Vec::new(),
            loose_fit,
            order: self.order(),
        };
        let fitting = ranked.into_iter().filter(|file| meaning.accepts(&file.id));
        meaning.files = fitting
            .skip_while(|file| !self.counts_as_module(file))
            .collect();
        meaning
    }
}
