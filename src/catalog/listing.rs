//! All the modules and aliases of a tree, for `avail` and for searches.

use std::rc::Rc;

use super::rank::Ranking;
use super::{Catalog, Tree};
use crate::modulefile::{ModuleFile, Rule};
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
        let listed = files.into_iter().map(|file| Listed { hidden: self.is_hidden(&file), file });
        let mut listed: Vec<_> = listed.filter(|listed| with_hidden || !listed.hidden).collect();
        listed.sort_by_cached_key(|Listed { file, .. }| {
            (file.id.name().to_lowercase(), file.id.name().to_owned(), file.id.version().map(|v| self.order().key(v)))
        });
        listed
    }

    /// The file that the name alone would load, if that is a choice among several.
    pub fn default_among_several(&self, name: &str) -> Option<Rc<ModuleFile>> {
        let ranked = self.ranked(name, Ranking::DefaultFirst).map_err(|error| self.warn(error)).ok()?;
        let mut versions = ranked.into_iter().filter(|file| file.id.name() == name);
        versions.next().filter(|_| versions.next().is_some())
    }

    /// Each alias with its target, sorted.
    pub fn aliases_in(&self, tree: &Tree) -> Vec<(String, Request)> {
        let mut aliases = Vec::new();
        let mut folders = vec![String::new()];
        while let Some(folder) = folders.pop() {
            let Some(contents) = tree.contents(self, &folder) else { continue };
            let visible = contents.folders.iter().filter(|name| !name.starts_with('.'));
            folders
                .extend(visible.map(|name| if folder.is_empty() { name.clone() } else { format!("{folder}/{name}") }));
            aliases.extend(tree.rules(self, &folder).iter().filter_map(|(_, rule)| match rule {
                Rule::Alias { name, target, .. } => Some((name.clone(), target.clone())),
                _ => None,
            }));
        }
        aliases.sort_by(|a, b| a.0.cmp(&b.0));
        aliases.dedup_by(|a, b| a.0 == b.0);
        aliases
    }
}
