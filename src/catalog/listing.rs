//! What a listing needs to know of the rules, without asking about each module in turn.

use std::rc::Rc;

use foldhash::HashSet;

use super::rank::Ranking;
use super::rules::{Rules, virtual_files};
use super::{Catalog, Recorder, Tree};
use crate::lang::is_modulefile;
use crate::modulefile::{ModuleFile, Rule, Subject};
use crate::name::Request;

impl Catalog {
    /// The file that the name alone would load.
    pub fn default_file(&self, name: &str) -> Option<Rc<ModuleFile>> {
        let ranked = self
            .ranked(name, Ranking::DefaultFirst)
            .map_err(|error| self.warn(error))
            .ok()?;
        ranked
            .into_iter()
            .find(|file| file.id.name() == name && is_modulefile(file))
    }

    /// The visible modules below a folder.
    pub fn versions(&self, folder: &str) -> Vec<Rc<ModuleFile>> {
        let mut files = self
            .ranked(folder, Ranking::HighestFirst)
            .unwrap_or_default();
        files.retain(|file| self.hiding(file).is_none() && is_modulefile(file));
        files
    }

    /// The rules in some of a tree's folders. Those of the site and the user count as the first tree's.
    pub fn rules_in<'f>(
        &self,
        tree: &Rc<Tree>,
        folders: impl Iterator<Item = &'f str>,
    ) -> Vec<Rc<Rules>> {
        let is_first = self
            .trees()
            .first()
            .is_some_and(|first| Rc::ptr_eq(first, tree));
        let own = folders
            .filter(|folder| folder.is_empty() || tree.contents(self, folder).is_some())
            .map(|folder| tree.rules(self, folder));
        is_first
            .then(|| self.global_rules().clone())
            .into_iter()
            .chain(own)
            .collect()
    }

    /// The first parts of all the names that the rules could hide or choose a default for. `None` for any.
    pub fn names_in_rules<'r>(
        &self,
        sources: impl Iterator<Item = &'r Rc<Rules>>,
    ) -> Option<HashSet<String>> {
        let hooks = self
            .languages
            .site_package()
            .and_then(|site| site.hooks(&mut Recorder::without_lookups(self)).ok());
        if hooks.is_some_and(|hooks| hooks.iter().any(|hook| hook == "isVisibleHook")) {
            return None;
        }
        let mut paths = Vec::new();
        for (_, rule) in sources.flat_map(|rules| rules.iter()) {
            match rule {
                Rule::Default { folder: path, .. }
                | Rule::Virtual { name: path, .. }
                | Rule::Alias { name: path, .. } => paths.push(&**path),
                Rule::Judge {
                    subject: Subject::Modules(request),
                    ..
                } => paths.push(request.path()),
                Rule::Judge {
                    subject: Subject::File(file),
                    ..
                } => paths.extend(
                    file.iter()
                        .filter_map(|part| part.to_str())
                        .map(super::folder::without_extension),
                ),
                Rule::Judge {
                    subject: Subject::Pattern(_),
                    ..
                } => return None,
            }
        }
        Some(
            paths
                .into_iter()
                .filter_map(|path| path.split('/').next())
                .map(String::from)
                .collect(),
        )
    }

    pub fn virtual_modules(&self, sources: &[Rc<Rules>]) -> Vec<Rc<ModuleFile>> {
        virtual_files(sources, |_| true)
    }

    /// Each alias with its target, sorted.
    pub fn aliases_in<'f>(
        &self,
        tree: &Rc<Tree>,
        folders: impl Iterator<Item = &'f str>,
    ) -> Vec<(String, Request)> {
        let alias = |(_, rule): (_, &Rule)| match rule {
            Rule::Alias { name, target, .. } => Some((name.clone(), target.clone())),
            _ => None,
        };
        let sources = self.rules_in(tree, folders);
        sources
            .iter()
            .filter_map(|rules| rules.check().err())
            .for_each(|error| self.warn(error));
        let mut aliases: Vec<_> = sources
            .iter()
            .flat_map(|rules| rules.iter())
            .filter_map(alias)
            .collect();
        aliases.sort_by(|a, b| a.0.cmp(&b.0));
        aliases.dedup_by(|a, b| a.0 == b.0);
        aliases
    }
}
