//! All the modules and aliases of a tree, for `avail` and for searches.

use std::rc::Rc;

use super::rank::Ranking;
use super::rules::{Rules, virtual_files};
use super::{Catalog, Tree};
use crate::lang::is_modulefile;
use crate::modulefile::{Hiding, ModuleFile, Rule};
use crate::name::Request;
use crate::solve::Universe;

pub struct Listed {
    pub file: Rc<ModuleFile>,
    pub hidden: bool,
}

impl Catalog {
    /// Sorted by name, whatever its case, and then by version.
    pub fn modules_in(&self, tree: &Tree, with_hidden: bool) -> Vec<Listed> {
        let mut files = Vec::new();
        tree.files(self, "", with_hidden, &mut files);
        files.extend(virtual_files(&self.rules_in(tree), |_| true));
        let most = Some(Hiding::Plain).filter(|_| with_hidden);
        let judged = files.into_iter().map(|file| (self.hiding(&file), file)).filter(|(hiding, _)| *hiding <= most);
        let listed = judged.map(|(hiding, file)| Listed { file, hidden: hiding.is_some() });
        let mut listed: Vec<_> = listed.filter(|listed| is_modulefile(&listed.file)).collect();
        listed.sort_by_cached_key(|Listed { file, .. }| {
            (file.id.name().to_lowercase(), file.id.name().to_owned(), file.id.version().map(|v| self.order().key(v)))
        });
        listed
    }

    /// The file that the name alone would load, if that is a choice among several.
    pub fn default_among_several(&self, name: &str) -> Option<Rc<ModuleFile>> {
        let ranked = self.ranked(name, Ranking::DefaultFirst).map_err(|error| self.warn(error)).ok()?;
        let mut versions = ranked.into_iter().filter(|file| file.id.name() == name && is_modulefile(file));
        versions.next().filter(|_| versions.next().is_some())
    }

    /// The rules in all of a tree's visible folders.
    fn rules_in(&self, tree: &Tree) -> Vec<Rc<Rules>> {
        let mut found = Vec::new();
        let mut folders = vec![String::new()];
        while let Some(folder) = folders.pop() {
            let Some(contents) = tree.contents(self, &folder) else { continue };
            let visible = contents.folders.iter().filter(|name| !name.starts_with('.'));
            folders
                .extend(visible.map(|name| if folder.is_empty() { name.clone() } else { format!("{folder}/{name}") }));
            found.extend((!contents.markers.is_empty()).then(|| tree.rules(self, &folder)));
        }
        found
    }

    /// Each alias with its target, sorted. Those of the site and the user are listed with the first tree.
    pub fn aliases_in(&self, tree: &Rc<Tree>) -> Vec<(String, Request)> {
        let is_first = self.trees().first().is_some_and(|first| Rc::ptr_eq(first, tree));
        let sources: Vec<_> =
            is_first.then(|| self.global_rules().clone()).into_iter().chain(self.rules_in(tree)).collect();
        let alias = |(_, rule): (_, &Rule)| match rule {
            Rule::Alias { name, target, .. } => Some((name.clone(), target.clone())),
            _ => None,
        };
        let mut aliases: Vec<_> = sources.iter().flat_map(|rules| rules.iter()).filter_map(alias).collect();
        aliases.sort_by(|a, b| a.0.cmp(&b.0));
        aliases.dedup_by(|a, b| a.0 == b.0);
        aliases
    }
}
